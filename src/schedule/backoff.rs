//! Spaces out the attempts at a source that keeps failing.

use std::time::Duration;

use tokio::time::Instant;

use crate::model::Failure;

/// Just short of four polls, so that by default the attempts fall on polls.
const LONGEST_PAUSE: Duration = Duration::from_millis(19_900);

/// Times are those at which a round began, so that what fails together is retried together.
#[derive(Default)]
pub struct Backoff(Option<Pause>);

struct Pause {
    failure: Failure,
    length: Duration,
    ends: Instant,
}

impl Backoff {
    /// The last failure, while it is too early to try again.
    pub fn too_early(&self, began: Instant) -> Option<&Failure> {
        self.0.as_ref().filter(|pause| began < pause.ends).map(|pause| &pause.failure)
    }

    pub fn record<T>(&mut self, result: &Result<T, Failure>, began: Instant) {
        let doubled = |pause: &Pause| (2 * pause.length).min(LONGEST_PAUSE);
        let length = self.0.as_ref().map_or(Duration::from_secs(1), doubled);
        let pause =
            |failure: &Failure| Pause { failure: failure.clone(), length, ends: began + length };
        self.0 = result.as_ref().err().map(pause);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_up_to_a_limit_and_end_with_a_success() {
        let (mut backoff, start) = (Backoff::default(), Instant::now());
        let mut attempts = Vec::new();
        for (second, now) in (0..80).map(|it| (it, start + Duration::from_secs(it))) {
            if backoff.too_early(now).is_none() {
                attempts.push(second);
                backoff.record(&(second > 70).ok_or(Failure::malformed("")), now);
            }
        }
        assert_eq!(attempts[..10], [0, 1, 3, 7, 15, 31, 51, 71, 72, 73]);
    }
}
