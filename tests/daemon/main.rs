//! Tests that need no root, no hardware and nothing installed.

mod background;
mod bad_files;
mod catalogue;
mod clients;
mod counters;
mod decoders;
mod discovery;
mod fallback;
mod hangs;
mod health;
mod history;
mod manual;
mod program;
mod rig;
mod serving;
#[path = "../support/mod.rs"]
mod support;
mod tool;
