//! The whole node: snapshots on demand, and the polls and refreshes between them.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::clock::{SLACK, until_next};
use super::ledger::Ledger;
use super::roster::{Member, Roster};
use super::round::{Slots, Wanted};
use super::{Context, Occasion, Round, Settings};
use crate::model::{Adapter, Failure, Port, Snapshot};
use crate::source::Environment;

/// Its methods need a Tokio runtime.
pub struct Node {
    context: Arc<Context>,
    roster: Mutex<Roster>,
    slots: Slots,
}

/// The rounds of all subjects: the node's, then each adapter's followed by those of its ports.
struct Rounds {
    members: Result<Vec<Arc<Member>>, Failure>,
    all: Vec<Arc<Round>>,
    task: JoinHandle<()>,
}

impl Node {
    pub fn new(environment: Environment, settings: Settings) -> Self {
        let (environment, ledger) = (Arc::new(environment), Ledger::new(&settings.collectors));
        let context = Arc::new(Context {
            environment,
            settings,
            workers: Arc::default(),
            ledger,
            has_read: Default::default(),
        });
        let slots = Slots::new(&context, &context.environment, "this node", None);
        Self { roster: Roster::new(&context).into(), slots, context }
    }

    pub fn collectors(&self) -> Vec<&'static str> {
        self.context.settings.collectors.iter().map(|collector| collector.name).collect()
    }

    /// Reads what must be fresh, and returns within `time_limit` whatever the driver does.
    pub async fn snapshot(&self, time_limit: Duration) -> Snapshot {
        self.snapshot_of(&self.collectors(), time_limit).await
    }

    pub async fn snapshot_of(&self, collectors: &[&str], time_limit: Duration) -> Snapshot {
        let rounds = self.begin(Occasion::Scrape, self.context.settings.wanted(collectors));
        let mut snapshot = self.end(rounds, time_limit).await;
        snapshot.collectors.retain(|status| collectors.contains(&status.name));
        snapshot
    }

    async fn end(&self, Rounds { members, all, task }: Rounds, time_limit: Duration) -> Snapshot {
        // The reads keep their own timeouts, so that an impatient client spoils nobody's scrape.
        timeout(time_limit, task).await.ok();
        let (mut rounds, mut late, mut background) = (all.iter(), Vec::new(), Vec::new());
        let mut values =
            || rounds.next().map_or_default(|it| it.values(&mut late, &mut background));
        let mut snapshot = Snapshot { values: values(), time: all[0].time, ..Snapshot::default() };
        for Member { device, .. } in members.iter().flatten().map(Arc::as_ref) {
            let (name, family, of_adapter) = (device.name.clone(), device.family, values());
            let ports =
                device.ports.iter().map(|&number| Port { number, family, values: values() });
            snapshot.adapters.push(Adapter {
                name,
                pci_address: device.pci_address.clone(),
                family,
                values: of_adapter,
                ports: ports.collect(),
            });
        }
        snapshot.collectors = self.context.ledger.statuses().collect();
        snapshot.collectors.iter_mut().for_each(|it| it.success &= !late.contains(&it.name));
        Snapshot {
            background,
            discovery_failure: members.err(),
            is_demo: self.context.settings.is_demo,
            ..snapshot
        }
    }

    /// Polls and refreshes for ever, and waits in between with `sleep`. `see` gets each poll.
    pub async fn watch<F: Future>(
        &self,
        sleep: impl Fn(Duration) -> F,
        see: impl Fn(&Snapshot),
    ) -> ! {
        let settings = &self.context.settings;
        // Even without polls, one reading at the start says which source works.
        let mut occasion = Occasion::Poll;
        loop {
            let (rounds, is_poll) =
                (self.begin(occasion, Wanted(u64::MAX)), occasion == Occasion::Poll);
            let now = self.context.environment.machine.time();
            let refresh = until_next(settings.refresh_interval, now)
                .min(until_next(settings.cable_interval, now));
            let poll =
                settings.poll_interval.map(|it| until_next(it, now)).filter(|it| *it <= refresh);
            occasion = if poll.is_some() { Occasion::Poll } else { Occasion::Refresh };
            let wait = poll.unwrap_or(refresh);
            let end = async {
                if is_poll {
                    see(&self.end(rounds, wait).await);
                }
            };
            tokio::join!(end, sleep(wait));
        }
    }

    fn begin(&self, occasion: Occasion, wanted: Wanted) -> Rounds {
        let mut roster = self.roster.lock().unwrap();
        let members = roster.update(&self.context);
        let time = self.context.environment.machine.time() + SLACK;
        let of_members = members.iter().flatten().flat_map(|member| &member.slots);
        let began = tokio::time::Instant::now();
        let round = |slots: &Slots| {
            let (context, slots, progress) =
                (Arc::clone(&self.context), slots.clone(), Mutex::default());
            Arc::new(Round {
                occasion,
                began,
                time,
                roster: roster.changes,
                context,
                wanted,
                slots,
                progress,
            })
        };
        let all: Vec<_> = [&self.slots].into_iter().chain(of_members).map(round).collect();
        let updates = join_all(all.iter().cloned().map(Round::update));
        let task = tokio::spawn(async { drop(updates.await) });
        Rounds { members, all, task }
    }
}
