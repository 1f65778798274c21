//! When to wake between scrapes. Waking from cold caches costs more than most reads do, so one
//! wake-up serves as many purposes as it can.

use std::time::Duration;

use tokio::time::Instant;

use super::Settings;

/// The share of an interval by which a read may be early or late, so as to fall in with another.
pub const SLACK: f64 = 0.02;
/// A refresh waits for a poll that follows within this share of its interval.
const REFRESH_PATIENCE: f64 = 0.1;

pub struct Beat {
    poll: Option<Poll>,
    refresh_interval: Duration,
    refreshed: Instant,
}

struct Poll {
    interval: Duration,
    last: Instant,
    next: Instant,
}

impl Beat {
    /// Begins just after a poll and a refresh.
    pub fn new(settings: &Settings) -> Self {
        let now = Instant::now();
        let poll = |interval| Poll { interval, last: now, next: now + interval };
        Self {
            poll: settings.poll_interval.map(poll),
            refresh_interval: settings.refresh_interval.min(settings.cable_interval),
            refreshed: now,
        }
    }

    pub fn next(&self) -> Instant {
        let refresh = self.refreshed + self.refresh_interval;
        let latest = refresh + self.refresh_interval.mul_f64(REFRESH_PATIENCE);
        self.poll.as_ref().map(|poll| poll.next).filter(|&poll| poll <= latest).unwrap_or(refresh)
    }

    /// Notes that we have woken and start the refreshes that are due. Tells whether to poll too.
    pub fn strike(&mut self) -> bool {
        let now = Instant::now();
        if now >= self.refreshed + self.refresh_interval.mul_f64(1.0 - SLACK) {
            self.refreshed = now;
        }
        let due = self.poll.as_mut().filter(|poll| now >= poll.next);
        due.map(|poll| (poll.last, poll.next) = (now, now + poll.interval)).is_some()
    }

    /// A scrape reads all that a poll does, and so takes the place of one, though never of two in
    /// a row. With the slack, a later scrape on the same beat comes just before its poll.
    pub fn count_scrape(&mut self) {
        if let Some(poll) = &mut self.poll {
            let postponed = Instant::now() + poll.interval.mul_f64(1.0 + SLACK);
            poll.next = postponed.min(poll.last + 2 * poll.interval);
        }
    }
}
