//! Findings that take all ports together: how many are Active, and whether they are as expected.

use super::table::CABLE;
use super::{Evidence, Finding, Kind, Policy, Rail, is_judged};
use crate::collectors::infiniband;
use crate::model::{
    Cage, InitReason, LinkLayer, OfflineReason, PhysicalState, Port, PortState, Source,
};

const FULL_MEMBER: u16 = 0x8000;
/// The Fabric Manager sets no reason on a port that it leaves out for flapping or for its width.
const NO_MANAGER: &str = "Check that a Fabric Manager runs, with `opafabricinfo`. If one does, \
    search its log for this switch port: it quarantines a link that flaps until that has been stable \
    for 15 minutes, and refuses a narrow one. If so: {cable}";

pub fn judge(evidence: Evidence, findings: &mut Vec<Finding>) {
    if let Some(failure) = &evidence.snapshot.discovery_failure {
        let finding = Kind::Unreadable.found(format!("adapters cannot be listed: {failure}"));
        return findings.push(finding.advising(failure.remedy(Source::Sysfs)));
    }
    let Evidence { snapshot, policy, .. } = evidence;
    let rails = Vec::from_iter(evidence.rails(LinkLayer::OmniPath));
    let unlisted = snapshot.omni_path_adapters().filter(|adapter| adapter.ports.is_empty()).count();
    let before = findings.len();
    inactive_ports(&rails, unlisted, policy.expect_ports, "", policy, findings);
    let are_all_active = findings.len() == before;
    rates(&rails, &policy.expect_rates, findings);
    let active: Vec<_> = rails.iter().copied().filter(|it| it.port.link().is_active()).collect();
    subnets(&active, findings);
    p_keys(&active, are_all_active, findings);
    infiniband(evidence, rails.is_empty(), findings);
}

fn infiniband(evidence: Evidence, is_alone: bool, findings: &mut Vec<Finding>) {
    let Evidence { snapshot, policy, .. } = evidence;
    let (ports, own_rates) = (policy.expect_infiniband_ports, &policy.expect_infiniband_rates);
    if snapshot.status_of(infiniband::COLLECTOR.name).is_none() {
        let blind = Kind::Unreadable.found("InfiniBand is expected, but not read");
        let is_expected = ports > Some(0) || !own_rates.is_empty();
        return findings
            .extend(is_expected.then(|| blind.advising("Give --collector.infiniband.")));
    }
    let (rails, mut found) = (Vec::from_iter(evidence.rails(LinkLayer::InfiniBand)), Vec::new());
    inactive_ports(&rails, 0, ports, "InfiniBand ", policy, &mut found);
    for finding in found {
        findings.push(match finding.labels.port {
            Some(_) => finding,
            None => {
                finding.advising("Look at the ports with `ibstat`.").case("shortfall", "infiniband")
            }
        });
    }
    let rails = Vec::from_iter(rails.into_iter().filter(|it| is_judged(it.port, it.past)));
    let expected = if own_rates.is_empty() && is_alone { &policy.expect_rates } else { own_rates };
    rates(&rails, expected, findings);
}

/// `unlisted` counts the adapters whose ports are not known, and `family` goes before "port".
fn inactive_ports(
    rails: &[Rail],
    unlisted: usize,
    expected: Option<usize>,
    family: &str,
    policy: &Policy,
    findings: &mut Vec<Finding>,
) {
    let active = rails.iter().filter(|it| it.port.link().is_active()).count();
    // A port that could not be read might be Active, and must not drain the node.
    let counts = |it: &&Rail| expected.is_some() || is_judged(it.port, it.past);
    let rails = Vec::from_iter(rails.iter().filter(counts).copied());
    let unknown = unlisted + rails.iter().filter(|it| it.port.link().state.is_none()).count();
    let wanted = expected.unwrap_or(rails.len().min(1));
    let inactive = || rails.iter().filter_map(|&rail| Some((rail, inactivity(rail.port)?)));
    let mut lost: Vec<_> =
        inactive().filter(|(rail, _)| is_judged(rail.port, rail.past) && is_in_use(rail)).collect();
    if active + unknown >= wanted {
        return findings.extend(lost.into_iter().map(|(rail, found)| found.about_port(rail)));
    }
    let shortfall = match active {
        0 => format!("no Active {family}port"),
        _ => format!("{active} of {wanted} {family}ports Active"),
    };
    // No Active port is also fewer than were expected.
    let is_too_few =
        active > 0 || expected.is_some() && policy.ignore.contains(&Kind::NoActivePort);
    let kind = if is_too_few { Kind::TooFewPorts } else { Kind::NoActivePort };
    let lacks_card =
        findings.iter().any(|it| matches!(it.kind, Kind::NoDriver | Kind::AdapterGone));
    if lost.is_empty() && !lacks_card {
        // The cabled port says most: on a card with two, it is often the second.
        lost.extend(
            inactive()
                .min_by_key(|(it, _)| (is_uncabled(it.port), it.port.link().is_up() != Some(true))),
        );
    }
    if lost.is_empty() {
        findings.push(kind.found(&shortfall));
    }
    for (rail, found) in lost {
        let Finding { cause, advice, labels, .. } = found.about_port(rail);
        findings.push(Finding { advice, labels, ..kind.found(format!("{shortfall} ({cause})")) });
    }
}

/// A reload of the driver wipes the LID, so having been Active also counts, while a cable is in.
fn is_in_use(Rail { port, past, .. }: &Rail) -> bool {
    let link = port.link();
    link.has_lid() || link.is_up() == Some(true) || past.was_active && !is_uncabled(port)
}

fn is_uncabled(port: &Port) -> bool {
    port.info().is_some_and(|info| info.offline_reason == Some(OfflineReason::NoCable))
        || port.values.get() == Some(&Cage::Empty)
}

/// Why a port is not Active.
fn inactivity(port: &Port) -> Option<Finding> {
    let link = port.link();
    let state = link.state.filter(|&state| state != PortState::ACTIVE)?;
    let (detail, advice) = match port.info().and_then(|info| info.init_reason) {
        _ if !port.family.is_omni_path && state.is_up() => {
            ("waiting for a subnet manager", "Check that one runs, with `sminfo`.")
        }
        Some(reason) if reason != InitReason::LinkUp => {
            (reason.into(), "The Fabric Manager is ignoring this port; its log says why.")
        }
        _ if state.is_up() => ("waiting for a subnet manager", NO_MANAGER),
        _ if is_uncabled(port) => ("no cable", "Plug in the cable."),
        _ if link.physical_state == Some(PhysicalState::DISABLED) && port.family.is_omni_path => {
            ("disabled", "Enable it with `opaportconfig {port} enable`.")
        }
        _ => (link.physical_state.map_or("Unknown", PhysicalState::name), CABLE),
    };
    let cause = format!("{}, {}", state.name(), detail.replace('_', " "));
    Some(Kind::PortDown.found(cause).advising(advice))
}

/// The slowest link is held to the lowest rate, the next to the next, and any extra to the lowest.
fn rates(rails: &[Rail], expected: &[f64], findings: &mut Vec<Finding>) {
    if expected.is_empty() {
        return;
    }
    let mut expected = expected.to_vec();
    let mut links: Vec<_> = rails.iter().filter_map(|&it| Some((it.port.rate()?, it))).collect();
    links.sort_by_key(|(rate, _)| *rate);
    expected.sort_by(f64::total_cmp);
    let extra = std::iter::repeat_n(expected[0], links.len().saturating_sub(expected.len()));
    for ((rate, rail), expected) in links.into_iter().zip(extra.chain(expected)) {
        let gigabits = rate as f64 * 8.0 / 1e9;
        if gigabits < expected {
            let cause = format!("the link carries {gigabits} of {expected} Gb/s");
            findings.push(Kind::RateLow.found(cause).about_port(rail));
        }
    }
}

fn subnets(active: &[Rail], findings: &mut Vec<Finding>) {
    let prefixes = || active.iter().map(|rail| rail.port.link().subnet_prefix);
    for (index, (&rail, prefix)) in active.iter().zip(prefixes()).enumerate() {
        let expected = &rail.policy.expect_subnet_prefixes;
        let Some(prefix) = prefix.filter(|_| !expected.is_empty()) else { continue };
        let unused = expected.iter().find(|&&it| !prefixes().any(|prefix| prefix == Some(it)));
        // Two rails that should be on two subnets may both be cabled to one.
        let places = expected.iter().filter(|&&it| it == prefix).count();
        let is_extra = prefixes().take(index).filter(|&it| it == Some(prefix)).count() >= places;
        if let Some(right) =
            unused.filter(|_| is_extra).or(expected.first().filter(|_| places == 0))
        {
            let cause = format!("its subnet prefix is {prefix}, not {right}");
            findings.push(Kind::WrongSubnet.found(cause).about_port(rail));
        }
    }
}

/// Each port needs one of the keys. Each key needs a port, unless that may be one that is down.
fn p_keys(active: &[Rail], are_all_active: bool, findings: &mut Vec<Finding>) {
    let holds = |rail: &Rail, key: u16| {
        rail.port
            .p_keys()
            .is_none_or(|keys| keys.contains(&key) || keys.contains(&(key | FULL_MEMBER)))
    };
    for rail in active {
        let expected = rail.policy.expect_p_keys.iter().copied();
        let holds_none = !expected.clone().any(|key| holds(rail, key));
        let is_lacking =
            |&key: &u16| holds_none || are_all_active && !active.iter().any(|it| holds(it, key));
        let lacking = expected.filter(is_lacking).map(|key| format!("{key:#06x}"));
        if let Some(keys) = lacking.reduce(|list, key| format!("{list}, {key}")) {
            findings
                .push(Kind::PkeyMissing.found(format!("it lacks P_Key {keys}")).about_port(*rail));
        }
    }
}
