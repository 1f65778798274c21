//! A finding, and the verdict that all of them add up to.

use serde::Serialize;
use strum::{Display, IntoStaticStr};

use super::table::{CABLE, PORT};
use super::{Kind, Rail};
use crate::model::Adapter;

/// Each outranks those before it. These are the words of `status`.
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

impl Severity {
    /// The word that alerts use.
    pub fn label(self) -> &'static str {
        match self {
            Self::Notice => "info",
            Self::Failure => "critical",
            Self::Warning | Self::Unknown => self.into(),
        }
    }

    pub fn status(self) -> Status {
        match self {
            Self::Notice => Status::Ok,
            Self::Warning => Status::Warning,
            Self::Unknown => Status::Unknown,
            Self::Failure => Status::Failed,
        }
    }
}

/// Its number is `check`'s exit status, and the value of `omnipath_health`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Status {
    Ok = 0,
    Warning = 1,
    Failed = 2,
    Unknown = 3,
}

/// The worst come first.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Verdict(pub Vec<Finding>);

impl Verdict {
    pub fn status(&self) -> Status {
        self.0.first().map_or(Status::Ok, |worst| worst.severity.status())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub kind: Kind,
    pub severity: Severity,
    /// Names the adapter or port, if it is about one.
    pub cause: String,
    pub advice: String,
    #[serde(flatten)]
    pub labels: Labels,
}

/// What a finding is about. The neighbour and the cable are the last that were known.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Labels {
    pub device: Option<String>,
    pub port: Option<u8>,
    pub neighbor_guid: Option<String>,
    pub neighbor_port: Option<u8>,
    pub cable_serial: Option<String>,
    /// A further label and its value, which tell cases of one kind apart.
    #[serde(skip)]
    pub case: Option<(&'static str, String)>,
}

impl Kind {
    pub(super) fn found(self, cause: impl Into<String>) -> Finding {
        let (row, cause) = (self.row(), cause.into());
        let (severity, advice) = (row.severity, row.advice.to_owned());
        Finding { kind: self, severity, cause, advice, labels: Labels::default() }
    }
}

impl Finding {
    pub(super) fn advising(self, advice: impl Into<String>) -> Self {
        Self { advice: advice.into(), ..self }
    }

    pub(super) fn case(mut self, label: &'static str, value: impl ToString) -> Self {
        self.labels.case = Some((label, value.to_string()));
        self
    }

    pub(super) fn about_adapter(mut self, adapter: &Adapter) -> Self {
        self.labels.device = Some(adapter.name.clone());
        Self { cause: format!("{}: {}", adapter.name, self.cause), ..self }
    }

    pub(super) fn about_port(self, rail: Rail) -> Self {
        let Rail { position, adapter, port, past, .. } = rail;
        let serial = past.cable_serial.as_ref().map_or_default(|serial| format!(" {serial}"));
        let far_end = past.neighbor.map_or_default(|it| format!(" (to {it})"));
        let tool = format!("-h {position} -p {}", port.number);
        let mut cable = format!(
            "Reseat cable{serial}{far_end} at both ends, and replace it if that does not help."
        );
        if port.family.is_omni_path {
            cable += &format!(" To find it, run `opaportconfig {tool} ledon`.");
        }
        Self {
            cause: format!("{} port {}: {}", adapter.name, port.number, self.cause),
            advice: self.advice.replace(PORT, &tool).replace(CABLE, &cable),
            labels: Labels {
                device: Some(adapter.name.clone()),
                port: Some(port.number),
                neighbor_guid: past.neighbor.map(|it| it.guid.to_string()),
                neighbor_port: past.neighbor.map(|it| it.port),
                cable_serial: past.cable_serial.clone(),
                case: self.labels.case,
            },
            ..self
        }
    }
}
