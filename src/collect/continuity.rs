//! Keeps a change of source from showing as a jump in a counter.
//!
//! sysfs and PortStatus can hold different values for a few counters: they cap, wrap and scale
//! in their own ways. Prometheus would take the step from one to the other for real events. So
//! a port keeps to one *basis* for those counters, which a note carries across restarts.

use std::time::Duration;

use tokio::time::{Instant, sleep};
use tracing::warn;

use super::Purpose;
use super::selection::{Selected, Selection, halfway_to};
use crate::model::{CounterId, Counters, Counts, PerCounter, Source};
use crate::source::DevicePort;

/// The kernel serves `hw_counters` from a copy for 10 ms, rounded up to its tick.
const CACHE_LIFETIME: Duration = Duration::from_millis(25);
const COMPARISON_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Basis {
    Sysfs,
    PortStatus,
}

pub struct Continuity {
    port: DevicePort,
    topic: &'static str,
    basis: Option<Basis>,
    /// Counters that PortStatus cannot take over yet, and when that was last checked.
    disputed: Option<(PerCounter<bool>, Instant)>,
}

impl Continuity {
    /// Only series have a past. Those of `dump` have their own, as it may run as another user.
    pub fn new(port: &DevicePort, purpose: Purpose) -> Option<Self> {
        let topic = match purpose {
            Purpose::Daemon => "basis",
            Purpose::Dump => "dump-basis",
            Purpose::Report | Purpose::Verdict => return None,
        };
        let note = port.read_note(topic);
        let is_noted = |basis: &Basis| note == Some(note_text(port, *basis));
        let basis = [Basis::Sysfs, Basis::PortStatus].into_iter().find(is_noted);
        Some(Self { port: port.clone(), topic, basis, disputed: None })
    }

    /// Takes out of a reading what would not continue the values before it.
    pub async fn apply(
        &mut self,
        selected: &mut Selected,
        selection: &Selection,
        deadline: Instant,
    ) {
        let counters = &mut selected.counters;
        match (selected.source, self.basis) {
            (None, _) => {}
            (Some(Source::Sysfs), Some(Basis::Sysfs) | None) if self.disputed.is_none() => {
                self.adopt(Basis::Sysfs)
            }
            (Some(Source::Sysfs), _) => {
                let unlike = counters.unlike_port_status;
                counters.withhold(|id| unlike[id]);
            }
            (Some(better), Some(Basis::Sysfs)) => {
                let disputed = self.disputed(better, selection, deadline).await;
                counters.withhold(|id| disputed[id]);
            }
            (Some(_), _) => self.adopt(Basis::PortStatus),
        }
    }

    async fn disputed(
        &mut self,
        better: Source,
        selection: &Selection,
        deadline: Instant,
    ) -> PerCounter<bool> {
        if let Some((disputed, checked)) = self.disputed
            && checked.elapsed() < COMPARISON_INTERVAL
        {
            return disputed;
        }
        let mut disputed = PerCounter::default();
        let comparison = compare(better, selection, halfway_to(deadline)).await;
        for id in CounterId::all() {
            disputed[id] =
                comparison.as_ref().map_or(id.sources_disagree, |it| it.disagrees_on(id));
        }
        let names: Vec<_> =
            CounterId::all().filter(|&id| disputed[id]).map(|id| id.vendor_name).collect();
        if names.is_empty() {
            self.adopt(Basis::PortStatus);
        } else if self.disputed.replace((disputed, Instant::now())).is_none() {
            let (port, names) = (&self.port, names.join(", "));
            warn!(
                "{port}: leaving out {names} until {better} and sysfs agree, as after a clear, since the step would show as a false spike"
            );
        }
        disputed
    }

    fn adopt(&mut self, basis: Basis) {
        self.disputed = None;
        if self.basis.replace(basis) != Some(basis) {
            self.port.write_note(self.topic, &note_text(&self.port, basis));
        }
    }
}

/// A driver reload clears every counter, and with its new inode voids the note.
fn note_text(port: &DevicePort, basis: Basis) -> String {
    format!("{basis:?} {}\n", port.device.inode)
}

/// A reading of PortStatus between two of sysfs, as counters keep moving.
struct Comparison {
    before: Counters,
    between: Counters,
    after: Counters,
}

async fn compare(better: Source, selection: &Selection, deadline: Instant) -> Option<Comparison> {
    let before = selection.sample(Source::Sysfs, deadline).await?;
    let between = selection.sample(better, deadline).await?;
    sleep(CACHE_LIFETIME).await;
    let after = selection.sample(Source::Sysfs, deadline).await?;
    Some(Comparison { before, between, after })
}

impl Comparison {
    fn disagrees_on(&self, id: CounterId) -> bool {
        let differ = |before: &Counts, between: &Counts, after: &Counts| match (
            before[id],
            between[id],
            after[id],
        ) {
            // sysfs counts waiting in steps of two.
            (Some(before), Some(between), Some(after)) => {
                between < before || between.saturating_sub(after) > 1
            }
            _ => false,
        };
        let differ_on_vl =
            |(vl, between): &(u8, Counts)| match (self.before.vl(*vl), self.after.vl(*vl)) {
                (Some(before), Some(after)) => differ(before, between, after),
                _ => false,
            };
        self.after.unlike_port_status[id]
            && (differ(&self.before.port, &self.between.port, &self.after.port)
                || self.between.vls.iter().any(differ_on_vl))
    }
}
