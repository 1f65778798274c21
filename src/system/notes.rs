//! Small files under `/run` that outlive a restart, and that the commands share with the daemon.

use std::collections::HashMap;
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustix::fs::{FlockOperation, OFlags, fcntl_lock};
use rustix::process::{FlockType, fcntl_getlk};
use tracing::warn;

use super::without_blocking;

const LONGEST_NOTE: u64 = 1 << 20;
/// How many daemons can watch one node and keep notes of their own.
pub const SEATS: usize = 8;

#[derive(Debug, Clone, Default)]
pub struct Notes {
    directory: Option<PathBuf>,
    /// What could not be written or removed, which this process at least remembers.
    unwritten: Arc<Mutex<HashMap<String, Option<String>>>>,
    /// The number that no other daemon has, and the lock that says so.
    seat: Option<(usize, Arc<File>)>,
}

impl Notes {
    pub fn in_directory(directory: PathBuf) -> Self {
        Self { directory: Some(directory), ..Self::default() }
    }

    pub fn read(&self, name: &str) -> Option<String> {
        self.unwritten
            .lock()
            .unwrap()
            .get(name)
            .cloned()
            .unwrap_or_else(|| io::read_to_string(self.open(name)?.take(LONGEST_NOTE)).ok())
    }

    pub fn write(&self, name: &str, text: &str) {
        let write = |directory: &Path| {
            make_directory(directory)?;
            write_atomically(&directory.join(name), text.as_bytes())
        };
        self.settle(name, Some(text), self.directory.as_deref().map(write));
    }

    pub fn remove(&self, name: &str) {
        let remove = |directory: &Path| match fs::remove_file(directory.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result,
        };
        self.settle(name, None, self.directory.as_deref().map(remove));
    }

    /// Takes the first free seat until the process ends.
    pub fn take_seat(&mut self) -> usize {
        let Some(directory) = &self.directory else { return self.seat() };
        let take = |seat: usize| {
            let mut options = File::options();
            options.write(true).create(true).custom_flags(OFlags::NOFOLLOW.bits().cast_signed());
            let file = options.open(directory.join(seat_name(seat))).ok()?;
            fcntl_lock(&file, FlockOperation::NonBlockingLockExclusive).ok()?;
            file.set_permissions(Permissions::from_mode(0o644)).ok();
            Some((seat, Arc::new(file)))
        };
        self.seat = make_directory(directory).ok().and_then(|()| (0..SEATS).find_map(take));
        self.seat()
    }

    pub fn seat(&self) -> usize {
        self.seat.as_ref().map_or(0, |(seat, _)| *seat)
    }

    /// Whether another process has it. Only one that may write there can hold such a lock.
    /// Ask before taking one, as closing the file would free it.
    pub fn is_taken(&self, seat: usize) -> bool {
        let lock = |file| fcntl_getlk(file, &FlockType::ReadLock.into()).ok()?;
        self.open(&seat_name(seat)).and_then(lock).is_some()
    }

    fn open(&self, name: &str) -> Option<File> {
        without_blocking().open(self.directory.as_ref()?.join(name)).ok()
    }

    fn settle(&self, name: &str, text: Option<&str>, result: Option<io::Result<()>>) {
        let mut unwritten = self.unwritten.lock().unwrap();
        if let Some(Ok(())) = result {
            unwritten.remove(name);
            return;
        }
        let is_news = unwritten.insert(name.to_owned(), text.map(str::to_owned)).is_none();
        if let (true, Some(Err(error)), Some(directory)) = (is_news, result, &self.directory) {
            let path = directory.join(name);
            warn!("cannot write {path:?}: {error}; a restart and the commands will not know of it");
        }
    }
}

fn seat_name(seat: usize) -> String {
    format!("daemon-{seat}")
}

/// Open to all, whatever the umask of whoever comes first.
fn make_directory(directory: &Path) -> io::Result<()> {
    if directory.is_dir() {
        return Ok(());
    }
    fs::create_dir_all(directory)?;
    fs::set_permissions(directory, Permissions::from_mode(0o755))
}

/// Replaces a file in one step, with one that everybody may read.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(content)?;
    file.as_file().set_permissions(Permissions::from_mode(0o644))?;
    file.persist(path)?;
    Ok(())
}
