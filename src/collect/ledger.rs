//! The health of each collector: summed up for the metrics, and logged when it changes.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tracing::{info, warn};

use super::workers::Outcome;
use crate::model::{Collector, CollectorStatus, Failure};

/// An account for each collector that is on.
pub struct Ledger(Vec<(Collector, Arc<Mutex<Account>>)>);

#[derive(Default)]
struct Account {
    failing_trackers: usize,
    duration: Duration,
    errors: u64,
}

impl Ledger {
    pub fn new(collectors: &[Collector]) -> Self {
        Self(collectors.iter().map(|&collector| (collector, Arc::default())).collect())
    }

    pub fn statuses(&self) -> impl Iterator<Item = CollectorStatus> {
        self.0.iter().map(|&(collector, ref account)| {
            let Account { failing_trackers, duration, errors } = *account.lock();
            CollectorStatus { collector, success: failing_trackers == 0, duration, errors }
        })
    }

    pub fn tracker(&self, collector: Collector, subject: impl Display) -> Tracker {
        let found = self.0.iter().find(|(known, _)| *known == collector);
        Tracker {
            account: found.map_or_default(|(_, account)| Arc::clone(account)),
            collector,
            subject: subject.to_string(),
            is_failing: false,
            has_complained: false,
            took: Duration::ZERO,
        }
    }
}

/// One read's share in its collector's health, such as that of one port's cable.
pub struct Tracker {
    account: Arc<Mutex<Account>>,
    collector: Collector,
    subject: String,
    is_failing: bool,
    has_complained: bool,
    took: Duration,
}

impl Tracker {
    pub fn record<T>(&mut self, outcome: &Outcome<T>) {
        let failures = || outcome.result.as_ref().err().into_iter().chain(&outcome.faults.0);
        self.account(failures().count(), outcome.took);
        self.log(failures().next());
    }

    /// Counts without logging.
    pub fn account(&mut self, errors: usize, took: Duration) {
        let mut account = self.account.lock();
        account.errors += errors as u64;
        account.failing_trackers =
            account.failing_trackers - usize::from(self.is_failing) + usize::from(errors > 0);
        account.duration = account.duration - self.took + took;
        (self.is_failing, self.took) = (errors > 0, took);
    }

    /// For an error that something else has made up for.
    pub fn count_error(&self) {
        self.account.lock().errors += 1;
    }

    /// One line when it breaks and one when it mends.
    pub fn log(&mut self, failure: Option<&Failure>) {
        let (subject, collector) = (&self.subject, self.collector);
        match (failure, self.has_complained) {
            (Some(failure), false) => {
                warn!("{subject}: collector {collector} is failing: {failure}")
            }
            (None, true) => info!("{subject}: collector {collector} works again"),
            _ => {}
        }
        self.has_complained = failure.is_some();
    }
}

impl Drop for Tracker {
    fn drop(&mut self) {
        self.account(0, Duration::ZERO);
    }
}
