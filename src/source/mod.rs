//! What several collectors share to read a [`Machine`]. Any read here may block.

pub mod agent;
mod device;
mod directory;
pub mod discovery;
pub mod link_block;
pub mod protection;
mod refusals;
pub mod registers;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use device::{Device, DevicePort};
pub use directory::Directory;
use directory::{LARGEST_FILE, text};

use crate::model::{Failure, Reason};
use crate::system::{Entry, Machine, Notes};

/// A machine, and where things are on it.
#[derive(Clone)]
pub struct Environment {
    pub machine: Arc<dyn Machine>,
    pub sysfs: PathBuf,
    pub procfs: PathBuf,
    pub dev: PathBuf,
    pub notes: Notes,
}

impl Environment {
    /// With the usual paths, and notes that end with the process.
    pub fn new(machine: Arc<dyn Machine>) -> Self {
        let (sysfs, procfs, dev) = ("/sys".into(), "/proc".into(), "/dev".into());
        Self { machine, sysfs, procfs, dev, notes: Notes::default() }
    }

    pub fn directory(&self, path: PathBuf) -> Directory {
        Directory::new(self.machine.folder(&path), path)
    }

    /// For a directory that is read once.
    pub fn visit(&self, path: PathBuf) -> Result<Directory, Failure> {
        let mut directory = self.directory(path);
        directory.visit()?;
        Ok(directory)
    }

    /// One file on its own, where it does not matter why it gives no value.
    pub fn read<T>(
        &self,
        directory: &Path,
        name: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        let mut buffer = [0; LARGEST_FILE];
        let length = self.machine.read(directory, name, &mut buffer).ok()?;
        parse(&text(&buffer[..length]))
    }

    pub fn list(&self, path: &Path) -> Result<Vec<Entry>, Failure> {
        self.directory(path.to_owned()).list()
    }

    /// Some other folder would pass for a node without adapters.
    pub fn check_sysfs(&self) -> Result<(), Failure> {
        let has = |below| self.visit(self.sysfs.join(below)).is_ok();
        let message = || format!("{} is not sysfs; check --path.sysfs", self.sysfs.display());
        (has("class") || has("bus/pci/devices"))
            .ok_or_else(|| Failure::new(Reason::Failed, message()))
    }

    /// A capture's procfs holds only the daemons' processes, and so may be empty.
    pub fn check_procfs(&self) -> Result<(), Failure> {
        let has = |directory: &Path, name| self.read(directory, name, |_| Some(())).is_some();
        let is_process =
            |entry: &Entry| entry.name == "self" || has(&self.procfs.join(&entry.name), "comm");
        let is_procfs = has(&self.procfs.join("sys/kernel"), "osrelease")
            || self.list(&self.procfs)?.iter().any(is_process)
            || self.procfs.parent().is_some_and(|root| has(root, "capture.txt"));
        let message = || format!("{} is not procfs; check --path.procfs", self.procfs.display());
        is_procfs.ok_or_else(|| Failure::new(Reason::Failed, message()))
    }

    /// The last part of the path that a link leads to.
    pub fn link_name(&self, path: &Path) -> Option<String> {
        let target = self.machine.read_link(path).ok()?;
        Some(crate::decode::printable(&target.file_name()?.to_string_lossy()))
    }
}
