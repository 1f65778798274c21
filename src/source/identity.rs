//! What an adapter says of itself in sysfs.

use std::sync::Arc;

use super::{Device, Environment};
use crate::decode::sysfs;
use crate::model::{Contexts, Failure, Faults, Identity, Temperature};

pub fn read(
    environment: &Environment,
    device: &Device,
    faults: &mut Faults,
) -> Result<(Arc<Identity>, Contexts), Failure> {
    let mut files = environment.visit(device.path.clone())?;
    let contexts = Contexts {
        total: faults.optional(files.read("nctxts", sysfs::count)),
        free: faults.optional(files.read("nfreectxts", sysfs::count)),
    };
    // -1 stands for no node in particular.
    let numa_node = faults.optional(files.read("device/numa_node", sysfs::decimal::<i64>));
    let mut text = |name| faults.optional(files.read(name, sysfs::text));
    let identity = Identity {
        board: text("board_id"),
        firmware_version: text("fw_ver"),
        silicon_revision: text("hw_rev").map(stepping),
        serial_number: text("serial"),
        node_description: text("node_desc"),
        driver: device.driver.clone(),
        driver_version: device
            .driver
            .as_ref()
            .and_then(|driver| driver_version(environment, driver)),
        node_guid: device.guid,
        numa_node: numa_node.and_then(|node| node.try_into().ok()),
        pci_address: environment.link_name(&device.path.join("device")),
    };
    Ok((Arc::new(identity), contexts))
}

/// Reads a register, or on a CN5000 asks the firmware.
pub fn read_temperature(
    environment: &Environment,
    device: &Device,
    faults: &mut Faults,
) -> Result<Option<Temperature>, Failure> {
    Ok(faults
        .optional(environment.visit(device.path.clone())?.read("tempsense", sysfs::temperature)))
}

/// The names that `opahfirev` gives.
fn stepping(revision: String) -> String {
    let known = [("0", "A0"), ("1", "A1"), ("10", "B0"), ("11", "B1")];
    let found = known.into_iter().find(|(number, _)| *number == revision);
    found.map_or(revision, |(_, name)| name.to_owned())
}

/// Only the vendor's builds have a version. The one in the kernel goes by the kernel's.
fn driver_version(environment: &Environment, driver: &str) -> Option<String> {
    let read = |directory, name| environment.visit(directory).ok()?.read(name, sysfs::text).ok();
    read(environment.sysfs.join("module").join(driver), "version")
        .or_else(|| read(environment.procfs.join("sys/kernel"), "osrelease"))
}
