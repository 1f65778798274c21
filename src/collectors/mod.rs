//! Each collector is one file or folder: what it reads, when, its values and their metrics.
//!
//! To add one, write it like `pcie.rs` and name it below. Its flags, schedule, timeouts, health and
//! reference page follow.

use std::time::Duration;

use crate::schedule::{Collector, Purpose, Settings};
use crate::system::QUERY_TIMEOUT;

pub mod cable;
pub mod counters;
pub mod device;
pub mod diagnostics;
pub mod driverless;
pub mod fabric;
pub mod fabric_manager;
pub mod infiniband;
pub mod ipoib;
pub mod link;
pub mod memlock;
pub mod pcie;
pub mod process;
pub mod slurm;
pub mod temperature;
pub mod vl;

pub const ALL: &[Collector] = &[
    counters::COLLECTOR,
    link::COLLECTOR,
    vl::COLLECTOR,
    cable::COLLECTOR,
    diagnostics::COLLECTOR,
    device::COLLECTOR,
    temperature::COLLECTOR,
    pcie::COLLECTOR,
    ipoib::COLLECTOR,
    driverless::COLLECTOR,
    memlock::COLLECTOR,
    slurm::COLLECTOR,
    process::COLLECTOR,
    fabric_manager::COLLECTOR,
    fabric::COLLECTOR,
    infiniband::COLLECTOR,
];

/// For a read that a scrape waits for. A query times out sooner by itself, and leaves no thread behind.
const READ_TIMEOUT: Duration = QUERY_TIMEOUT.saturating_add(Duration::from_millis(200));
/// Scrapes that come this close together share one reading of a port.
const SHARED_FOR: Duration = Duration::from_millis(100);

impl Default for Settings {
    fn default() -> Self {
        Self {
            purpose: Purpose::Daemon,
            source: None,
            poll_interval: Some(Duration::from_secs(5)),
            refresh_interval: Duration::from_mins(1),
            cable_interval: Duration::from_mins(5),
            names_interval: Duration::from_hours(1),
            settle_time: Duration::from_millis(500),
            collectors: ALL.iter().copied().filter(|it| it.is_on_by_default).collect(),
            memlock_processes: vec!["slurmd".to_owned()],
            topology_files: Vec::new(),
            excluded_devices: None,
            reads_p_keys: false,
            is_demo: false,
        }
    }
}
