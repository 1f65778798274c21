//! The parts of the exporter that can fail, or be switched off, on their own.

use std::time::Duration;

use strum::{Display, EnumMessage, IntoStaticStr, VariantArray};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Collector {
    /// Port and per-VL counters, and link quality
    Counters,
    /// Link state, lanes, addresses and the neighbour
    Link,
    /// Service levels, MTU and buffers of each virtual lane
    Vl,
    /// The cable's identity, temperature and optical power
    Cable,
    /// The driver's own error and retry counters
    Diagnostics,
    /// The adapter's identity and PSM2 contexts
    Device,
    /// The adapter's temperature
    Temperature,
    /// PCIe speed, width and errors
    Pcie,
    /// IPoIB interfaces
    Ipoib,
    /// Omni-Path cards that have no driver
    Driverless,
    /// Locked-memory limits of daemons
    Memlock,
    /// The exporter's own CPU, memory and open files
    Process,
    /// Names of vFabrics and switches, and the Fabric Managers; this sends queries across the fabric
    FabricManager,
    /// The IDs of the Slurm jobs on this node
    Slurm,
    /// The InfiniBand ports of mlx4 and mlx5 adapters
    #[strum(serialize = "infiniband")]
    InfiniBand,
}

impl Collector {
    pub fn is_on_by_default(self) -> bool {
        !matches!(self, Self::FabricManager | Self::Slurm | Self::InfiniBand)
    }

    /// Whether its metrics come from [`Snapshot::into_background_values`](super::Snapshot) alone.
    pub fn runs_in_background(self) -> bool {
        use Collector::*;
        matches!(
            self,
            Vl | Cable | Diagnostics | Device | Temperature | Pcie | Ipoib | Driverless | Memlock
        )
    }

    pub fn description(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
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
