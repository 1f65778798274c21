//! What a site expects of a node, and what it makes of the findings.

use std::cmp::Reverse;

use super::{Finding, Kind, Limit, Severity, Verdict};
use crate::model::Guid;

#[derive(Debug, Clone, Default)]
pub struct Policy {
    /// Without a number, one Active port is enough, and a node with no card is healthy.
    pub expect_ports: Option<usize>,
    /// In Gb/s.
    pub expect_rates: Vec<f64>,
    /// Those two are for Omni-Path, and these for InfiniBand.
    pub expect_infiniband_ports: Option<usize>,
    pub expect_infiniband_rates: Vec<f64>,
    pub expect_subnet_prefixes: Vec<Guid>,
    pub expect_p_keys: Vec<u16>,
    pub expect_psm2: bool,
    pub fail_on: Vec<Kind>,
    pub ignore: Vec<Kind>,
    /// In place of the table's. The last one counts.
    pub limits: Vec<(Kind, f64)>,
}

impl Policy {
    /// The site's own, if it has set one.
    pub(super) fn limit(&self, kind: Kind) -> Option<f64> {
        self.limits.iter().rfind(|(of, _)| *of == kind).map(|(_, limit)| *limit)
    }

    pub(super) fn is_past(&self, kind: Kind, value: f64) -> bool {
        let limit = |usual| self.limit(kind).unwrap_or(usual);
        match kind.row().limit {
            Limit::Above(usual) => value > limit(usual),
            Limit::AtLeast(usual) => value >= limit(usual),
            Limit::AtMost(usual) => value <= limit(usual),
            Limit::NoLimit | Limit::Makers => unreachable!("the table has no number for {kind}"),
        }
    }

    fn failures(&self) -> impl Iterator<Item = Kind> {
        self.fail_on.iter().copied().chain(self.expect_psm2.then_some(Kind::Psm2Unusable))
    }

    /// With the severity that the site gives it, or `None` if the site ignores it.
    pub(super) fn weigh(&self, mut finding: Finding) -> Option<Finding> {
        if self.failures().any(|kind| kind == finding.kind) {
            finding.severity = Severity::Failure;
        }
        (!self.ignore.contains(&finding.kind)).then_some(finding)
    }

    pub(super) fn apply(&self, findings: Vec<Finding>, can_see: impl Fn(Kind) -> bool) -> Verdict {
        let mut findings = Vec::from_iter(findings.into_iter().filter_map(|it| self.weigh(it)));
        for kind in self.failures().filter(|kind| !self.ignore.contains(kind)) {
            if !can_see(kind) && !findings.iter().any(|finding| finding.kind == kind) {
                let why = match kind.row().window.is_zero() {
                    true => "it cannot be read",
                    false => "no daemon or timer has a history of it",
                };
                findings.push(Kind::Unreadable.found(format!("cannot tell {kind}, as {why}")));
            }
        }
        findings.sort_by_key(|finding| Reverse(finding.severity));
        Verdict(findings)
    }
}
