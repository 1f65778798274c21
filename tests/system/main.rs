//! The exporter under its shipped unit, on a real kernel, beside the vendor's real tools.
//! See docs/testing.md.

mod alerts;
#[path = "../support/authority.rs"]
mod authority;
mod check;
mod commands;
mod counters;
mod driver;
mod fabric;
mod fabric_manager;
mod faults;
mod hardware;
mod harness;
mod history;
mod packages;
mod slips;
mod slurm;
mod sources;
#[path = "../support/mod.rs"]
mod support;
mod tls;
mod unit;
mod vendor;
