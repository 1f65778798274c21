//! Small files under `/run` that outlive a restart, and that the subcommands share with the daemon.

use std::collections::HashMap;
use std::fs::{self, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::without_blocking;

const LONGEST_NOTE: u64 = 4096;

#[derive(Debug, Clone, Default)]
pub struct Notes {
    directory: Option<PathBuf>,
    /// What could not be written or removed, which this process at least remembers.
    unwritten: Arc<Mutex<HashMap<String, Option<String>>>>,
}

impl Notes {
    pub fn in_directory(directory: PathBuf) -> Self {
        Self { directory: Some(directory), ..Self::default() }
    }

    pub fn read(&self, name: &str) -> Option<String> {
        self.unwritten.lock().get(name).cloned().unwrap_or_else(|| {
            let file = without_blocking().open(self.directory.as_ref()?.join(name)).ok()?;
            io::read_to_string(file.take(LONGEST_NOTE)).ok()
        })
    }

    /// Only [`Self::insist`] makes the directory, so that a run by hand leaves nothing behind.
    pub fn write(&self, name: &str, text: &str) {
        let file = self.directory.as_ref().map(|directory| directory.join(name));
        if file.is_some_and(|file| write_atomically(&file, text.as_bytes()).is_ok()) {
            self.unwritten.lock().remove(name);
        } else {
            self.unwritten.lock().insert(name.to_owned(), Some(text.to_owned()));
        }
    }

    pub fn remove(&self, name: &str) {
        let mut unwritten = self.unwritten.lock();
        match self.directory.as_ref().map(|directory| fs::remove_file(directory.join(name))) {
            Some(Err(error)) if error.kind() != io::ErrorKind::NotFound => {
                unwritten.insert(name.to_owned(), None)
            }
            _ => unwritten.remove(name),
        };
    }

    /// Writes a note that the next process must find, even where no daemon has ever run.
    pub fn insist(&self, name: &str, text: &str) {
        if let Some(directory) = &self.directory {
            fs::create_dir_all(directory).ok();
        }
        self.write(name, text);
    }
}

/// Replaces a file in one step, with one that everybody may read.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(content)?;
    file.as_file().set_permissions(Permissions::from_mode(0o644))?;
    file.persist(path)?;
    Ok(())
}
