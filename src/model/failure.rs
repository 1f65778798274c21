//! Why a value is unknown.

use std::fmt::{self, Display};
use std::io;

use strum::IntoStaticStr;

use super::Source;

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    Missing,
    PermissionDenied,
    /// The port answers subnet management queries only with an M_Key.
    Protected,
    Timeout,
    /// A reply came with this status in place of data.
    Refused(u16),
    /// As a healthy card of its family may. It is no fault.
    Declined,
    Malformed,
    Failed,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Failure {
    pub reason: Reason,
    pub message: String,
}

impl Failure {
    pub fn new(reason: Reason, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { reason, message }
    }

    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(Reason::Malformed, message)
    }

    pub fn io(subject: impl Display, error: &io::Error) -> Self {
        let reason = match error.kind() {
            io::ErrorKind::NotFound => Reason::Missing,
            io::ErrorKind::PermissionDenied => Reason::PermissionDenied,
            io::ErrorKind::TimedOut => Reason::Timeout,
            _ => Reason::Failed,
        };
        Self::new(reason, format!("{subject}: {error}"))
    }

    /// Whether this is how the node is set up, rather than something going wrong.
    pub fn is_lack_of_access(&self) -> bool {
        matches!(self.reason, Reason::Missing | Reason::PermissionDenied | Reason::Protected)
    }

    pub fn explained(&self, source: Source) -> String {
        format!("because {source} failed: {self}. To fix this, {}", self.remedy(source))
    }

    /// What an administrator can do when `source` fails in this way.
    pub fn remedy(&self, source: Source) -> &'static str {
        match (source, self.reason) {
            (_, Reason::Protected) => {
                "set the Fabric Manager's M_Key protection to 1 or less; to have the port asked \
                again at once, delete the m-key file in /run/omnipath-exporter"
            }
            (Source::Mad, Reason::Missing) => {
                "load the module with `modprobe ib_umad`, and in a container mount /dev/infiniband"
            }
            (Source::Mad | Source::Opapmaquery, Reason::PermissionDenied) => {
                "run it as root; the service gets its access from the packages' udev rule"
            }
            (Source::Opapmaquery, Reason::Missing) => {
                "install opa-basic-tools, or give --path.opapmaquery"
            }
            (Source::Opapmaquery, _) => {
                "check that `opapmaquery` works for this user; it needs access to /dev/infiniband"
            }
            (Source::Sysfs, Reason::Missing) => {
                "in a container, mount the host's /sys and give --path.sysfs"
            }
            _ => "look for the driver's messages with `dmesg | grep hfi`",
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The failures of one read that each cost a single value.
#[derive(Debug, Default)]
pub struct Faults(pub Vec<Failure>);

impl Faults {
    /// Unwraps a value that should be there.
    pub fn required<T>(&mut self, result: Result<T, Failure>) -> Option<T> {
        result.map_err(|it| self.0.extend((it.reason != Reason::Declined).then_some(it))).ok()
    }

    /// Unwraps a value that some kernels and drivers do not offer.
    pub fn optional<T>(&mut self, result: Result<T, Failure>) -> Option<T> {
        match result {
            Err(failure) if failure.reason == Reason::Missing => None,
            other => self.required(other),
        }
    }
}
