//! A simulated port: its link, and counters that grow with time.

use std::collections::BTreeMap;

use super::{SimulatedCable, SimulatedFabric, SimulatedSwitches};
use crate::model::{
    BYTES_PER_FLIT, CounterId, DownCodes, PerCounter, PhysicalState, PortState, VlSet,
};

const PACKET_BYTES: f64 = 8192.0;
const SWING_SECONDS: f64 = 40.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MadFault {
    Dropped,
    Status(u16),
    Truncated,
    OtherTransaction,
}

#[derive(Debug, Clone)]
pub struct SimulatedPort {
    pub number: u8,
    pub state: PortState,
    pub physical_state: PhysicalState,
    pub quality: u8,
    pub trained_lanes: u8,
    pub transmit_lanes: u8,
    pub receive_lanes: u8,
    /// As in PortInfo: 1 is 12.5 Gb/s, 2 is 25, 8 is 100.
    pub speed_mask: u16,
    pub enabled_speed_mask: u16,
    pub lid: u32,
    pub sm_lid: u32,
    pub subnet_prefix: u64,
    /// Service level n maps to VL n, below this number.
    pub data_vls: u8,
    pub neighbor_guid: u64,
    pub neighbor_port: u8,
    pub down_codes: DownCodes,
    pub offline_code: u8,
    pub init_code: u8,
    pub p_keys: Vec<u16>,
    pub m_key: u64,
    pub is_m_key_protected: bool,
    pub cable: Option<SimulatedCable>,
    pub performance_fault: Option<MadFault>,
    pub subnet_fault: Option<MadFault>,
    pub fabric: SimulatedFabric,
    pub runs_manager: bool,
    /// What really happened, before any cap or wrap. Data is in flits.
    pub counts: PerCounter<u64>,
    pub vl_counts: BTreeMap<u8, PerCounter<u64>>,
    /// The part of transmit wait that is due to lost lanes, which `hw_counters` does not show.
    pub narrow_wait: u64,
    /// Files of `hw_counters` that are not port counters, such as `DcCrcLn2`.
    pub diagnostics: BTreeMap<&'static str, u64>,
    /// Growth a second while the port is Active, of a port counter and perhaps of one VL's.
    pub rates: Vec<(CounterId, Option<u8>, f64)>,
    pub diagnostic_rates: BTreeMap<&'static str, f64>,
    /// How far all rates swell and ebb, from 0 to 1.
    pub swing: f64,
    /// How many seconds old the simulation was when the counters last grew.
    pub age: f64,
}

impl SimulatedPort {
    /// Active, at 100 Gb/s, with three data VLs and an optical cable.
    pub fn new(unit: u8) -> Self {
        Self {
            number: 1,
            state: PortState::ACTIVE,
            physical_state: PhysicalState::LINK_UP,
            quality: 5,
            trained_lanes: 4,
            transmit_lanes: 4,
            receive_lanes: 4,
            speed_mask: 0x2,
            enabled_speed_mask: 0x2,
            lid: 0x10 + u32::from(unit),
            sm_lid: 1,
            subnet_prefix: 0xfe80 << 48,
            data_vls: 3,
            neighbor_guid: 0x0011_7501_02de_0000,
            neighbor_port: 1 + unit,
            down_codes: DownCodes::default(),
            offline_code: 0,
            init_code: 1,
            p_keys: vec![0x8001, 0x7fff, 0, 0],
            m_key: 0,
            is_m_key_protected: false,
            cable: Some(SimulatedCable::optical(&format!("SIM{unit:05}"))),
            performance_fault: None,
            subnet_fault: None,
            fabric: SimulatedFabric::default(),
            runs_manager: false,
            counts: PerCounter::default(),
            vl_counts: VlSet::ALL.iter().map(|vl| (vl, PerCounter::default())).collect(),
            narrow_wait: 0,
            diagnostics: [("DcGoodLTP", 1_000_000)].into(),
            rates: Vec::new(),
            diagnostic_rates: BTreeMap::new(),
            swing: 0.0,
            age: 0.0,
        }
    }

    pub fn uncabled(unit: u8) -> Self {
        let (state, physical_state) = (PortState::DOWN, PhysicalState::OFFLINE);
        Self {
            state,
            physical_state,
            offline_code: 2,
            lid: 0,
            sm_lid: 0,
            cable: None,
            ..Self::new(unit)
        }
    }

    /// Bytes a second each way, and flit times spent waiting.
    pub fn set_traffic(&mut self, vl: u8, transmit: f64, receive: f64, wait: f64) {
        let rates = [
            ("transmit_bytes", transmit / BYTES_PER_FLIT as f64),
            ("receive_bytes", receive / BYTES_PER_FLIT as f64),
            ("transmit_packets", transmit / PACKET_BYTES),
            ("receive_packets", receive / PACKET_BYTES),
            ("transmit_wait_flits", wait),
        ];
        for (name, rate) in rates {
            let id = CounterId::named(name);
            self.rates.retain(|&(other, lane, _)| (other, lane) != (id, Some(vl)));
            self.rates.push((id, Some(vl), rate));
        }
    }

    /// Runs the master Fabric Manager of these switches.
    pub fn become_master(&mut self, switches: SimulatedSwitches) {
        (self.runs_manager, self.p_keys[2], self.sm_lid) = (true, 0xffff, self.lid);
        self.fabric.switches = switches;
    }

    /// Takes the link down, with a LinkDownReason code.
    pub fn go_down(&mut self, code: u8) {
        self.counts[CounterId::LINK_DOWNED] += u64::from(self.state.is_up());
        (self.state, self.physical_state) = (PortState::DOWN, PhysicalState::POLLING);
        self.down_codes.local = code;
    }

    /// Makes the port Active, which wipes some counters and the reason that it fell.
    pub fn come_up(&mut self) {
        for id in CounterId::all().filter(|id| id.wiped_at_link_up && !self.state.is_up()) {
            self.counts[id] = 0;
        }
        (self.state, self.physical_state) = (PortState::ACTIVE, PhysicalState::LINK_UP);
        self.down_codes = DownCodes::default();
    }

    pub(super) fn link_quality(&self) -> u8 {
        if self.state.is_up() { self.quality } else { 0 }
    }

    /// As PortStatus shows it.
    pub(super) fn capped(&self, id: CounterId) -> u64 {
        self.counts[id].min(id.ceiling())
    }

    pub(super) fn advance(&mut self, age: f64) {
        let (before, swing) = (std::mem::replace(&mut self.age, age), self.swing);
        if self.state != PortState::ACTIVE {
            return;
        }
        let growth = |rate: f64, phase: f64| {
            let total =
                |age: f64| rate * (age + swing * SWING_SECONDS * wave(age / SWING_SECONDS + phase));
            (total(age) as u64).saturating_sub(total(before) as u64)
        };
        for &(id, vl, rate) in &self.rates {
            let grown = growth(rate, vl.map_or(0.0, f64::from));
            self.counts[id] += grown;
            if let Some(counts) = vl.and_then(|vl| self.vl_counts.get_mut(&vl)) {
                counts[id] += grown;
            }
        }
        for (file, &rate) in &self.diagnostic_rates {
            *self.diagnostics.entry(file).or_default() += growth(rate, 0.0);
        }
    }
}

/// Rises and falls smoothly, never steeper than 1. A sine would load libm into the daemon.
fn wave(time: f64) -> f64 {
    let in_period = time - 4.0 * ((time / 4.0) as u64 as f64);
    let (sign, x) = if in_period < 2.0 { (1.0, in_period) } else { (-1.0, in_period - 2.0) };
    1.0 + sign * x * (2.0 - x) / 2.0
}
