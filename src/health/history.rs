//! What one reading cannot tell: how counters have grown, and what a fault has erased.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tracing::info;

use super::growth::Growth;
use super::{Kind, Policy};
use crate::collectors::counters::Tally;
use crate::collectors::driverless::Cards;
use crate::collectors::infiniband;
use crate::collectors::link::{self, LinkState};
use crate::collectors::pcie::Pcie;
use crate::model::{Adapter, CounterId, LINK_ERRORS, Neighbor, Port, Snapshot, Source, growth};

pub const CONSTRAINT_ERRORS: [CounterId; 2] =
    [CounterId::named("transmit_constraint_errors"), CounterId::named("receive_constraint_errors")];
pub const REPLAYS: CounterId = CounterId::named("local_link_integrity_errors");
pub const CHIP_ERRORS: &str = "CceErrStatusAggregatedCnt";
pub const SDMA_HALTS: &str = "SDmaHaltErr";
const WAIT: CounterId = CounterId::named("transmit_wait_flits");
const PACKETS: CounterId = CounterId::named("transmit_packets");

/// A slow scrape can end this long after a later poll. Any more is a step of the clock.
const LONGEST_OVERTAKING: f64 = 10.0;
/// Time between readings that are further apart is not put down to any link quality.
const LONGEST_GAP: f64 = 90.0;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct History {
    pub observed_at: f64,
    /// Whether this process has written it yet.
    #[serde(skip)]
    pub is_noted: bool,
    /// The PCI address of each card that has been seen.
    pub cards: BTreeSet<String>,
    /// By PCI address, which outlasts a rename or a reload.
    adapters: BTreeMap<String, AdapterHistory>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct AdapterHistory {
    pub pcie_errors: Growth,
    pub chip_errors: Growth,
    pub sdma_halts: Growth,
    /// LinkDowned of the Active ports, at the last reading.
    link_up: Option<u64>,
    ports: BTreeMap<u8, PortHistory>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PortHistory {
    pub neighbor: Option<Neighbor>,
    pub cable_serial: Option<String>,
    pub was_active: bool,
    pub cable: CableHistory,
    pub constraint_errors: [Growth; CONSTRAINT_ERRORS.len()],
    /// In microseconds.
    pub wait: Growth,
    /// Each VL's wait, and the packets that it has sent.
    pub vls: BTreeMap<u8, [Growth; 2]>,
    pub verbs_timeouts: Growth,
    pub verbs_retries: Growth,
    source: Option<Source>,
    link_downed: Option<u64>,
    is_up: bool,
}

/// What a new cable must not inherit.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct CableHistory {
    pub link_downs: Growth,
    /// In seconds.
    pub low_quality: Growth,
    pub errors: [Growth; LINK_ERRORS.len()],
    /// The part of each total that is older than this cable.
    pub inherited_errors: [u64; LINK_ERRORS.len()],
    /// Those that this end has asked for, and those that it was asked for.
    pub replays: [Growth; 2],
    pub symbol_errors: Growth,
}

impl History {
    /// Tells whether anything has happened that a command should know of at once.
    /// Only a `keeper` counts link-downs, as it takes one after another to tell their causes.
    pub fn observe(&mut self, snapshot: &Snapshot, policy: &Policy, is_keeper: bool) -> bool {
        let now = snapshot.time.as_secs_f64();
        // Its counters are lower than those that we have, and would pass for a clear.
        let is_overtaken = now < self.observed_at && self.observed_at - now < LONGEST_OVERTAKING;
        let mut is_news = false;
        for adapter in &snapshot.adapters {
            let past = self.adapters.entry(key(adapter).clone()).or_default();
            for port in &adapter.ports {
                let past = past.ports.entry(port.number).or_default();
                if !is_overtaken {
                    is_news |= past.observe_counters(port, now);
                    is_news |= past.observe_quality(port, now, policy);
                    is_news |= past.observe_link_downs(port, now, is_keeper);
                    is_news |= past.observe_cabling(adapter, port);
                }
            }
            is_news |= !is_overtaken && past.observe(adapter, now);
        }
        for card in snapshot.values.get::<Cards>().into_iter().flat_map(|cards| &cards.all) {
            is_news |= !self.cards.contains(card) && self.cards.insert(card.clone());
        }
        self.observed_at = if is_overtaken { self.observed_at } else { now };
        is_news
    }

    /// For an adapter that has been observed.
    pub fn of(&self, adapter: &Adapter) -> &AdapterHistory {
        &self.adapters[key(adapter)]
    }
}

fn key(adapter: &Adapter) -> &String {
    adapter.pci_address.as_ref().unwrap_or(&adapter.name)
}

impl AdapterHistory {
    pub fn of(&self, port: &Port) -> &PortHistory {
        &self.ports[&port.number]
    }

    fn observe(&mut self, adapter: &Adapter, now: f64) -> bool {
        let active = adapter.ports.iter().filter(|port| port.link().is_active());
        let link_up = active
            .map(|port| baseline(port, CounterId::LINK_DOWNED))
            .reduce(|a, b| a?.checked_add(b?));
        // The driver halts each engine to start it, and a link that falls can halt one too.
        if std::mem::replace(&mut self.link_up, link_up.flatten()) != self.link_up {
            self.sdma_halts.interrupt();
        }
        let halts = self.link_up.and(adapter.diagnostic(SDMA_HALTS));
        let fatal = adapter.values.get::<Pcie>().and_then(|pcie| pcie.fatal_errors);
        self.pcie_errors.observe(Kind::PcieErrors, now, fatal)
            | self.chip_errors.observe(
                Kind::ChipErrors,
                now,
                short(adapter.diagnostic(CHIP_ERRORS)),
            )
            | self.sdma_halts.observe(Kind::SdmaHalts, now, short(halts))
    }
}

fn baseline(port: &Port, id: CounterId) -> Option<u64> {
    port.counters()?.baseline(id)
}

fn short(count: Option<u128>) -> Option<u64> {
    count?.try_into().ok()
}

impl PortHistory {
    fn observe_counters(&mut self, port: &Port, now: f64) -> bool {
        // Two sources count a few things differently.
        if port.source().is_some_and(|source| self.source.replace(source) != Some(source)) {
            let of_cable = self.cable.errors.iter_mut().chain(&mut self.cable.replays);
            let all =
                of_cable.chain(&mut self.constraint_errors).chain(self.vls.values_mut().flatten());
            all.for_each(Growth::interrupt);
            self.link_downed = None;
        }
        let mut has_errors = false;
        for (index, id) in LINK_ERRORS.into_iter().enumerate() {
            has_errors |=
                self.cable.errors[index].observe(Kind::LinkErrors, now, baseline(port, id));
            let inherited = &mut self.cable.inherited_errors[index];
            if baseline(port, id).is_some_and(|count| count < *inherited) {
                *inherited = 0;
            }
        }
        for (past, id) in self.constraint_errors.iter_mut().zip(CONSTRAINT_ERRORS) {
            has_errors |= past.observe(Kind::ConstraintErrors, now, baseline(port, id));
        }
        let diagnostic = |register| short(port.diagnostic(register));
        self.cable.replays[0].observe(Kind::ReplaysHigh, now, baseline(port, REPLAYS));
        self.cable.replays[1].observe(Kind::ReplaysHigh, now, diagnostic("DcTxReplay"));
        self.verbs_timeouts.observe(Kind::VerbsTimeouts, now, diagnostic("RcTimeOut"));
        self.verbs_retries.observe(Kind::VerbsRetries, now, diagnostic("SeqNak"));
        // A link that falls or trains makes these by the thousand.
        let link_downed = baseline(port, CounterId::LINK_DOWNED);
        let has_stayed_up =
            self.is_up && port.link().is_active() && link_downed == self.link_downed;
        if !has_stayed_up {
            self.cable.symbol_errors.interrupt();
        }
        let symbols = diagnostic(infiniband::SYMBOL_ERRORS).filter(|_| port.link().is_active());
        has_errors |= self.cable.symbol_errors.observe(Kind::SymbolErrors, now, symbols);
        let waited = port.values.get::<Tally>().and_then(|tally| tally.waits.port);
        self.wait.observe(Kind::Congestion, now, waited.map(|seconds| (seconds * 1e6) as u64));
        for vl in port.vls().iter() {
            let counts = port.counters().and_then(|counters| counters.vl(vl));
            for (past, id) in self.vls.entry(vl).or_default().iter_mut().zip([WAIT, PACKETS]) {
                past.observe(Kind::VlStalled, now, counts.and_then(|counts| counts[id]));
            }
        }
        has_errors
    }

    fn observe_quality(&mut self, port: &Port, now: f64, policy: &Policy) -> bool {
        let gap = self.cable.low_quality.last_read().map_or(0.0, |last| now - last);
        let is_low =
            |quality: u8| quality > 0 && policy.is_past(Kind::LinkQualityLow, quality.into());
        let seconds =
            |quality| if is_low(quality) && (0.0..LONGEST_GAP).contains(&gap) { gap } else { 0.0 };
        self.cable.low_quality.add(Kind::LinkQualityDips, now, port.link_quality().map(seconds))
    }

    fn observe_link_downs(&mut self, port: &Port, now: f64, is_keeper: bool) -> bool {
        let count = baseline(port, CounterId::LINK_DOWNED);
        let counted =
            count.map(|count| self.link_downed.replace(count).map_or(0, |it| growth(it, count)));
        let is_up = port.link().is_up().unwrap_or(self.is_up);
        let fell = std::mem::replace(&mut self.is_up, is_up) && !is_up;
        // Where the counter may never count, the state must do.
        let is_unproven = port.family.firmware_answers && count <= Some(0);
        let counted = if is_unproven { Some(fell.into()) } else { counted };
        if let Some(polled) = port.values.get::<link::History>() {
            return self.cable.link_downs.observe(Kind::Flapping, now, Some(polled.faults()));
        }
        // Without polls we know the cause only of a link that is still down.
        let is_routine =
            || port.values.get::<LinkState>().is_some_and(|it| it.down_reason(true).is_routine());
        let faults = counted.filter(|_| is_keeper).map(|it| it - u64::from(it > 0 && is_routine()));
        self.cable.link_downs.add(Kind::Flapping, now, faults.map(|faults| faults as f64))
    }

    fn observe_cabling(&mut self, adapter: &Adapter, port: &Port) -> bool {
        let before = (self.neighbor, self.was_active);
        self.neighbor = port.info().and_then(|info| info.neighbor).or(self.neighbor);
        self.was_active |= port.link().is_active();
        let serial = port.cable().map(|cable| &cable.serial_number);
        let is_new =
            |serial: &&String| !serial.is_empty() && self.cable_serial.as_ref() != Some(serial);
        let Some(new) = serial.filter(is_new) else {
            return before != (self.neighbor, self.was_active);
        };
        if let Some(old) = self.cable_serial.replace(new.clone()) {
            info!("{} port {}: cable {new} has replaced {old}", adapter.name, port.number);
            let inherited_errors = LINK_ERRORS.map(|id| port.count(id).unwrap_or(0));
            self.cable = CableHistory { inherited_errors, ..CableHistory::default() };
        }
        true
    }
}
