//! Everything known about a node at one moment. Metrics and health findings both come from it.

use std::sync::Arc;
use std::time::Instant;

use super::counter_table::Unit;
use super::diagnostic_table::Diagnostics;
use super::{
    BYTES_PER_WORD, Cable, Cage, Collector, CollectorStatus, CounterId, Counters, Counts, Fabric,
    Facts, Failure, History, Link, Monitors, PortInfo, Reason, Source, Usage, VirtualLane, Waits,
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Snapshot {
    pub adapters: Vec<Adapter>,
    /// Kept apart, so that no count or finding about Omni-Path takes them in.
    pub infiniband: Vec<Adapter>,
    /// Set when adapters could not be listed, so that an empty list means nothing.
    pub discovery_failure: Option<Failure>,
    pub facts: Facts,
    pub usage: Option<Usage>,
    /// One for each collector that is switched on.
    pub collectors: Vec<CollectorStatus>,
    pub is_demo: bool,
}

impl Snapshot {
    pub fn ports(&self) -> impl Iterator<Item = (&Adapter, &Port)> {
        ports_of(&self.adapters)
    }

    /// `None` if the collector is off.
    pub fn status_of(&self, collector: Collector) -> Option<&CollectorStatus> {
        self.collectors.iter().find(|status| status.collector == collector)
    }

    pub fn has_failed(&self, collector: Collector) -> bool {
        self.status_of(collector).is_some_and(|status| !status.success)
    }

    /// Drops all that is read afresh for each scrape.
    pub fn into_background_values(mut self) -> Self {
        for port in self
            .adapters
            .iter_mut()
            .chain(&mut self.infiniband)
            .flat_map(|adapter| &mut adapter.ports)
        {
            port.reading = Reading::default();
            for vl in &mut port.vls {
                (vl.counts, vl.seconds_waited) = (Counts::default(), None);
            }
        }
        for status in &mut self.collectors {
            (status.success, status.duration, status.errors) = Default::default();
        }
        Self { usage: None, ..self }
    }

    pub fn infiniband_ports(&self) -> impl Iterator<Item = (&Adapter, &Port)> {
        ports_of(&self.infiniband)
    }
}

fn ports_of(adapters: &[Adapter]) -> impl Iterator<Item = (&Adapter, &Port)> {
    adapters.iter().flat_map(|adapter| adapter.ports.iter().map(move |port| (adapter, port)))
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Adapter {
    pub name: String,
    pub generation: Generation,
    pub ports: Vec<Port>,
    pub facts: Facts,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Generation {
    #[default]
    Opa100,
    /// Its flit size and wait unit are unconfirmed, so counters in those units are left out.
    Cn5000,
    /// Not Omni-Path at all, but an mlx4 or mlx5 adapter beside it.
    InfiniBand,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Port {
    pub number: u8,
    pub is_infiniband: bool,
    pub reading: Reading,
    /// Those that are configured, or have ever counted.
    pub vls: Vec<VirtualLane>,
    pub cage: Option<Cage>,
    pub monitors: Monitors,
    /// With those of the adapter, which are read through its ports.
    pub diagnostics: Arc<Diagnostics>,
    /// Link-downs in the last hour, as far as a daemon has noted them. Only reports look.
    pub recent_link_downs: usize,
    pub fabric: Fabric,
}

impl Port {
    pub fn cable(&self) -> Option<&Cable> {
        self.cage.as_ref()?.cable()
    }

    /// A port counter in its metric's unit.
    pub fn count(&self, id: CounterId) -> Option<u128> {
        let count = self.reading.counters.port[id]?;
        Some(match id.unit {
            Unit::Flits if self.is_infiniband => u128::from(count) * u128::from(BYTES_PER_WORD),
            _ => id.in_base_unit(count),
        })
    }
}

/// The part of a port that is read afresh for each scrape.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    pub link: Link,
    pub info: Option<PortInfo>,
    /// Why `info` is unknown, if it was asked for.
    pub info_failure: Option<Failure>,
    pub counters: Counters,
    pub waits: Waits,
    pub counted_at: Option<Instant>,
    pub source: Option<Source>,
    /// The sources that were preferred to `source`, and failed.
    pub unavailable: Vec<(Source, Failure)>,
    pub history: Option<History>,
}

impl Reading {
    /// Why it is not all that `mad` would give, with the source that failed.
    pub fn first_failure(&self) -> Option<(Source, &Failure)> {
        let of_counters = self.unavailable.first().map(|(source, failure)| (*source, failure));
        of_counters.or(self.info_failure.as_ref().map(|failure| (Source::Mad, failure)))
    }

    pub fn is_m_key_protected(&self) -> bool {
        let source_failures = self.unavailable.iter().map(|(_, failure)| failure);
        let mut failures = source_failures.chain(&self.info_failure);
        failures.any(|failure| failure.reason == Reason::Protected)
    }
}
