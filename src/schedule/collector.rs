//! What a collector is: a name, the values that it reads, and their metrics.

use std::any::{Any, TypeId};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;

use super::{Outcome, Round, Settings};
use crate::model::{Adapter, AnyValue, Port, Snapshot, Values};
use crate::schema::{Label, Scope, Section};
use crate::source::{Device, DevicePort, Environment};

/// Can fail, or be switched off, on its own.
#[derive(Debug, Clone, Copy)]
pub struct Collector {
    /// As in `--collector.NAME`.
    pub name: &'static str,
    pub description: &'static str,
    pub is_on_by_default: bool,
    /// Its metrics show only values that are read in the background, so their text can be kept.
    pub is_steady: bool,
    pub parts: &'static [Listed],
    /// Parts of other collectors that are read for this one, even while those are off.
    pub needs: &'static [Listed],
    pub sections: fn() -> Vec<Section>,
}

impl Collector {
    pub const DEFAULT: Self = Self {
        name: "",
        description: "",
        is_on_by_default: true,
        is_steady: false,
        parts: &[],
        needs: &[],
        sections: Vec::new,
    };
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pace {
    /// At each scrape.
    Scrape,
    /// At each scrape and each poll.
    Poll,
    /// At each scrape and each poll, computed from other parts. If those are late, the last value stands.
    Derived,
    /// In the background, on the wall clock's multiples, and at once when the key changes.
    Every(Duration),
    /// In the background, when the last value's shelf life ends. Nodes must not do this together.
    Own,
}

/// One value of a collector. A read that fails or hangs costs this value and no other.
pub trait Part: Sized + Send + Sync + 'static {
    /// [`WholeNode`], [`Device`] or [`DevicePort`].
    type Subject: Subject;
    /// What it keeps from one read to the next.
    type Reader: Send;

    /// `None` where there is nothing of the kind. It must not block.
    fn reader(subject: &Self::Subject, settings: &Settings) -> Option<Self::Reader>;

    fn read(
        reader: &mut Self::Reader,
        round: &Round,
    ) -> impl Future<Output = Outcome<Option<Self>>> + Send;

    fn pace(settings: &Settings) -> Pace {
        Pace::Every(settings.refresh_interval)
    }

    /// What a background value belongs to, such as one link-up. `None` hides it, and stops its reads.
    fn key(_: &Round) -> Option<u64> {
        Some(0)
    }

    /// For how long further scrapes share this value.
    fn shelf_life(&self) -> Duration {
        Duration::ZERO
    }
}

pub fn key_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A [`Part`], with its type put aside.
#[derive(Debug, Clone, Copy)]
pub struct Listed {
    pub(super) id: TypeId,
    /// Gives `None` for another kind of subject.
    pub(super) reader: fn(&dyn Any, &Settings) -> Option<Box<dyn AnyReader>>,
    pub(super) pace: fn(&Settings) -> Pace,
    pub(super) key: fn(&Round) -> Option<u64>,
}

pub const fn part<P: Part>() -> Listed {
    Listed {
        id: TypeId::of::<P>(),
        reader: |subject, settings| {
            Some(Box::new(ReaderOf::<P>(P::reader(subject.downcast_ref()?, settings)?)))
        },
        pace: P::pace,
        key: P::key,
    }
}

pub(super) trait AnyReader: Send {
    /// Gives a shelf life and the value.
    fn read<'a>(
        &'a mut self,
        round: &'a Round,
    ) -> BoxFuture<'a, Outcome<Option<(Duration, AnyValue)>>>;
}

struct ReaderOf<P: Part>(P::Reader);

impl<P: Part> AnyReader for ReaderOf<P> {
    fn read<'a>(
        &'a mut self,
        round: &'a Round,
    ) -> BoxFuture<'a, Outcome<Option<(Duration, AnyValue)>>> {
        let shared = |value: P| (value.shelf_life(), Arc::new(value) as AnyValue);
        Box::pin(async move {
            let Outcome { result, faults, recovered, is_stuck, took } =
                P::read(&mut self.0, round).await;
            let result = result.map(|value| value.map(shared));
            Outcome { result, faults, recovered, is_stuck, took }
        })
    }
}

pub type WholeNode = Arc<Environment>;

/// What a part is about.
pub trait Subject: Any {
    /// Where a snapshot has its values.
    type Holder: Scope;

    fn values(holder: &Self::Holder) -> &Values;
}

macro_rules! subjects {
    ($($subject:ty => $holder:ty),*) => {$(
        impl Subject for $subject {
            type Holder = $holder;

            fn values(holder: &$holder) -> &Values {
                &holder.values
            }
        }
    )*};
}

subjects!(WholeNode => Snapshot, Device => Adapter, DevicePort => Port);

/// A part's metrics carry the labels of its subject, and have no series where it is unknown.
impl<P: Part> Scope for P {
    const LABELS: &[&str] = <P::Subject as Subject>::Holder::LABELS;

    fn each(snapshot: &Snapshot, visit: &mut dyn FnMut(&[Label], &Self)) {
        Scope::each(snapshot, &mut |labels, holder| {
            if let Some(value) = P::Subject::values(holder).get() {
                visit(labels, value);
            }
        });
    }
}
