//! Findings about one port and its cable.

use super::{Expectations, Finding, Kind};
use crate::collectors::link::RecentLinkDowns;
use crate::model::{
    CounterId, InitReason, OfflineReason, PhysicalState, Port, PortInfo, PortState,
};

/// This many link-downs in an hour are flapping.
const FLAPPING: usize = 3;

/// A total since the last clear is flagged above its limit.
pub const ERROR_LIMITS: [(CounterId, u64); 5] = [
    (CounterId::named("receive_errors"), 1),
    (CounterId::named("uncorrectable_errors"), 1),
    (CounterId::named("excessive_buffer_overruns"), 1),
    (CounterId::named("fm_config_errors"), 1),
    (CounterId::LINK_DOWNED, 3),
];
pub const CONSTRAINT_LIMITS: [(CounterId, u64); 2] = [
    (CounterId::named("transmit_constraint_errors"), 10),
    (CounterId::named("receive_constraint_errors"), 10),
];

pub fn findings(port: &Port, expectations: Expectations) -> impl Iterator<Item = Finding> {
    let info = port.info().filter(|info| info.state.is_up());
    let check_membership = "Check the node's vFabric membership in the Fabric Manager.";
    let found = [
        unreadable(port),
        quality(port),
        unknown_quality(port).filter(|_| !expectations.does_without_link_quality),
        flapping(port),
        info.and_then(|info| lost_lane(port, info)),
        info.and_then(|info| narrow(port, info)),
        info.and_then(|info| slow(port, info)),
        cable_heat(port),
        low_light(port).filter(|_| info.is_some()),
        over_limit(
            port,
            &ERROR_LIMITS,
            Kind::LinkErrors,
            &format!("If they keep rising: {}", cable_advice(port)),
        ),
        over_limit(port, &CONSTRAINT_LIMITS, Kind::ConstraintErrors, check_membership),
        saturated(port),
    ];
    found.into_iter().flatten()
}

/// Why a port is not Active. Whether that is a fault depends on the other ports.
pub fn inactivity(port: &Port) -> Option<Finding> {
    let (link, info) = (port.link(), port.info());
    let state = link.state.filter(|&state| state != PortState::ACTIVE)?;
    let (detail, advice) =
        match (info.and_then(|it| it.init_reason), info.and_then(|it| it.offline_reason)) {
            (Some(reason), _) if reason != InitReason::LinkUp => (
                reason.to_string(),
                "The Fabric Manager is ignoring this port; its log says why.".to_owned(),
            ),
            _ if state.is_up() => (
                "waiting for a subnet manager".to_owned(),
                "Check that a Fabric Manager runs, with `opafabricinfo`.".to_owned(),
            ),
            (_, Some(OfflineReason::NoCable)) => {
                ("no cable".to_owned(), "Plug in the cable.".to_owned())
            }
            _ if link.physical_state == Some(PhysicalState::DISABLED) => (
                "disabled".to_owned(),
                "Enable it with `opaportconfig -h ADAPTER -p PORT enable`.".to_owned(),
            ),
            _ => (
                link.physical_state.map_or("Unknown", PhysicalState::name).to_owned(),
                cable_advice(port),
            ),
        };
    Some(Finding::new(
        Kind::PortDown,
        format!("{}, {}", state.name(), detail.replace('_', " ")),
        advice,
    ))
}

/// Says which cable, as far as that is known.
fn cable_advice(port: &Port) -> String {
    let serial = port.cable().map(|cable| format!(" {}", cable.serial_number));
    let neighbor = port.info().and_then(|info| info.neighbor);
    let far_end = neighbor.map(|it| format!(" (to {} {} port {})", it.kind, it.guid, it.port));
    let (serial, far_end) = (serial.unwrap_or_default(), far_end.unwrap_or_default());
    format!("Reseat cable{serial}{far_end} at both ends, and replace it if that does not help.")
}

fn unreadable(port: &Port) -> Option<Finding> {
    let Some(is_up) = port.link().is_up() else {
        return Some(Finding::unreadable("its state cannot be read"));
    };
    if port.info().is_some_and(|info| info.capacity().and(info.trained_lanes).is_none()) {
        return Some(Finding::unreadable("PortInfo gives no lanes or no speed"));
    }
    // Lack of access is the site's choice, and with link quality unknown there is a finding already.
    let failure = port.info_failure().filter(|failure| !failure.is_lack_of_access())?;
    (is_up && port.link_quality().is_some())
        .then(|| Finding::unreadable(format!("its lanes are unknown: {failure}")))
}

fn quality(port: &Port) -> Option<Finding> {
    let quality = port.link_quality()?;
    let (kind, urgency) = match quality {
        1 => (Kind::LinkQualityBad, "Fix now."),
        2 => (Kind::LinkQualityBad, "Fix soon."),
        3 => (Kind::LinkQualityLow, "Fix in the next maintenance window."),
        _ => return None,
    };
    Some(Finding::new(
        kind,
        format!("link quality is {quality} of 5"),
        format!("{urgency} {}", cable_advice(port)),
    ))
}

fn unknown_quality(port: &Port) -> Option<Finding> {
    if port.link().is_up() != Some(true) || port.link_quality().is_some() {
        return None;
    }
    let (cause, advice) = match port.unavailable_sources().first() {
        Some((source, failure)) => {
            (format!(": {failure}"), format!("To read it, {}.", failure.remedy(*source)))
        }
        None => (String::new(), "Compare with `opainfo`.".to_owned()),
    };
    Some(Finding::new(Kind::LinkQualityUnknown, format!("link quality is unknown{cause}"), advice))
}

fn flapping(port: &Port) -> Option<Finding> {
    let times = port.values.get::<RecentLinkDowns>()?.0;
    let cause = format!("the link went down {times} times in the last hour");
    (times >= FLAPPING).then(|| Finding::new(Kind::Flapping, cause, cable_advice(port)))
}

fn lost_lane(port: &Port, info: &PortInfo) -> Option<Finding> {
    let (trained, transmit, receive) =
        (info.trained_lanes?, info.transmit_lanes?, info.receive_lanes?);
    let cause =
        format!("a lane is lost: {transmit} of {trained} send, {receive} of {trained} receive");
    (transmit.min(receive) < trained)
        .then(|| Finding::new(Kind::LaneLost, cause, cable_advice(port)))
}

fn narrow(port: &Port, info: &PortInfo) -> Option<Finding> {
    let (trained, enabled) = (info.trained_lanes?, info.enabled_lanes?);
    let cause = format!("the link trained to {trained} of {enabled} lanes");
    (trained < enabled).then(|| Finding::new(Kind::LinkNarrow, cause, cable_advice(port)))
}

fn slow(port: &Port, info: &PortInfo) -> Option<Finding> {
    let (speed, enabled) = (info.lane_speed?, info.enabled_lane_speed?);
    let gigabits = |bytes: u64| bytes as f64 * 8.0 / 1e9;
    let cause = format!("lanes run at {} of {} Gb/s", gigabits(speed), gigabits(enabled));
    let advice = format!("Check the switch port's speed setting. {}", cable_advice(port));
    (speed < enabled).then(|| Finding::new(Kind::LinkSlow, cause, advice))
}

fn cable_heat(port: &Port) -> Option<Finding> {
    let monitor = port.monitors().temperature;
    let (current, limit) = (monitor.value?, monitor.thresholds?.high_warning);
    let cause = format!("the cable is at {current:.1} °C, and its limit is {limit:.1} °C");
    (current >= limit)
        .then(|| Finding::new(Kind::CableHot, cause, "Check the airflow at the back of the node."))
}

fn low_light(port: &Port) -> Option<Finding> {
    let directions =
        [("receives", port.monitors().receive_power), ("sends", port.monitors().transmit_power)];
    directions.into_iter().find_map(|(verb, monitor)| {
        let limit = monitor.thresholds?.low_warning;
        let (lane, power) = (1..).zip(monitor.value?).find(|&(_, power)| power < limit)?;
        let cause = format!(
            "lane {lane} {verb} {:.0} µW of light, under the limit of {:.0} µW",
            power * 1e6,
            limit * 1e6
        );
        Some(Finding::new(Kind::OpticalPowerLow, cause, cable_advice(port)))
    })
}

fn over_limit(
    port: &Port,
    limits: &[(CounterId, u64)],
    kind: Kind,
    advice: &str,
) -> Option<Finding> {
    let exceeded = |&(id, limit): &(CounterId, u64)| {
        let count = port.count(id).filter(|&count| count > limit)?;
        Some(format!("{} {count}", id.vendor_name))
    };
    let counts: Vec<_> = limits.iter().filter_map(exceeded).collect();
    (!counts.is_empty())
        .then(|| Finding::new(kind, format!("{} since the last clear", counts.join(", ")), advice))
}

fn saturated(port: &Port) -> Option<Finding> {
    let id = CounterId::all().find(|&id| port.counters().is_some_and(|it| it.saturated[id]))?;
    let advice = "It hides further errors until it is cleared, as by the performance manager.";
    Some(Finding::new(
        Kind::CounterSaturated,
        format!("{} is stuck at its cap", id.vendor_name),
        advice,
    ))
}
