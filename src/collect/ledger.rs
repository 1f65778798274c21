//! The health of each collector: summed up for the metrics, and logged when it changes.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use strum::VariantArray;
use tracing::{info, warn};

use super::workers::Outcome;
use crate::model::{Collector, CollectorStatus, Failure};

#[derive(Default)]
pub struct Ledger([Mutex<Account>; Collector::VARIANTS.len()]);

#[derive(Default)]
struct Account {
    failing_trackers: usize,
    duration: Duration,
    errors: u64,
}

impl Ledger {
    pub fn status(&self, collector: Collector) -> CollectorStatus {
        let account = self.0[collector as usize].lock();
        let Account { failing_trackers, duration, errors } = *account;
        CollectorStatus { collector, success: failing_trackers == 0, duration, errors }
    }

    pub fn count_error(&self, collector: Collector) {
        self.0[collector as usize].lock().errors += 1;
    }

    pub fn tracker(self: &Arc<Self>, collector: Collector, subject: impl Display) -> Tracker {
        Tracker {
            ledger: Arc::clone(self),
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
    ledger: Arc<Ledger>,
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
        let mut account = self.ledger.0[self.collector as usize].lock();
        account.errors += errors as u64;
        account.failing_trackers =
            account.failing_trackers - usize::from(self.is_failing) + usize::from(errors > 0);
        account.duration = account.duration - self.took + took;
        (self.is_failing, self.took) = (errors > 0, took);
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
