//! Judges a [`Snapshot`]: what is wrong, how badly, and what to do about it.
//!
//! The thresholds are the vendor's, from the Fabric Manager's integrity score and `opamon.conf`.

mod node;
mod port;
mod sight;

use std::cmp::Reverse;

use serde::Serialize;
pub use sight::can_see;
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use crate::model::{Adapter, Port, Snapshot, Source};

/// Each outranks those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, IntoStaticStr, Serialize)]
#[serde(into = "&str")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    /// Worth knowing, but no reason to keep jobs off the node.
    Notice,
    Warning,
    /// What could not be read is not taken for healthy, nor for broken.
    Unknown,
    Failure,
}

/// Its name is what `check --fail-on` and `--ignore` take.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray, Serialize,
)]
#[serde(into = "&str")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    NoActivePort,
    TooFewPorts,
    NoDriver,
    LinkQualityBad,
    Flapping,
    Unreadable,
    LinkQualityUnknown,
    LinkQualityLow,
    LaneLost,
    LinkNarrow,
    LinkSlow,
    PcieSlow,
    MemlockLimited,
    AdapterHot,
    CableHot,
    OpticalPowerLow,
    PortDown,
    LinkErrors,
    ConstraintErrors,
    CounterSaturated,
    NodeDescription,
}

impl Kind {
    pub fn severity(self) -> Severity {
        use Kind::*;
        match self {
            NoActivePort | TooFewPorts | NoDriver | LinkQualityBad | Flapping => Severity::Failure,
            Unreadable | LinkQualityUnknown => Severity::Unknown,
            LinkQualityLow | LaneLost | LinkNarrow | LinkSlow | PcieSlow | MemlockLimited
            | AdapterHot | CableHot | OpticalPowerLow => Severity::Warning,
            PortDown | LinkErrors | ConstraintErrors | CounterSaturated | NodeDescription => {
                Severity::Notice
            }
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub kind: Kind,
    pub severity: Severity,
    /// Names the adapter or port, if it is about one.
    pub cause: String,
    pub advice: String,
}

impl Finding {
    pub fn new(kind: Kind, cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { kind, severity: kind.severity(), cause: cause.into(), advice: advice.into() }
    }

    fn unreadable(cause: impl Into<String>) -> Self {
        Self::new(
            Kind::Unreadable,
            cause,
            "Look for the driver's messages with `dmesg | grep hfi`.",
        )
    }

    fn about(self, subject: &str) -> Self {
        Self { cause: format!("{subject}: {}", self.cause), ..self }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Expectations {
    /// Without a number, one Active port is enough, and a node with no card is healthy.
    pub active_ports: Option<usize>,
    /// For a site that has chosen a source without link quality.
    pub does_without_link_quality: bool,
}

impl Expectations {
    pub fn new(active_ports: Option<usize>, named_source: Option<Source>) -> Self {
        Self { active_ports, does_without_link_quality: named_source == Some(Source::Sysfs) }
    }
}

/// The worst come first.
pub fn findings(snapshot: &Snapshot, expectations: Expectations) -> Vec<Finding> {
    let mut findings = node::findings(snapshot, expectations);
    for (adapter, port) in snapshot.omni_path_ports() {
        let subject = port_name(adapter, port);
        findings.extend(port::findings(port, expectations).map(|finding| finding.about(&subject)));
    }
    findings.sort_by_key(|finding| Reverse(finding.severity));
    findings
}

pub fn port_name(adapter: &Adapter, port: &Port) -> String {
    format!("{} port {}", adapter.name, port.number)
}
