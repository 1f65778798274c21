//! The PCIe link of an adapter.

use super::Fact;
use crate::decode::sysfs::{aer_total, pcie_lanes, pcie_speed};
use crate::model::{Collector, Failure, Faults};
use crate::schema::{Section, per};
use crate::source::{Device, Environment};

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

impl Pcie {
    /// Whether there is enough to judge the link by.
    pub fn is_known(&self) -> bool {
        ![self.lanes, self.max_lanes, self.transfers_per_second, self.max_transfers_per_second]
            .contains(&None)
    }
}

impl Fact for Pcie {
    const COLLECTOR: Collector = Collector::background("pcie", "PCIe speed, width and errors");

    type Subject = Device;
    type Memory = ();

    fn read(
        device: &Device,
        environment: &Environment,
        (): &mut (),
        faults: &mut Faults,
    ) -> Result<Option<Self>, Failure> {
        let Some(mut files) = faults.optional(environment.visit(device.path.join("device"))) else {
            return Ok(None);
        };
        let mut read = |name, parse: fn(&str) -> _| faults.optional(files.read(name, parse));
        Ok(Some(Self {
            lanes: read("current_link_width", pcie_lanes),
            max_lanes: read("max_link_width", pcie_lanes),
            transfers_per_second: read("current_link_speed", pcie_speed),
            max_transfers_per_second: read("max_link_speed", pcie_speed),
            correctable_errors: read("aer_dev_correctable", aer_total),
            nonfatal_errors: read("aer_dev_nonfatal", aer_total),
            fatal_errors: read("aer_dev_fatal", aer_total),
        }))
    }

    fn section() -> Section {
        let families = vec![
            per::<Self>("pcie_lanes", "PCIe lanes in use.").value(|pcie| pcie.lanes),
            per::<Self>("pcie_max_lanes", "PCIe lanes that the adapter has.")
                .value(|pcie| pcie.max_lanes),
            per::<Self>("pcie_transfers_per_second", "Speed of a PCIe lane.")
                .value(|pcie| pcie.transfers_per_second),
            per::<Self>("pcie_max_transfers_per_second", "Best PCIe speed of the adapter.")
                .value(|pcie| pcie.max_transfers_per_second),
            per::<Self>("pcie_correctable_errors_total", "PCIe errors that were corrected.")
                .value(|pcie| pcie.correctable_errors),
            per::<Self>("pcie_nonfatal_errors_total", "PCIe errors that lost a transaction.")
                .value(|pcie| pcie.nonfatal_errors),
            per::<Self>("pcie_fatal_errors_total", "PCIe errors that broke the link.")
                .value(|pcie| pcie.fatal_errors),
        ];
        Section {
            title: "PCIe",
            collector: Some(Self::COLLECTOR),
            about: "Read every `--refresh.interval`. Errors are counted only where the kernel, not \
                the firmware, handles Advanced Error Reporting.",
            families,
        }
    }
}
