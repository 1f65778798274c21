//! Findings about one adapter.

use super::counters::increase;
use super::history::AdapterHistory;
use super::{Evidence, Finding, Kind, Policy};
use crate::collectors::device::{self, Identity, Psm2, is_unnamed};
use crate::collectors::pcie::{self, Pcie};
use crate::collectors::temperature::Temperature;
use crate::model::Adapter;

const KEEP_THE_NAME: &str = "PSM2 finds only hfi1_N. Copy 60-rdma-persistent-naming.rules to \
    /etc/udev/rules.d, change NAME_FALLBACK to NAME_KERNEL, rebuild the initramfs and reboot.";

pub fn judge(
    adapter: &Adapter,
    past: &AdapterHistory,
    evidence: Evidence,
    found: &mut Vec<Finding>,
) {
    let Evidence { snapshot, policy, .. } = evidence;
    let (pcie, identity) = (adapter.values.get::<Pcie>(), adapter.values.get::<Identity>());
    let description = identity.and_then(|identity| identity.node_description.as_deref());
    if adapter.ports.is_empty() {
        found.push(Kind::Unreadable.found("its ports cannot be listed"));
    }
    if !pcie.is_some_and(Pcie::is_known) && snapshot.has_failed(pcie::COLLECTOR.name) {
        found.push(Kind::Unreadable.found("its PCIe link cannot be read"));
    }
    if description.is_none() && snapshot.has_failed(device::COLLECTOR.name) {
        found.push(Kind::Unreadable.found("its description cannot be read"));
    }
    judge_pcie(adapter, past, policy, found);
    found.extend(adapter.values.get().and_then(|temperature| heat(temperature, policy)));
    for (kind, growth, things) in [
        (Kind::ChipErrors, &past.chip_errors, "errors in the chip"),
        (Kind::SdmaHalts, &past.sdma_halts, "halts of send DMA"),
    ] {
        found.extend(increase(kind, growth, things, policy));
    }
    found.extend(identity.and_then(|identity| psm2(identity.psm2.as_ref()?)));
    if let Some(description) = description.filter(|it| is_unnamed(it, &adapter.name)) {
        let cause = format!("its description, \"{description}\", has no host name");
        found.push(Kind::NodeDescription.found(cause));
    }
}

pub fn judge_pcie(
    adapter: &Adapter,
    past: &AdapterHistory,
    policy: &Policy,
    found: &mut Vec<Finding>,
) {
    let pcie = adapter.values.get::<Pcie>();
    found.extend(pcie.and_then(slow_pcie));
    found.extend(pcie.and_then(bottleneck));
    found.extend(increase(Kind::PcieErrors, &past.pcie_errors, "fatal PCIe errors", policy));
}

fn slow_pcie(pcie: &Pcie) -> Option<Finding> {
    let shortfall =
        |now: Option<u64>, best: Option<u64>| now.zip(best).filter(|(now, best)| now < best);
    let speed = shortfall(pcie.transfers_per_second, pcie.max_transfers_per_second)
        .map(|(now, best)| format!("{} of {} GT/s", now as f64 / 1e9, best as f64 / 1e9));
    let width =
        shortfall(pcie.lanes, pcie.max_lanes).map(|(now, best)| format!("{now} of {best} lanes"));
    let is_narrow = width.is_some();
    let shortfalls = speed.into_iter().chain(width).reduce(|a, b| format!("{a} and {b}"))?;
    let finding = Kind::PcieSlow.found(format!("PCIe runs at {shortfalls}"));
    Some(if is_narrow { finding.case("shortfall", "lanes") } else { finding })
}

fn bottleneck(pcie: &Pcie) -> Option<Finding> {
    let (address, transfers, lanes) = pcie.bottleneck.as_ref()?;
    let speed = *transfers as f64 / 1e9;
    let cause = format!("the PCIe link above it, at {address}, runs at {speed} GT/s x{lanes}");
    let advice = "Check the riser or PCIe switch between the card and the processor, and the BIOS.";
    Some(Kind::PcieSlow.found(cause).advising(advice).case("pci_address", address))
}

fn heat(temperature: &Temperature, policy: &Policy) -> Option<Finding> {
    let (current, limit) =
        (temperature.current, policy.limit(Kind::AdapterHot).or(temperature.high)?);
    let cause = || format!("the chip is at {current} °C, and its limit is {limit} °C");
    (current >= limit).then(|| Kind::AdapterHot.found(cause()))
}

fn psm2(psm2: &Psm2) -> Option<Finding> {
    let found = |why: &str| Kind::Psm2Unusable.found(format!("PSM2 cannot use it, as {why}"));
    match psm2 {
        Psm2::Usable => None,
        Psm2::Renamed => Some(found("it was renamed").advising(KEEP_THE_NAME)),
        Psm2::Missing => Some(found("its file in /dev is missing")),
        Psm2::Closed(mode) => Some(found(&format!("its file in /dev has mode {mode:o}"))),
    }
}
