//! Keeps a change of source from showing as a jump in a counter.
//!
//! sysfs and PortStatus can hold different values for a few counters: they cap, wrap and scale
//! in their own ways. Prometheus would take the step from one to the other for real events. So
//! such a counter never goes from PortStatus to sysfs, and goes the other way only once the two
//! are seen to agree. A note carries this across restarts.

use std::time::Duration;

use tokio::time::{Instant, sleep};
use tracing::warn;

use super::selection::Selection;
use super::{Depth, Tally};
use crate::model::counter_table::Unit;
use crate::model::{CounterId, Counters, Counts, PerCounter, Source};
use crate::schedule::{Purpose, Round};
use crate::source::DevicePort;
use crate::source::registers::CACHE_LIFETIME;

const COMPARISON_INTERVAL: Duration = Duration::from_mins(1);
const AFTER_FAILED_COMPARISON: Duration = Duration::from_secs(10);
const HAS_HAD_PORT_STATUS: &str = "PortStatus";

pub struct Continuity {
    port: DevicePort,
    topic: String,
    past: Past,
    next_comparison: Option<Instant>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Past {
    has_had_port_status: bool,
    /// The counters of that kind that were last served from sysfs.
    on_sysfs: PerCounter<bool>,
}

impl Continuity {
    /// Only series have a past. Each daemon and each user has its own, as their sources may differ.
    pub fn new(port: &DevicePort, purpose: Purpose) -> Option<Self> {
        let user = rustix::process::geteuid().as_raw();
        let topic = match purpose {
            Purpose::Daemon => format!("basis-{user}-{}", port.environment.notes.seat()),
            Purpose::Dump => format!("dump-basis-{user}"),
            Purpose::Report => return None,
        };
        let past = Past::from_note(&port.read_note(&topic).unwrap_or_default(), port.device.inode);
        Some(Self { port: port.clone(), topic, past, next_comparison: None })
    }

    /// Takes out of a reading what would not continue the values before it.
    pub async fn apply(
        &mut self,
        tally: &mut Tally,
        depth: Depth,
        selection: &Selection,
        round: &Round,
    ) {
        let (before, counters) = (self.past, &mut tally.counters);
        match tally.source.map(|(source, _)| source) {
            None => {}
            Some(Source::Sysfs) => {
                let (past, unlike) = (&mut self.past, counters.unlike_port_status);
                // A poll serves nothing, so it commits no counter to sysfs.
                if !past.has_had_port_status && matches!(depth, Depth::Scrape(_)) {
                    CounterId::all().for_each(|id| past.on_sysfs[id] |= unlike[id]);
                }
                counters
                    .withhold(|id| unlike[id] && (past.has_had_port_status || !past.on_sysfs[id]));
            }
            Some(better) => {
                self.past.has_had_port_status = true;
                if self.past.left_on_sysfs().next().is_some()
                    && self.next_comparison <= Some(Instant::now())
                {
                    self.hand_over(better, selection, round).await;
                }
                counters.withhold(|id| self.past.on_sysfs[id]);
            }
        }
        if self.past != before {
            self.port.write_note(&self.topic, &self.past.to_note(self.port.device.inode));
        }
    }

    async fn hand_over(&mut self, better: Source, selection: &Selection, round: &Round) {
        let comparison = compare(better, selection, round).await;
        for id in
            CounterId::all().filter(|&id| comparison.as_ref().is_some_and(|it| it.agrees_on(id)))
        {
            self.past.on_sysfs[id] = false;
        }
        let pause =
            if comparison.is_some() { COMPARISON_INTERVAL } else { AFTER_FAILED_COMPARISON };
        let is_first = self.next_comparison.replace(Instant::now() + pause).is_none();
        let names: Vec<_> = self.past.left_on_sysfs().collect();
        if is_first && !names.is_empty() {
            let (port, names) = (&self.port, names.join(", "));
            warn!("{port}: leaving out {names} until {better} and sysfs agree, as after a clear");
        }
    }
}

impl Past {
    fn left_on_sysfs(self) -> impl Iterator<Item = &'static str> {
        CounterId::all().filter(move |&id| self.on_sysfs[id]).map(|id| id.vendor_name)
    }

    /// A driver reload clears every counter, and with its new inode voids the note.
    fn from_note(note: &str, inode: u64) -> Self {
        let (mut past, words) = (Self::default(), note.split_whitespace().collect::<Vec<_>>());
        if words.first() == Some(&inode.to_string().as_str()) {
            past.has_had_port_status = words.contains(&HAS_HAD_PORT_STATUS);
            CounterId::all().for_each(|id| past.on_sysfs[id] = words.contains(&id.vendor_name));
        }
        past
    }

    fn to_note(self, inode: u64) -> String {
        let words = self
            .has_had_port_status
            .then_some(HAS_HAD_PORT_STATUS)
            .into_iter()
            .chain(self.left_on_sysfs());
        format!("{inode} {}\n", words.collect::<Vec<_>>().join(" "))
    }
}

/// A reading of PortStatus between two of sysfs, as counters keep moving.
struct Comparison {
    before: Counters,
    between: Counters,
    after: Counters,
}

async fn compare(better: Source, selection: &Selection, round: &Round) -> Option<Comparison> {
    let before = selection.sample(Source::Sysfs, round).await?;
    let between = selection.sample(better, round).await?;
    sleep(CACHE_LIFETIME).await;
    let after = selection.sample(Source::Sysfs, round).await?;
    Some(Comparison { before, between, after })
}

impl Comparison {
    /// A value that could not be read agrees with nothing.
    fn agrees_on(&self, id: CounterId) -> bool {
        // sysfs counts waiting in steps of two.
        let slack = u64::from(id.unit == Unit::FlitTimes);
        let agree = |before: &Counts, between: &Counts, after: &Counts| {
            let (Some(before), Some(between), Some(after)) = (before[id], between[id], after[id])
            else {
                return false;
            };
            before <= between && between.saturating_sub(after) <= slack
        };
        let agree_on_vl = |(vl, after): &(u8, Counts)| {
            self.before
                .vl(*vl)
                .zip(self.between.vl(*vl))
                .is_some_and(|(before, between)| agree(before, between, after))
        };
        agree(&self.before.port, &self.between.port, &self.after.port)
            && (id.per_vl.is_none() || self.after.vls.iter().all(agree_on_vl))
    }
}
