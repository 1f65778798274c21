//! Whether the lack of a finding means anything: it does only if we could have seen it.

use super::{Kind, port};
use crate::collectors::device::Identity;
use crate::collectors::driverless::Driverless;
use crate::collectors::memlock::Memlock;
use crate::collectors::pcie::Pcie;
use crate::collectors::temperature::Temperature;
use crate::model::{Adapter, Cable, Cage, CounterId, Monitor, Port, Snapshot};

pub fn can_see(kind: Kind, snapshot: &Snapshot, has_daemon: bool) -> bool {
    let ports = || snapshot.omni_path_ports().map(|(_, port)| port);
    let on_links = |sees: &dyn Fn(&Port) -> bool| {
        ports().filter(|port| port.link().is_up() != Some(false)).all(sees)
    };
    let on_adapters = |sees: fn(&Adapter) -> Option<bool>| {
        snapshot.omni_path_adapters().all(|adapter| sees(adapter) == Some(true))
    };
    let has_counted = |limits: &[(CounterId, u64)]| {
        on_links(&|port| limits.iter().all(|&(id, _)| port.count(id).is_some()))
    };
    match kind {
        Kind::LinkQualityBad | Kind::LinkQualityLow => {
            on_links(&|port| port.link_quality().is_some())
        }
        Kind::LaneLost | Kind::LinkNarrow | Kind::LinkSlow => on_links(&|it| it.info().is_some()),
        Kind::Flapping => has_daemon || ports().next().is_none(),
        Kind::CableHot => on_links(&|port| {
            can_judge(port, |it| it.kind.has_monitors(), &port.monitors().temperature)
        }),
        Kind::OpticalPowerLow => on_links(&|port| {
            can_judge(port, |it| it.kind.is_optical(), &port.monitors().receive_power)
        }),
        Kind::LinkErrors => has_counted(&port::ERROR_LIMITS),
        Kind::ConstraintErrors => has_counted(&port::CONSTRAINT_LIMITS),
        Kind::CounterSaturated => on_links(&|port| port.source().is_some()),
        Kind::AdapterHot => on_adapters(|it| Some(it.values.get::<Temperature>()?.high.is_some())),
        Kind::PcieSlow => on_adapters(|it| Some(it.values.get::<Pcie>()?.is_known())),
        Kind::NodeDescription => {
            on_adapters(|it| Some(it.values.get::<Identity>()?.node_description.is_some()))
        }
        Kind::MemlockLimited => snapshot.values.get::<Memlock>().is_some(),
        Kind::NoDriver => snapshot.values.get::<Driverless>().is_some(),
        Kind::NoActivePort | Kind::TooFewPorts | Kind::PortDown => true,
        Kind::Unreadable | Kind::LinkQualityUnknown => true,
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
