//! The switches of a simulated fabric, as its master describes them.

use std::collections::BTreeMap;
use std::time::Duration;

use super::fabric::{put_name, table};
use super::put;
use crate::decode::administration::{NODE_BYTES, NODE_GUID_OFFSET};
use crate::decode::switches::{COUNTERS_BYTES, PORT_BYTES, QUARANTINED_BYTES, SWEEP_BYTES};
use crate::model::{CounterId, End, FabricNode, Guid, Lid, PortState, SWITCH_COUNTERS};

/// The first is the neighbour of a simulated port.
const SWITCH_GUIDS: u64 = 0x0011_7501_02de_0000;
const ADAPTER_GUIDS: u64 = 0x0011_7501_0100_0000;
const NO_SUCH_PORT: u16 = 0x0c00;
const NO_ANSWER: u16 = 0x1100;

#[derive(Debug, Clone, Default)]
pub struct SimulatedSwitches {
    /// In the order of their LIDs, from 1.
    pub nodes: Vec<FabricNode>,
    pub ports: BTreeMap<End, SimulatedSwitchPort>,
    pub quarantined: Vec<End>,
    pub seconds_between_sweeps: u64,
    /// How many seconds old the simulation was when the sweeps stopped.
    pub stopped_at: Option<u64>,
}

#[derive(Debug, Clone)]
pub struct SimulatedSwitchPort {
    pub peer: End,
    pub is_to_switch: bool,
    pub state: PortState,
    pub quality: u8,
    pub lanes: u8,
    pub trained_lanes: u8,
    /// As in PortInfo: 1 is 12.5 Gb/s, 2 is 25, 8 is 100.
    pub speed_mask: u16,
    /// The status that comes in place of its counters.
    pub refusal: Option<u16>,
    /// A counter is the sum of its rows: each has a count, and its growth a second.
    pub counts: Vec<(CounterId, u64, u64)>,
}

impl SimulatedSwitches {
    /// Nodes are on ports from 1, and uplinks on ports from 48 downwards.
    pub fn fat_tree(edges: u8, spines: u8, nodes_per_edge: u8) -> Self {
        let mut tree = Self { seconds_between_sweeps: 10, ..Self::default() };
        let mut tier = |name, count| {
            Vec::from_iter((1..=count).map(|n: u8| tree.add(&format!("{name}{n:02}"), true)))
        };
        let (edges, spines) = (tier("edge", edges), tier("spine", spines));
        let mut numbers = 1..;
        for (place, &edge) in (1..).zip(&edges) {
            for (port, &spine) in (0..=48).rev().zip(&spines) {
                tree.link(End { guid: edge, port }, End { guid: spine, port: place });
            }
            for (port, number) in (1..=nodes_per_edge).zip(&mut numbers) {
                let node = tree.add(&format!("node{number:04} hfi1_0"), false);
                tree.link(End { guid: edge, port }, End { guid: node, port: 1 });
            }
        }
        tree
    }

    /// With one bad link between two switches.
    pub fn demo() -> Self {
        let mut tree = Self::fat_tree(2, 2, 4);
        tree.port("spine02", 2).lanes = 3;
        let bad = tree.port("edge02", 47);
        (bad.quality, bad.lanes) = (2, 3);
        bad.counts.push((CounterId::named("receive_errors"), 120, 1));
        tree
    }

    pub fn add(&mut self, name: &str, is_switch: bool) -> Guid {
        let index = self.nodes.len() as u32;
        let guid = Guid(if is_switch { SWITCH_GUIDS } else { ADAPTER_GUIDS } + u64::from(index));
        let (lid, name) = (Lid(index + 1), name.to_owned());
        self.nodes.push(FabricNode {
            guid,
            port_guid: guid,
            system_guid: guid,
            lid,
            is_switch,
            name,
        });
        guid
    }

    /// A healthy link with some traffic.
    pub fn link(&mut self, one: End, other: End) {
        let is_switch = |end: End| end.guid.0 >= SWITCH_GUIDS;
        let flits = |end: End| 100_000_000 + (end.guid.0 + u64::from(end.port)) % 7 * 90_000_000;
        for (end, peer) in [(one, other), (other, one)].into_iter().filter(|it| is_switch(it.0)) {
            let rates = [
                (CounterId::TRANSMIT_BYTES, flits(end)),
                (CounterId::RECEIVE_BYTES, flits(peer)),
                (CounterId::named("transmit_wait_flits"), flits(peer) / 50),
            ];
            let port = SimulatedSwitchPort {
                peer,
                is_to_switch: is_switch(peer),
                state: PortState::ACTIVE,
                quality: 5,
                lanes: 4,
                trained_lanes: 4,
                speed_mask: 2,
                refusal: None,
                counts: rates.map(|(id, rate)| (id, 600 * rate, rate)).into(),
            };
            self.ports.insert(end, port);
        }
    }

    pub fn end(&self, name: &str, port: u8) -> End {
        End { guid: self.nodes.iter().find(|it| it.name == name).expect(name).guid, port }
    }

    pub fn port(&mut self, switch: &str, number: u8) -> &mut SimulatedSwitchPort {
        self.ports.get_mut(&self.end(switch, number)).expect("it has a link")
    }

    pub fn node_table(&self) -> Vec<u8> {
        table(&self.nodes, NODE_BYTES, |record, node| {
            put(record, 0, 4, node.lid.0);
            record[10] = 1 + u8::from(node.is_switch);
            put(record, 16, 8, node.system_guid.0);
            put(record, NODE_GUID_OFFSET, 8, node.guid.0);
            put(record, 32, 8, node.port_guid.0);
            put_name(record, 52, &node.name);
        })
    }

    pub fn port_table(&self, lid: Lid) -> Vec<u8> {
        let ports = self.guid(lid).into_iter().flat_map(|guid| {
            let linked = self.ports.range(End { guid, port: 1 }..=End { guid, port: u8::MAX });
            [(0, None)].into_iter().chain(linked.map(|(end, port)| (end.port, Some(port))))
        });
        table(&Vec::from_iter(ports), PORT_BYTES, |record, &(number, port)| {
            put(record, 0, 4, lid.0);
            record[4] = number;
            let info = &mut record[8..];
            info[19] = 0x50 | port.map_or(PortState::ACTIVE, |it| it.state).0;
            let Some(port) = port else { return };
            let width = |lanes: u8| (1_u16 << lanes) >> 1;
            let (trained, used) = (width(port.trained_lanes), width(port.lanes));
            for (offset, mask) in
                [(50, 3), (52, port.speed_mask), (56, 0xf), (58, trained), (64, used), (66, used)]
            {
                put(info, offset, 2, mask);
            }
            put(info, 208, 8, port.peer.guid.0);
            (info[44], info[236]) = (port.peer.port, port.is_to_switch.into());
        })
    }

    pub fn quarantine_table(&self) -> Vec<u8> {
        table(&self.quarantined, QUARANTINED_BYTES, |record, at| {
            record[4] = at.port;
            put(record, 8, 8, at.guid.0);
            put_name(record, 24, "stranger");
            put(record, 132, 4, 1_u8);
        })
    }

    /// The simulation began at `clock`, and is `age` seconds old. A sweep's number tells its time.
    pub fn sweep(&self, clock: Duration, age: u64) -> Vec<u8> {
        let (age, interval) = (self.stopped_at.unwrap_or(age), self.seconds_between_sweeps.max(1));
        table(&[age - age % interval], SWEEP_BYTES, |record, &began| {
            let silent = self.ports.values().filter(|it| it.refusal == Some(NO_ANSWER)).count();
            put(record, 0, 8, began + 1);
            put(record, 16, 8, clock.as_secs() + began);
            put(record, 24, 4, 42_000_u32);
            put(record, 48, 4, silent.min(1) as u64);
            put(record, 68, 4, interval);
        })
    }

    pub fn counters(&self, sweep: u64, lid: Lid, number: u8) -> Result<Vec<u8>, u16> {
        let port = self.guid(lid).and_then(|guid| self.ports.get(&End { guid, port: number }));
        let port = port.ok_or(NO_SUCH_PORT)?;
        port.refusal.map_or(Ok(()), Err)?;
        Ok(table(&[port], COUNTERS_BYTES, |record, port| {
            put(record, 0, 4, lid.0);
            put(record, 24, 8, sweep);
            (record[4], record[241]) = (number, port.quality);
            for (id, offset) in SWITCH_COUNTERS {
                let rows = port.counts.iter().filter(|(of, ..)| *of == id);
                let count: u64 = rows.map(|(_, count, rate)| count + rate * (sweep - 1)).sum();
                put(record, offset, id.width, count.min(id.ceiling()));
            }
        }))
    }

    fn guid(&self, lid: Lid) -> Option<Guid> {
        Some(self.nodes.get(lid.0.checked_sub(1)? as usize)?.guid)
    }
}
