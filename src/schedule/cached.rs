//! The value of one part for one subject: when it is read again, and for how long it is valid.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::ledger::Tracker;
use super::{Occasion, Outcome, Pace, Part, Round};
use crate::model::{AnyValue, Reason};

/// A background value whose reads hang is kept for this many intervals.
const LIFETIME: u32 = 3;
/// After failures in a row we wait 1, 2, 4 and then this many intervals.
const LONGEST_PAUSE: u128 = 8;

/// A [`Cached`], with its type put aside.
pub trait AnyCached: Send + Sync {
    /// Reads it if this round should, and gives what is then valid.
    fn update(self: Arc<Self>, round: Arc<Round>) -> BoxFuture<'static, Option<AnyValue>>;

    /// The latest value, however old.
    fn last(&self) -> Option<AnyValue>;

    /// What a scrape that cannot wait for its round may have.
    fn stand_in(&self) -> Option<AnyValue>;
}

pub struct Cached<P: Part> {
    pace: Pace,
    reader: tokio::sync::Mutex<P::Reader>,
    state: Mutex<State<P>>,
    has_read: Notify,
}

struct State<P> {
    /// With the end of its read.
    value: Option<(Arc<P>, Instant)>,
    /// Of the latest read. A poll reads less than a scrape needs.
    occasion: Occasion,
    key: Option<u64>,
    is_hidden: bool,
    /// The multiple of the interval in which the latest read began.
    turn: u128,
    failures: u32,
    is_reading: bool,
    awaited_until: Instant,
    tracker: Tracker,
}

impl<P: Part> AnyCached for Cached<P> {
    fn update(self: Arc<Self>, round: Arc<Round>) -> BoxFuture<'static, Option<AnyValue>> {
        Box::pin(async move {
            match (self.pace, round.occasion) {
                (Pace::Every(_) | Pace::Own, _) => self.update_in_background(round).await,
                (Pace::Scrape, Occasion::Poll) | (_, Occasion::Refresh) => {}
                _ => self.read_unless_shared(&round).await,
            }
            self.last()
        })
    }

    fn last(&self) -> Option<AnyValue> {
        let state = self.state();
        let (value, read_at) = state.value.as_ref().filter(|_| !state.is_hidden)?;
        let is_expired = matches!(self.pace, Pace::Every(it) if read_at.elapsed() > it * LIFETIME);
        (!is_expired).then(|| Arc::clone(value) as AnyValue)
    }

    fn stand_in(&self) -> Option<AnyValue> {
        self.last().filter(|_| !matches!(self.pace, Pace::Scrape | Pace::Poll))
    }
}

impl<P: Part> Cached<P> {
    pub fn new(reader: P::Reader, pace: Pace, tracker: Tracker) -> Self {
        let state = State {
            value: None,
            occasion: Occasion::Refresh,
            key: None,
            is_hidden: false,
            turn: 0,
            failures: 0,
            is_reading: false,
            awaited_until: Instant::now(),
            tracker,
        };
        Self { pace, reader: reader.into(), state: state.into(), has_read: Notify::new() }
    }

    fn state(&self) -> MutexGuard<'_, State<P>> {
        self.state.lock().unwrap()
    }

    /// Rounds take turns. One that has waited for a read shares its value.
    async fn read_unless_shared(&self, round: &Arc<Round>) {
        let mut reader = self.reader.lock().await;
        let is_shared = |state: &State<P>| {
            let Some((value, read_at)) = &state.value else { return false };
            let shelf_life = value.shelf_life();
            !shelf_life.is_zero()
                && state.occasion >= round.occasion
                && round.began < *read_at + shelf_life
        };
        if is_shared(&self.state()) {
            return;
        }
        let outcome = P::read(&mut reader, round).await;
        let mut state = self.state();
        state.tracker.count(outcome.recovered);
        // A poll reads fewer files, so it must not declare a fault mended.
        if round.occasion == Occasion::Scrape || outcome.failures().next().is_some() {
            state.tracker.record(&outcome);
        }
        state.occasion = round.occasion;
        state.value = outcome.result.ok().flatten().map(|value| (Arc::new(value), Instant::now()));
    }

    async fn update_in_background(self: &Arc<Self>, round: Arc<Round>) {
        let key = P::key(&round).await;
        let awaited_until = self.start_if_due(key, round);
        while let has_read = self.has_read.notified()
            && self.state().is_reading
            && Instant::now() < awaited_until
        {
            timeout_at(awaited_until, has_read).await.ok();
        }
        // The read may yet succeed, but a value that is missing now must not look healthy.
        let is_missing = key.is_some() && self.last().is_none();
        let mut state = self.state();
        if is_missing && state.is_reading {
            state.tracker.account(1, Duration::ZERO);
        }
    }

    /// Gives the time until which a value that is new is worth waiting for.
    fn start_if_due(self: &Arc<Self>, key: Option<u64>, round: Arc<Round>) -> Instant {
        let (now, is_missing, settings) = (Instant::now(), self.last().is_none(), round.settings());
        let mut state = self.state();
        state.is_hidden = key.is_none();
        if state.is_hidden {
            state.tracker.account(0, Duration::ZERO);
            return now;
        }
        let is_new = std::mem::replace(&mut state.key, key) != key;
        let mut start = now;
        let is_due = match (self.pace, &state.value) {
            (Pace::Every(interval), _) => {
                let turn = round.time.as_nanos() / interval.as_nanos();
                let pause = (1 << state.failures.saturating_sub(1).min(8)).min(LONGEST_PAUSE);
                // A scrape comes at each node's own moment, so it leaves this to the next tick.
                let may_start = round.occasion != Occasion::Scrape || is_missing;
                let is_due = may_start && !state.is_reading && turn.abs_diff(state.turn) >= pause;
                state.turn = if is_new || is_due { turn } else { state.turn };
                is_due
            }
            (_, Some((value, read_at))) => {
                start = *read_at + value.shelf_life();
                !state.is_reading && start < now + settings.refresh_interval
            }
            (_, None) => !state.is_reading,
        };
        if is_new {
            (state.value, state.failures) = (None, 0);
            state.awaited_until = now + settings.settle_time;
        } else if is_due {
            state.awaited_until = now;
        }
        if is_new || is_due {
            state.is_reading = true;
            tokio::spawn(Arc::clone(self).read_in_background(start, key, round));
        }
        state.awaited_until
    }

    async fn read_in_background(
        self: Arc<Self>,
        start: Instant,
        key: Option<u64>,
        round: Arc<Round>,
    ) {
        if start > Instant::now() {
            sleep_until(start).await;
        }
        let mut reader = self.reader.lock().await;
        if self.state().key == key {
            let outcome = P::read(&mut reader, &round).await;
            self.store(key, outcome);
        }
    }

    fn store(&self, key: Option<u64>, outcome: Outcome<Option<P>>) {
        let mut state = self.state();
        // Otherwise it is about a link or a cable that has gone, and another read is queued.
        if state.key != key {
            return;
        }
        state.tracker.record(&outcome);
        match outcome.result {
            Ok(value) => {
                state.value = value.map(|value| (Arc::new(value), Instant::now()));
                state.failures = 0;
            }
            Err(failure) => {
                // No answer is a missed refresh, but an error says that the old value is wrong.
                state.value.take_if(|_| failure.reason != Reason::Timeout);
                state.failures += u32::from(!outcome.is_stuck);
            }
        }
        state.is_reading = false;
        self.has_read.notify_waiters();
    }
}
