//! Runs reads that may block, or never return, away from the event loop.
//!
//! Reads queued together share one thread, since waking a thread costs more than most reads do.
//! Only when that thread is held up does the rest of the queue get another. A thread that is
//! stuck in the kernel cannot be cancelled, so it keeps its [`Blocking`] source, which
//! fails at once until it returns. There are thus never more threads than sources.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::FutureExt;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};

use crate::model::{Failure, Faults, Reason};

/// A read that is under way at two checks in a row no longer holds up those behind it.
const CHECK_INTERVAL: Duration = Duration::from_millis(5);

/// A cable's monitors can wait 20 s for their bus.
const BACKGROUND_TIMEOUT: Duration = Duration::from_secs(22);

/// A source that one read at a time may use, for a limited time.
pub struct Blocking<S> {
    source: Arc<tokio::sync::Mutex<S>>,
    pub timeout: Duration,
}

impl<S> Blocking<S> {
    /// For reads that no scrape waits for.
    pub fn new(source: S) -> Self {
        Self::within(BACKGROUND_TIMEOUT, source)
    }

    pub fn within(timeout: Duration, source: S) -> Self {
        Self { source: Arc::new(source.into()), timeout }
    }
}

pub struct Outcome<T> {
    pub result: Result<T, Failure>,
    pub faults: Faults,
    /// Errors that another source has made up for.
    pub recovered: u64,
    /// Nothing was tried, as an earlier read has not returned.
    pub is_stuck: bool,
    pub took: Duration,
}

impl<T> Outcome<T> {
    pub fn of(read: impl FnOnce(&mut Faults) -> Result<T, Failure>) -> Self {
        let (started, mut faults) = (Instant::now(), Faults::default());
        let result = read(&mut faults);
        Self { result, faults, recovered: 0, is_stuck: false, took: started.elapsed() }
    }

    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.result.as_ref().err().into_iter().chain(&self.faults.0)
    }

    /// Takes on the faults and the time of a read that is part of this one.
    pub fn include<U>(&mut self, other: Outcome<U>) -> Result<U, Failure> {
        self.faults.0.extend(other.faults.0);
        self.took += other.took;
        other.result
    }

    fn timed_out(message: String) -> Self {
        Self::of(|_| Err(Failure::new(Reason::Timeout, message)))
    }
}

impl<T> From<T> for Outcome<Option<T>> {
    fn from(value: T) -> Self {
        Self::of(|_| Ok(Some(value)))
    }
}

impl<T> Default for Outcome<Option<T>> {
    fn default() -> Self {
        Self::of(|_| Ok(None))
    }
}

#[derive(Default)]
pub struct Workers {
    queue: Mutex<Queue>,
    progress: Notify,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Job>,
    taken: u64,
    is_supervised: bool,
}

type Job = Box<dyn FnOnce() + Send>;

impl Workers {
    pub async fn run<S: Send + 'static, T: Send + 'static>(
        self: &Arc<Self>,
        blocking: &Blocking<S>,
        read: impl FnOnce(&mut S, &mut Faults) -> Result<T, Failure> + Send + 'static,
    ) -> Outcome<T> {
        let Ok(mut source) = Arc::clone(&blocking.source).try_lock_owned() else {
            let message = "an earlier read has not returned".to_owned();
            return Outcome { is_stuck: true, ..Outcome::timed_out(message) };
        };
        let slot = Arc::new(Mutex::new(None));
        let filled = Arc::clone(&slot);
        self.enqueue(Box::new(move || {
            let outcome = Outcome::of(|faults| read(&mut source, faults));
            drop(source);
            *filled.lock().unwrap() = Some(outcome);
        }));
        let finished = async {
            loop {
                let progress = self.progress.notified();
                if let Some(outcome) = slot.lock().unwrap().take() {
                    return outcome;
                }
                progress.await;
            }
        };
        let took = blocking.timeout;
        let late =
            |_| Outcome { took, ..Outcome::timed_out(format!("no answer within {took:.1?}")) };
        timeout(took, finished).await.unwrap_or_else(late)
    }

    fn enqueue(self: &Arc<Self>, job: Job) {
        let mut queue = self.queue.lock().unwrap();
        queue.jobs.push_back(job);
        if !std::mem::replace(&mut queue.is_supervised, true) {
            // As a task, this starts only after the caller has queued all that it has.
            tokio::spawn(Arc::clone(self).supervise());
        }
    }

    /// Keeps one thread at work on the queue, and leaves it behind if it stops moving.
    async fn supervise(self: Arc<Self>) {
        loop {
            let workers = Arc::clone(&self);
            let mut thread = tokio::task::spawn_blocking(move || workers.drain());
            let mut taken = None;
            loop {
                let has_finished = timeout(CHECK_INTERVAL, &mut thread).await.is_ok();
                self.progress.notify_waiters();
                let now_taken = self.queue.lock().unwrap().taken;
                if has_finished {
                    break;
                }
                if taken.replace(now_taken) == Some(now_taken) {
                    let workers = Arc::clone(&self);
                    tokio::spawn(thread.map(move |_| workers.progress.notify_waiters()));
                    break;
                }
            }
            let mut queue = self.queue.lock().unwrap();
            queue.is_supervised = !queue.jobs.is_empty();
            if !queue.is_supervised {
                return;
            }
        }
    }

    fn drain(&self) {
        while let Some(job) = self.next_job() {
            job();
        }
    }

    fn next_job(&self) -> Option<Job> {
        let mut queue = self.queue.lock().unwrap();
        queue.taken += 1;
        queue.jobs.pop_front()
    }
}
