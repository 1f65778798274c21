//! The nodes, their ports and the cables between them.

use std::collections::HashMap;

use crate::performance::COUNTERS;
use crate::spoil::Spoil;

pub const DOWN: u8 = 1;
pub const INIT: u8 = 2;
const SWITCH_PORTS: usize = 48;

/// A node's index, and a port's number.
pub type End = (usize, usize);

#[derive(Default)]
pub struct Fabric {
    pub nodes: Vec<Node>,
    /// Without the chips, which keep their own.
    pub lids: HashMap<u16, usize>,
    pub spoil: Spoil,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Switch,
    Adapter,
    /// One of the guest's own, which answers for itself.
    Chip(usize),
}

pub struct Node {
    pub name: String,
    pub kind: Kind,
    pub guid: u64,
    /// An adapter does not use the first.
    pub ports: Vec<Port>,
    /// What the manager has set, by attribute, port and section.
    pub tables: HashMap<(u64, usize, u64), Vec<u8>>,
    pub has_port_change: bool,
    /// It answers no query for its counters.
    pub is_mute: bool,
}

#[derive(Clone)]
pub struct Port {
    pub peer: Option<End>,
    pub state: u8,
    pub quality: u64,
    pub lanes: u64,
    pub trained_lanes: u64,
    /// 1 is 12.5 Gb/s a lane, and 2 is 25.
    pub speed: u64,
    /// 7 is 10 KiB. The manager quarantines a node with less than 4, which is 2 KiB.
    pub mtu: u64,
    pub counts: [u64; COUNTERS.len()],
}

impl Fabric {
    pub fn add(&mut self, name: &str, kind: Kind, guid: u64) {
        let port = Port {
            peer: None,
            state: DOWN,
            quality: 5,
            lanes: 4,
            trained_lanes: 4,
            speed: 2,
            mtu: 7,
            counts: [0; COUNTERS.len()],
        };
        let mut ports = vec![port; 1 + if kind == Kind::Switch { SWITCH_PORTS } else { 1 }];
        ports[0].state = INIT;
        let (name, tables) = (name.to_owned(), HashMap::new());
        let (has_port_change, is_mute) = (true, false);
        self.nodes.push(Node { name, kind, guid, ports, tables, has_port_change, is_mute });
    }

    pub fn port(&mut self, (node, number): End) -> &mut Port {
        &mut self.nodes[node].ports[number]
    }

    /// This end, and the other if it has one.
    pub fn ends(&mut self, end: End) -> impl Iterator<Item = End> + use<> {
        [Some(end), self.port(end).peer].into_iter().flatten()
    }

    pub fn link(&mut self, one: End, other: End) {
        for (end, peer) in [(one, other), (other, one)] {
            self.unlink(end);
            (self.port(end).peer, self.port(end).state) = (Some(peer), INIT);
            self.nodes[end.0].has_port_change = true;
        }
    }

    pub fn unlink(&mut self, end: End) {
        if self.port(end).peer.is_none() {
            return;
        }
        for end in self.ends(end) {
            let port = self.port(end);
            (port.peer, port.state) = (None, DOWN);
            port.counts[crate::performance::LINK_DOWNED] += 1;
            self.nodes[end.0].has_port_change = true;
        }
    }

    /// The link falls and trains again.
    pub fn bounce(&mut self, end: End) {
        if let Some(peer) = self.port(end).peer {
            self.link(end, peer);
        }
    }
}
