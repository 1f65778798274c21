//! Decides what to read when, and keeps a fault in one read from reaching the others.
//!
//! A [`Node`] watches each adapter. Every read that can block goes through `workers`.

mod adapter;
mod background;
mod beat;
mod continuity;
mod fabric;
mod fact_watch;
mod history;
mod infiniband;
mod ledger;
mod link_downs;
mod node;
mod port;
mod port_details;
mod retry;
mod roster;
mod schedule;
mod selection;
mod workers;

use std::sync::Arc;
use std::time::Duration;

use ledger::Ledger;
pub use node::Node;
pub use schedule::{Round, Schedule};
use workers::Workers;

use crate::facts;
use crate::model::{Collector, Source};
use crate::source::Environment;

/// All that there are.
pub fn collectors() -> impl Iterator<Item = Collector> {
    let of_ports = [
        Collector::COUNTERS,
        Collector::LINK,
        Collector::VL,
        Collector::CABLE,
        Collector::DIAGNOSTICS,
    ];
    let others = [Collector::PROCESS, Collector::FABRIC_MANAGER, Collector::INFINIBAND];
    of_ports.into_iter().chain(facts::collectors()).chain(others)
}

/// What the snapshots are for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    Daemon,
    /// One sample of series that the next run continues.
    Dump,
    /// The node as it is now, with the link-downs that a daemon has noted.
    Report,
    /// A report that needs nothing of the counters but link quality.
    Verdict,
}

#[derive(Debug, Clone)]
pub struct Settings {
    pub purpose: Purpose,
    /// `None` takes the best that works, for each port.
    pub source: Option<Source>,
    /// `None` keeps no history of the link.
    pub poll_interval: Option<Duration>,
    pub refresh_interval: Duration,
    pub cable_interval: Duration,
    /// How often the Fabric Manager is asked for names.
    pub names_interval: Duration,
    /// How long a snapshot waits for a background value that is new or known to have changed.
    pub settle_time: Duration,
    pub collectors: Vec<Collector>,
    pub memlock_processes: Vec<String>,
    pub is_demo: bool,
}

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
            collectors: collectors().filter(|collector| collector.is_on_by_default).collect(),
            memlock_processes: vec!["slurmd".to_owned()],
            is_demo: false,
        }
    }
}

impl Settings {
    fn collects(&self, collector: Collector) -> bool {
        self.collectors.contains(&collector)
    }
}

/// What all parts of one node share.
struct Context {
    environment: Arc<Environment>,
    settings: Settings,
    workers: Arc<Workers>,
    ledger: Ledger,
}

impl Context {
    fn new(environment: Arc<Environment>, settings: Settings, workers: Arc<Workers>) -> Arc<Self> {
        let ledger = Ledger::new(&settings.collectors);
        Arc::new(Self { environment, settings, workers, ledger })
    }
}
