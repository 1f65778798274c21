//! Keeps sysfs files open, so that reading one again takes one system call instead of three.
//! An open sysfs file does not keep its driver from unloading.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::io::Errno;

use super::{Folder, without_blocking};

/// sysfs adds files to a directory without changing its times, so absence is checked again.
const ABSENCE_HOLDS: Duration = Duration::from_secs(5);

pub struct OpenFiles {
    path: PathBuf,
    /// The directory's inode and time of change when `files` were opened.
    version: Option<(u64, i64, i64)>,
    /// `None` for a file that does not exist.
    files: HashMap<String, Option<File>>,
    absence_checked: Instant,
}

impl OpenFiles {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            version: None,
            files: HashMap::new(),
            absence_checked: Instant::now(),
        }
    }

    fn open(&mut self, name: &str) -> io::Result<&File> {
        if !self.files.contains_key(name) {
            let file = match without_blocking().open(self.path.join(name)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => None,
                result => Some(result?),
            };
            self.files.insert(name.to_owned(), file);
        }
        self.files[name].as_ref().ok_or_else(|| Errno::NOENT.into())
    }
}

impl Folder for OpenFiles {
    fn visit(&mut self) -> io::Result<()> {
        let found = fs::metadata(&self.path).map(|it| (it.ino(), it.ctime(), it.ctime_nsec()));
        // The driver was reloaded, or files came or went: what we hold may be dead or stale.
        if self.version.as_ref() != found.as_ref().ok() {
            self.version = found.as_ref().ok().copied();
            self.files.clear();
        }
        if self.absence_checked.elapsed() > ABSENCE_HOLDS {
            self.absence_checked = Instant::now();
            self.files.retain(|_, file| file.is_some());
        }
        found.map(drop)
    }

    fn has(&mut self, name: &str) -> bool {
        !self.open(name).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    }

    fn read(&mut self, name: &str, buffer: &mut [u8]) -> io::Result<usize> {
        let result = self.open(name)?.read_at(buffer, 0);
        if result.is_err() {
            self.files.remove(name);
        }
        result
    }
}
