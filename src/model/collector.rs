//! The parts of the exporter that can fail, or be switched off, on their own.

use std::fmt;
use std::time::Duration;

#[derive(Debug, Clone, Copy)]
pub struct Collector {
    /// As in `--collector.NAME`.
    pub name: &'static str,
    pub description: &'static str,
    pub is_on_by_default: bool,
    /// Whether its metrics come from [`Snapshot::into_background_values`](super::Snapshot) alone.
    pub runs_in_background: bool,
}

impl Collector {
    pub const COUNTERS: Self =
        Self::fresh("counters", "Port and per-VL counters, and link quality");
    pub const LINK: Self = Self::fresh("link", "Link state, lanes, addresses and the neighbour");
    pub const VL: Self =
        Self::background("vl", "Service levels, MTU and buffers of each virtual lane");
    pub const CABLE: Self =
        Self::background("cable", "The cable's identity, temperature and optical power");
    pub const DIAGNOSTICS: Self =
        Self::background("diagnostics", "The driver's own error and retry counters");
    pub const PROCESS: Self =
        Self::fresh("process", "The exporter's own CPU, memory and open files");
    pub const FABRIC_MANAGER: Self = Self::fresh(
        "fabric-manager",
        "Names of vFabrics and switches, and the Fabric Managers; this sends queries across the fabric",
    )
    .off_by_default();
    pub const INFINIBAND: Self =
        Self::fresh("infiniband", "The InfiniBand ports of mlx4 and mlx5 adapters")
            .off_by_default();

    /// One whose values may differ at each scrape.
    pub const fn fresh(name: &'static str, description: &'static str) -> Self {
        Self { name, description, is_on_by_default: true, runs_in_background: false }
    }

    pub const fn background(name: &'static str, description: &'static str) -> Self {
        Self { runs_in_background: true, ..Self::fresh(name, description) }
    }

    pub const fn off_by_default(self) -> Self {
        Self { is_on_by_default: false, ..self }
    }
}

impl PartialEq for Collector {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Collector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct CollectorStatus {
    pub collector: Collector,
    /// Whether the latest read of every adapter went without a fault.
    pub success: bool,
    /// How long those reads took, added up.
    pub duration: Duration,
    pub errors: u64,
}
