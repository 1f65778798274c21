//! The PCIe link of an adapter.

use super::{Device, Environment};
use crate::decode::sysfs;
use crate::model::{Faults, Pcie};

pub fn read(environment: &Environment, device: &Device, faults: &mut Faults) -> Pcie {
    let Some(mut files) = faults.optional(environment.visit(device.path.join("device"))) else {
        return Pcie::default();
    };
    Pcie {
        lanes: faults.optional(files.read("current_link_width", sysfs::pcie_lanes)).flatten(),
        max_lanes: faults.optional(files.read("max_link_width", sysfs::pcie_lanes)).flatten(),
        transfers_per_second: faults
            .optional(files.read("current_link_speed", sysfs::pcie_speed))
            .flatten(),
        max_transfers_per_second: faults
            .optional(files.read("max_link_speed", sysfs::pcie_speed))
            .flatten(),
        correctable_errors: faults.optional(files.read("aer_dev_correctable", sysfs::aer_total)),
        nonfatal_errors: faults.optional(files.read("aer_dev_nonfatal", sysfs::aer_total)),
        fatal_errors: faults.optional(files.read("aer_dev_fatal", sysfs::aer_total)),
    }
}
