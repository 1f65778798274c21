//! Whether the lack of a finding means anything: it does only if we could have seen it.

use super::{Kind, port};
use crate::facts::{Driverless, Identity, Memlock, Pcie, Temperature};
use crate::model::{Adapter, Cable, Cage, CounterId, Monitor, Port, Snapshot};

pub fn can_see(kind: Kind, snapshot: &Snapshot, has_daemon: bool) -> bool {
    let ports = || snapshot.ports().map(|(_, port)| port);
    let on_links = |sees: &dyn Fn(&Port) -> bool| {
        ports().filter(|port| port.reading.link.is_up() != Some(false)).all(sees)
    };
    let on_adapters = |sees: fn(&Adapter) -> Option<bool>| {
        snapshot.adapters.iter().all(|adapter| sees(adapter) == Some(true))
    };
    let has_counted = |limits: &[(CounterId, u64)]| {
        on_links(&|port| limits.iter().all(|&(id, _)| port.reading.counters.port[id].is_some()))
    };
    match kind {
        Kind::LinkQualityBad | Kind::LinkQualityLow => {
            on_links(&|port| port.reading.counters.link_quality.is_some())
        }
        Kind::LaneLost | Kind::LinkNarrow | Kind::LinkSlow => {
            on_links(&|it| it.reading.info.is_some())
        }
        Kind::Flapping => has_daemon || ports().next().is_none(),
        Kind::CableHot => on_links(&|port| {
            can_judge(port, |it| it.kind.has_monitors(), &port.monitors.temperature)
        }),
        Kind::OpticalPowerLow => on_links(&|port| {
            can_judge(port, |it| it.kind.is_optical(), &port.monitors.receive_power)
        }),
        Kind::LinkErrors => has_counted(&port::ERROR_LIMITS),
        Kind::ConstraintErrors => has_counted(&port::CONSTRAINT_LIMITS),
        Kind::CounterSaturated => on_links(&|port| port.reading.source.is_some()),
        Kind::AdapterHot => on_adapters(|it| Some(it.facts.get::<Temperature>()?.high.is_some())),
        Kind::PcieSlow => on_adapters(|it| Some(it.facts.get::<Pcie>()?.is_known())),
        Kind::NodeDescription => {
            on_adapters(|it| Some(it.facts.get::<Identity>()?.node_description.is_some()))
        }
        Kind::MemlockLimited => snapshot.facts.get::<Memlock>().is_some(),
        Kind::NoDriver => snapshot.facts.get::<Driverless>().is_some(),
        Kind::NoActivePort | Kind::TooFewPorts | Kind::PortDown => true,
        Kind::Unreadable | Kind::LinkQualityUnknown => true,
    }
}

fn can_judge<T>(port: &Port, has_sensor: fn(&Cable) -> bool, monitor: &Monitor<T>) -> bool {
    match &port.cage {
        None | Some(Cage::Undecoded) => false,
        Some(Cage::Empty) => true,
        Some(Cage::Holds(cable)) => {
            !has_sensor(cable) || monitor.value.is_some() && monitor.thresholds.is_some()
        }
    }
}
