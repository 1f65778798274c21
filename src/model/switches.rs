//! The whole fabric, as its master Fabric Manager knows it.

use std::collections::BTreeMap;
use std::time::Duration;

use strum::IntoStaticStr;

use super::{CounterId, Guid, Lid, PortInfo};

/// The counters that we keep of a switch's port, each with its offset in a PortCounters reply.
pub const SWITCH_COUNTERS: [(CounterId, usize); 12] = [
    (CounterId::TRANSMIT_BYTES, 40),
    (CounterId::RECEIVE_BYTES, 48),
    (CounterId::named("local_link_integrity_errors"), 88),
    (CounterId::named("fm_config_errors"), 96),
    (CounterId::named("receive_errors"), 104),
    (CounterId::named("excessive_buffer_overruns"), 112),
    (CounterId::named("receive_constraint_errors"), 120),
    (CounterId::named("transmit_discards"), 136),
    (CounterId::named("transmit_constraint_errors"), 144),
    (CounterId::named("transmit_wait_flits"), 168),
    (CounterId::LINK_DOWNED, 236),
    (CounterId::named("uncorrectable_errors"), 240),
];

/// One pass of the performance manager over every port.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sweep {
    /// The vendor's image number.
    pub id: u64,
    /// By the master's wall clock.
    pub start: Duration,
    pub took: Duration,
    pub interval: Duration,
    pub silent_nodes: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FabricNode {
    pub guid: Guid,
    pub port_guid: Guid,
    /// The switches of one chassis share it.
    pub system_guid: Guid,
    pub lid: Lid,
    pub is_switch: bool,
    pub name: String,
}

/// A port of a switch or an adapter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct End {
    pub guid: Guid,
    pub port: u8,
}

/// A switch's port that has a link.
#[derive(Debug, Clone)]
pub struct SwitchPort {
    pub end: End,
    pub peer: End,
    pub info: PortInfo,
    /// `None` if the sweep got nothing from this port.
    pub counters: Option<SwitchCounters>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SwitchCounters {
    /// In the order of [`SWITCH_COUNTERS`].
    pub counts: [u64; SWITCH_COUNTERS.len()],
    pub link_quality: Option<u8>,
}

impl SwitchPort {
    pub fn count(&self, id: CounterId) -> Option<u64> {
        let index = SWITCH_COUNTERS.iter().position(|(kept, _)| *kept == id)?;
        super::known_count(self.counters.as_ref()?.counts[index])
    }

    pub fn link_quality(&self) -> Option<u8> {
        self.counters.as_ref()?.link_quality
    }
}

/// A node that the manager keeps out of the fabric.
#[derive(Debug, Clone, PartialEq)]
pub struct Quarantined {
    /// The switch's port that leads to it.
    pub at: End,
    /// As the node itself gives it.
    pub name: String,
    pub reason: QuarantineReason,
}

#[derive(Debug, Clone, Copy, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum QuarantineReason {
    Spoofing,
    Topology,
    Capability,
    Unknown,
}

/// A cable, whether it is there or only planned. A switch's end comes first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Connection {
    pub ends: [Place; 2],
    pub label: Option<String>,
}

/// As much as is known of one end.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub guid: Option<Guid>,
    pub port: Option<u8>,
    pub name: String,
}

/// How a cable differs from the topology file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Difference {
    /// Neither end has a link, though both nodes are in the fabric.
    Missing,
    /// The same, as one of the nodes is off or gone.
    MissingNode,
    Unexpected,
    Miscabled,
}

/// One whole reading.
#[derive(Debug, Clone)]
pub struct FabricMap {
    pub sweep: Sweep,
    /// In the order of their GUIDs. An adapter is there once for each of its ports.
    pub nodes: Vec<FabricNode>,
    /// In the order of their ends.
    pub ports: Vec<SwitchPort>,
    pub quarantined: Vec<Quarantined>,
    /// From the topology file, for both ends of each cable that is where it should be.
    pub cable_labels: BTreeMap<End, String>,
    pub differences: Vec<(Difference, Connection)>,
}

impl FabricMap {
    pub fn node(&self, guid: Guid) -> Option<&FabricNode> {
        self.nodes.get(self.nodes.binary_search_by_key(&guid, |node| node.guid).ok()?)
    }

    pub fn name(&self, guid: Guid) -> Option<&str> {
        Some(&self.node(guid)?.name)
    }

    pub fn port(&self, end: End) -> Option<&SwitchPort> {
        self.ports.get(self.ports.binary_search_by_key(&end, |port| port.end).ok()?)
    }

    /// Each link once, by its first end, with the other if that is a switch's too.
    pub fn links(&self) -> impl Iterator<Item = (&SwitchPort, Option<&SwitchPort>)> {
        let both = self.ports.iter().map(|port| (port, self.port(port.peer)));
        both.filter(|(port, other)| other.is_none_or(|other| port.end <= other.end))
    }

    pub fn connection(&self, ends: [End; 2]) -> Connection {
        let place = |End { guid, port }| {
            let name = self.name(guid).filter(|name| !name.is_empty());
            let name = name.map_or_else(|| guid.to_string(), str::to_owned);
            Place { guid: Some(guid), port: Some(port), name }
        };
        Connection { ends: ends.map(place), label: self.cable_labels.get(&ends[0]).cloned() }
    }
}
