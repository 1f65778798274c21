//! Builds a link's [`History`] from one reading after another.

use std::time::Duration;

use tokio::time::Instant;

use super::link_downs::LinkDowns;
use crate::model::{CounterId, Counts, History, PerCounter, Reading, growth};
use crate::source::DevicePort;

/// The errors on which the subnet manager can have a port bounce its link (PortErrorAction).
const BOUNCING_ERRORS: [CounterId; 3] = [
    CounterId::named("receive_errors"),
    CounterId::named("excessive_buffer_overruns"),
    CounterId::named("fm_config_errors"),
];

pub struct Historian {
    /// Time between readings that are further apart is not put down to any quality.
    longest_gap: Duration,
    history: History,
    quality: Option<(u8, Instant)>,
    /// The last known value of each counter.
    counts: Counts,
    link_downs: LinkDowns,
}

impl Historian {
    pub fn new(port: &DevicePort, poll_interval: Duration) -> Self {
        Self {
            longest_gap: 3 * poll_interval + Duration::from_secs(5),
            history: History::default(),
            quality: None,
            counts: Counts::default(),
            link_downs: LinkDowns::new(port),
        }
    }

    pub fn observe(&mut self, reading: &Reading) -> &History {
        self.time_quality(reading.counters.link_quality);
        let mut grown = PerCounter::default();
        for id in CounterId::all() {
            grown[id] = self.growth_of(id, reading);
            if let Some(grown) = grown[id].filter(|_| id.wiped_at_link_up) {
                let total = self.history.errors[id].get_or_insert(0);
                *total = total.saturating_add(grown);
            }
        }
        let has_errors = BOUNCING_ERRORS.iter().any(|&id| grown[id] > Some(0));
        self.link_downs.observe(reading, grown[CounterId::LINK_DOWNED], has_errors);
        self.history.link_downs = self.link_downs.totals;
        &self.history
    }

    fn time_quality(&mut self, quality: Option<u8>) {
        let now = Instant::now();
        let before = std::mem::replace(&mut self.quality, quality.map(|quality| (quality, now)));
        if quality.is_some() {
            let times = self.history.time_at_quality.get_or_insert_default();
            if let Some((quality, since)) =
                before.filter(|&(_, since)| now - since <= self.longest_gap)
            {
                times[usize::from(quality)] += now - since;
            }
        }
    }

    fn growth_of(&mut self, id: CounterId, reading: &Reading) -> Option<u64> {
        let now = reading.counters.port[id]?;
        Some(self.counts[id].replace(now).map_or(0, |before| growth(before, now)))
    }
}
