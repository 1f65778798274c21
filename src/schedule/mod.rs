//! Decides what to read when, and keeps a fault in one read from reaching the others.
//!
//! It knows no collector. A [`Node`] holds one cached value for each [`Part`] of each collector and
//! each subject, and brings them up to date in a [`Round`] at each scrape, poll and refresh.

mod backoff;
mod cached;
mod clock;
mod collector;
mod ledger;
mod node;
mod roster;
mod round;
mod workers;

use std::sync::Arc;
use std::time::Duration;

pub use backoff::Backoff;
pub use clock::until_next;
pub use collector::{Collector, Listed, Pace, Part, WholeNode, key_of, part};
use ledger::Ledger;
pub use node::Node;
pub use round::{Occasion, Round};
use workers::Workers;
pub use workers::{Blocking, Outcome};

use crate::model::{Family, Source};
use crate::source::Environment;

/// What the snapshots are for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    Daemon,
    /// One sample of series that the next run continues.
    Dump,
    /// The node as it is now.
    Report,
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
    pub topology_files: Vec<std::path::PathBuf>,
    /// Of adapters that are not Omni-Path.
    pub excluded_devices: Option<regex_lite::Regex>,
    pub reads_p_keys: bool,
    pub is_demo: bool,
}

impl Settings {
    pub fn collects(&self, collector: &str) -> bool {
        self.collectors.iter().any(|it| it.name == collector)
    }

    fn reads(&self, family: &Family, device: &str) -> bool {
        let is_excluded = || self.excluded_devices.as_ref().is_some_and(|it| it.is_match(device));
        family.guest.is_none_or(|guest| self.collects(guest.collector) && !is_excluded())
    }

    fn wanted(&self, names: &[&str]) -> round::Wanted {
        let places = self.collectors.iter().enumerate().filter(|(_, it)| names.contains(&it.name));
        round::Wanted(places.map(|(place, _)| 1 << place).sum())
    }

    /// A site that names another source than `mad` wants none of our own queries.
    pub fn sends_queries(&self) -> bool {
        matches!(self.source, None | Some(Source::Mad))
    }
}

/// What all rounds of one node share.
struct Context {
    environment: Arc<Environment>,
    settings: Settings,
    workers: Arc<Workers>,
    ledger: Ledger,
    /// A read in the background has ended.
    has_read: tokio::sync::Notify,
}
