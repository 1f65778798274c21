//! Asks the master Fabric Manager through one port, on a [`Schedule`], and keeps the answers.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};
use tracing::info;

use super::Context;
use super::background::MISSED_REFRESHES_ALLOWED;
use super::ledger::Tracker;
use super::schedule::{Round, Schedule};
use super::workers::Guard;
use crate::model::{Collector, Fabric, Guid, Inquiry, Manager, Reading, Topic, VFabric};
use crate::source::DevicePort;
use crate::source::administrator::{Administrator, Answer};
use crate::system::ADMINISTRATOR_TIMEOUT;

const MANAGERS_INTERVAL: Duration = Duration::from_mins(1);
const PATIENCE: Duration = ADMINISTRATOR_TIMEOUT.saturating_add(Duration::from_secs(1));

pub struct FabricWatch {
    asker: Arc<Asker>,
    /// They end when this is dropped.
    tasks: OnceLock<JoinSet<()>>,
}

struct Asker {
    context: Arc<Context>,
    port: DevicePort,
    neighbor: Mutex<Option<Guid>>,
    runs_manager: Mutex<Option<bool>>,
    vfabrics: Subject<Vec<VFabric>>,
    neighbor_name: Subject<(Guid, Option<String>)>,
    managers: Subject<Vec<Manager>>,
}

impl FabricWatch {
    /// `None` unless the collector is on.
    pub fn new(context: &Arc<Context>, port: &DevicePort) -> Option<Self> {
        let asker = || Asker {
            context: Arc::clone(context),
            port: port.clone(),
            neighbor: Mutex::default(),
            runs_manager: Mutex::default(),
            vfabrics: Subject::new(context, port, Topic::VFabrics),
            neighbor_name: Subject::new(context, port, Topic::Neighbor),
            managers: Subject::new(context, port, Topic::Managers),
        };
        let is_on = context.settings.collects(Collector::FABRIC_MANAGER);
        is_on.then(|| Self { asker: Arc::new(asker()), tasks: OnceLock::new() })
    }

    /// Begins to ask on schedule. Later calls do nothing.
    pub fn start(&self) {
        self.tasks.get_or_init(|| {
            let mut tasks = JoinSet::new();
            tasks.spawn(Arc::clone(&self.asker).follow_names());
            tasks.spawn(Arc::clone(&self.asker).follow_managers());
            tasks
        });
    }

    pub async fn ask_now(&self) {
        tokio::join!(self.asker.ask_for_names(), self.asker.ask_for_managers());
    }

    pub fn notice(&self, reading: &Reading) {
        *self.asker.neighbor.lock() = neighbor_of(reading);
    }

    pub fn known(&self, reading: &Reading) -> Fabric {
        let asker = &self.asker;
        let lifetime = asker.context.settings.names_interval * MISSED_REFRESHES_ALLOWED;
        let named = asker.neighbor_name.answer(lifetime);
        // A Fabric Manager's state holds only as long as the master answers.
        let inquiry = asker.managers.inquiry();
        let managers = asker.managers.answer(lifetime).filter(|_| inquiry.latest == Some(Ok(())));
        let inquiries = [asker.vfabrics.inquiry(), asker.neighbor_name.inquiry(), inquiry];
        Fabric {
            vfabrics: asker.vfabrics.answer(lifetime).unwrap_or_default(),
            neighbor_name: named
                .filter(|(guid, _)| neighbor_of(reading) == Some(*guid))
                .and_then(|(_, name)| name),
            runs_manager: *asker.runs_manager.lock(),
            managers: managers.unwrap_or_default(),
            inquiries: inquiries.into(),
        }
    }
}

fn neighbor_of(reading: &Reading) -> Option<Guid> {
    Some(reading.info?.neighbor?.guid)
}

/// Seeded by the kernel, since nodes that boot together must not draw the same pauses.
fn schedule(interval: Duration) -> Schedule {
    Schedule::new(interval, RandomState::new().hash_one(()))
}

impl Asker {
    async fn follow_names(self: Arc<Self>) {
        let mut schedule = schedule(self.context.settings.names_interval);
        let mut pause = schedule.first_pause();
        info!("{}: will ask the Fabric Manager for names in {} s", self.port, pause.as_secs());
        loop {
            sleep(pause).await;
            pause = schedule.pause_after(self.ask_for_names().await);
        }
    }

    async fn follow_managers(self: Arc<Self>) {
        let mut schedule = schedule(self.context.settings.names_interval.min(MANAGERS_INTERVAL));
        sleep(schedule.first_pause()).await;
        loop {
            self.ask_for_managers().await;
            // Only a few nodes ask, and they are the ones to say when the master is back.
            sleep(schedule.pause_after(Round::Answered)).await;
        }
    }

    async fn ask_for_names(&self) -> Round {
        let round = self.vfabrics.ask(&self.context, Administrator::vfabrics).await;
        if round == Round::Failed {
            return round;
        }
        let neighbor = *self.neighbor.lock();
        let name = move |administrator: &mut Administrator| {
            let Some(guid) = neighbor else { return Ok(None) };
            Ok(administrator.node_name(guid)?.map(|name| (guid, name)))
        };
        match self.neighbor_name.ask(&self.context, name).await {
            Round::Failed => Round::Failed,
            _ => round,
        }
    }

    async fn ask_for_managers(&self) {
        let look = |administrator: &mut Administrator, _: &mut _| administrator.runs_manager();
        let outcome = self.context.workers.run(&self.managers.source, PATIENCE, look).await;
        *self.runs_manager.lock() = outcome.result.ok();
        self.managers.ask(&self.context, Administrator::managers).await;
    }
}

/// One [`Topic`], with its last good answer.
struct Subject<T> {
    source: Guard<Administrator>,
    state: Mutex<State<T>>,
}

struct State<T> {
    answer: Option<(T, Instant)>,
    inquiry: Inquiry,
    tracker: Tracker,
}

impl<T: Clone + Send + 'static> Subject<T> {
    fn new(context: &Context, port: &DevicePort, topic: Topic) -> Self {
        let state = State {
            answer: None,
            inquiry: Inquiry { topic, sent: 0, latest: None },
            tracker: context.ledger.tracker(Collector::FABRIC_MANAGER, port),
        };
        Self { source: Guard::new(Administrator::new(port)), state: Mutex::new(state) }
    }

    async fn ask(
        &self,
        context: &Context,
        query: impl FnOnce(&mut Administrator) -> Answer<T> + Send + 'static,
    ) -> Round {
        let outcome = context.workers.run(&self.source, PATIENCE, |source, _| query(source)).await;
        let state = &mut *self.state.lock();
        state.tracker.record(&outcome);
        let (round, latest) = match outcome.result {
            Ok(None) => (Round::Skipped, None),
            Ok(Some(answer)) => {
                state.answer = Some((answer, Instant::now()));
                (Round::Answered, Some(Ok(())))
            }
            // Nothing was sent, so this says nothing of the master.
            Err(failure) if failure.is_lack_of_access() => (Round::Skipped, None),
            Err(failure) => (Round::Failed, Some(Err(failure))),
        };
        state.inquiry.sent += u64::from(latest.is_some());
        state.inquiry.latest = latest;
        round
    }

    fn answer(&self, lifetime: Duration) -> Option<T> {
        let state = self.state.lock();
        let (answer, received) = state.answer.as_ref()?;
        (received.elapsed() <= lifetime).then(|| answer.clone())
    }

    fn inquiry(&self) -> Inquiry {
        self.state.lock().inquiry.clone()
    }
}
