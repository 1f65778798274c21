//! Findings about the node as a whole.

use super::{Evidence, Finding, Kind};
use crate::collectors::driverless::{self, Cards};
use crate::collectors::memlock::{self, Limit, Memlock, Propagation};
use crate::collectors::{cable, fabric, fabric_manager, process, temperature};
use crate::model::Snapshot;

pub fn judge(evidence: Evidence, findings: &mut Vec<Finding>) {
    let Evidence { snapshot, history, .. } = evidence;
    if let Some(cards) = snapshot.values.get::<Cards>() {
        let about = |kind: Kind, address: &String, what: &str| {
            let cause = format!("the Omni-Path card at {address} {what}");
            kind.found(cause).case("pci_address", address)
        };
        let gone = history.cards.iter().filter(|card| !cards.all.contains(card));
        findings
            .extend(cards.driverless.iter().map(|it| about(Kind::NoDriver, it, "has no driver")));
        findings.extend(gone.map(|card| about(Kind::AdapterGone, card, "has gone")));
    }
    // The limit harms only jobs that use the fabric.
    if snapshot.omni_path_adapters().next().is_some() {
        locked_memory(evidence, findings);
    }
    // The master's silence is no fault of this node, and a command has no process to show.
    let exempt = [fabric::COLLECTOR.name, fabric_manager::COLLECTOR.name, process::COLLECTOR.name];
    let failing = snapshot.collectors.iter().filter(|it| !it.success && !exempt.contains(&it.name));
    findings.extend(failing.map(|it| failure_of(it.name, snapshot).case("collector", it.name)));
}

fn failure_of(collector: &str, snapshot: &Snapshot) -> Finding {
    let unlisted = |things: &str, flag: &str| {
        let advice = format!("Check {flag}, and that this user may read it.");
        Kind::Unreadable.found(format!("{things} cannot be listed")).advising(advice)
    };
    if collector == driverless::COLLECTOR.name {
        return unlisted("PCI devices", "--path.sysfs");
    }
    if collector == memlock::COLLECTOR.name && snapshot.values.get::<Memlock>().is_none() {
        return unlisted("processes", "--path.procfs");
    }
    let may_hide_a_finding =
        [temperature::COLLECTOR.name, cable::COLLECTOR.name].contains(&collector);
    let kind = if may_hide_a_finding { Kind::Unreadable } else { Kind::CollectorFailing };
    kind.found(format!("the collector {collector} has failed"))
}

fn locked_memory(Evidence { snapshot, policy, .. }: Evidence, findings: &mut Vec<Finding>) {
    for (process, limit) in snapshot.values.get::<Memlock>().into_iter().flat_map(|it| &it.daemons)
    {
        if let Limit::Bytes(bytes) = *limit
            && policy.is_past(Kind::MemlockLimited, bytes as f64)
        {
            let cause = format!("{process} may lock only {} KiB of memory", bytes / 1024);
            findings.push(Kind::MemlockLimited.found(cause).case("process", process));
        }
    }
    if let Some(Propagation(true)) = snapshot.values.get() {
        let cause = "Slurm gives each job its submitter's limit on locked memory";
        findings.push(Kind::MemlockPropagated.found(cause));
    }
}
