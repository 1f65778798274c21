//! Tests that need no root, no hardware and nothing installed.

mod background;
mod bad_files;
mod capture;
mod catalogue;
mod chaos;
mod check;
mod check_manual;
mod clients;
mod counters;
mod decoders;
mod discovery;
mod dump;
mod fabric_manager;
mod fallback;
mod golden;
mod hangs;
mod health;
mod history;
mod infiniband;
mod manual;
mod polling;
mod program;
mod properties;
mod query_rates;
mod rig;
mod routine;
mod serving;
mod settings;
mod slurm;
mod status;
mod staying_up;
#[path = "../support/mod.rs"]
mod support;
mod tool;
