//! Runs reads that may block, or never return, away from the event loop.
//!
//! Reads queued together share one thread, since waking a thread costs more than most reads do.
//! Only when that thread is held up does the rest of the queue get another. A thread that is
//! stuck in the kernel cannot be cancelled, so it keeps its source's [`Guard`], and that source
//! fails at once until it returns. There are thus never more threads than guards.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};

use crate::model::{Failure, Faults, Reason};

/// A read that is under way at two checks in a row no longer holds up those behind it.
const CHECK_INTERVAL: Duration = Duration::from_millis(5);

/// A source that one read at a time may use.
pub struct Guard<S>(Arc<tokio::sync::Mutex<S>>);

impl<S> Guard<S> {
    pub fn new(source: S) -> Self {
        Self(Arc::new(tokio::sync::Mutex::new(source)))
    }
}

pub struct Outcome<T> {
    pub result: Result<T, Failure>,
    pub faults: Faults,
    pub took: Duration,
}

impl<T> Outcome<T> {
    pub fn of(read: impl FnOnce(&mut Faults) -> Result<T, Failure>) -> Self {
        let (started, mut faults) = (Instant::now(), Faults::default());
        let result = read(&mut faults);
        Self { result, faults, took: started.elapsed() }
    }

    fn timed_out(message: String, took: Duration) -> Self {
        Self {
            result: Err(Failure::new(Reason::Timeout, message)),
            faults: Faults::default(),
            took,
        }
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
        guard: &Guard<S>,
        patience: Duration,
        read: impl FnOnce(&mut S, &mut Faults) -> Result<T, Failure> + Send + 'static,
    ) -> Outcome<T> {
        let Ok(mut source) = Arc::clone(&guard.0).try_lock_owned() else {
            return Outcome::timed_out(
                "an earlier read has not returned".to_owned(),
                Duration::ZERO,
            );
        };
        let slot = Arc::new(Mutex::new(None));
        let filled = Arc::clone(&slot);
        self.enqueue(Box::new(move || {
            let outcome = Outcome::of(|faults| read(&mut source, faults));
            drop(source);
            *filled.lock() = Some(outcome);
        }));
        let finished = async {
            loop {
                let progress = self.progress.notified();
                if let Some(outcome) = slot.lock().take() {
                    return outcome;
                }
                progress.await;
            }
        };
        let late = |_| Outcome::timed_out(format!("no answer within {patience:.1?}"), patience);
        timeout(patience, finished).await.unwrap_or_else(late)
    }

    fn enqueue(self: &Arc<Self>, job: Job) {
        let mut queue = self.queue.lock();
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
                let now_taken = self.queue.lock().taken;
                if has_finished {
                    break;
                }
                if taken.replace(now_taken) == Some(now_taken) {
                    let workers = Arc::clone(&self);
                    tokio::spawn(thread.map(move |_| workers.progress.notify_waiters()));
                    break;
                }
            }
            let mut queue = self.queue.lock();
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
        let mut queue = self.queue.lock();
        queue.taken += 1;
        queue.jobs.pop_front()
    }
}
