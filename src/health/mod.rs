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
mod switches;
mod table;

pub use finding::{Finding, Labels, Severity, Status, Verdict};
pub use judge::Judge;
pub use policy::Policy;
pub use reference::reference;
pub use switches::LinkFindings;
pub use table::{CABLE, Kind, Limit, PORT};

use strum::VariantArray;

use crate::model::{Adapter, Lid, LinkLayer, Port, Snapshot};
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
        self.snapshot.adapters.iter().map(|adapter| (adapter, self.history.of(adapter)))
    }

    fn rails(self, layer: LinkLayer) -> impl Iterator<Item = Rail<'a>> {
        let adapters = self.adapters().filter(move |(it, _)| it.family.link_layer == layer);
        (1..).zip(adapters).flat_map(move |(position, (adapter, past))| {
            let rail = move |port| Rail {
                position,
                adapter,
                port,
                past: past.of(port),
                policy: self.policy,
            };
            adapter.ports.iter().map(rail)
        })
    }

    fn findings(self) -> Vec<Finding> {
        let mut findings = Vec::new();
        node::judge(self, &mut findings);
        rails::judge(self, &mut findings);
        let all = LinkLayer::VARIANTS.iter().flat_map(|&layer| self.rails(layer));
        for rail in all.filter(|rail| is_judged(rail.port, rail.past)) {
            let mut found = Vec::from_iter(link::flaps(&rail.past.cable.link_downs, self.policy));
            if rail.port.family.is_omni_path {
                link::judge(rail, &mut found);
            }
            counters::judge(rail, &mut found);
            findings.extend(found.into_iter().map(|finding| finding.about_port(rail)));
        }
        for (adapter, past) in self.adapters() {
            let mut found = Vec::new();
            if adapter.family.is_omni_path {
                adapter::judge(adapter, past, self, &mut found);
            } else if adapter.ports.iter().any(|port| is_judged(port, past.of(port))) {
                adapter::judge_pcie(adapter, past, self.policy, &mut found);
            }
            findings.extend(found.into_iter().map(|finding| finding.about_adapter(adapter)));
        }
        findings
    }
}

/// Many InfiniBand ports are spare, or manage a switch inside the node.
fn is_judged(port: &Port, past: &PortHistory) -> bool {
    port.family.is_omni_path
        || past.was_active
        || port.link().has_lid() && port.link().lid != Some(Lid(0xffff))
}
