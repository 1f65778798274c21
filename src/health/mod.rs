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
pub use table::{CABLE, Kind, Limit, PORT};

use crate::model::{Adapter, Lid, Port, Snapshot};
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
        self.ports_of(self.snapshot.omni_path_adapters())
    }

    /// The ports of other families that have been in use.
    fn guests(self) -> impl Iterator<Item = Rail<'a>> {
        let adapters = self.snapshot.adapters.iter().filter(|it| !it.family.is_omni_path);
        let is_in_use = |lid: Lid| lid.is_assigned() && lid != Lid(0xffff);
        self.ports_of(adapters).filter(move |it| it.port.link().lid.is_some_and(is_in_use))
    }

    fn ports_of(
        self,
        adapters: impl Iterator<Item = &'a Adapter>,
    ) -> impl Iterator<Item = Rail<'a>> {
        (1..).zip(adapters).flat_map(move |(position, adapter)| {
            let past = self.history.of(adapter);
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
        for rail in self.rails().chain(self.guests()) {
            let mut found = Vec::from_iter(link::flapping(rail));
            match rail.port.family.is_omni_path {
                true => link::judge(rail, &mut found),
                false => found.extend(rails::inactive_guest(rail.port)),
            }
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
