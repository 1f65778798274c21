//! Whether the node should run jobs, in one line and an exit status.

use std::fmt;
use std::time::Duration;

use super::{one_shot, word};
use crate::collectors::fabric_manager;
use crate::decode::printable;
use crate::health::{Finding, Kind, Policy, Severity, Status};
use crate::model::Snapshot;
use crate::schedule::{Purpose, Settings};
use crate::source::Environment;

/// Leaves time to answer within the 5 s that we promise.
const TIMEOUT: Duration = Duration::from_secs(3);
const LONGEST_ACCOUNT: usize = 220;

#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub status: Status,
    account: String,
    worst: Option<Finding>,
}

pub async fn run(environment: Environment, mut settings: Settings, policy: &Policy) -> Line {
    if let Err(failure) = environment.check_sysfs() {
        return Line::unknown(&failure.to_string());
    }
    settings.collectors.retain(|collector| collector.name != fabric_manager::COLLECTOR.name);
    let judge = one_shot(environment, settings, policy, Purpose::Report);
    let snapshot = judge.snapshot(TIMEOUT).await;
    let verdict = snapshot.verdict().cloned().unwrap_or_default();
    let findings: Vec<_> = verdict.0.iter().filter(|it| it.severity > Severity::Notice).collect();
    let causes: Vec<_> = findings.iter().map(|finding| finding.cause.as_str()).collect();
    let account = if causes.is_empty() { summary(&snapshot) } else { causes.join("; ") };
    let mark = if snapshot.is_demo { "(simulated) " } else { "" };
    // A link that flaps is often down too, and must not be resumed as soon as it is up.
    let is_flapping =
        |it: &&&Finding| (it.kind, it.severity) == (Kind::Flapping, Severity::Failure);
    let worst = findings.iter().find(is_flapping).or(findings.first()).copied().cloned();
    Line { status: verdict.status(), account: format!("{mark}{account}"), worst }
}

fn summary(snapshot: &Snapshot) -> String {
    let ports = || snapshot.omni_path_ports().map(|(_, port)| port);
    let active = || ports().filter(|port| port.link().is_active());
    let quality = active().filter_map(|port| port.link_quality()).min();
    let quality = quality.map_or_default(|quality| format!(", link quality {quality}"));
    let guests =
        snapshot.ports().filter(|(it, port)| !it.family.is_omni_path && port.link().is_active());
    let guests = Some(guests.count()).filter(|&count| count > 0);
    let guests = guests.map_or_default(|count| format!("; InfiniBand: {count} Active"));
    match ports().count() {
        0 => format!("no adapter{guests}"),
        ports => format!("{} of {ports} ports Active{quality}{guests}", active().count()),
    }
}

impl Line {
    pub fn unknown(why: &str) -> Self {
        Self { status: Status::Unknown, account: why.to_owned(), worst: None }
    }

    /// For a scheduler, which shows only how a reason begins.
    pub fn to_reason(&self) -> String {
        let Some(Finding { kind, labels, .. }) = &self.worst else { return self.to_string() };
        let neighbor = labels.neighbor_guid.as_ref().zip(labels.neighbor_port);
        let switch = neighbor.map_or_default(|(guid, port)| format!(", switch {guid} port {port}"));
        let cable =
            labels.cable_serial.as_ref().map_or_default(|it| format!(", cable {}", word(it)));
        safe(&format!("{}{switch}{cable}: {}", kind.row().headline, self.account))
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Omni-Path {}: {}", self.status, safe(&self.account))
    }
}

/// NHC puts a reason between single quotes, and gives it to `eval`.
fn safe(text: &str) -> String {
    let text = printable(text).replace('\'', "\"");
    let rest = if text.chars().count() > LONGEST_ACCOUNT { "..." } else { "" };
    format!("{text:.LONGEST_ACCOUNT$}{rest}")
}
