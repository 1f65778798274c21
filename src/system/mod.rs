//! All that the sources need from an operating system. [`Host`] is the real one.

mod folder;
mod host;
mod notes;
mod subprocess;
mod umad;

use std::ffi::OsString;
use std::fs::OpenOptions;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::{Duration, SystemTime};

use rustix::fs::OFlags;
use rustix::time::{ClockId, clock_gettime};

pub use host::Host;
pub use notes::{Notes, SEATS, write_atomically};

use crate::decode::mad::Request;

/// How long a query may take. It is the vendor's figure.
pub const QUERY_TIMEOUT: Duration = Duration::from_secs(1);
/// The vendor's tools wait as long for the Fabric Manager, but ask four times.
pub const ADMINISTRATOR_TIMEOUT: Duration = Duration::from_secs(4);

pub trait Machine: Send + Sync {
    fn read_link(&self, path: &Path) -> io::Result<PathBuf>;

    /// Touches nothing until it is used.
    fn folder(&self, path: &Path) -> Box<dyn Folder>;

    /// For a file that is not worth keeping open, such as one for each of a thousand processes.
    fn read(&self, directory: &Path, name: &str, buffer: &mut [u8]) -> io::Result<usize> {
        let mut folder = self.folder(directory);
        folder.visit()?;
        folder.read(name, buffer)
    }

    /// The whole of a file that no capture may hold, such as a site's settings.
    fn read_private(&self, _: &Path) -> io::Result<String> {
        Err(io::ErrorKind::NotFound.into())
    }

    /// The permission bits of a device file. This does not open it.
    fn mode(&self, device: &Path) -> io::Result<u32>;

    /// The addresses on the way from the processor to a PCI function, and its own.
    fn pci_path(&self, function: &Path) -> io::Result<Vec<String>>;

    fn host_name(&self) -> Option<String> {
        None
    }

    /// Whether it shows one moment of the past, and so no rates.
    fn is_replay(&self) -> bool {
        false
    }

    /// Sends one request through a umad device, and gives the MAD that came back.
    fn exchange(&self, umad: &Path, request: &Request) -> io::Result<Vec<u8>>;

    /// The same for many requests of one kind. The replies may come in another order.
    fn exchange_all(&self, umad: &Path, requests: &[Request]) -> io::Result<Vec<Vec<u8>>> {
        requests.iter().map(|request| self.exchange(umad, request)).collect()
    }

    /// Where the vendor's tool is. This does not start it.
    fn find_opapmaquery(&self) -> io::Result<PathBuf> {
        Ok("opapmaquery".into())
    }

    fn opapmaquery(&self, arguments: &[&str], timeout: Duration) -> io::Result<Output>;

    /// The wall clock, since 1970. It may step.
    fn time(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    /// A clock that all processes share, and that nobody sets.
    fn uptime(&self) -> Duration {
        clock_gettime(ClockId::Boottime).try_into().expect("the boot is in the past")
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: OsString,
    /// Tells an entry from an earlier one of the same name, as after a driver reload.
    pub inode: u64,
}

/// A directory of small files that are read again and again.
pub trait Folder: Send {
    /// Its entries, sorted by name. This needs no visit.
    fn list(&mut self) -> io::Result<Vec<Entry>>;

    /// Begins a round of reads. Fails if the directory is not there.
    fn visit(&mut self) -> io::Result<()>;

    /// Whether the file exists. This does not read it.
    fn has(&mut self, name: &str) -> bool;

    fn read(&mut self, name: &str, buffer: &mut [u8]) -> io::Result<usize>;
}

fn without_blocking() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true).custom_flags(OFlags::NONBLOCK.bits().cast_signed());
    options
}
