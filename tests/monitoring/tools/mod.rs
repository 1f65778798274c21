//! A simulated fleet, and the shipped rules and dashboards on a real Prometheus.
#![allow(dead_code, unused_imports, reason = "the tests, the benchmark and the example use parts")]

mod faults;
mod fleet;
mod monitor;

pub use faults::{Fault, LINK_FAULTS, NODE_FAULTS};
pub use fleet::Fleet;
pub use monitor::Monitor;
