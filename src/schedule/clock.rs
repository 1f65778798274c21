//! Timed work happens on the wall clock's multiples, and so at the same moment on every node. A job
//! that waits for its slowest node then pays for it once, and not once for each node.

use std::time::Duration;

/// A sleep is measured by another clock, and so may end this much before its multiple.
pub const SLACK: Duration = Duration::from_millis(10);

/// From `now` to the next multiple of `interval`. Asking anew each time survives a step of the clock.
pub fn until_next(interval: Duration, now: Duration) -> Duration {
    let past = (now + SLACK).as_nanos() % interval.as_nanos();
    interval + SLACK - Duration::from_nanos_u128(past)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waking_a_little_early_or_late_neither_repeats_nor_skips_a_multiple() {
        for (now, wait) in [(1_300, 3_700), (4_998, 5_002), (5_000, 5_000), (5_040, 4_960)] {
            let found = until_next(Duration::from_secs(5), Duration::from_millis(now));
            assert_eq!(found, Duration::from_millis(wait), "{now}");
        }
    }
}
