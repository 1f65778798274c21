//! Finds the adapters of the families that we know among the RDMA devices.
//!
//! All that this reads is in the kernel's memory. It never calls into a driver, so it cannot hang.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Device, Directory, Environment};
use crate::decode::{printable, sysfs};
use crate::model::{Failure, Family};
use crate::system::Entry;

pub const DRIVERS: [&str; 2] = ["hfi1", "hfi2"];
const INTEL: u16 = 0x8086;
const CORNELIS: u16 = 0x434e;

/// A PCI function's vendor and device.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PciId(u16, u16);

impl PciId {
    pub fn read(environment: &Environment, function: &Path) -> Option<Self> {
        let id = |name| environment.read(function, name, sysfs::hexadecimal);
        Some(Self(id("vendor")?, id("device")?))
    }

    pub fn is_omni_path(self) -> bool {
        matches!(self, Self(INTEL, 0x24f0 | 0x24f1) | Self(CORNELIS, 0x0001))
    }
}

/// The directory that lists every RDMA device, of whatever make.
pub fn rdma_devices(environment: &Environment) -> Directory {
    environment.directory(class(environment))
}

pub fn adapters(
    environment: &Arc<Environment>,
    entries: &[Entry],
    is_wanted: impl Fn(&Family, &str) -> bool,
) -> Vec<Arc<Device>> {
    entries.iter().filter_map(|entry| probe(environment, entry, &is_wanted).map(Arc::new)).collect()
}

pub fn omni_path_adapters(environment: &Arc<Environment>) -> Result<Vec<Arc<Device>>, Failure> {
    Ok(adapters(environment, &rdma_devices(environment).list()?, |family, _| family.is_omni_path))
}

fn class(environment: &Environment) -> PathBuf {
    environment.sysfs.join("class/infiniband")
}

fn probe(
    environment: &Arc<Environment>,
    entry: &Entry,
    is_wanted: impl Fn(&Family, &str) -> bool,
) -> Option<Device> {
    let name = printable(&entry.name.to_string_lossy());
    let path = class(environment).join(&entry.name);
    let driver = environment.link_name(&path.join("device/driver"));
    let pci_id = PciId::read(environment, &path.join("device"));
    let family =
        family(&name, driver.as_deref(), pci_id).filter(|family| is_wanted(family, &name))?;
    let guid = environment.read(&path, "node_guid", sysfs::guid);
    let entries = environment.list(&path.join("ports")).unwrap_or_default();
    let mut ports: Vec<u8> =
        entries.iter().filter_map(|port| port.name.to_str()?.parse().ok()).collect();
    ports.sort_unstable();
    ports.dedup();
    if !ports.is_empty() || !family.is_omni_path {
        // A port of any card but the 100 Series may run Ethernet instead.
        ports.retain(|port| {
            let layer = environment.read(&path, &format!("ports/{port}/link_layer"), sysfs::text);
            match layer.as_deref() {
                Some("InfiniBand") => true,
                other => family.is_omni_path && other != Some("Ethernet"),
            }
        });
        ports.first()?;
    }
    let pci_address = environment.link_name(&path.join("device"));
    let (environment, inode) = (Arc::clone(environment), entry.inode);
    Some(Device { environment, name, path, inode, family, driver, pci_address, guid, ports })
}

fn family(name: &str, driver: Option<&str>, pci_id: Option<PciId>) -> Option<&'static Family> {
    match (driver, pci_id) {
        // udev renames adapters, so a name counts only in a tree that offers nothing better.
        (None, None) => match name.split_once('_')?.0 {
            "hfi1" => Some(Family::OPA100),
            "mlx4" | "mlx5" => Some(Family::INFINIBAND),
            _ => None,
        },
        (Some("mlx4_core" | "mlx5_core"), _) => Some(Family::INFINIBAND),
        (_, Some(PciId(CORNELIS, 0x0001))) => Some(Family::CN5000),
        (_, Some(PciId(CORNELIS, _))) => Some(Family::LATER),
        (_, Some(id)) if id.is_omni_path() => Some(Family::OPA100),
        (Some("hfi1"), None) => Some(Family::OPA100),
        _ => driver.filter(|driver| DRIVERS.contains(driver)).map(|_| Family::LATER),
    }
}
