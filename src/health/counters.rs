//! Findings about the counters of one port, most of them from their growth.

use super::growth::Growth;
use super::history::CONSTRAINT_ERRORS;
use super::{Finding, Kind, Policy, Rail};
use crate::model::{CounterId, LINK_ERRORS};

/// In bytes a second.
const HUNDRED_GIGABITS: f64 = 12.5e9;
const CLEAR_INFINIBAND: &str = "It hides further errors until `perfquery -R` clears it.";
const NOT_THE_CABLE: &str = "These arise inside the adapter. Replace it if they recur.";

pub fn judge(rail: Rail, found: &mut Vec<Finding>) {
    let Rail { port, past, policy, .. } = rail;
    for (index, id) in LINK_ERRORS.into_iter().enumerate() {
        let new = increase(Kind::LinkErrors, &past.cable.errors[index], id.vendor_name, policy);
        let is_internal = id == const { CounterId::named("uncorrectable_errors") };
        let errors = new.or_else(|| old_errors(id, past.cable.inherited_errors[index], rail));
        let errors = errors.map(|it| if is_internal { it.advising(NOT_THE_CABLE) } else { it });
        found.extend(errors.map(|finding| finding.case("counter", id.name)));
    }
    for (growth, id) in past.constraint_errors.iter().zip(CONSTRAINT_ERRORS) {
        let errors = increase(Kind::ConstraintErrors, growth, id.vendor_name, policy);
        found.extend(errors.map(|finding| finding.case("counter", id.name)));
    }
    let symbols = increase(Kind::SymbolErrors, &past.cable.symbol_errors, "symbol errors", policy);
    found.extend(symbols.map(|finding| finding.case("counter", "symbol_errors")));
    for (name, vendor_name) in port.saturated() {
        let cause = format!("{vendor_name} is stuck at its cap");
        let stuck = Kind::CounterSaturated.found(cause).case("counter", name);
        found.push(if port.family.is_omni_path { stuck } else { stuck.advising(CLEAR_INFINIBAND) });
    }

    let rate = |kind: Kind, rate: Option<f64>, things: &str| {
        let rate = rate.filter(|&rate| policy.is_past(kind, rate))?;
        Some(kind.found(format!("{rate:.0} {things}")))
    };
    let both_ends = past.cable.replays.iter().filter_map(Growth::rate).reduce(|a, b| a + b);
    let kinds = [Kind::ReplaysHigh, Kind::ReplaysRising];
    found.extend(replays(both_ends, port.rate(), &kinds, policy));
    let timeouts = past.verbs_timeouts.rate().map(|rate| rate * 60.0);
    found.extend(rate(Kind::VerbsTimeouts, timeouts, "verbs timeouts a minute"));
    found.extend(rate(
        Kind::VerbsRetries,
        past.verbs_retries.rate(),
        "lost verbs packets a second",
    ));
    if port.link().is_active() {
        waiting(rail, found);
    }
}

pub fn increase(kind: Kind, growth: &Growth, things: &str, policy: &Policy) -> Option<Finding> {
    let count = Some(growth.increase()).filter(|&count| policy.is_past(kind, count))?;
    let minutes = kind.row().window.as_secs() / 60;
    Some(kind.found(format!("{count} new {things} in {minutes} minutes")))
}

/// The first of `kinds` that so many replays a second amount to, on a link of so many bytes a second.
pub fn replays(
    replays: Option<f64>,
    rate: Option<u64>,
    kinds: &[Kind],
    policy: &Policy,
) -> Option<Finding> {
    // The same share of bad bits gives more replays on a faster link.
    let speed = rate.map_or(1.0, |rate| (rate as f64 / HUNDRED_GIGABITS).max(1.0));
    let replays = replays?;
    let kind = kinds.iter().find(|&&kind| policy.is_past(kind, replays / speed))?;
    Some(kind.found(format!("{replays:.0} replays a second")))
}

fn old_errors(id: CounterId, inherited: u64, Rail { port, policy, .. }: Rail) -> Option<Finding> {
    let count = port.count(id)?.saturating_sub(inherited);
    let cause = || format!("{count} {} since the last clear", id.vendor_name);
    policy.is_past(Kind::OldErrors, count as f64).then(|| Kind::OldErrors.found(cause()))
}

fn waiting(Rail { past, policy, .. }: Rail, found: &mut Vec<Finding>) {
    for (vl, [wait, packets]) in &past.vls {
        if wait.increase() > 0.0 && packets.rate() == Some(0.0) {
            let cause = format!("VL {vl} has data waiting, and sends none of it");
            found.push(Kind::VlStalled.found(cause).case("vl", vl));
        }
    }
    let share = past.wait.rate().map(|microseconds| microseconds / 1e6);
    if let Some(share) = share.filter(|&share| policy.is_past(Kind::Congestion, share)) {
        let cause = format!("it waits to send {:.0}% of the time", share * 100.0);
        found.push(Kind::Congestion.found(cause));
    }
}
