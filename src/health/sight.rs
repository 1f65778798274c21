//! Whether the lack of a finding means anything: it does only if we could have seen it.

use super::history::{CHIP_ERRORS, CONSTRAINT_ERRORS, REPLAYS, SDMA_HALTS};
use super::{Evidence, Kind};
use crate::collectors::counters::Tally;
use crate::collectors::device::Identity;
use crate::collectors::driverless::Cards;
use crate::collectors::infiniband;
use crate::collectors::memlock::{Memlock, Propagation};
use crate::collectors::pcie::Pcie;
use crate::collectors::temperature::Temperature;
use crate::model::{Adapter, Cable, Cage, CounterId, LINK_ERRORS, Monitor, Port};

pub fn can_see(kind: Kind, Evidence { snapshot, .. }: Evidence, is_watched: bool) -> bool {
    let ports = || snapshot.omni_path_ports().map(|(_, port)| port);
    let on_links = |sees: &dyn Fn(&Port) -> bool| {
        ports().filter(|port| port.link().is_up() != Some(false)).all(sees)
    };
    let on_adapters = |sees: fn(&Adapter) -> Option<bool>| {
        snapshot.omni_path_adapters().all(|adapter| sees(adapter) == Some(true))
    };
    let has_counted =
        |ids: &[CounterId]| on_links(&|port| ids.iter().all(|&id| port.count(id).is_some()));
    let has_diagnostic = |register| on_links(&|port| port.diagnostic(register).is_some());
    if !kind.row().window.is_zero() && !is_watched {
        return ports().next().is_none();
    }
    match kind {
        Kind::LinkQualityBad | Kind::LinkQualityLow | Kind::LinkQualityDips => {
            on_links(&|port| port.link_quality().is_some())
        }
        Kind::LaneLost | Kind::LinkNarrow | Kind::LinkSlow => on_links(&|it| it.info().is_some()),
        Kind::CableHot => on_links(&|port| {
            can_judge(port, |it| it.kind.has_monitors(), &port.monitors().temperature)
        }),
        Kind::OpticalPowerLow => on_links(&|port| {
            can_judge(port, |it| it.kind.is_optical(), &port.monitors().receive_power)
        }),
        Kind::LinkErrors | Kind::OldErrors => has_counted(&LINK_ERRORS),
        Kind::SymbolErrors => snapshot.status_of(infiniband::COLLECTOR.name).is_some(),
        Kind::ConstraintErrors => has_counted(&CONSTRAINT_ERRORS),
        Kind::ReplaysHigh | Kind::ReplaysRising => has_counted(&[REPLAYS]),
        Kind::CounterSaturated => on_links(&|port| port.source().is_some()),
        Kind::VlStalled => on_links(&|port| port.counters().is_some_and(|it| !it.vls.is_empty())),
        Kind::Congestion => {
            on_links(&|port| port.values.get::<Tally>().is_some_and(|it| it.waits.port.is_some()))
        }
        Kind::ChipErrors => has_diagnostic(CHIP_ERRORS),
        Kind::SdmaHalts => has_diagnostic(SDMA_HALTS),
        Kind::VerbsTimeouts | Kind::VerbsRetries => has_diagnostic("RcTimeOut"),
        Kind::AdapterHot => on_adapters(|it| Some(it.values.get::<Temperature>()?.high.is_some())),
        Kind::PcieSlow => on_adapters(|it| Some(it.values.get::<Pcie>()?.is_known())),
        Kind::PcieErrors => on_adapters(|it| Some(it.values.get::<Pcie>()?.fatal_errors.is_some())),
        Kind::Psm2Unusable => on_adapters(|it| Some(it.values.get::<Identity>()?.psm2.is_some())),
        Kind::NodeDescription => {
            on_adapters(|it| Some(it.values.get::<Identity>()?.node_description.is_some()))
        }
        Kind::MemlockLimited => snapshot.values.get::<Memlock>().is_some(),
        Kind::MemlockPropagated => snapshot.values.get::<Propagation>().is_some(),
        Kind::NoDriver | Kind::AdapterGone => snapshot.values.get::<Cards>().is_some(),
        // These are never about this node.
        Kind::LinkMissing | Kind::LinkUnexpected | Kind::LinkMiscabled => true,
        // What these need is `unreadable` if it is missing.
        Kind::NoActivePort | Kind::TooFewPorts | Kind::PortDown | Kind::Flapping => true,
        Kind::RateLow | Kind::WrongSubnet | Kind::PkeyMissing => true,
        Kind::Unreadable | Kind::LinkQualityUnknown | Kind::CollectorFailing => true,
    }
}

fn can_judge<T>(port: &Port, has_sensor: fn(&Cable) -> bool, monitor: &Monitor<T>) -> bool {
    match port.values.get() {
        None | Some(Cage::Undecoded) => false,
        Some(Cage::Empty) => true,
        Some(Cage::Holds(cable)) => {
            !has_sensor(cable) || monitor.value.is_some() && monitor.thresholds.is_some()
        }
    }
}
