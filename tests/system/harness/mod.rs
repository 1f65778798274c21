//! Drives the lab: a node, the exporters on it, and a Prometheus that scrapes them.

mod expected;
mod exporter;
mod lab;
mod node;
mod prometheus;
mod tally;

use std::time::Duration;

pub use expected::Expected;
pub use exporter::Exporter;
pub use lab::{Outcome, host_address};
pub use node::Node;
pub use prometheus::Prometheus;
pub use tally::Tally;

/// How long anything may take. The guest may be emulated, on a busy host.
pub const PATIENCE: Duration = Duration::from_mins(1);

/// The values of `--source` that name one source.
pub const SOURCES: [&str; 3] = ["mad", "opapmaquery", "sysfs"];
