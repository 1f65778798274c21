//! Whether the node should run jobs, in one line and an exit status.

use std::cmp::Reverse;
use std::fmt;
use std::time::Duration;

use strum::Display;

use super::one_shot;
use crate::collectors::{cable, counters, device, driverless, link, memlock, pcie, temperature};
use crate::decode::printable;
use crate::health::{self, Expectations, Finding, Kind, Severity};
use crate::model::Snapshot;
use crate::schedule::{Purpose, Settings};
use crate::source::Environment;

/// Leaves time to answer within the 5 s that we promise.
const TIMEOUT: Duration = Duration::from_secs(3);
const LONGEST_ACCOUNT: usize = 220;

/// None of these waits for I2C or reads the driver's diagnostics.
const COLLECTORS: [&str; 5] = [
    counters::COLLECTOR.name,
    link::COLLECTOR.name,
    pcie::COLLECTOR.name,
    driverless::COLLECTOR.name,
    memlock::COLLECTOR.name,
];

/// What a site makes of the findings.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    pub expect_ports: Option<usize>,
    pub fail_on: Vec<Kind>,
    pub ignore: Vec<Kind>,
}

/// Its number is the exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Status {
    Ok = 0,
    Warning = 1,
    Failed = 2,
    Unknown = 3,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub status: Status,
    account: String,
}

pub async fn run(environment: Environment, mut settings: Settings, policy: &Policy) -> Verdict {
    if let Err(failure) = environment.check_sysfs() {
        return Verdict::unknown(&failure.to_string());
    }
    let expectations = Expectations::new(policy.expect_ports, settings.source);
    let has_daemon = environment.notes.has_daemon();
    settings.collectors.retain(|collector| policy.needs(collector.name));
    let snapshot = one_shot(environment, settings, policy.purpose()).snapshot(TIMEOUT).await;
    let can_see = |kind| health::can_see(kind, &snapshot, has_daemon);
    let findings = policy.apply(health::findings(&snapshot, expectations), can_see);

    let status = match findings.first().map(|worst| worst.severity) {
        None | Some(Severity::Notice) => Status::Ok,
        Some(Severity::Warning) => Status::Warning,
        Some(Severity::Unknown) => Status::Unknown,
        Some(Severity::Failure) => Status::Failed,
    };
    let causes: Vec<_> = findings.into_iter().map(|finding| finding.cause).collect();
    let account = if causes.is_empty() { summary(&snapshot) } else { causes.join("; ") };
    let mark = if snapshot.is_demo { "(simulated) " } else { "" };
    Verdict { status, account: format!("{mark}{account}") }
}

fn summary(snapshot: &Snapshot) -> String {
    let ports = || snapshot.omni_path_ports().map(|(_, port)| port);
    let active = || ports().filter(|port| port.link().is_active());
    let quality = active().filter_map(|port| port.link_quality()).min();
    let quality = quality.map_or_default(|quality| format!(", link quality {quality}"));
    match ports().count() {
        0 => "no adapter".to_owned(),
        ports => format!("{} of {ports} ports Active{quality}", active().count()),
    }
}

impl Policy {
    /// What is costly to read is read only for a site that fails on it.
    fn needs(&self, collector: &str) -> bool {
        let is_behind = |kind: &Kind| match kind {
            Kind::AdapterHot => collector == temperature::COLLECTOR.name,
            Kind::CableHot | Kind::OpticalPowerLow => collector == cable::COLLECTOR.name,
            Kind::NodeDescription => collector == device::COLLECTOR.name,
            _ => false,
        };
        COLLECTORS.contains(&collector) || self.fail_on.iter().any(is_behind)
    }

    fn purpose(&self) -> Purpose {
        let of_counters = [Kind::LinkErrors, Kind::ConstraintErrors, Kind::CounterSaturated];
        let needs_counters = self.fail_on.iter().any(|kind| of_counters.contains(kind));
        if needs_counters { Purpose::Report } else { Purpose::Verdict }
    }

    /// Gives those that count, worst first.
    fn apply(&self, mut findings: Vec<Finding>, can_see: impl Fn(Kind) -> bool) -> Vec<Finding> {
        for finding in &mut findings {
            // No Active port is also fewer than were expected.
            let is_too_few = finding.kind == Kind::NoActivePort && self.expect_ports.is_some();
            if is_too_few && self.ignore.contains(&Kind::NoActivePort) {
                finding.kind = Kind::TooFewPorts;
            }
            if self.fail_on.contains(&finding.kind) {
                finding.severity = Severity::Failure;
            }
        }
        findings.retain(|it| it.severity > Severity::Notice && !self.ignore.contains(&it.kind));
        for &kind in self.fail_on.iter().filter(|kind| !self.ignore.contains(kind)) {
            if !can_see(kind) && !findings.iter().any(|finding| finding.kind == kind) {
                let why =
                    if kind == Kind::Flapping { "no daemon polls" } else { "it cannot be read" };
                let cause = format!("cannot tell {kind}, as {why}");
                findings.push(Finding::new(Kind::Unreadable, cause, ""));
            }
        }
        findings.sort_by_key(|finding| Reverse(finding.severity));
        findings
    }
}

impl Verdict {
    pub fn unknown(why: &str) -> Self {
        Self { status: Status::Unknown, account: why.to_owned() }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // NHC puts a reason between single quotes, and gives it to `eval`.
        let account = printable(&self.account).replace('\'', "\"");
        let rest = if account.chars().count() > LONGEST_ACCOUNT { "..." } else { "" };
        write!(f, "Omni-Path {}: {account:.LONGEST_ACCOUNT$}{rest}", self.status)
    }
}
