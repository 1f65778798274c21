//! A value that is slow to read or hardly changes, and so is kept between scrapes.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use super::Context;
use super::beat::SLACK;
use super::ledger::Tracker;
use super::retry::LONGEST_PAUSE;
use super::workers::{Guard, Outcome};
use crate::model::{Collector, Failure, Faults, Reason};

/// A cable's monitors can wait 20 s for their bus.
const PATIENCE: Duration = Duration::from_secs(22);
pub const MISSED_REFRESHES_ALLOWED: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum When {
    IfDue,
    /// The value is known to have changed. Snapshots wait a moment for the new one.
    Now,
}

type Read<T, S> = Box<dyn FnOnce(&mut S, &mut Faults) -> Result<T, Failure> + Send>;

/// `S` is what the source keeps from one read to the next.
pub struct Background<T, S = ()>(Arc<Shared<T, S>>);

struct Shared<T, S> {
    context: Arc<Context>,
    is_enabled: bool,
    interval: Duration,
    source: Guard<S>,
    state: Mutex<State<T, S>>,
    settled: Notify,
}

struct State<T, S> {
    value: Option<(T, Instant)>,
    tracker: Tracker,
    due: Option<Instant>,
    /// After a failure. It doubles, as a cable that is silent costs I2C time and a kernel message.
    pause: Duration,
    is_reading: bool,
    /// Takes the place of the read under way, whose result is out of date.
    next: Option<Read<T, S>>,
    awaited_until: Option<Instant>,
    is_forgotten: bool,
}

impl<T: Clone + Send + 'static, S: Send + 'static> Background<T, S> {
    pub fn new(
        context: &Arc<Context>,
        collector: Collector,
        subject: impl Display,
        source: S,
    ) -> Self {
        Self::every(context.settings.refresh_interval, context, collector, subject, source)
    }

    pub fn every(
        interval: Duration,
        context: &Arc<Context>,
        collector: Collector,
        subject: impl Display,
        source: S,
    ) -> Self {
        let state = State {
            value: None,
            tracker: context.ledger.tracker(collector, subject),
            due: None,
            pause: LONGEST_PAUSE,
            is_reading: false,
            next: None,
            awaited_until: None,
            is_forgotten: false,
        };
        Self(Arc::new(Shared {
            context: Arc::clone(context),
            is_enabled: context.settings.collects(collector),
            interval,
            source: Guard::new(source),
            state: Mutex::new(state),
            settled: Notify::new(),
        }))
    }

    /// Starts a read and returns at once.
    pub fn refresh(
        &self,
        when: When,
        read: impl FnOnce(&mut S, &mut Faults) -> Result<T, Failure> + Send + 'static,
    ) {
        let (shared, now) = (&self.0, Instant::now());
        let mut state = shared.state.lock();
        let is_urgent = when == When::Now || state.due.is_none();
        if !shared.is_enabled || !is_urgent && (state.is_reading || state.due > Some(now)) {
            return;
        }
        // A little early, so that it falls before a tick of the same period and not just after.
        state.due = Some(now + shared.interval.mul_f64(1.0 - SLACK));
        state.next = Some(Box::new(read));
        if is_urgent && !state.is_reading {
            state.awaited_until = Some(now + shared.context.settings.settle_time);
        }
        if !std::mem::replace(&mut state.is_reading, true) {
            tokio::spawn(Arc::clone(shared).read_while_wanted());
        }
    }

    /// Drops the value, as what it describes has gone or can no longer be asked about.
    pub fn forget(&self) {
        let mut state = self.0.state.lock();
        (state.value, state.due, state.next) = (None, None, None);
        state.is_forgotten = state.is_reading;
        state.tracker.account(0, Duration::ZERO);
    }

    pub async fn get(&self, deadline: Instant) -> Option<T> {
        let settled = self.0.settled.notified();
        let awaited_until = self.0.state.lock().awaited_until;
        if let Some(until) = awaited_until.filter(|&until| until > Instant::now()) {
            timeout_at(until.min(deadline), settled).await.ok();
        }
        let mut state = self.0.state.lock();
        let lifetime = self.0.interval * MISSED_REFRESHES_ALLOWED;
        state.value.take_if(|(_, read_at)| read_at.elapsed() > lifetime);
        // The read may yet succeed, but a value that is missing now must not look healthy.
        if state.value.is_none() && state.is_reading && !state.is_forgotten {
            state.tracker.account(1, Duration::ZERO);
        }
        state.value.as_ref().map(|(value, _)| value.clone())
    }
}

impl<T: Send + 'static, S: Send + 'static> Shared<T, S> {
    async fn read_while_wanted(self: Arc<Self>) {
        while let Some(read) = self.take_next() {
            let outcome = self.context.workers.run(&self.source, PATIENCE, read).await;
            self.state.lock().store(outcome);
        }
        self.settled.notify_waiters();
    }

    fn take_next(&self) -> Option<Read<T, S>> {
        let mut state = self.state.lock();
        state.is_forgotten = false;
        state.is_reading = state.next.is_some();
        state.awaited_until = state.awaited_until.filter(|_| state.is_reading);
        state.next.take()
    }
}

impl<T, S> State<T, S> {
    fn store(&mut self, outcome: Outcome<T>) {
        if self.is_forgotten {
            return;
        }
        self.tracker.record(&outcome);
        match outcome.result {
            Ok(value) => (self.value, self.pause) = (Some((value, Instant::now())), LONGEST_PAUSE),
            Err(failure) => {
                // No answer is a missed refresh, but an error says that the old value is wrong.
                self.value.take_if(|_| failure.reason != Reason::Timeout);
                self.due = self.due.min(Some(Instant::now() + self.pause));
                self.pause = (2 * self.pause).min(Duration::from_hours(24));
            }
        }
    }
}
