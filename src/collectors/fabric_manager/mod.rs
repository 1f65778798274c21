//! What the master Fabric Manager says, when asked through one port.

pub(super) mod administrator;
mod metrics;
pub mod pacing;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use administrator::{Administrator, Answer};
use pacing::{Attempt, Pacing};
use tokio::time::Instant;
use tracing::info;

use super::link::LinkState;
use crate::model::{Failure, Guid, Manager, Port, VFabric};
use crate::schedule::{Blocking, Collector, Outcome, Pace, Part, Purpose, Round, Settings, part};
use crate::source::DevicePort;
use crate::system::ADMINISTRATOR_TIMEOUT;

pub const COLLECTOR: Collector = Collector {
    name: "fabric-manager",
    description: "Names of vFabrics and switches, and the Fabric Managers; this sends queries across the fabric",
    is_on_by_default: false,
    is_steady: false,
    parts: &[part::<Names>(), part::<Managers>()],
    needs: &[part::<LinkState>()],
    sections: metrics::sections,
};

const MANAGERS_INTERVAL: Duration = Duration::from_mins(1);
/// Names outlast a silent master by this many intervals.
const LIFETIME: u32 = 3;

/// How the queries on one topic have gone.
#[derive(Debug, Clone, Default)]
pub struct Inquiry<T> {
    /// The last good one, and when it expires.
    answer: Option<(T, Instant)>,
    pub sent: u64,
    /// `None` before the first, and while the port may not ask.
    pub latest: Option<Result<(), Failure>>,
}

impl<T> Inquiry<T> {
    pub fn answer(&self) -> Option<&T> {
        self.answer.as_ref().filter(|(_, expires)| Instant::now() <= *expires).map(|it| &it.0)
    }
}

pub struct Asker {
    administrator: Blocking<Administrator>,
    pacing: Pacing,
}

impl Asker {
    fn new(port: &DevicePort, interval: Duration) -> Self {
        let timeout = ADMINISTRATOR_TIMEOUT + Duration::from_secs(1);
        // Seeded by the kernel, since nodes that boot together must not draw the same pauses.
        let pacing = Pacing::new(interval, RandomState::new().hash_one(()));
        Self { administrator: Blocking::within(timeout, Administrator::new(port)), pacing }
    }

    async fn ask<T: Send + 'static, P>(
        &self,
        round: &Round,
        inquiry: &mut Inquiry<T>,
        outcome: &mut Outcome<P>,
        query: impl FnOnce(&mut Administrator) -> Answer<T> + Send + 'static,
    ) -> Attempt {
        let answer = outcome.include(round.run(&self.administrator, |it, _| query(it)).await);
        outcome.faults.0.extend(answer.as_ref().err().cloned());
        let (attempt, latest) = match answer {
            Ok(None) => (Attempt::Skipped, None),
            Ok(Some(answer)) => {
                let expires = Instant::now() + round.settings().names_interval * LIFETIME;
                inquiry.answer = Some((answer, expires));
                (Attempt::Answered, Some(Ok(())))
            }
            // Nothing was sent, so this says nothing of the master.
            Err(failure) if failure.is_lack_of_access() => (Attempt::Skipped, None),
            Err(failure) => (Attempt::Failed, Some(Err(failure))),
        };
        inquiry.sent += u64::from(latest.is_some());
        inquiry.latest = latest;
        attempt
    }
}

/// A daemon begins with a pause. Only a person who waits has the master asked at once.
fn must_wait_first<P: Part>(round: &Round) -> bool {
    round.settings().purpose == Purpose::Daemon && round.get::<P>().is_none()
}

#[derive(Debug, Clone, Default)]
pub struct Names {
    /// Those that this port is a member of, or on a management node all.
    pub vfabrics: Inquiry<Vec<VFabric>>,
    pub neighbor: Inquiry<(Guid, Option<String>)>,
    pause: Duration,
}

impl Part for Names {
    type Subject = DevicePort;
    type Reader = Asker;

    fn reader(port: &DevicePort, settings: &Settings) -> Option<Asker> {
        Some(Asker::new(port, settings.names_interval))
    }

    async fn read(asker: &mut Asker, round: &Round) -> Outcome<Option<Self>> {
        let (mut names, mut outcome) =
            (round.get::<Self>().map_or_default(Arc::unwrap_or_clone), Outcome::default());
        if must_wait_first::<Self>(round) {
            let pause = asker.pacing.first_pause();
            info!("will ask the Fabric Manager for names in {} s", pause.as_secs());
            return Self { pause, ..names }.into();
        }
        let mut attempt =
            asker.ask(round, &mut names.vfabrics, &mut outcome, Administrator::vfabrics).await;
        if attempt != Attempt::Failed {
            let neighbor = round.get::<LinkState>().and_then(|link| link.info?.neighbor);
            let name = move |administrator: &mut Administrator| {
                let Some(neighbor) = neighbor else { return Ok(None) };
                Ok(administrator.node_name(neighbor.guid)?.map(|name| (neighbor.guid, name)))
            };
            if asker.ask(round, &mut names.neighbor, &mut outcome, name).await == Attempt::Failed {
                attempt = Attempt::Failed;
            }
        }
        outcome.result = Ok(Some(Self { pause: asker.pacing.pause_after(attempt), ..names }));
        outcome
    }

    fn pace(_: &Settings) -> Pace {
        Pace::Own
    }

    fn shelf_life(&self) -> Duration {
        self.pause
    }
}

#[derive(Debug, Clone, Default)]
pub struct Managers {
    /// Whether a Fabric Manager runs on this very port. Only then is the master asked.
    pub runs_here: Option<bool>,
    pub inquiry: Inquiry<Vec<Manager>>,
    pause: Duration,
}

impl Managers {
    /// Their states hold only as long as the master answers.
    pub fn all(&self) -> &[Manager] {
        self.inquiry.answer().filter(|_| self.inquiry.latest == Some(Ok(()))).map_or(&[], |it| it)
    }
}

impl Part for Managers {
    type Subject = DevicePort;
    type Reader = Asker;

    fn reader(port: &DevicePort, settings: &Settings) -> Option<Asker> {
        Some(Asker::new(port, settings.names_interval.min(MANAGERS_INTERVAL)))
    }

    async fn read(asker: &mut Asker, round: &Round) -> Outcome<Option<Self>> {
        let (mut inquiry, mut outcome) =
            (round.get::<Self>().map_or_default(|it| it.inquiry.clone()), Outcome::default());
        let runs_here =
            round.run(&asker.administrator, |it, _| it.runs_manager()).await.result.ok();
        let pause = if must_wait_first::<Self>(round) {
            asker.pacing.first_pause()
        } else {
            asker.ask(round, &mut inquiry, &mut outcome, Administrator::managers).await;
            // Only a few nodes ask, and they are the ones to say when the master is back.
            asker.pacing.pause_after(Attempt::Answered)
        };
        outcome.result = Ok(Some(Self { runs_here, inquiry, pause }));
        outcome
    }

    fn pace(_: &Settings) -> Pace {
        Pace::Own
    }

    fn shelf_life(&self) -> Duration {
        self.pause
    }
}

impl Port {
    pub fn vfabrics_on(&self, vl: u8) -> impl Iterator<Item = &VFabric> {
        let levels = self.service_levels(vl).unwrap_or_default();
        let all = self.values.get::<Names>().and_then(|names| names.vfabrics.answer());
        all.into_iter()
            .flatten()
            .filter(move |it| it.service_levels.iter().any(|it| levels.contains(it)))
    }

    /// Only while the neighbour is the one that we asked about.
    pub fn neighbor_name(&self) -> Option<&String> {
        let (guid, name) = self.values.get::<Names>()?.neighbor.answer()?;
        name.as_ref()
            .filter(|_| self.info().and_then(|it| it.neighbor).is_some_and(|it| it.guid == *guid))
    }

    /// Each topic, with how many queries were sent and how the latest went.
    pub fn inquiries(
        &self,
    ) -> impl Iterator<Item = (&'static str, u64, Option<&Result<(), Failure>>)> {
        let (names, managers) = (self.values.get::<Names>(), self.values.get::<Managers>());
        let topics = [
            names.map(|it| ("vfabrics", it.vfabrics.sent, it.vfabrics.latest.as_ref())),
            names.map(|it| ("neighbor", it.neighbor.sent, it.neighbor.latest.as_ref())),
            managers.map(|it| ("managers", it.inquiry.sent, it.inquiry.latest.as_ref())),
        ];
        topics.into_iter().flatten()
    }
}
