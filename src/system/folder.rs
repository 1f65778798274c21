//! Keeps sysfs files open, so that reading one again takes one system call instead of three.
//! An open sysfs file does not keep its driver from unloading.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::fs::{Dir, Mode, OFlags, fstat, open, openat};
use rustix::io::{Errno, pread};
use smol_str::SmolStr;

use super::{Entry, Folder};

const LONGEST_RECHECK_INTERVAL: Duration = Duration::from_mins(5);

pub struct OpenFiles {
    path: PathBuf,
    opened: Option<Opened>,
    /// With its time of change.
    listing: Option<(Dir, i128)>,
}

struct Opened {
    directory: OwnedFd,
    /// The directory's time of change, or `None` once a file has turned out dead.
    version: Option<i128>,
    since: Instant,
    recheck_at: Instant,
    /// In the order of first use. `None` for a file that does not exist. A name that is kept in
    /// place spares each read a cache miss.
    files: Vec<(SmolStr, Option<OwnedFd>)>,
    /// Each round reads the same files in the same order, so a search begins at the last one.
    cursor: usize,
}

impl OpenFiles {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), opened: None, listing: None }
    }
}

impl Folder for OpenFiles {
    fn list(&mut self) -> io::Result<Vec<Entry>> {
        // A directory that has gone from sysfs keeps its times, but is empty.
        if let Some((listing, known)) = &mut self.listing
            && listing.fd().and_then(version) == Ok(*known)
            && let Ok(entries) = entries(listing)
            && !entries.is_empty()
        {
            return Ok(entries);
        }
        let directory = open(&self.path, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        let version = version(&directory)?;
        entries(&mut self.listing.insert((Dir::new(directory)?, version)).0)
    }

    fn visit(&mut self) -> io::Result<()> {
        match self.opened.take().filter(Opened::is_unchanged) {
            Some(opened) => self.opened.insert(opened).recheck_missing(),
            None => self.opened = Some(Opened::new(&self.path)?),
        }
        Ok(())
    }

    fn has(&mut self, name: &str) -> bool {
        self.opened.as_mut().is_some_and(|opened| opened.file(name).err() != Some(Errno::NOENT))
    }

    fn read(&mut self, name: &str, buffer: &mut [u8]) -> io::Result<usize> {
        let opened = self.opened.as_mut().ok_or(Errno::NOENT)?;
        let result = pread(opened.file(name)?, buffer, 0);
        // A sysfs file stays dead after its device has gone, even if the device comes back.
        if result == Err(Errno::NODEV) {
            opened.version = None;
        }
        Ok(result?)
    }
}

impl Opened {
    fn new(path: &Path) -> Result<Self, Errno> {
        let directory =
            open(path, OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        let (version, since) = (Some(version(&directory)?), Instant::now());
        Ok(Self { directory, version, since, recheck_at: since, files: Vec::new(), cursor: 0 })
    }

    /// In a copy of sysfs, a file that was replaced or removed would go on giving its old value.
    fn is_unchanged(&self) -> bool {
        self.version.is_some_and(|known| version(&self.directory) == Ok(known))
    }

    /// sysfs adds files without changing a directory's times, mostly just after making it. So we
    /// look again for those that were missing, and ever more rarely.
    fn recheck_missing(&mut self) {
        let now = Instant::now();
        if now >= self.recheck_at {
            self.recheck_at = now + (now - self.since).min(LONGEST_RECHECK_INTERVAL);
            self.files.retain(|(_, file)| file.is_some());
            self.cursor = 0;
        }
    }

    fn file(&mut self, name: &str) -> Result<&OwnedFd, Errno> {
        let mut order = (self.cursor..self.files.len()).chain(0..self.cursor);
        self.cursor = match order.find(|&index| self.files[index].0 == name) {
            Some(index) => index,
            None => self.add(name)?,
        };
        self.files[self.cursor].1.as_ref().ok_or(Errno::NOENT)
    }

    fn add(&mut self, name: &str) -> Result<usize, Errno> {
        let file = match openat(
            &self.directory,
            name,
            OFlags::NONBLOCK | OFlags::CLOEXEC,
            Mode::empty(),
        ) {
            Err(Errno::NOENT) => None,
            result => Some(result?),
        };
        let place = self.files.len().min(self.cursor + 1);
        self.files.insert(place, (name.into(), file));
        Ok(place)
    }
}

fn entries(listing: &mut Dir) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in &mut *listing {
        let entry = entry?;
        let name = OsStr::from_bytes(entry.file_name().to_bytes());
        if name != "." && name != ".." {
            entries.push(Entry { name: name.to_owned(), inode: entry.ino() });
        }
    }
    listing.rewind();
    entries.sort_unstable();
    Ok(entries)
}

fn version(directory: impl AsFd) -> Result<i128, Errno> {
    let status = fstat(directory)?;
    Ok(i128::from(status.st_ctime) * 1_000_000_000 + i128::from(status.st_ctime_nsec))
}
