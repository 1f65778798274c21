//! The one verdict on a node: what is wrong, how badly, and what to do about it.
//!
//! A [`Judge`] keeps a history of the snapshots that it has seen, and adds a [`Verdict`] to each.

mod adapter;
mod counters;
mod finding;
mod growth;
mod history;
mod judge;
mod link;
mod node;
mod policy;
mod rails;
mod reference;
mod sight;
mod table;

pub use finding::{Finding, Labels, Severity, Status, Verdict};
pub use judge::Judge;
pub use policy::Policy;
pub use reference::reference;
pub use table::{Kind, Limit};

use crate::model::{Adapter, Port, Snapshot};
use history::{AdapterHistory, History, PortHistory};

/// All that a verdict rests on.
#[derive(Clone, Copy)]
struct Evidence<'a> {
    snapshot: &'a Snapshot,
    history: &'a History,
    policy: &'a Policy,
}

/// The same for one port.
#[derive(Clone, Copy)]
struct Rail<'a> {
    /// As the vendor's tools count adapters, from 1.
    position: usize,
    adapter: &'a Adapter,
    port: &'a Port,
    past: &'a PortHistory,
    policy: &'a Policy,
}

impl<'a> Evidence<'a> {
    fn adapters(self) -> impl Iterator<Item = (&'a Adapter, &'a AdapterHistory)> {
        self.snapshot.omni_path_adapters().map(|adapter| (adapter, self.history.of(adapter)))
    }

    fn rails(self) -> impl Iterator<Item = Rail<'a>> {
        (1..).zip(self.adapters()).flat_map(move |(position, (adapter, past))| {
            adapter.ports.iter().map(move |port| Rail {
                position,
                adapter,
                port,
                past: past.of(port),
                policy: self.policy,
            })
        })
    }

    fn findings(self) -> Vec<Finding> {
        let mut findings = Vec::new();
        node::judge(self, &mut findings);
        rails::judge(self, &mut findings);
        for rail in self.rails() {
            let mut found = Vec::new();
            link::judge(rail, &mut found);
            counters::judge(rail, &mut found);
            findings.extend(found.into_iter().map(|finding| finding.about_port(rail)));
        }
        for (adapter, past) in self.adapters() {
            let mut found = Vec::new();
            adapter::judge(adapter, past, self, &mut found);
            findings.extend(found.into_iter().map(|finding| finding.about_adapter(adapter)));
        }
        findings
    }
}
