//! Reads and parses the files of one directory, with failures that name the file.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::path::PathBuf;

use super::refusals::Refusals;
use crate::decode::printable;
use crate::model::{Failure, Reason};
use crate::system::{Entry, Folder};

/// sysfs shows one page at most.
pub const LARGEST_FILE: usize = 4096;
const LONGEST_LINE: usize = 64;
const QUOTED_CHARACTERS: usize = 40;

pub struct Directory {
    folder: Box<dyn Folder>,
    path: PathBuf,
    /// Set where a refusal is no fault.
    pub(super) refusals: Option<Box<Refusals>>,
}

impl Directory {
    pub fn new(folder: Box<dyn Folder>, path: PathBuf) -> Self {
        Self { folder, path, refusals: None }
    }

    /// A directory that is not there has no entries.
    pub fn list(&mut self) -> Result<Vec<Entry>, Failure> {
        match self.folder.list() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            result => result.map_err(|error| Failure::io(self.path.display(), &error)),
        }
    }

    /// Begins a round of reads.
    pub fn visit(&mut self) -> Result<&mut Self, Failure> {
        match self.folder.visit() {
            Ok(()) => Ok(self),
            Err(error) => Err(Failure::io(self.shown(""), &error)),
        }
    }

    pub fn has(&mut self, name: &str) -> bool {
        self.folder.has(name)
    }

    pub fn read<T>(
        &mut self,
        name: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        self.read_into(&mut [0; LARGEST_FILE], name, parse)
    }

    /// For the files that every scrape reads, which are not worth clearing a page for.
    pub fn read_short<T>(
        &mut self,
        name: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        self.read_into(&mut [0; LONGEST_LINE], name, parse)
    }

    fn read_into<T>(
        &mut self,
        buffer: &mut [u8],
        name: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        let length = match &mut self.refusals {
            None => self.folder.read(name, buffer),
            Some(refusals) => {
                let read = || {
                    let length = self.folder.read(name, buffer)?;
                    // Older kernels write "N/A (no PMA)" in place of an error.
                    (!buffer[..length].starts_with(b"N/A")).ok_or(ErrorKind::InvalidInput)?;
                    Ok(length)
                };
                refusals.attempt(name, read).ok_or(Failure::new(Reason::Declined, ""))?
            }
        };
        let length = length.map_err(|error| Failure::io(self.shown(name), &error))?;
        let text = text(&buffer[..length]);
        parse(&text).ok_or_else(|| {
            let start: String = text.chars().take(QUOTED_CHARACTERS).collect();
            Failure::malformed(format!("{}: no value in {start:?}", self.shown(name)))
        })
    }

    fn shown(&self, name: &str) -> String {
        printable(&self.path.join(name).to_string_lossy())
    }
}

pub fn text(content: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(content.trim_ascii())
}
