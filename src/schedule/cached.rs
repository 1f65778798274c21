//! The value of one part for one subject: when it is read again, and for how long it is valid.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use super::collector::AnyReader;
use super::ledger::Tracker;
use super::{Listed, Occasion, Pace, Round};
use crate::model::{AnyValue, Reason};

/// A background value whose reads hang is kept for this many intervals.
const LIFETIME: u32 = 3;
/// After failures in a row we wait 1, 2, 4 and then 8 intervals.
const MOST_DOUBLINGS: u32 = 3;

pub struct Cached {
    pub part: &'static Listed,
    pub pace: Pace,
    reader: tokio::sync::Mutex<Box<dyn AnyReader>>,
    state: Mutex<State>,
}

struct Reading {
    value: AnyValue,
    /// A poll reads less than a scrape needs.
    occasion: Occasion,
    ended: Instant,
    shelf_life: Duration,
}

struct State {
    last: Option<Reading>,
    tracker: Tracker,
    key: Option<u64>,
    is_hidden: bool,
    /// The multiple of the interval in which the latest read began.
    turn: u128,
    failures: u32,
    is_reading: bool,
    /// Until then, a round waits for a value that is new.
    awaited_until: Option<Instant>,
}

impl Cached {
    pub fn new(
        part: &'static Listed,
        pace: Pace,
        reader: Box<dyn AnyReader>,
        tracker: Tracker,
    ) -> Self {
        let state = State {
            last: None,
            tracker,
            key: None,
            is_hidden: false,
            turn: 0,
            failures: 0,
            is_reading: false,
            awaited_until: None,
        };
        Self { part, pace, reader: reader.into(), state: state.into() }
    }

    /// The latest value, unless it is hidden or has expired.
    pub fn value(&self, now: Instant) -> Option<AnyValue> {
        self.state().valid(self.pace, now).cloned()
    }

    /// Whether a lack of a value is final, for now.
    pub fn is_settled(&self) -> bool {
        let state = self.state();
        state.is_hidden || state.key.is_some() && !state.is_reading
    }

    /// Rounds take turns. One that has waited for a read shares its value.
    pub async fn read_now(&self, round: &Round) -> Option<AnyValue> {
        let mut reader = self.reader.lock().await;
        let is_shared = |it: &&Reading| {
            !it.shelf_life.is_zero()
                && it.occasion >= round.occasion
                && round.began < it.ended + it.shelf_life
        };
        if let Some(shared) = self.state().last.as_ref().filter(is_shared) {
            return Some(Arc::clone(&shared.value));
        }
        let outcome = reader.read(round).await;
        let mut state = self.state();
        state.tracker.count(outcome.recovered);
        // A poll reads fewer files, so it must not declare a fault mended.
        if round.occasion == Occasion::Scrape || outcome.failures().next().is_some() {
            state.tracker.record(&outcome);
        }
        state.last = outcome.result.ok().flatten().map(|it| Reading::new(it, round));
        state.last.as_ref().map(|it| Arc::clone(&it.value))
    }

    /// Starts a read in the background if one is due. Tells until when it is worth waiting for.
    pub fn read_if_due(self: &Arc<Self>, round: &Arc<Round>, now: Instant) -> Option<Instant> {
        let (key, settings) = ((self.part.key)(round), round.settings());
        let mut state = self.state();
        // A part counts as failing only while it is shown.
        if std::mem::replace(&mut state.is_hidden, key.is_none()) != key.is_none() {
            let is_failing = key.is_some() && key == state.key && state.failures > 0;
            state.tracker.account(is_failing.into(), Duration::ZERO);
        }
        key?;
        if std::mem::replace(&mut state.key, key) != key {
            (state.last, state.failures) = (None, 0);
            state.awaited_until = Some(now + settings.settle_time);
        } else if state.is_reading || !state.is_due(self.pace, round, now) {
            return state.awaited_until;
        }
        (state.is_reading, state.turn) = (true, turn(self.pace, round));
        let start = state
            .last
            .as_ref()
            .filter(|_| self.pace == Pace::Own)
            .map(|it| it.ended + it.shelf_life);
        tokio::spawn(Arc::clone(self).read_in_background(start, key, Arc::clone(round)));
        state.awaited_until
    }

    async fn read_in_background(
        self: Arc<Self>,
        start: Option<Instant>,
        key: Option<u64>,
        round: Arc<Round>,
    ) {
        if let Some(start) = start {
            sleep_until(start).await;
        }
        // If the key changes meanwhile, this read is out of date, and a newer one is queued.
        let mut reader = self.reader.lock().await;
        if self.state().key != key {
            return;
        }
        let outcome = reader.read(&round).await;
        let mut state = self.state();
        if state.key != key {
            return;
        }
        state.tracker.record(&outcome);
        match outcome.result {
            Ok(value) => {
                (state.last, state.failures) = (value.map(|it| Reading::new(it, &round)), 0)
            }
            Err(failure) => {
                // No answer is a missed refresh, but an error says that the old value is wrong.
                state.last.take_if(|_| failure.reason != Reason::Timeout);
                state.failures += u32::from(!outcome.is_stuck);
            }
        }
        (state.is_reading, state.awaited_until) = (false, None);
        round.context.has_read.notify_waiters();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

impl State {
    fn valid(&self, pace: Pace, now: Instant) -> Option<&AnyValue> {
        let last = self.last.as_ref().filter(|_| !self.is_hidden)?;
        let is_expired =
            matches!(pace, Pace::Every(interval) if now - last.ended > interval * LIFETIME);
        (!is_expired).then_some(&last.value)
    }

    fn is_due(&self, pace: Pace, round: &Round, now: Instant) -> bool {
        if pace == Pace::Own {
            // Queued early, to sleep until it is due: no round may come at that moment.
            let horizon = now + round.settings().refresh_interval;
            return self.last.as_ref().is_none_or(|it| it.ended + it.shelf_life < horizon);
        }
        // A scrape comes at each node's own moment, so it leaves this to the next poll or refresh.
        let may_start = round.occasion != Occasion::Scrape || self.valid(pace, now).is_none();
        let pause = 1 << self.failures.saturating_sub(1).min(MOST_DOUBLINGS);
        may_start && turn(pace, round).abs_diff(self.turn) >= pause
    }
}

fn turn(pace: Pace, round: &Round) -> u128 {
    match pace {
        Pace::Every(interval) => round.time.as_nanos() / interval.as_nanos(),
        _ => 0,
    }
}

impl Reading {
    fn new((shelf_life, value): (Duration, AnyValue), round: &Round) -> Self {
        Self { value, occasion: round.occasion, ended: Instant::now(), shelf_life }
    }
}
