//! The collectors that need only files. Each is one file here, from its reads to its metrics.
//!
//! Its flags, schedule, deadline, health and reference page follow from its line in a list below.

mod driverless;
mod identity;
mod ipoib;
mod memlock;
mod pcie;
mod slurm;
mod temperature;

use std::sync::Arc;

pub use driverless::Driverless;
pub use identity::{Identity, is_unnamed};
pub use ipoib::Ipoib;
pub use memlock::Memlock;
pub use pcie::Pcie;
pub use slurm::Jobs;
pub use temperature::Temperature;

use crate::model::{Adapter, AnyFact, Collector, Facts, Failure, Faults, Snapshot};
use crate::schema::{Label, Scope, Section};
use crate::source::{Device, Environment};

pub const OF_ADAPTER: &[Listed<Device>] =
    &[listed::<Identity>(), listed::<Temperature>(), listed::<Pcie>(), listed::<Ipoib>()];
pub const OF_NODE: &[Listed<WholeNode>] =
    &[listed::<Driverless>(), listed::<Memlock>(), listed::<Jobs>()];

pub trait Fact: PartialEq + Sized + Send + Sync + 'static {
    const COLLECTOR: Collector;

    /// [`Device`] or [`WholeNode`].
    type Subject: Subject;
    /// What it keeps from one read to the next.
    type Memory: Default + Send;

    /// May block. Gives `None` where there is nothing to read.
    fn read(
        subject: &Self::Subject,
        environment: &Environment,
        memory: &mut Self::Memory,
        faults: &mut Faults,
    ) -> Result<Option<Self>, Failure>;

    fn section() -> Section;
}

pub struct WholeNode {
    /// The daemons whose locked-memory limit matters.
    pub daemons: Vec<String>,
}

/// What a fact is about.
pub trait Subject: Send + Sync + 'static {
    /// The part of a snapshot that holds its facts.
    type Holder: Scope;

    fn facts(holder: &Self::Holder) -> &Facts;
}

impl Subject for Device {
    type Holder = Adapter;

    fn facts(adapter: &Adapter) -> &Facts {
        &adapter.facts
    }
}

impl Subject for WholeNode {
    type Holder = Snapshot;

    fn facts(snapshot: &Snapshot) -> &Facts {
        &snapshot.facts
    }
}

/// A fact's metrics carry the labels of its subject, and have no series where it is unknown.
impl<F: Fact> Scope for F {
    const LABELS: &[&str] = <F::Subject as Subject>::Holder::LABELS;

    fn each(snapshot: &Snapshot, visit: &mut dyn FnMut(&[Label], &Self)) {
        Scope::each(snapshot, &mut |labels, holder| {
            if let Some(fact) = F::Subject::facts(holder).get() {
                visit(labels, fact);
            }
        });
    }
}

/// A [`Fact`] about an `S`, with its type put aside.
pub struct Listed<S> {
    pub collector: Collector,
    pub reader: fn(Arc<S>, Arc<Environment>) -> Reader,
    section: fn() -> Section,
}

pub type Reader = Box<dyn FnMut(&mut Faults) -> Result<Option<AnyFact>, Failure> + Send>;

const fn listed<F: Fact>() -> Listed<F::Subject> {
    Listed { collector: F::COLLECTOR, reader: reader::<F>, section: F::section }
}

fn reader<F: Fact>(subject: Arc<F::Subject>, environment: Arc<Environment>) -> Reader {
    let (mut memory, mut latest) = (F::Memory::default(), None::<Arc<F>>);
    Box::new(move |faults| {
        let fact = F::read(&subject, &environment, &mut memory, faults)?;
        if fact.as_ref() != latest.as_deref() {
            latest = fact.map(Arc::new);
        }
        Ok(latest.clone().map(|fact| fact as AnyFact))
    })
}

pub fn collectors() -> impl Iterator<Item = Collector> {
    OF_ADAPTER.iter().map(|it| it.collector).chain(OF_NODE.iter().map(|it| it.collector))
}

pub fn sections() -> impl Iterator<Item = Section> {
    OF_ADAPTER.iter().map(|it| (it.section)()).chain(OF_NODE.iter().map(|it| (it.section)()))
}
