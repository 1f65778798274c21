//! A file of `--fabric.topology`, which is read again when it changes.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::decode::topology::{self, Topology};
use crate::model::Failure;

const LARGEST_MEBIBYTES: u64 = 64;

/// The inode, and the seconds and nanoseconds of its last change.
type Version = (u64, i64, i64);

pub struct TopologyFile {
    path: PathBuf,
    last: Option<(Version, Result<Topology, Failure>)>,
}

impl TopologyFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, last: None }
    }

    pub fn current(&mut self) -> Result<&Topology, Failure> {
        let name = self.path.display();
        let found = self.path.metadata().map_err(|error| Failure::io(&name, &error))?;
        if !found.is_file() || found.len() > LARGEST_MEBIBYTES << 20 {
            let message = format!("{name} is not a regular file of up to {LARGEST_MEBIBYTES} MiB");
            return Err(Failure::malformed(message));
        }
        let version = (found.ino(), found.ctime(), found.ctime_nsec());
        self.last.take_if(|(known, _)| *known != version);
        let read = || {
            let bytes = fs::read(&self.path).map_err(|error| Failure::io(&name, &error))?;
            topology::parse(&bytes).map_err(|why| Failure::malformed(format!("{name}: {why}")))
        };
        self.last.get_or_insert_with(|| (version, read())).1.as_ref().map_err(Failure::clone)
    }
}
