//! Facts about an adapter as a whole.

use super::Guid;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Generation {
    #[default]
    Opa100,
    /// Its flit size and wait unit are unconfirmed, so counters in those units are left out.
    Cn5000,
    /// Not Omni-Path at all, but an mlx4 or mlx5 adapter beside it.
    InfiniBand,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Identity {
    pub board: Option<String>,
    pub firmware_version: Option<String>,
    pub driver: Option<String>,
    pub driver_version: Option<String>,
    pub silicon_revision: Option<String>,
    pub serial_number: Option<String>,
    pub node_guid: Option<Guid>,
    pub node_description: Option<String>,
    pub numa_node: Option<u32>,
    pub pci_address: Option<String>,
}

/// The contexts that PSM2 and OPX processes use, one each.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Contexts {
    pub total: Option<u64>,
    pub free: Option<u64>,
}

/// In degrees Celsius.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Temperature {
    pub current: f64,
    pub high: Option<f64>,
    pub critical: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
pub struct Pcie {
    pub lanes: Option<u64>,
    pub max_lanes: Option<u64>,
    pub transfers_per_second: Option<u64>,
    pub max_transfers_per_second: Option<u64>,
    pub correctable_errors: Option<u64>,
    pub nonfatal_errors: Option<u64>,
    pub fatal_errors: Option<u64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Ipoib {
    pub interface: String,
    pub port: u8,
    pub is_up: Option<bool>,
    pub mode: Option<String>,
    pub mtu_bytes: Option<u64>,
}
