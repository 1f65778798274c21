//! Spaces out the attempts at something that keeps failing.

use std::time::Duration;

use tokio::time::Instant;

use crate::model::{Failure, Reason};

/// An attempt waits up to two polls for its turn, so by default this retries within 30 s.
pub const LONGEST_PAUSE: Duration = Duration::from_secs(19);

/// Times are those at which a reading `began`, so that what fails together is retried together.
#[derive(Default)]
pub struct Retry(Option<Pause>);

struct Pause {
    failure: Failure,
    length: Duration,
    ends: Instant,
}

impl Retry {
    /// The last failure, while it is too early to try again.
    pub fn too_early(&self, began: Instant) -> Option<&Failure> {
        let pause = self.0.as_ref().filter(|pause| began < pause.ends)?;
        Some(&pause.failure)
    }

    /// A timeout under one client's short deadline says nothing of the source.
    pub fn record<T>(&mut self, result: &Result<T, Failure>, began: Instant, was_hurried: bool) {
        if was_hurried && result.as_ref().is_err_and(|failure| failure.reason == Reason::Timeout) {
            return;
        }
        let doubled = |pause: &Pause| (2 * pause.length).min(LONGEST_PAUSE);
        let length = self.0.as_ref().map_or(Duration::from_secs(1), doubled);
        let pause =
            |failure: &Failure| Pause { failure: failure.clone(), length, ends: began + length };
        self.0 = result.as_ref().err().map(pause);
    }
}
