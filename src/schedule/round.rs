//! One look at one subject, in which each part is brought up to date once.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::OnceCell;
use tokio::time::Instant;

use super::cached::AnyCached;
use super::{Blocking, Context, Outcome, Part, Settings};
use crate::model::{AnyValue, Failure, Family, Faults, Values};

/// Each reads all that those before it do.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Occasion {
    Refresh,
    Poll,
    Scrape,
}

/// The cached values of the node, an adapter or a port.
#[derive(Clone)]
pub struct Slots(Arc<[Slot]>);

struct Slot {
    id: TypeId,
    collector: &'static str,
    /// The collector that answers for its faults.
    account: &'static str,
    cached: Arc<dyn AnyCached>,
}

impl Slots {
    pub(super) fn new(
        context: &Context,
        subject: &dyn Any,
        name: &str,
        family: Option<&Family>,
    ) -> Self {
        let guest = family.and_then(|family| family.guest);
        let collectors = context.settings.collectors.iter();
        let collectors =
            collectors.filter(|it| guest.is_none_or(|guest| guest.read_by.contains(&it.name)));
        let own = collectors.clone().flat_map(|it| it.parts.iter().map(|part| (it.name, part)));
        let needed = collectors.flat_map(|it| it.needs.iter().map(|part| (it.name, part)));
        let mut slots: Vec<Slot> = Vec::new();
        for (collector, part) in own.chain(needed) {
            let account = guest.map_or(collector, |guest| guest.collector);
            let tracker = || context.ledger.tracker(account, name);
            if slots.iter().all(|slot| slot.id != part.id)
                && let Some(cached) = (part.start)(subject, &context.settings, &tracker)
            {
                slots.push(Slot { id: part.id, collector, account, cached });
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
    context: Arc<Context>,
    slots: Slots,
    cells: Box<[Cell]>,
}

#[derive(Default)]
struct Cell {
    done: OnceCell<()>,
    value: Mutex<Option<AnyValue>>,
}

impl Round {
    pub(super) fn new(
        context: &Arc<Context>,
        slots: &Slots,
        occasion: Occasion,
        time: Duration,
        roster: u64,
    ) -> Arc<Self> {
        let cells = slots.0.iter().map(|_| Cell::default()).collect();
        let (context, slots) = (Arc::clone(context), slots.clone());
        Arc::new(Self { occasion, began: Instant::now(), time, roster, context, slots, cells })
    }

    pub fn settings(&self) -> &Settings {
        &self.context.settings
    }

    /// Another part's value in this round, once that has been read.
    pub async fn get<P: Part>(self: &Arc<Self>) -> Option<Arc<P>> {
        let index = self.index_of::<P>()?;
        self.update(index).await;
        self.cells[index].value.lock().unwrap().clone()?.downcast().ok()
    }

    /// Another part's latest value, without waiting.
    pub fn last<P: Part>(&self) -> Option<Arc<P>> {
        self.slots.0[self.index_of::<P>()?].cached.last()?.downcast().ok()
    }

    /// Gives what a scrape should have if it cannot wait for the rest of this part's read.
    pub fn meanwhile<P: Part>(&self, value: P) {
        if let Some(index) = self.index_of::<P>() {
            *self.cells[index].value.lock().unwrap() = Some(Arc::new(value));
        }
    }

    /// Does a read that may block, or never return.
    pub async fn run<S: Send + 'static, T: Send + 'static>(
        &self,
        source: &Blocking<S>,
        read: impl FnOnce(&mut S, &mut Faults) -> Result<T, Failure> + Send + 'static,
    ) -> Outcome<T> {
        self.context.workers.run(source, read).await
    }

    pub(super) async fn update_all(self: Arc<Self>, collectors: &[&str]) {
        join_all(self.wanted(collectors).map(|index| self.update(index))).await;
    }

    /// What there is by now. The collectors of what is still missing are added to `late`.
    pub(super) fn values(&self, collectors: &[&str], late: &mut Vec<&'static str>) -> Values {
        let mut value = |index: usize| {
            let (slot, cell) = (&self.slots.0[index], &self.cells[index]);
            let stand_in = || slot.cached.stand_in().or_else(|| (late.push(slot.account), None).1);
            let stand_in = (!cell.done.initialized()).then(stand_in).flatten();
            Some((slot.id, stand_in.or(cell.value.lock().unwrap().clone())?))
        };
        Values(self.wanted(collectors).filter_map(&mut value).collect())
    }

    fn wanted(&self, collectors: &[&str]) -> impl Iterator<Item = usize> {
        let is_wanted =
            |it: &Slot| collectors.contains(&it.collector) || collectors.contains(&it.account);
        (0..self.cells.len()).filter(move |&index| is_wanted(&self.slots.0[index]))
    }

    async fn update(self: &Arc<Self>, index: usize) {
        let (cell, cached) = (&self.cells[index], &self.slots.0[index].cached);
        let update = async || {
            let value = Arc::clone(cached).update(Arc::clone(self)).await;
            *cell.value.lock().unwrap() = value;
        };
        cell.done.get_or_init(update).await;
    }

    fn index_of<P: Part>(&self) -> Option<usize> {
        self.slots.0.iter().position(|slot| slot.id == TypeId::of::<P>())
    }
}
