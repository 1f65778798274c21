//! Tests that need no root, no hardware and nothing installed.

mod background;
mod bad_files;
mod catalogue;
mod clients;
mod counters;
mod decoders;
mod discovery;
mod fabric_manager;
mod fallback;
mod hangs;
mod health;
mod history;
mod infiniband;
mod manual;
mod program;
mod query_rates;
mod rig;
mod serving;
mod slurm;
#[path = "../support/mod.rs"]
mod support;
mod tool;
