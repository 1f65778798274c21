//! Reads a port's counters from the best source that works.

use std::time::Duration;

use tokio::time::Instant;

use super::mad::Mad;
use super::opapmaquery::{self, Opapmaquery};
use super::sysfs::Sysfs;
use super::{CounterSource, Depth, Tally};
use crate::collectors::READ_TIMEOUT;
use crate::decode::sysfs::physical_state;
use crate::model::{Counters, Failure, Family, Faults, PhysicalState, Reason, Source, VlSet};
use crate::schedule::{Backoff, Blocking, Outcome, Round};
use crate::source::{DevicePort, Directory};

const SYSFS_TIMEOUT: Duration = Duration::from_secs(2);

/// Best first.
pub struct Selection(Vec<Candidate>);

struct Candidate {
    source: Source,
    reader: Blocking<Checked>,
    backoff: Backoff,
}

impl Selection {
    pub fn new(port: &DevicePort, named: Option<Source>) -> Self {
        let all = [Source::Mad, Source::Opapmaquery, Source::Sysfs].into_iter();
        let allowed = all.filter(|&source| named.is_none_or(|named| named == source));
        Self(allowed.map(|source| Candidate::new(source, port)).collect())
    }

    pub async fn read(
        &mut self,
        depth: Depth,
        round: &Round,
        outcome: &mut Outcome<Option<Tally>>,
    ) -> Tally {
        let (mut unavailable, count) = (Vec::new(), self.0.len());
        for (rank, candidate) in (1..).zip(&mut self.0) {
            let (source, is_last) = (candidate.source, rank == count);
            // A scrape always tries the last source, but polls must not keep scrapes waiting on it.
            let is_spared = |it: &&Failure| {
                !is_last || matches!(depth, Depth::Poll(_)) && it.reason == Reason::Timeout
            };
            let skipped = candidate.backoff.too_early(round.began).filter(is_spared);
            if let Some(failure) = futility(source, &unavailable).or(skipped).cloned() {
                unavailable.push((source, failure));
                continue;
            }
            let silence = [(source, Failure::new(Reason::Timeout, "no answer yet"))];
            round.meanwhile(Tally {
                unavailable: [&unavailable[..], &silence].concat(),
                vls: VlSet::BASIC,
                ..Tally::default()
            });
            let attempt =
                round.run(&candidate.reader, move |it, faults| it.read(depth, faults)).await;
            candidate.backoff.record(&attempt.result, round.began);
            match outcome.include(attempt) {
                Ok(counters) => {
                    return Tally {
                        counters,
                        source: Some((source, Instant::now())),
                        unavailable,
                        ..Tally::default()
                    };
                }
                Err(failure) => {
                    outcome.recovered += u64::from(!is_last && !failure.is_lack_of_access());
                    unavailable.push((source, failure));
                }
            }
        }
        let whole = |(source, it): &(Source, Failure)| {
            Failure::new(it.reason, format!("no counters, {}", it.explained(*source)))
        };
        outcome.faults.0.splice(..0, unavailable.first().map(whole));
        Tally { unavailable, ..Tally::default() }
    }

    /// Reads one source whatever its rank, and records nothing.
    pub async fn sample(&self, source: Source, round: &Round) -> Option<Counters> {
        let reader = &self.0.iter().find(|candidate| candidate.source == source)?.reader;
        round.run(reader, |it, faults| it.read(Depth::Scrape(VlSet::ALL), faults)).await.result.ok()
    }
}

/// The tool sends the same query as `mad` through the same device, so it would be as locked out, or
/// wait as long again.
fn futility(source: Source, unavailable: &[(Source, Failure)]) -> Option<&Failure> {
    let (_, of_mad) = unavailable.first().filter(|_| source == Source::Opapmaquery)?;
    (of_mad.is_lack_of_access() || of_mad.reason == Reason::Timeout).then_some(of_mad)
}

impl Candidate {
    fn new(source: Source, port: &DevicePort) -> Self {
        let (inner, timeout): (Box<dyn CounterSource>, _) = match source {
            Source::Mad => (Box::new(Mad::new(port)), READ_TIMEOUT),
            // Its own deadline comes first, so that it has cleaned up by ours.
            Source::Opapmaquery => {
                (Box::new(Opapmaquery::new(port)), opapmaquery::TIMEOUT.mul_f64(1.1))
            }
            Source::Sysfs => (Box::new(Sysfs::new(port)), SYSFS_TIMEOUT),
        };
        let checked = Checked { inner, files: port.directory(""), family: port.family() };
        Self { source, reader: Blocking::within(timeout, checked), backoff: Backoff::default() }
    }
}

/// A source, without the values that there is evidence against.
struct Checked {
    inner: Box<dyn CounterSource>,
    files: Directory,
    family: &'static Family,
}

impl Checked {
    fn read(&mut self, depth: Depth, faults: &mut Faults) -> Result<Counters, Failure> {
        let mut files = (!self.inner.minds_link_state()).then(|| self.files.visit().ok()).flatten();
        let mut state = || files.as_mut()?.read_short("phys_state", physical_state).ok();
        let (before, mut counters, after) = (state(), self.inner.read(depth, faults)?, state());
        let states = [before, after];
        let is_unsteady = states.iter().flatten().any(|state| !state.is_steady());
        // The next link-up clears these, so one that is stuck on a dead link hides nothing.
        let (is_dead, stuck) = (states.contains(&Some(PhysicalState::POLLING)), counters.saturated);
        counters.withhold(|id| {
            !id.has_known_unit(self.family)
                || id.needs_link && (is_unsteady || is_dead && stuck[id])
        });
        // On a link that is up, 0 means that the driver could not ask the firmware.
        let is_up = states.contains(&Some(PhysicalState::LINK_UP));
        counters.link_quality.take_if(|quality| is_up && *quality == 0);
        Ok(counters)
    }
}
