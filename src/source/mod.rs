//! Reads values from a [`Machine`]. Any read here may block, and none knows of Prometheus.

pub mod administrator;
pub mod agent;
pub mod cable;
pub mod device;
pub mod diagnostics;
mod directory;
pub mod discovery;
pub mod infiniband;
pub mod link;
mod link_block;
pub mod mad;
pub mod opapmaquery;
mod protection;
mod registers;
pub mod sysfs;
pub mod usage;
pub mod vl;
pub mod wait;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use device::{Device, DevicePort};
pub use directory::Directory;
use directory::{LARGEST_FILE, text};
pub use registers::CACHE_LIFETIME;

use crate::model::{CounterId, Counters, Failure, Faults, VlSet};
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

    fn directory(&self, path: PathBuf) -> Directory {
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

    /// The last part of the path that a link leads to.
    pub fn link_name(&self, path: &Path) -> Option<String> {
        let target = self.machine.read_link(path).ok()?;
        Some(crate::decode::printable(&target.file_name()?.to_string_lossy()))
    }
}

/// How much of the counters is wanted. A source for which all costs no more may give all.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Depth {
    /// Link quality alone.
    Quality,
    /// Link-downs and the errors that link-up wipes.
    Poll,
    /// With the VLs that are known to be wanted. Any other is due only once it has counted.
    Scrape(VlSet),
}

impl Depth {
    fn counters(self) -> impl Iterator<Item = CounterId> {
        let is_polled = |id: CounterId| id.wiped_at_link_up || id == CounterId::LINK_DOWNED;
        CounterId::all().filter(move |&id| matches!(self, Self::Scrape(_)) || is_polled(id))
    }
}

/// One of the three ways to a port's counters.
pub trait CounterSource: Send {
    fn read(
        &mut self,
        depth: Depth,
        timeout: Duration,
        faults: &mut Faults,
    ) -> Result<Counters, Failure>;
}
