//! The whole node: snapshots on demand, and the poller and background reads between them.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::time::{Instant, Interval, MissedTickBehavior, interval};

use super::adapter::AdapterWatch;
use super::background::{Background, When};
use super::fabric::FabricWatch;
use super::ledger::{Ledger, Tracker};
use super::roster::Roster;
use super::workers::Outcome;
use super::{Context, Settings, infiniband};
use crate::model::{Collector, Failure, Generation, Memlock, Snapshot, Usage};
use crate::source::Environment;
use crate::source::driverless::PciBus;
use crate::source::memlock::Processes;
use crate::source::slurm::Jobs;
use crate::source::usage::Myself;

const SUBJECT: &str = "this node";
/// Jobs are listed for each snapshot. If that hangs, the last list holds for three times this.
const JOBS_INTERVAL: Duration = Duration::from_secs(5);

/// Its methods need a Tokio runtime.
pub struct Node {
    context: Arc<Context>,
    roster: Mutex<(Roster, Tracker)>,
    myself: Mutex<(Myself, Tracker)>,
    driverless: Background<Option<Vec<String>>, PciBus>,
    memlock: Background<Vec<Memlock>, Processes>,
    jobs: Background<BTreeSet<String>, Jobs>,
}

impl Node {
    pub fn new(environment: Environment, settings: Settings) -> Self {
        let ledger = Arc::new(Ledger::default());
        let roster_tracker = ledger.tracker(Collector::Counters, SUBJECT);
        let myself = Mutex::new((Myself::default(), ledger.tracker(Collector::Process, SUBJECT)));
        let context = Arc::new(Context {
            environment: Arc::new(environment),
            settings,
            workers: Arc::default(),
            ledger,
        });
        Self {
            roster: Mutex::new((Roster::new(&context), roster_tracker)),
            myself,
            driverless: Background::new(
                &context,
                Collector::Driverless,
                SUBJECT,
                PciBus::default(),
            ),
            memlock: Background::new(&context, Collector::Memlock, SUBJECT, Processes::default()),
            jobs: Background::every(
                JOBS_INTERVAL,
                &context,
                Collector::Slurm,
                SUBJECT,
                Jobs::default(),
            ),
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
        let environment = Arc::clone(&self.context.environment);
        self.jobs.refresh(When::Now, move |jobs, faults| jobs.read(&environment, faults));
        let (mut all_were_read, mut infiniband_was_read) = (true, true);
        for task in tasks {
            let (adapter, was_read) =
                task.await.expect("a collection neither panics nor is cancelled");
            if adapter.generation == Generation::InfiniBand {
                snapshot.infiniband.push(adapter);
                infiniband_was_read &= was_read;
            } else {
                snapshot.adapters.push(adapter);
                all_were_read &= was_read;
            }
        }
        snapshot.driverless = self.driverless.get(deadline).await.flatten();
        snapshot.memlock = self.memlock.get(deadline).await.unwrap_or_default();
        snapshot.jobs = self.jobs.get(deadline).await.unwrap_or_default();
        snapshot.usage = self.usage();
        for &collector in &self.context.settings.collectors {
            let mut status = self.context.ledger.status(collector);
            status.success &=
                all_were_read || !matches!(collector, Collector::Counters | Collector::Link);
            if collector == Collector::InfiniBand
                && let Some(context) = &self.roster.lock().0.infiniband
            {
                status = infiniband::status(context, infiniband_was_read);
            }
            snapshot.collectors.push(status);
        }
        snapshot
    }

    /// Asks the Fabric Manager out of turn, for a person who waits. It takes the neighbours from
    /// the last snapshot, and the answers show in the next.
    pub async fn ask_fabric_manager(&self) {
        let adapters = self.adapters().unwrap_or_default();
        join_all(adapters.iter().flat_map(|it| it.fabric()).map(FabricWatch::ask_now)).await;
    }

    /// Polls and refreshes for ever.
    pub async fn watch(&self) -> ! {
        let settings = &self.context.settings;
        let mut polls = settings.poll_interval.map(ticker);
        let mut refreshes = ticker(settings.refresh_interval.min(settings.cable_interval));
        // Even without the poller, one reading at the start says which source works.
        let mut poll = true;
        loop {
            for adapter in self.adapters().unwrap_or_default() {
                tokio::spawn(adapter.tick(poll));
            }
            self.refresh(When::IfDue);
            poll = tokio::select! {
                Some(_) = async { Some(polls.as_mut()?.tick().await) } => true,
                _ = refreshes.tick() => false,
            };
        }
    }

    fn adapters(&self) -> Result<Vec<Arc<AdapterWatch>>, Failure> {
        let (roster, tracker) = &mut *self.roster.lock();
        let outcome = Outcome::of(|_| roster.update(&self.context));
        tracker.record(&outcome);
        if outcome.result? {
            self.refresh(When::Now);
        }
        Ok(roster.adapters.clone())
    }

    fn refresh(&self, when: When) {
        let context = Arc::clone(&self.context);
        self.driverless.refresh(when, move |bus, _| {
            if when == When::Now {
                *bus = PciBus::default();
            }
            bus.driverless(&context.environment)
        });
        let context = Arc::clone(&self.context);
        self.memlock.refresh(When::IfDue, move |processes, _| {
            processes.memlock(&context.environment, &context.settings.memlock_processes)
        });
    }

    fn usage(&self) -> Option<Usage> {
        let is_wanted = self.context.settings.collects(Collector::Process);
        let (myself, tracker) = &mut *self.myself.lock();
        let outcome = is_wanted.then(|| Outcome::of(|_| myself.usage()))?;
        tracker.record(&outcome);
        outcome.result.ok()
    }
}

fn ticker(period: Duration) -> Interval {
    let mut ticker = interval(period);
    ticker.set_missed_tick_behavior(MissedTickBehavior::Skip);
    ticker.reset();
    ticker
}
