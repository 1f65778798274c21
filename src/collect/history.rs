//! Builds a link's [`History`] from one reading after another.

use std::time::{Duration, SystemTime};

use tokio::time::Instant;
use tracing::warn;

use crate::model::{CounterId, Counts, DownReason, History, Reading, growth};
use crate::source::DevicePort;

const NOTE: &str = "link-downs";
const RECENT: Duration = Duration::from_secs(3600);
const TIMES_NOTED: usize = 64;

pub struct Historian {
    port: DevicePort,
    /// Time between readings that are further apart is not put down to any quality.
    longest_gap: Duration,
    history: History,
    quality: Option<(u8, Instant)>,
    /// The last known value of each counter.
    counts: Counts,
    was_up: Option<bool>,
    unmatched: Option<Sign>,
}

/// A link-down shows in two ways, which are read moments apart. This is one seen without the
/// other, which may follow in the next reading and must not count again.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    StateFell,
    CounterRose,
}

impl Historian {
    pub fn new(port: &DevicePort, poll_interval: Duration) -> Self {
        Self {
            port: port.clone(),
            longest_gap: 3 * poll_interval + Duration::from_secs(5),
            history: History::default(),
            quality: None,
            counts: Counts::default(),
            was_up: None,
            unmatched: None,
        }
    }

    pub fn observe(&mut self, reading: &Reading) -> &History {
        self.time_quality(reading.counters.link_quality);
        for id in CounterId::all().filter(|id| id.wiped_at_link_up) {
            if let Some(grown) = self.growth_of(id, reading) {
                let total = self.history.errors[id].get_or_insert(0);
                *total = total.saturating_add(grown);
            }
        }
        let link_downs = self.new_link_downs(reading);
        if link_downs > 0 {
            self.record_link_downs(link_downs, reading);
        }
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

    fn new_link_downs(&mut self, reading: &Reading) -> u64 {
        let counted = self.growth_of(CounterId::LINK_DOWNED, reading);
        let is_up = reading.link.is_up().or(self.was_up);
        let fell = std::mem::replace(&mut self.was_up, is_up) == Some(true) && is_up == Some(false);
        let (events, unmatched) = match (counted, fell, self.unmatched) {
            (None | Some(0), true, Some(Sign::CounterRose)) => (0, None),
            (None | Some(0), true, _) => (1, Some(Sign::StateFell)),
            (None, false, unmatched) => (0, unmatched),
            (Some(0), false, _) => (0, None),
            (Some(count), false, Some(Sign::StateFell)) => (count - 1, None),
            (Some(count), false, _) => (count, Some(Sign::CounterRose)),
            (Some(count), true, Some(Sign::StateFell)) => ((count - 1).max(1), None),
            (Some(count), true, _) => (count, None),
        };
        self.unmatched = unmatched;
        events
    }

    fn record_link_downs(&mut self, count: u64, reading: &Reading) {
        // The port remembers one cause, however often it fell.
        let reason = reading.info.as_ref().map_or(DownReason::Unknown, DownReason::of);
        for (reason, count) in [(reason, 1), (DownReason::Unknown, count - 1)] {
            let total = &mut self.history.link_downs[reason as usize];
            *total = total.saturating_add(count);
        }
        let codes =
            reading.info.filter(|_| reason != DownReason::Unknown).map(|info| info.down_codes);
        warn!(
            %reason,
            link_down_reason = codes.map(|codes| codes.local),
            neighbor_link_down_reason = codes.map(|codes| codes.neighbor),
            times = count,
            "{}: the link went down",
            self.port
        );

        let mut times = recent_link_downs(&self.port);
        times.extend(std::iter::repeat_n(unix_time(), count.min(TIMES_NOTED as u64) as usize));
        let latest = &times[times.len().saturating_sub(TIMES_NOTED)..];
        self.port
            .write_note(NOTE, &latest.iter().map(|time| format!("{time}\n")).collect::<String>());
    }
}

/// The Unix times of the link-downs that a daemon has noted in the last hour.
pub fn recent_link_downs(port: &DevicePort) -> Vec<u64> {
    let (note, now) = (port.read_note(NOTE).unwrap_or_default(), unix_time());
    let times = note.lines().filter_map(|line| line.parse().ok());
    times.filter(|&time| now.abs_diff(time) < RECENT.as_secs()).collect()
}

fn unix_time() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}
