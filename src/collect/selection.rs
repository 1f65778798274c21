//! Reads a port's counters from the best source that works.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::ledger::Tracker;
use super::retry::Retry;
use super::workers::{Guard, Outcome};
use super::{Context, Purpose};
use crate::model::{Collector, Counters, Failure, Reason, Source, VlSet};
use crate::source::infiniband::InfiniBand;
use crate::source::mad::Mad;
use crate::source::opapmaquery::Opapmaquery;
use crate::source::sysfs::Sysfs;
use crate::source::{CounterSource, Depth, DevicePort};
use crate::system::QUERY_TIMEOUT;

/// Long enough for a query to time out by itself, which leaves no thread behind.
pub const QUERY_PATIENCE: Duration = QUERY_TIMEOUT.saturating_add(Duration::from_millis(200));

pub struct Selection {
    context: Arc<Context>,
    /// Best first.
    candidates: Vec<Candidate>,
    tracker: Tracker,
}

struct Candidate {
    source: Source,
    reader: Guard<Box<dyn CounterSource>>,
    retry: Retry,
}

#[derive(Default)]
pub struct Selected {
    pub source: Option<Source>,
    pub counters: Counters,
    pub counted_at: Option<std::time::Instant>,
    pub unavailable: Vec<(Source, Failure)>,
}

impl Selection {
    pub fn new(context: &Arc<Context>, port: &DevicePort) -> Self {
        let settings = &context.settings;
        let is_allowed = |&source: &Source| {
            settings.collects(Collector::COUNTERS)
                && settings.source.is_none_or(|named| named == source)
        };
        let sources =
            [Source::Mad, Source::Opapmaquery, Source::Sysfs].into_iter().filter(is_allowed);
        Self {
            context: Arc::clone(context),
            candidates: sources.map(|source| Candidate::new(source, port)).collect(),
            tracker: context.ledger.tracker(Collector::COUNTERS, port),
        }
    }

    pub async fn read(&mut self, depth: Depth, began: Instant, deadline: Instant) -> Selected {
        let is_for_verdict = self.context.settings.purpose == Purpose::Verdict;
        let depth = if is_for_verdict { Depth::Quality } else { depth };
        let mut unavailable: Vec<(Source, Failure)> = Vec::new();
        let Some((last, better)) = self.candidates.split_last_mut() else {
            return Selected::default();
        };
        for candidate in better {
            // The tool sends the same query, and would only wait as long again.
            let silence = unavailable
                .iter()
                .map(|(_, failure)| failure)
                .find(|failure| failure.reason == Reason::Timeout);
            if let Some(failure) = silence.or(candidate.retry.too_early(began)) {
                unavailable.push((candidate.source, failure.clone()));
                continue;
            }
            let outcome =
                candidate.attempt(&self.context, depth, began, halfway_to(deadline)).await;
            match outcome.result {
                Ok(_) => {
                    return conclude(
                        &mut self.tracker,
                        candidate.source,
                        outcome,
                        depth,
                        unavailable,
                    );
                }
                Err(failure) => {
                    if !failure.is_lack_of_access() {
                        self.tracker.count_error();
                    }
                    unavailable.push((candidate.source, failure));
                }
            }
        }
        // A scrape always tries the last source, but polls must not keep scrapes waiting on it.
        let silence =
            last.retry.too_early(began).filter(|failure| failure.reason == Reason::Timeout);
        if let (Depth::Poll, Some(failure)) = (depth, silence) {
            unavailable.push((last.source, failure.clone()));
            return Selected { unavailable, ..Selected::default() };
        }
        let outcome = last.attempt(&self.context, depth, began, deadline).await;
        conclude(&mut self.tracker, last.source, outcome, depth, unavailable)
    }

    /// Reads one source whatever its rank, and records nothing.
    pub async fn sample(&self, source: Source, deadline: Instant) -> Option<Counters> {
        let candidate = self.candidates.iter().find(|candidate| candidate.source == source)?;
        candidate.read(&self.context, Depth::Scrape(VlSet::ALL), deadline).await.result.ok()
    }
}

impl Candidate {
    fn new(source: Source, port: &DevicePort) -> Self {
        let reader: Box<dyn CounterSource> = match source {
            Source::Mad => Box::new(Mad::new(port)),
            Source::Opapmaquery => Box::new(Opapmaquery::new(port)),
            Source::Sysfs if port.device.is_infiniband() => Box::new(InfiniBand::new(port)),
            Source::Sysfs => Box::new(Sysfs::new(port)),
        };
        Self { source, reader: Guard::new(reader), retry: Retry::default() }
    }

    fn patience(&self) -> Duration {
        match self.source {
            Source::Mad => QUERY_PATIENCE,
            Source::Opapmaquery => Duration::from_secs(3),
            Source::Sysfs => Duration::from_secs(2),
        }
    }

    async fn attempt(
        &mut self,
        context: &Context,
        depth: Depth,
        began: Instant,
        deadline: Instant,
    ) -> Outcome<Counters> {
        let was_hurried = deadline - Instant::now() < self.patience();
        let outcome = self.read(context, depth, deadline).await;
        self.retry.record(&outcome.result, began, was_hurried);
        outcome
    }

    async fn read(&self, context: &Context, depth: Depth, deadline: Instant) -> Outcome<Counters> {
        let patience = self.patience().min(deadline - Instant::now());
        // The source's own deadline comes first, so that it has cleaned up by ours.
        let timeout = patience.mul_f64(0.9);
        let read = move |reader: &mut Box<dyn CounterSource>, faults: &mut _| {
            reader.read(depth, timeout, faults)
        };
        context.workers.run(&self.reader, patience, read).await
    }
}

fn conclude(
    tracker: &mut Tracker,
    source: Source,
    outcome: Outcome<Counters>,
    depth: Depth,
    mut unavailable: Vec<(Source, Failure)>,
) -> Selected {
    // A poll reads fewer files, so it must not declare a fault mended.
    if let Depth::Scrape(_) = depth {
        tracker
            .account(outcome.faults.0.len() + usize::from(outcome.result.is_err()), outcome.took);
        // The port tells of a source that fails as a whole.
        if outcome.result.is_ok() {
            tracker.log(outcome.faults.0.first());
        }
    }
    match outcome.result {
        Ok(counters) => {
            let counted_at = Some(Instant::now().into_std());
            Selected { source: Some(source), counters, counted_at, unavailable }
        }
        Err(failure) => {
            unavailable.push((source, failure));
            Selected { unavailable, ..Selected::default() }
        }
    }
}

/// Leaves time for whatever has to follow.
pub fn halfway_to(deadline: Instant) -> Instant {
    let now = Instant::now();
    now + (deadline - now) / 2
}
