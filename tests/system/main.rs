//! The exporter under its shipped unit, on a real kernel, beside the vendor's real tools.
//! See docs/testing.md.

mod check;
mod commands;
mod harness;
#[path = "../support/mod.rs"]
mod support;
mod vendor;

mod alerts;
#[path = "../support/authority.rs"]
mod authority;
mod counters;
mod fabric_manager;
mod faults;
mod health;
mod history;
mod packages;
mod sources;
mod tls;
mod unit;
