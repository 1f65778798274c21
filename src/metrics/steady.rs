//! All that the metrics of the steady collectors depend on.

use std::sync::Arc;

use crate::model::{AnyValue, Snapshot, VlSet};

#[derive(Default)]
pub struct Steady {
    collectors: Vec<&'static str>,
    vls: Vec<VlSet>,
    values: Vec<AnyValue>,
}

impl Steady {
    pub fn of(snapshot: &Snapshot) -> Self {
        Self {
            collectors: snapshot.collectors.iter().map(|status| status.name).collect(),
            vls: snapshot.ports().map(|(_, port)| port.vls()).collect(),
            values: snapshot.background.clone(),
        }
    }
}

impl PartialEq for Steady {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| it.values.iter().map(|it| Arc::as_ptr(it).addr()));
        self.collectors == other.collectors && self.vls == other.vls && ours.eq(theirs)
    }
}
