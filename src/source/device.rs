//! An adapter that discovery has found, and one port of it.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::refusals::Refusals;
use super::{Directory, Environment};
use crate::model::{Family, Guid};

#[derive(Clone)]
pub struct Device {
    pub environment: Arc<Environment>,
    pub name: String,
    /// Its directory in `class/infiniband`.
    pub path: PathBuf,
    /// Changes when the driver is reloaded, which also clears every counter.
    pub inode: u64,
    pub family: &'static Family,
    pub driver: Option<String>,
    pub pci_address: Option<String>,
    pub guid: Option<Guid>,
    pub ports: Vec<u8>,
}

#[derive(Clone)]
pub struct DevicePort {
    pub environment: Arc<Environment>,
    pub device: Arc<Device>,
    pub number: u8,
}

impl Device {
    /// Whether two looks have found the same adapter, under the same load of its driver.
    pub fn is(&self, other: &Self) -> bool {
        (&self.name, self.inode, self.family, self.guid, &self.ports)
            == (&other.name, other.inode, other.family, other.guid, &other.ports)
    }

    pub fn ports(self: &Arc<Self>) -> impl Iterator<Item = DevicePort> {
        self.ports.iter().map(|&number| DevicePort {
            environment: Arc::clone(&self.environment),
            device: Arc::clone(self),
            number,
        })
    }
}

impl DevicePort {
    /// A directory below the port's own, or that itself for `""`.
    pub fn directory(&self, name: &str) -> Directory {
        let path = self.device.path.join(format!("ports/{}/{name}", self.number));
        let mut directory = self.environment.directory(path);
        let refusals = || Box::new(Refusals::new(Arc::clone(&self.environment.machine)));
        directory.refusals = self.family().may_refuse.contains(&name).then(refusals);
        directory
    }

    pub fn family(&self) -> &'static Family {
        self.device.family
    }

    pub fn read_note(&self, topic: &str) -> Option<String> {
        self.environment.notes.read(&self.note_name(topic))
    }

    pub fn write_note(&self, topic: &str, text: &str) {
        self.environment.notes.write(&self.note_name(topic), text);
    }

    /// Goes by GUID, so that a note follows its port through a rename or a reload.
    pub(super) fn note_name(&self, topic: &str) -> String {
        let owner =
            self.device.guid.map_or_else(|| self.device.name.clone(), |guid| guid.to_string());
        format!("{topic}-{owner}-{}", self.number)
    }
}

impl fmt::Display for DevicePort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} port {}", self.device.name, self.number)
    }
}
