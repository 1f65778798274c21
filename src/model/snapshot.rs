//! Everything known about a node at one moment. Metrics and health findings both come from it.

use std::any::{Any, TypeId};
use std::sync::Arc;
use std::time::Duration;

use super::{Failure, Family};

pub type AnyValue = Arc<dyn Any + Send + Sync>;

/// What the collectors have read about one thing, each value under its own type.
#[derive(Debug, Clone, Default)]
pub struct Values(Vec<(TypeId, AnyValue)>);

impl Values {
    /// `None` if its collector is off, has failed or has found nothing to read.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.any(TypeId::of::<T>())?.downcast_ref()
    }

    pub fn any(&self, id: TypeId) -> Option<&AnyValue> {
        Some(&self.0.iter().find(|(other, _)| *other == id)?.1)
    }

    pub fn set(&mut self, id: TypeId, value: Option<AnyValue>) {
        self.0.retain(|(other, _)| *other != id);
        self.0.extend(value.map(|value| (id, value)));
    }
}

#[derive(Debug, Clone, Default)]
pub struct Snapshot {
    /// Of every family that is turned on.
    pub adapters: Vec<Adapter>,
    /// Set when adapters could not be listed, so that an empty list means nothing.
    pub discovery_failure: Option<Failure>,
    pub values: Values,
    /// Those of all subjects that were read in the background.
    pub background: Vec<AnyValue>,
    /// One for each collector that is turned on.
    pub collectors: Vec<CollectorStatus>,
    pub is_demo: bool,
    /// When its reads began, by the wall clock.
    pub time: Duration,
}

#[derive(Debug, Clone)]
pub struct Adapter {
    pub name: String,
    pub pci_address: Option<String>,
    pub family: &'static Family,
    pub ports: Vec<Port>,
    pub values: Values,
}

#[derive(Debug, Clone)]
pub struct Port {
    pub number: u8,
    pub family: &'static Family,
    pub values: Values,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CollectorStatus {
    pub name: &'static str,
    /// Whether the latest read of every adapter went without a fault.
    pub success: bool,
    /// How long those reads took, added up.
    pub duration: Duration,
    pub errors: u64,
}

impl Snapshot {
    pub fn omni_path_adapters(&self) -> impl Iterator<Item = &Adapter> {
        self.adapters.iter().filter(|adapter| adapter.family.is_omni_path)
    }

    pub fn ports(&self) -> impl Iterator<Item = (&Adapter, &Port)> {
        self.adapters.iter().flat_map(|it| it.ports.iter().map(move |port| (it, port)))
    }

    pub fn omni_path_ports(&self) -> impl Iterator<Item = (&Adapter, &Port)> {
        self.ports().filter(|(adapter, _)| adapter.family.is_omni_path)
    }

    /// `None` if the collector is off.
    pub fn status_of(&self, collector: &str) -> Option<&CollectorStatus> {
        self.collectors.iter().find(|status| status.name == collector)
    }

    pub fn has_failed(&self, collector: &str) -> bool {
        self.status_of(collector).is_some_and(|status| !status.success)
    }
}
