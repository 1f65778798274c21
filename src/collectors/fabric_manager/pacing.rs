//! When a port may next ask the master Fabric Manager, which has one thread for the whole fabric.
//!
//! Time and chance alone decide. No event brings a query forward, since a failover or a switch's
//! return reaches all nodes at once.

use std::time::Duration;

use fastrand::Rng;

/// The first round falls anywhere in this part of an interval.
const SPREAD: u32 = 6;
const JITTER: f64 = 0.1;
/// The pauses after the first, the second and any later failure in a row, in intervals.
const BACK_OFF: [f64; 3] = [0.5, 1.0, 2.0];

/// How a round of queries went. It ends at the first that fails.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Attempt {
    Answered,
    Failed,
    /// The port was in no state to ask.
    Skipped,
}

pub struct Pacing {
    interval: Duration,
    failures: usize,
    chance: Rng,
}

impl Pacing {
    pub fn new(interval: Duration, seed: u64) -> Self {
        Self { interval, failures: 0, chance: Rng::with_seed(seed) }
    }

    pub fn first_pause(&mut self) -> Duration {
        (self.interval / SPREAD).mul_f64(self.chance.f64())
    }

    pub fn pause_after(&mut self, attempt: Attempt) -> Duration {
        let intervals = match attempt {
            // Exactly this long, so that ports which wait for one event stay evenly spread.
            Attempt::Skipped => return self.interval / SPREAD,
            Attempt::Answered => {
                self.failures = 0;
                1.0
            }
            Attempt::Failed => {
                self.failures = (self.failures + 1).min(BACK_OFF.len());
                BACK_OFF[self.failures - 1]
            }
        };
        self.interval.mul_f64(intervals * (1.0 + JITTER * (2.0 * self.chance.f64() - 1.0)))
    }
}
