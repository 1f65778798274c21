//! Spaces out the attempts at something that keeps failing.

use std::time::Duration;

use tokio::time::Instant;

use crate::model::Failure;

/// An attempt waits for the next reading, so with the default poll this retries within 30 s.
pub const LONGEST_PAUSE: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Retry(Option<Pause>);

struct Pause {
    failure: Failure,
    length: Duration,
    ends: Instant,
}

impl Retry {
    /// The last failure, while it is too early to try again.
    pub fn too_early(&self) -> Option<&Failure> {
        let pause = self.0.as_ref().filter(|pause| Instant::now() < pause.ends)?;
        Some(&pause.failure)
    }

    pub fn record<T>(&mut self, result: &Result<T, Failure>) {
        let doubled = |pause: &Pause| (2 * pause.length).min(LONGEST_PAUSE);
        let length = self.0.as_ref().map_or(Duration::from_secs(1), doubled);
        let pause = |failure: &Failure| Pause {
            failure: failure.clone(),
            length,
            ends: Instant::now() + length,
        };
        self.0 = result.as_ref().err().map(pause);
    }
}
