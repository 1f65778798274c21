//! The whole node: snapshots on demand, and the poller and background reads between them.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::Instant;

use super::adapter::AdapterWatch;
use super::background::When;
use super::beat::Beat;
use super::fabric::FabricWatch;
use super::fact_watch::FactWatch;
use super::ledger::Tracker;
use super::roster::Roster;
use super::workers::Outcome;
use super::{Context, Settings, infiniband};
use crate::facts::{self, WholeNode};
use crate::model::{Collector, CollectorStatus, Failure, Generation, Snapshot, Usage};
use crate::source::Environment;
use crate::source::usage::Myself;

const SUBJECT: &str = "this node";

/// Its methods need a Tokio runtime.
pub struct Node {
    context: Arc<Context>,
    roster: Mutex<(Roster, Tracker)>,
    myself: Mutex<(Myself, Tracker)>,
    facts: FactWatch,
    /// Tells the poller that a snapshot has read every port.
    scraped: Notify,
}

impl Node {
    pub fn new(environment: Environment, settings: Settings) -> Self {
        let whole = Arc::new(WholeNode { daemons: settings.memlock_processes.clone() });
        let context = Context::new(Arc::new(environment), settings, Arc::default());
        let tracker = |collector| context.ledger.tracker(collector, SUBJECT);
        Self {
            roster: Mutex::new((Roster::new(&context), tracker(Collector::COUNTERS))),
            myself: Mutex::new((Myself::default(), tracker(Collector::PROCESS))),
            facts: FactWatch::new(&context, facts::OF_NODE, &whole, SUBJECT),
            scraped: Notify::new(),
            context,
        }
    }

    /// Reads what must be fresh, and returns within `patience` whatever the driver does.
    pub async fn snapshot(&self, patience: Duration) -> Snapshot {
        let deadline = Instant::now() + patience;
        let mut snapshot =
            Snapshot { is_demo: self.context.settings.is_demo, ..Snapshot::default() };
        let adapters = self.adapters().unwrap_or_else(|failure| {
            snapshot.discovery_failure = Some(failure);
            Vec::new()
        });
        // As tasks, collections finish in good order even if the caller stops waiting.
        let tasks: Vec<_> =
            adapters.into_iter().map(|adapter| tokio::spawn(adapter.snapshot(deadline))).collect();
        self.facts.begin_snapshot();
        let (mut omni_path_was_read, mut infiniband_was_read) = (true, true);
        for task in tasks {
            let (adapter, was_read) =
                task.await.expect("a collection neither panics nor is cancelled");
            if adapter.generation == Generation::InfiniBand {
                snapshot.infiniband.push(adapter);
                infiniband_was_read &= was_read;
            } else {
                snapshot.adapters.push(adapter);
                omni_path_was_read &= was_read;
            }
        }
        if omni_path_was_read && infiniband_was_read {
            self.scraped.notify_waiters();
        }
        snapshot.facts = self.facts.get(deadline).await;
        snapshot.usage = self.usage();
        snapshot.collectors = self.statuses(omni_path_was_read, infiniband_was_read);
        snapshot
    }

    /// Asks the Fabric Manager out of turn, for a person who waits. It takes the neighbours from
    /// the last snapshot, and the answers show in the next.
    pub async fn ask_fabric_manager(&self) {
        let adapters = self.adapters().unwrap_or_default();
        join_all(adapters.iter().flat_map(|it| it.fabric()).map(FabricWatch::ask_now)).await;
    }

    /// Polls and refreshes for ever, and waits in between with `sleep_until`.
    pub async fn watch<F: Future>(&self, sleep_until: impl Fn(Instant) -> F) -> ! {
        let mut beat = Beat::new(&self.context.settings);
        // Even without the poller, one reading at the start says which source works.
        self.tick(true);
        loop {
            tokio::select! {
                biased;
                () = self.scraped.notified() => beat.count_scrape(),
                _ = sleep_until(beat.next()) => self.tick(beat.strike()),
            }
        }
    }

    fn tick(&self, poll: bool) {
        for adapter in self.adapters().unwrap_or_default() {
            tokio::spawn(adapter.tick(poll));
        }
        self.facts.refresh(When::IfDue);
    }

    fn adapters(&self) -> Result<Vec<Arc<AdapterWatch>>, Failure> {
        let (roster, tracker) = &mut *self.roster.lock();
        let outcome = Outcome::of(|_| roster.update(&self.context));
        tracker.record(&outcome);
        if outcome.result? {
            self.facts.refresh(When::Now);
        }
        Ok(roster.adapters.clone())
    }

    fn usage(&self) -> Option<Usage> {
        let is_wanted = self.context.settings.collects(Collector::PROCESS);
        let (myself, tracker) = &mut *self.myself.lock();
        let outcome = is_wanted.then(|| Outcome::of(|_| myself.usage()))?;
        tracker.record(&outcome);
        outcome.result.ok()
    }

    fn statuses(
        &self,
        omni_path_was_read: bool,
        infiniband_was_read: bool,
    ) -> Vec<CollectorStatus> {
        let of_infiniband = self.roster.lock().0.infiniband.clone();
        let amend = |mut status: CollectorStatus| match &of_infiniband {
            Some(context) if status.collector == Collector::INFINIBAND => {
                infiniband::status(context, infiniband_was_read)
            }
            _ => {
                status.success &= omni_path_was_read
                    || ![Collector::COUNTERS, Collector::LINK].contains(&status.collector);
                status
            }
        };
        self.context.ledger.statuses().map(amend).collect()
    }
}
