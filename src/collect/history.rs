//! Builds a link's [`History`] from one reading after another.

use std::time::{Duration, SystemTime};

use tokio::time::Instant;
use tracing::warn;

use crate::model::{CounterId, Counts, DownCodes, DownReason, History, PortInfo, Reading, growth};
use crate::source::DevicePort;

const NOTE: &str = "link-downs";
const RECENT: Duration = Duration::from_hours(1);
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
    /// A link-down shows in two ways, which are read apart: the state falls, and a counter rises.
    /// These are the ones seen in one way so far, which must not count again in the other.
    falls_ahead: u64,
    counter_is_ahead: bool,
    /// Link-downs that wait one reading for their cause.
    held: u64,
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
            falls_ahead: 0,
            counter_is_ahead: false,
            held: 0,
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
        let held = std::mem::take(&mut self.held);
        let link_downs = self.new_link_downs(reading).saturating_add(held);
        // The driver counts a link-down a moment before it notes the cause.
        let lacks_cause = |info: PortInfo| {
            !info.state.is_up()
                && info.down_codes == DownCodes::default()
                && DownReason::of(&info) == DownReason::Unknown
        };
        if held == 0 && reading.info.is_some_and(lacks_cause) {
            self.held = link_downs;
        } else if link_downs > 0 {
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
        let counter_was_ahead = std::mem::take(&mut self.counter_is_ahead);
        let risen =
            counted.map_or(0, |count| count.saturating_sub(std::mem::take(&mut self.falls_ahead)));
        if fell && risen == 0 && !counter_was_ahead {
            self.falls_ahead += 1;
            return 1;
        }
        self.counter_is_ahead = risen > 0 && !fell;
        risen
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
