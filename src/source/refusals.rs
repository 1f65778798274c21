//! Some healthy cards refuse to read some files, and their firmware may log each attempt.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use crate::system::{Machine, QUERY_TIMEOUT};

const PAUSE: Duration = Duration::from_mins(10);
const PAUSE_AFTER_SILENCE: Duration = Duration::from_mins(1);

/// Of the files of one directory. Times are uptimes.
pub struct Refusals {
    machine: Arc<dyn Machine>,
    /// When each last refused, or `None` once it has answered.
    files: BTreeMap<String, Option<Duration>>,
    /// When the firmware last kept us waiting in vain, as it would for any other file.
    silent_at: Option<Duration>,
}

impl Refusals {
    pub fn new(machine: Arc<dyn Machine>) -> Self {
        Self { machine, files: BTreeMap::new(), silent_at: None }
    }

    /// `None` for a file that has only ever refused. From any other, an error is a fault.
    pub fn attempt(
        &mut self,
        name: &str,
        read: impl FnOnce() -> io::Result<usize>,
    ) -> Option<io::Result<usize>> {
        let (now, past) = (self.machine.uptime(), self.files.get(name).copied());
        let has_answered = past == Some(None);
        if past.flatten().is_some_and(|at| now - at < PAUSE) {
            return None;
        }
        if self.silent_at.is_some_and(|at| now - at < PAUSE_AFTER_SILENCE) {
            return has_answered.then(|| Err(io::ErrorKind::TimedOut.into()));
        }
        let result = read();
        if !has_answered {
            self.files.insert(name.to_owned(), result.is_err().then_some(now));
        }
        if result.is_err() && self.machine.uptime() - now > QUERY_TIMEOUT / 2 {
            self.silent_at = Some(now);
        }
        (has_answered || result.is_ok()).then_some(result)
    }
}
