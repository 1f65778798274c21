//! The IP interfaces that run over an adapter.

use super::{Device, Environment};
use crate::decode::{printable, sysfs};
use crate::model::{Failure, Faults, Ipoib};
use crate::system::Entry;

/// `ARPHRD_INFINIBAND`. Ethernet VNICs hang off the same PCI function.
const IPOIB_TYPE: u16 = 32;

pub fn read(
    environment: &Environment,
    device: &Device,
    faults: &mut Faults,
) -> Result<Vec<Ipoib>, Failure> {
    let interfaces = device.path.join("device/net");
    let read_interface = |entry: Entry| {
        let mut files = faults.optional(environment.visit(interfaces.join(&entry.name)))?;
        faults
            .optional(files.read("type", sysfs::decimal::<u16>))
            .filter(|&kind| kind == IPOIB_TYPE)?;
        let state = faults.optional(files.read("operstate", sysfs::text));
        Some(Ipoib {
            interface: printable(&entry.name.to_string_lossy()),
            // It counts from 0.
            port: faults.optional(files.read("dev_port", sysfs::decimal::<u8>))?.checked_add(1)?,
            is_up: state.filter(|state| state != "unknown").map(|state| state == "up"),
            mode: faults.optional(files.read("mode", sysfs::text)),
            mtu_bytes: faults.optional(files.read("mtu", sysfs::count)),
        })
    };
    Ok(environment.list(&interfaces)?.into_iter().filter_map(read_interface).collect())
}
