//! All that `status` shows. These structures are its JSON, so their names are a promise to scripts.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::optional::{FabricReport, InfiniBandReport};
use crate::collectors::counters::Tally;
use crate::collectors::device::Identity;
use crate::collectors::infiniband;
use crate::collectors::pcie::Pcie;
use crate::collectors::slurm::Jobs;
use crate::collectors::temperature::Temperature;
use crate::health::{Finding, Severity};
use crate::model::{
    Adapter, CABLE_LANES, Cage, CounterId, Counters, Counts, PhysicalState, Port, PortState,
    Snapshot, Source,
};

const WAIT: CounterId = CounterId::named("transmit_wait_flits");

#[derive(Debug, Serialize)]
pub struct Report {
    /// In UTC.
    pub time: Option<String>,
    pub host: Option<String>,
    /// That of the worst finding above a notice, or `healthy`.
    pub health: &'static str,
    pub simulated: bool,
    /// `None` if they cannot be listed.
    pub adapters: Option<Vec<AdapterReport>>,
    pub infiniband_ports: Option<Vec<InfiniBandReport>>,
    pub slurm_jobs: Option<BTreeSet<String>>,
    pub failing_collectors: Vec<&'static str>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Serialize)]
pub struct AdapterReport {
    pub device: String,
    pub node_description: Option<String>,
    pub node_guid: Option<String>,
    pub board: Option<String>,
    pub serial_number: Option<String>,
    pub pci_address: Option<String>,
    pub driver_version: Option<String>,
    pub firmware_version: Option<String>,
    pub temperature_celsius: Option<f64>,
    pub contexts: Option<u64>,
    pub free_contexts: Option<u64>,
    pub pcie: Pcie,
    pub ports: Vec<PortReport>,
}

#[derive(Debug, Serialize)]
pub struct PortReport {
    pub port: u8,
    pub state: Option<&'static str>,
    pub physical_state: Option<&'static str>,
    pub port_guid: Option<String>,
    pub lid: Option<String>,
    pub subnet_prefix: Option<String>,
    pub p_keys: Option<Vec<String>>,
    pub link_quality: Option<u8>,
    pub trained_lanes: Option<u8>,
    pub transmit_lanes: Option<u8>,
    pub receive_lanes: Option<u8>,
    pub capacity_bytes_per_second: Option<u64>,
    /// The capacity, or what sysfs has in its place.
    #[serde(skip)]
    pub rate: Option<u64>,
    pub neighbor: Option<NeighborReport>,
    pub has_cable: Option<bool>,
    pub cable: Option<CableReport>,
    pub source: Option<&'static str>,
    pub rates: Rates,
    pub vls: Vec<VlReport>,
    /// Those above zero, by the vendor's names.
    pub errors: Option<BTreeMap<&'static str, u64>>,
    /// The error counters that gave no value, where others did.
    pub unread_errors: Vec<&'static str>,
    /// They read 0 on a card that may not count them.
    #[serde(skip)]
    pub has_unproven_errors: bool,
    pub missing: Option<Missing>,
    pub fabric: Option<FabricReport>,
}

#[derive(Debug, Serialize)]
pub struct NeighborReport {
    pub kind: &'static str,
    pub guid: String,
    pub port: u8,
}

#[derive(Debug, Serialize)]
pub struct CableReport {
    pub vendor: String,
    pub part_number: String,
    pub serial_number: String,
    pub kind: &'static str,
    /// A whole number has no decimal point.
    pub length_meters: Option<serde_json::Number>,
    pub temperature_celsius: Option<f64>,
    pub receive_power_watts: Option<[f64; CABLE_LANES]>,
}

#[derive(Debug, Serialize)]
pub struct VlReport {
    pub vl: u8,
    pub service_levels: Option<Vec<u8>>,
    pub rates: Rates,
}

#[derive(Debug, Serialize)]
pub struct Rates {
    pub transmit_bytes_per_second: Option<f64>,
    pub receive_bytes_per_second: Option<f64>,
    pub transmit_wait_flits_per_second: Option<f64>,
}

/// What the sources at hand cannot tell of a port.
#[derive(Debug, Serialize)]
pub struct Missing {
    pub values: Vec<&'static str>,
    pub cause: String,
    pub remedy: &'static str,
}

/// Of findings that come worst first.
pub fn health<'a>(mut findings: impl Iterator<Item = &'a Finding>) -> &'static str {
    let worst = findings.next().map(|it| it.severity).filter(|&it| it > Severity::Notice);
    worst.map_or("healthy", Into::into)
}

impl Report {
    pub(super) fn new(before: &Snapshot, now: &Snapshot) -> Self {
        let findings = now.verdict().cloned().unwrap_or_default().0;
        let failing = now.collectors.iter().filter(|status| !status.success);
        let adapters = now.omni_path_adapters().map(|it| AdapterReport::new(before, it));
        Self {
            time: None,
            host: None,
            health: health(findings.iter()),
            simulated: now.is_demo,
            adapters: now.discovery_failure.is_none().then(|| adapters.collect()),
            infiniband_ports: now.status_of(infiniband::COLLECTOR.name).map(|_| {
                now.ports()
                    .filter(|(it, _)| !it.family.is_omni_path)
                    .map(InfiniBandReport::new)
                    .collect()
            }),
            slurm_jobs: now.values.get().map(|Jobs(ids)| ids.clone()),
            failing_collectors: failing.map(|status| status.name).collect(),
            findings,
        }
    }
}

impl AdapterReport {
    fn new(before: &Snapshot, adapter: &Adapter) -> Self {
        let port_report = |port: &Port| {
            let earlier = before
                .omni_path_ports()
                .find(|(of, it)| of.name == adapter.name && it.number == port.number);
            PortReport::new(earlier.map_or(port, |(_, it)| it), port)
        };
        let identity = adapter.values.get::<Identity>().cloned().unwrap_or_default();
        Self {
            device: adapter.name.clone(),
            node_description: identity.node_description,
            node_guid: identity.node_guid.map(|guid| guid.to_string()),
            board: identity.board,
            serial_number: identity.serial_number,
            pci_address: adapter.pci_address.clone(),
            driver_version: identity.driver_version,
            firmware_version: identity.firmware_version,
            temperature_celsius: adapter.values.get::<Temperature>().map(|it| it.current),
            contexts: identity.contexts,
            free_contexts: identity.free_contexts,
            pcie: adapter.values.get().cloned().unwrap_or_default(),
            ports: adapter.ports.iter().map(port_report).collect(),
        }
    }
}

impl PortReport {
    fn new(before: &Port, port: &Port) -> Self {
        let (link, info, counts) =
            (port.link(), port.info(), port.counters().map_or_default(|it| it.port));
        let vls = port.vls().iter().map(|vl| VlReport {
            vl,
            service_levels: port.service_levels(vl),
            rates: Rates::new(before, port, |counters| counters.vl(vl)),
        });
        let errors = errors(&counts);
        Self {
            port: port.number,
            state: link.state.map(PortState::name),
            physical_state: link.physical_state.map(PhysicalState::name),
            lid: link.lid.filter(|_| link.has_lid()).map(|lid| lid.to_string()),
            port_guid: link.port_guid.map(|guid| guid.to_string()),
            subnet_prefix: link.subnet_prefix.map(|prefix| prefix.to_string()),
            p_keys: port
                .p_keys()
                .map(|keys| keys.iter().map(|key| format!("{key:#06x}")).collect()),
            rate: port.rate(),
            link_quality: port.link_quality(),
            trained_lanes: info.and_then(|info| info.trained_lanes),
            transmit_lanes: info.and_then(|info| info.transmit_lanes),
            receive_lanes: info.and_then(|info| info.receive_lanes),
            capacity_bytes_per_second: info.and_then(|info| info.capacity()),
            neighbor: info.and_then(|info| info.neighbor).map(|neighbor| NeighborReport {
                kind: neighbor.kind.into(),
                guid: neighbor.guid.to_string(),
                port: neighbor.port,
            }),
            has_cable: port.values.get::<Cage>().map(|cage| *cage != Cage::Empty),
            cable: port.cable().cloned().map(|cable| CableReport {
                vendor: cable.vendor,
                part_number: cable.part_number,
                serial_number: cable.serial_number,
                kind: cable.kind.into(),
                length_meters: cable.length_meters.and_then(|it| it.to_string().parse().ok()),
                temperature_celsius: port.monitors().temperature.value,
                receive_power_watts: port.monitors().receive_power.value,
            }),
            source: port.source().map(Into::into),
            rates: Rates::new(before, port, |counters| Some(&counters.port)),
            vls: vls.collect(),
            unread_errors: errors.iter().flat_map(|_| unread_errors(&counts)).collect(),
            errors,
            has_unproven_errors: port
                .counters()
                .is_some_and(|it| CounterId::all().any(|id| !id.is_traffic && it.unproven[id])),
            missing: Missing::of(port),
            fabric: FabricReport::new(port),
        }
    }
}

/// Two sources count a few things differently, so readings from two give no rate.
fn seconds_between(before: &Port, now: &Port) -> Option<f64> {
    let [before, now] = [before, now].map(|port| port.values.get::<Tally>()?.source);
    let ((source, start), (same, end)) = (before?, now?);
    (source == same && end > start).then(|| (end - start).as_secs_f64())
}

fn errors(counts: &Counts) -> Option<BTreeMap<&'static str, u64>> {
    let ids = CounterId::all().filter(|id| !id.is_traffic);
    let mut known = ids.filter_map(|id| Some((id.vendor_name, counts[id]?))).peekable();
    known.peek()?;
    Some(known.filter(|&(_, count)| count > 0).collect())
}

fn unread_errors(counts: &Counts) -> impl Iterator<Item = &'static str> {
    CounterId::all().filter(|&id| !id.is_traffic && counts[id].is_none()).map(|id| id.vendor_name)
}

impl Rates {
    fn new(before: &Port, now: &Port, select: impl Fn(&Counters) -> Option<&Counts>) -> Self {
        // A counter that was cleared in between has no rate.
        let rate = |id: CounterId| {
            let grown =
                select(now.counters()?)?[id]?.checked_sub(select(before.counters()?)?[id]?)?;
            Some(
                (id.in_base_unit(grown, now.family)? as f64 / seconds_between(before, now)?)
                    .round(),
            )
        };
        Self {
            transmit_bytes_per_second: rate(CounterId::TRANSMIT_BYTES),
            receive_bytes_per_second: rate(CounterId::RECEIVE_BYTES),
            transmit_wait_flits_per_second: rate(WAIT),
        }
    }
}

impl Missing {
    fn of(port: &Port) -> Option<Self> {
        let mut values = match port.source() {
            None => vec!["counters", "link quality"],
            Some(Source::Sysfs) => vec!["link quality"],
            Some(Source::Mad | Source::Opapmaquery) => Vec::new(),
        };
        if port.info().is_none() {
            values.extend(["lanes", "neighbour", "cable"]);
        }
        let of_counters = port.unavailable_sources().first().map(|(source, it)| (*source, it));
        let (cause, remedy) = match of_counters.or(port.info_failure().map(|it| (Source::Mad, it)))
        {
            Some((source, failure)) => (failure.to_string(), failure.remedy(source)),
            None => ("the flags rule them out".to_owned(), "leave out --source and --no-collector"),
        };
        (!values.is_empty()).then_some(Self { values, cause, remedy })
    }
}
