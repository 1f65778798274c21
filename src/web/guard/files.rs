//! Reads the configuration and the files that it names, and remembers what each held.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Room for a large bundle of authorities.
const LARGEST_FILE: u64 = 4 << 20;

#[derive(Default)]
pub struct Files {
    directory: PathBuf,
    read: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl Files {
    pub fn beside(config: &Path) -> Self {
        Self { directory: config.parent().unwrap_or(config).to_owned(), read: Vec::new() }
    }

    /// Reads a file that the configuration names, relative to its own directory.
    pub fn read_named(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let path = self.directory.join(name);
        self.read(&path).map_err(|error| format!("{path:?}: {error}"))
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, String> {
        let content = read(path);
        self.read.push((path.to_owned(), content.as_ref().ok().cloned()));
        content.map_err(|error| format!("cannot read it: {error}"))
    }

    pub fn lack_one(&self) -> bool {
        self.read.iter().any(|(_, content)| content.is_none())
    }

    /// Compares contents, because tools that deploy files often keep their times.
    pub fn have_changed(&self) -> bool {
        self.read.iter().any(|(path, content)| read(path).ok() != *content)
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    let length = File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut content)?;
    (length as u64 <= LARGEST_FILE).then_some(content).ok_or(io::Error::other("it is over 4 MiB"))
}
