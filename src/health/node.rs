//! Findings about the node and its adapters.

use super::{Expectations, Finding, Kind, port, port_name};
use crate::collectors::cable;
use crate::collectors::device::{self, Identity, is_unnamed};
use crate::collectors::driverless::{self, Driverless};
use crate::collectors::memlock::{self, Limit, Memlock};
use crate::collectors::pcie::{self, Pcie};
use crate::collectors::temperature::{self, Temperature};
use crate::model::{Adapter, OfflineReason, Port, Snapshot, Source};

pub fn findings(snapshot: &Snapshot, expectations: Expectations) -> Vec<Finding> {
    let driverless = snapshot.values.get().into_iter().flat_map(|Driverless(cards)| cards);
    let mut findings: Vec<_> = driverless.map(|address| no_driver(address)).collect();
    if snapshot.has_failed(driverless::COLLECTOR.name) {
        findings.push(unlisted("PCI devices", "--path.sysfs"));
    }
    findings.extend(active_ports(snapshot, expectations));
    for adapter in snapshot.omni_path_adapters() {
        let facts = &adapter.values;
        let found = [
            no_ports(adapter),
            unknown_pcie(facts.get()).filter(|_| snapshot.has_failed(pcie::COLLECTOR.name)),
            unknown_description(facts.get())
                .filter(|_| snapshot.has_failed(device::COLLECTOR.name)),
            facts.get().and_then(slow_pcie),
            facts.get().and_then(heat),
            facts.get().and_then(node_description),
        ];
        findings.extend(found.into_iter().flatten().map(|finding| finding.about(&adapter.name)));
    }
    let may_hide_a_finding = [temperature::COLLECTOR.name, cable::COLLECTOR.name];
    for collector in may_hide_a_finding.into_iter().filter(|&it| snapshot.has_failed(it)) {
        findings.push(Finding::unreadable(format!("the collector {collector} has failed")));
    }
    // The limit harms only jobs that use the fabric.
    if snapshot.omni_path_adapters().next().is_some() {
        let limits = snapshot.values.get::<Memlock>().into_iter().flat_map(|it| &it.daemons);
        findings.extend(limits.filter_map(limited_memlock));
    }
    if snapshot.has_failed(memlock::COLLECTOR.name) {
        findings.push(unlisted("processes", "--path.procfs"));
    }
    findings
}

fn unlisted(things: &str, flag: &str) -> Finding {
    let advice = format!("Check {flag}, and that this user may read it.");
    Finding::new(Kind::Unreadable, format!("{things} cannot be listed"), advice)
}

fn no_ports(adapter: &Adapter) -> Option<Finding> {
    adapter.ports.is_empty().then(|| Finding::unreadable("its ports cannot be listed"))
}

fn no_driver(address: &str) -> Finding {
    let cause = format!("the Omni-Path card at {address} has no driver");
    Finding::new(Kind::NoDriver, cause, "Run `modprobe hfi1`, and read `dmesg | grep hfi`.")
}

fn active_ports(snapshot: &Snapshot, expectations: Expectations) -> Vec<Finding> {
    if let Some(failure) = &snapshot.discovery_failure {
        let cause = format!("adapters cannot be listed: {failure}");
        return vec![Finding::new(Kind::Unreadable, cause, failure.remedy(Source::Sysfs))];
    }
    let ports = || snapshot.omni_path_ports().map(|(_, port)| port);
    let active = ports().filter(|port| port.link().is_active()).count();
    let unknown = ports().filter(|port| port.link().state.is_none()).count()
        + snapshot.omni_path_adapters().filter_map(no_ports).count();
    let wanted = expectations.active_ports.unwrap_or(ports().count().min(1));
    let inactive = snapshot.omni_path_ports().filter_map(|(adapter, port)| {
        Some((port, port::inactivity(port)?.about(&port_name(adapter, port))))
    });

    // A port that could not be read might be Active, and must not drain the node.
    if active + unknown >= wanted {
        let once_in_use = inactive.filter(|(port, _)| port.link().has_lid());
        return once_in_use.map(|(_, finding)| finding).collect();
    }
    let (kind, shortfall) = match active {
        0 => (Kind::NoActivePort, "no Active port".to_owned()),
        _ => (Kind::TooFewPorts, format!("{active} of {wanted} ports Active")),
    };
    // The cabled port says most: on a card with two, it is often the second.
    let is_uncabled = |port: &Port| {
        port.info().is_some_and(|info| info.offline_reason == Some(OfflineReason::NoCable))
    };
    let telling = inactive.min_by_key(|(port, _)| (!port.link().has_lid(), is_uncabled(port)));
    vec![match telling {
        Some((_, found)) => {
            Finding::new(kind, format!("{shortfall} ({})", found.cause), found.advice)
        }
        None => Finding::new(
            kind,
            shortfall,
            "An adapter is missing: check `lspci` and `dmesg | grep hfi`.",
        ),
    }]
}

fn unknown_pcie(pcie: Option<&Pcie>) -> Option<Finding> {
    (!pcie.is_some_and(Pcie::is_known)).then(|| Finding::unreadable("its PCIe link cannot be read"))
}

fn unknown_description(identity: Option<&Identity>) -> Option<Finding> {
    let description = identity.and_then(|identity| identity.node_description.as_ref());
    description.is_none().then(|| Finding::unreadable("its description cannot be read"))
}

fn slow_pcie(pcie: &Pcie) -> Option<Finding> {
    let shortfall =
        |now: Option<u64>, best: Option<u64>| now.zip(best).filter(|(now, best)| now < best);
    let speed = shortfall(pcie.transfers_per_second, pcie.max_transfers_per_second)
        .map(|(now, best)| format!("{} of {} GT/s", now as f64 / 1e9, best as f64 / 1e9));
    let width =
        shortfall(pcie.lanes, pcie.max_lanes).map(|(now, best)| format!("{now} of {best} lanes"));
    let shortfalls: Vec<_> = speed.into_iter().chain(width).collect();
    let cause = format!("PCIe runs at {}", shortfalls.join(" and "));
    let advice =
        "Reseat the card, and check that its slot and the BIOS allow its full speed and width.";
    (!shortfalls.is_empty()).then(|| Finding::new(Kind::PcieSlow, cause, advice))
}

fn heat(temperature: &Temperature) -> Option<Finding> {
    let (current, limit) = (temperature.current, temperature.high?);
    let cause = format!("the chip is at {current} °C, and its limit is {limit} °C");
    (current >= limit)
        .then(|| Finding::new(Kind::AdapterHot, cause, "Check the node's fans and airflow."))
}

fn node_description(identity: &Identity) -> Option<Finding> {
    let advice = "Start rdma-ndd, so that fabric tools show this node's name.";
    is_unnamed(identity.node_description.as_ref()?)
        .then(|| Finding::new(Kind::NodeDescription, "the node description is localhost", advice))
}

fn limited_memlock((process, limit): (&String, &Limit)) -> Option<Finding> {
    let Limit::Bytes(bytes) = limit else { return None };
    let cause = format!("{process} may lock only {} KiB of memory", bytes / 1024);
    let advice =
        format!("PSM2 fails in its jobs. Set LimitMEMLOCK=infinity for {process}, and restart it.");
    Some(Finding::new(Kind::MemlockLimited, cause, advice))
}
