//! Findings about one link and its cable.

use super::growth::Growth;
use super::{Finding, Kind, Policy, Rail};
use crate::model::{CABLE_LANES, Monitors, Port, PortInfo};

pub fn judge(rail: Rail, found: &mut Vec<Finding>) {
    let Rail { port, policy, .. } = rail;
    found.extend(unreadable(rail));
    found.extend(low_quality(port.link_quality(), policy).or_else(|| dips(rail)));
    let monitors = port.monitors();
    found.extend(heat(&monitors, rail));
    if port.link().is_up() != Some(true) {
        return;
    }
    found.extend(unknown_quality(port));
    found.extend(low_light(&monitors, rail));
    // A site that says what to expect may run the link slower than the adapter can.
    let is_open = policy.expect_rates.is_empty();
    match port.info() {
        Some(info) => found.extend(reductions(info, is_open)),
        None => found.extend(reduced_rate(port).filter(|_| is_open)),
    }
}

/// `is_open` says that no rate is expected of the link, other than the best.
pub fn reductions(info: &PortInfo, is_open: bool) -> impl Iterator<Item = Finding> {
    [lost_lane(info), narrow(info), slow(info).filter(|_| is_open)].into_iter().flatten()
}

pub fn flaps(link_downs: &Growth, policy: &Policy) -> Option<Finding> {
    let times = link_downs.increase();
    let cause = || format!("the link went down {times} times in the last hour");
    (times > 0.0 && policy.is_past(Kind::Flapping, times)).then(|| Kind::Flapping.found(cause()))
}

fn unreadable(Rail { port, policy, .. }: Rail) -> Option<Finding> {
    let link = port.link();
    let Some(is_up) = link.is_up() else {
        return Some(Kind::Unreadable.found("its state cannot be read"));
    };
    if port.info().is_some_and(|info| info.capacity().and(info.trained_lanes).is_none()) {
        return Some(Kind::Unreadable.found("PortInfo gives no lanes or no speed"));
    }
    let expected = [
        ("rate", policy.expect_rates.is_empty() || port.rate().is_some()),
        ("subnet prefix", policy.expect_subnet_prefixes.is_empty() || link.subnet_prefix.is_some()),
        ("P_Keys", policy.expect_p_keys.is_empty() || port.p_keys().is_some()),
    ];
    if let Some((what, _)) = expected.iter().find(|(_, is_known)| !is_known && link.is_active()) {
        return Some(Kind::Unreadable.found(format!("its {what} cannot be read")));
    }
    // Lack of access is the site's choice, and with link quality unknown there is a finding already.
    let failure = port.info_failure().filter(|failure| !failure.is_lack_of_access())?;
    (is_up && port.link_quality().is_some())
        .then(|| Kind::Unreadable.found(format!("its lanes are unknown: {failure}")))
}

pub fn low_quality(quality: Option<u8>, policy: &Policy) -> Option<Finding> {
    let quality = quality.filter(|&quality| quality > 0)?;
    let mut kinds = [Kind::LinkQualityBad, Kind::LinkQualityLow].into_iter();
    let kind = kinds.find(|&kind| policy.is_past(kind, quality.into()))?;
    Some(kind.found(format!("link quality is {quality} of 5")))
}

fn dips(Rail { port, past, policy, .. }: Rail) -> Option<Finding> {
    let window = Kind::LinkQualityDips.row().window.as_secs_f64();
    let share = past.cable.low_quality.increase() / window;
    let cause =
        || format!("link quality was low for {:.0}% of {} minutes", share * 100.0, window / 60.0);
    (port.link_quality() > Some(0) && policy.is_past(Kind::LinkQualityDips, share))
        .then(|| Kind::LinkQualityDips.found(cause()))
}

fn unknown_quality(port: &Port) -> Option<Finding> {
    let found = |cause| Some(Kind::LinkQualityUnknown.found(cause));
    match port.unavailable_sources().first() {
        _ if port.link_quality().is_some() => None,
        Some((source, failure)) => found(format!("link quality is unknown: {failure}"))
            .map(|it| it.advising(format!("To read it, {}.", failure.remedy(*source)))),
        None => found("link quality is unknown".to_owned()),
    }
}

fn lost_lane(info: &PortInfo) -> Option<Finding> {
    let (trained, transmit, receive) =
        (info.trained_lanes?, info.transmit_lanes?, info.receive_lanes?);
    let cause =
        || format!("a lane is lost: {transmit} of {trained} send, {receive} of {trained} receive");
    (transmit.min(receive) < trained).then(|| Kind::LaneLost.found(cause()))
}

fn narrow(info: &PortInfo) -> Option<Finding> {
    let (trained, enabled) = (info.trained_lanes?, info.enabled_lanes?);
    let cause = || format!("the link trained to {trained} of {enabled} lanes");
    (trained < enabled).then(|| Kind::LinkNarrow.found(cause()))
}

fn slow(info: &PortInfo) -> Option<Finding> {
    let (speed, enabled) = (info.lane_speed?, info.enabled_lane_speed?);
    let gigabits = |bytes: u64| bytes as f64 * 8.0 / 1e9;
    let cause = || format!("lanes run at {} of {} Gb/s", gigabits(speed), gigabits(enabled));
    (speed < enabled).then(|| Kind::LinkSlow.found(cause()))
}

/// sysfs shows two or three lanes as one, and rounds the speed to one of InfiniBand's.
fn reduced_rate(port: &Port) -> Option<Finding> {
    let link = port.link();
    if usize::from(link.nominal_lanes?) < CABLE_LANES {
        return Some(Kind::LinkNarrow.found("the link trained to fewer than 4 lanes"));
    }
    (link.nominal_rate? < port.family.slowest_full_rate)
        .then(|| Kind::LinkSlow.found("the link trained below its full speed"))
}

fn heat(monitors: &Monitors, Rail { policy, .. }: Rail) -> Option<Finding> {
    let (current, makers) = (monitors.temperature.value?, monitors.temperature.thresholds);
    let limit = policy.limit(Kind::CableHot).or(makers.map(|it| it.high_warning))?;
    let cause = || format!("the cable is at {current:.1} °C, and its limit is {limit:.1} °C");
    (current >= limit).then(|| Kind::CableHot.found(cause()))
}

fn low_light(monitors: &Monitors, Rail { policy, .. }: Rail) -> Option<Finding> {
    let directions = [("receives", &monitors.receive_power), ("sends", &monitors.transmit_power)];
    directions.into_iter().find_map(|(verb, monitor)| {
        let makers = monitor.thresholds.map(|thresholds| thresholds.low_warning * 1e6);
        let limit = policy.limit(Kind::OpticalPowerLow).or(makers)?;
        let microwatts = monitor.value?.map(|watts| watts * 1e6);
        let (lane, power) = (1..).zip(microwatts).find(|&(_, power)| power < limit)?;
        let cause =
            format!("lane {lane} {verb} {power:.0} µW of light, under the limit of {limit:.0} µW");
        Some(Kind::OpticalPowerLow.found(cause))
    })
}
