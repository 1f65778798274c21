//! A simulated adapter.

use super::{SimulatedCable, SimulatedPort};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Generation {
    Opa100,
    Cn5000,
    /// A card that we do not know, though it behaves like a CN5000.
    Later,
    InfiniBand,
}

impl Generation {
    pub(super) fn has_firmware(self) -> bool {
        matches!(self, Self::Cn5000 | Self::Later)
    }
}

#[derive(Debug, Clone)]
pub struct SimulatedAdapter {
    pub name: String,
    pub generation: Generation,
    pub guid: u64,
    pub pci_address: String,
    pub firmware_version: String,
    pub driver_version: String,
    pub node_description: String,
    pub celsius: f64,
    pub free_contexts: u32,
    pub pcie_gigatransfers: f64,
    pub pcie_lanes: u8,
    /// That of its file in `/dev`, if it has one.
    pub file_mode: Option<u32>,
    pub ipoib_is_up: bool,
    pub ipoib_mtu: u32,
    /// Without them there is only `counters/`.
    pub has_hw_counters: bool,
    /// Raising it makes the adapter a new one of the same name.
    pub driver_loads: u64,
    pub ports: Vec<SimulatedPort>,
}

impl SimulatedAdapter {
    pub fn new(unit: u8) -> Self {
        Self {
            name: format!("hfi1_{unit}"),
            generation: Generation::Opa100,
            guid: 0x0011_7501_01de_0000 + u64::from(unit),
            pci_address: format!("0000:{:02x}:00.0", 0x18 + unit),
            firmware_version: "1.27.0".to_owned(),
            driver_version: "10.14.0.0".to_owned(),
            node_description: format!("simulated hfi1_{unit}"),
            celsius: 52.25,
            free_contexts: 48,
            pcie_gigatransfers: 8.0,
            pcie_lanes: 16,
            file_mode: Some(0o666),
            ipoib_is_up: true,
            ipoib_mtu: 65520,
            has_hw_counters: true,
            driver_loads: 1,
            ports: vec![SimulatedPort::new(unit)],
        }
    }

    /// An mlx5 adapter. Its ports count data in words, and its diagnostics go by mlx5's names.
    pub fn infiniband(unit: u8) -> Self {
        let diagnostics = ["local_ack_timeout_err", "rnr_nak_retry_err", "packet_seq_err"];
        let diagnostics = diagnostics.map(|file| (file, 0)).into();
        Self {
            name: format!("mlx5_{unit}"),
            generation: Generation::InfiniBand,
            guid: 0x0002_c903_00de_0000 + u64::from(unit),
            pci_address: format!("0000:{:02x}:00.0", 0x5e + unit),
            ports: vec![SimulatedPort { diagnostics, ..SimulatedPort::new(unit) }],
            ..Self::new(unit)
        }
    }

    /// With its first port uncabled, as is common. Its flits are 8 bytes, which is a guess.
    pub fn cn5000(unit: u8) -> Self {
        let cabled = SimulatedPort {
            number: 2,
            speed_mask: 0x8,
            enabled_speed_mask: 0xa,
            cable: Some(SimulatedCable {
                is_cmis: true,
                ..SimulatedCable::optical(&format!("SIM{unit:05}"))
            }),
            ..SimulatedPort::new(unit)
        };
        let ports = vec![SimulatedPort::uncabled(unit), cabled];
        Self {
            firmware_version: "12.0.1.0.4".to_owned(),
            generation: Generation::Cn5000,
            pcie_gigatransfers: 32.0,
            ports,
            ..Self::new(unit)
        }
    }
}
