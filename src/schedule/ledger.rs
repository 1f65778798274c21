//! The health of each collector: summed up for the metrics, and logged when it changes.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tracing::{info, warn};

use super::{Collector, Outcome};
use crate::model::CollectorStatus;

/// An account for each collector that is on.
pub struct Ledger(Vec<(&'static str, Arc<Mutex<Account>>)>);

#[derive(Default)]
struct Account {
    failing_trackers: usize,
    duration: Duration,
    errors: u64,
}

impl Ledger {
    pub fn new(collectors: &[Collector]) -> Self {
        Self(collectors.iter().map(|collector| (collector.name, Arc::default())).collect())
    }

    pub fn statuses(&self) -> impl Iterator<Item = CollectorStatus> {
        self.0.iter().map(|&(name, ref account)| {
            let Account { failing_trackers, duration, errors } = *account.lock().unwrap();
            CollectorStatus { name, success: failing_trackers == 0, duration, errors }
        })
    }

    pub fn tracker(&self, collector: &str, subject: &str) -> Tracker {
        let found = self.0.iter().find(|(known, _)| *known == collector);
        Tracker {
            account: found.map_or_default(|(_, account)| Arc::clone(account)),
            name: format!("{subject}: collector {collector}"),
            is_failing: false,
            has_complained: false,
            took: Duration::ZERO,
        }
    }
}

/// One part's share in its collector's health, such as that of one port's cable.
pub struct Tracker {
    account: Arc<Mutex<Account>>,
    name: String,
    is_failing: bool,
    has_complained: bool,
    took: Duration,
}

impl Tracker {
    /// Logs one line when it breaks and one when it mends.
    pub fn record<T>(&mut self, outcome: &Outcome<T>) {
        self.account(outcome.failures().count(), outcome.took);
        let failure = outcome.failures().next();
        match (failure, std::mem::replace(&mut self.has_complained, failure.is_some())) {
            (Some(failure), false) => warn!("{} is failing: {failure}", self.name),
            (None, true) => info!("{} works again", self.name),
            _ => {}
        }
    }

    /// For errors that another source has made up for.
    pub fn count(&self, errors: u64) {
        self.account.lock().unwrap().errors += errors;
    }

    /// Counts without logging.
    pub fn account(&mut self, errors: usize, took: Duration) {
        let mut account = self.account.lock().unwrap();
        account.errors += errors as u64;
        account.failing_trackers =
            account.failing_trackers - usize::from(self.is_failing) + usize::from(errors > 0);
        account.duration = account.duration - self.took + took;
        (self.is_failing, self.took) = (errors > 0, took);
    }
}

impl Drop for Tracker {
    fn drop(&mut self) {
        self.account(0, Duration::ZERO);
    }
}
