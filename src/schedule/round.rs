//! One look at one subject: first what must be fresh, then what follows from that, then the rest.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::{Instant, timeout_at};

use super::cached::Cached;
use super::{Blocking, Context, Outcome, Pace, Part, Settings};
use crate::model::{AnyValue, Failure, Family, Faults, Values};

/// Why a round runs. A poll also does a refresh's work, and a scrape a poll's.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Occasion {
    Refresh,
    Poll,
    Scrape,
}

/// Some of the collectors that are on: bit n stands for the n-th.
#[derive(Debug, Clone, Copy)]
pub struct Wanted(pub u64);

/// The cached values of the node, an adapter or a port.
#[derive(Clone)]
pub struct Slots(Arc<[Slot]>);

struct Slot {
    cached: Arc<Cached>,
    users: Wanted,
    /// The collector that answers for its faults.
    account: &'static str,
}

impl Slots {
    pub(super) fn new(
        context: &Context,
        subject: &dyn Any,
        name: &str,
        family: Option<&Family>,
    ) -> Self {
        let (settings, guest) = (&context.settings, family.and_then(|family| family.guest));
        let collectors = settings
            .collectors
            .iter()
            .filter(|it| guest.is_none_or(|guest| guest.read_by.contains(&it.name)));
        let own = collectors.clone().flat_map(|it| it.parts.iter().map(|part| (it.name, part)));
        let needed = collectors.flat_map(|it| it.needs.iter().map(|part| (it.name, part)));
        let mut slots: Vec<Slot> = Vec::new();
        for (collector, part) in own.chain(needed) {
            let account = guest.map_or(collector, |guest| guest.collector);
            let users = settings.wanted(&[collector, account]);
            if let Some(slot) = slots.iter_mut().find(|slot| slot.cached.part.id == part.id) {
                slot.users.0 |= users.0;
            } else if let Some(reader) = (part.reader)(subject, settings) {
                let cached = Cached::new(
                    part,
                    (part.pace)(settings),
                    reader,
                    context.ledger.tracker(account, name),
                );
                slots.push(Slot { cached: Arc::new(cached), users, account });
            }
        }
        Self(slots.into())
    }
}

pub struct Round {
    pub occasion: Occasion,
    pub began: Instant,
    /// By the wall clock.
    pub time: Duration,
    /// Changes when an adapter comes or goes.
    pub roster: u64,
    pub(super) context: Arc<Context>,
    pub(super) wanted: Wanted,
    pub(super) slots: Slots,
    pub(super) progress: Mutex<Progress>,
}

#[derive(Default)]
pub struct Progress {
    values: Values,
    /// Bit n is set once the n-th slot has given all that it has.
    finished: u64,
}

impl Round {
    pub fn settings(&self) -> &Settings {
        &self.context.settings
    }

    /// Another part's latest value.
    pub fn get<P: Part>(&self) -> Option<Arc<P>> {
        let slot = self.slots.0.iter().find(|slot| slot.cached.part.id == TypeId::of::<P>())?;
        slot.cached.value(self.began)?.downcast().ok()
    }

    /// Gives what a scrape should have if it cannot wait for the rest of this part's read.
    pub fn meanwhile<P: Part>(&self, value: P) {
        self.progress.lock().unwrap().values.set(TypeId::of::<P>(), Some(Arc::new(value)));
    }

    /// Does a read that may block, or never return.
    pub async fn run<S: Send + 'static, T: Send + 'static>(
        &self,
        source: &Blocking<S>,
        read: impl FnOnce(&mut S, &mut Faults) -> Result<T, Failure> + Send + 'static,
    ) -> Outcome<T> {
        self.context.workers.run(source, read).await
    }

    pub(super) async fn update(self: Arc<Self>) {
        let read = async |(index, cached): (usize, &Arc<Cached>)| {
            self.finish(index, cached.read_now(&self).await);
        };
        if self.occasion != Occasion::Refresh {
            let is_fresh = |pace| {
                pace == Pace::Poll || pace == Pace::Scrape && self.occasion == Occasion::Scrape
            };
            join_all(self.paced(is_fresh).map(read)).await;
            for slot in self.paced(|pace| pace == Pace::Derived) {
                read(slot).await;
            }
        }
        let in_background = || self.paced(|pace| matches!(pace, Pace::Every(_) | Pace::Own));
        // A new value can make another part due, so we look again whenever one arrives.
        while let (has_read, now) = (self.context.has_read.notified(), Instant::now())
            && let Some(until) =
                in_background().filter_map(|(_, it)| it.read_if_due(&self, now)).max()
            && until > now
        {
            timeout_at(until, has_read).await.ok();
        }
        for (index, cached) in in_background() {
            // The read may yet succeed, but a value that is missing now must not look healthy.
            let value = cached.value(self.began);
            if value.is_some() || cached.is_settled() {
                self.finish(index, value);
            }
        }
    }

    /// What there is by now. The collectors of what is still missing are added to `late`.
    pub(super) fn values(
        &self,
        late: &mut Vec<&'static str>,
        background: &mut Vec<AnyValue>,
    ) -> Values {
        let Progress { mut values, finished } = std::mem::take(&mut *self.progress.lock().unwrap());
        for (index, cached) in self.paced(|_| true).filter(|(index, _)| finished >> index & 1 == 0)
        {
            let must_be_fresh = matches!(cached.pace, Pace::Scrape | Pace::Poll);
            match cached.value(self.began).filter(|_| !must_be_fresh) {
                None if must_be_fresh || !cached.is_settled() => {
                    late.push(self.slots.0[index].account)
                }
                value => values.set(cached.part.id, value),
            }
        }
        let in_background = self.paced(|pace| matches!(pace, Pace::Every(_) | Pace::Own));
        background.extend(in_background.filter_map(|(_, it)| values.any(it.part.id).cloned()));
        values
    }

    fn finish(&self, index: usize, value: Option<AnyValue>) {
        let mut progress = self.progress.lock().unwrap();
        progress.values.set(self.slots.0[index].cached.part.id, value);
        progress.finished |= 1 << index;
    }

    fn paced(
        &self,
        has_pace: impl Fn(Pace) -> bool,
    ) -> impl Iterator<Item = (usize, &Arc<Cached>)> {
        let wanted =
            self.slots.0.iter().enumerate().filter(|(_, it)| it.users.0 & self.wanted.0 != 0);
        wanted.map(|(index, slot)| (index, &slot.cached)).filter(move |(_, it)| has_pace(it.pace))
    }
}
