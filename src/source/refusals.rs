//! Some healthy cards refuse to read some files, and their firmware may log each attempt.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use crate::system::{Machine, QUERY_TIMEOUT};

const PAUSE: Duration = Duration::from_mins(10);

/// Of the files of one directory. Times are uptimes.
pub struct Refusals {
    machine: Arc<dyn Machine>,
    /// When each last refused, or `None` if it answered.
    files: BTreeMap<String, Option<Duration>>,
    /// When the firmware last kept us waiting in vain, as it would for any other file.
    silent_at: Option<Duration>,
}

impl Refusals {
    pub fn new(machine: Arc<dyn Machine>) -> Self {
        Self { machine, files: BTreeMap::new(), silent_at: None }
    }

    /// `None` if the file refuses, or has done so lately.
    pub fn attempt(
        &mut self,
        name: &str,
        read: impl FnOnce() -> io::Result<usize>,
    ) -> Option<usize> {
        let (now, past) = (self.machine.uptime(), self.files.get(name).copied());
        if past.flatten().max(self.silent_at).is_some_and(|at| now - at < PAUSE) {
            return None;
        }
        let length = read().ok();
        // One that has just answered gets a second chance at once.
        if length.is_none() && past == Some(None) {
            self.files.remove(name);
            return None;
        }
        self.files.insert(name.to_owned(), length.is_none().then_some(now));
        if length.is_none() && self.machine.uptime() - now > QUERY_TIMEOUT / 2 {
            self.silent_at = Some(now);
        }
        length
    }
}
