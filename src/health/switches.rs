//! Findings about the links of the whole fabric. They are no part of this node's verdict.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::growth::Growth;
use super::history::{CONSTRAINT_ERRORS, REPLAYS};
use super::{Finding, Kind, Policy, Severity, counters, link};
use crate::model::{
    Connection, CounterId, Difference, End, FabricMap, LINK_ERRORS, NeighborKind, PortState,
    Snapshot, Sweep, SwitchPort,
};

/// In seconds: for how long a link that has gone is remembered.
const MEMORY: f64 = 86_400.0;
/// In seconds. A slow scrape can bring a sweep that is this much older than the last poll's.
const LONGEST_OVERTAKING: f64 = 300.0;

/// What both ends of a link show is there once. Each may name a counter.
#[derive(Debug, Default)]
pub struct LinkFindings(pub BTreeMap<(Connection, Kind, Option<String>), Severity>);

/// It is kept in memory only, as it begins anew wherever the master moves.
#[derive(Default)]
pub struct SwitchHistory {
    ports: BTreeMap<End, Past>,
    sweeps: Vec<Sweep>,
    findings: Arc<LinkFindings>,
}

#[derive(Default)]
struct Past {
    peer: Option<End>,
    is_between_switches: bool,
    seen_at: f64,
    link_downed: Option<u64>,
    link_downs: Growth,
    errors: [Growth; LINK_ERRORS.len()],
    constraint_errors: [Growth; CONSTRAINT_ERRORS.len()],
    replays: Growth,
}

impl SwitchHistory {
    /// Judges each sweep once.
    pub fn observe(&mut self, snapshot: &Snapshot, policy: &Policy) -> Arc<LinkFindings> {
        let maps = snapshot.fabrics();
        let sweeps = Vec::from_iter(maps.iter().map(|map| map.sweep));
        if sweeps != self.sweeps {
            let mut findings = LinkFindings::default();
            for map in maps {
                self.follow(map);
                self.judge(map, policy, &mut findings);
            }
            (self.sweeps, self.findings) = (sweeps, findings.into());
        }
        Arc::clone(&self.findings)
    }

    fn follow(&mut self, map: &FabricMap) {
        let now = map.sweep.start.as_secs_f64();
        for port in &map.ports {
            self.ports.entry(port.end).or_default().observe(port, now);
        }
        self.ports.retain(|_, past| {
            // Link-downs also grow old while the link is down.
            past.link_downs.add(Kind::Flapping, now, None);
            now - past.seen_at < MEMORY
        });
    }

    fn judge(&self, map: &FabricMap, policy: &Policy, findings: &mut LinkFindings) {
        let mut add = |link: Connection, finding: Finding| {
            if let Some(Finding { kind, severity, labels, .. }) = policy.weigh(finding) {
                findings.0.insert((link, kind, labels.case.map(|(_, counter)| counter)), severity);
            }
        };
        for (port, other) in map.links() {
            let ends = [port].into_iter().chain(other);
            let qualities = ends.clone().filter_map(SwitchPort::link_quality);
            let quality = link::low_quality(qualities.filter(|&it| it > 0).min(), policy);
            let found = ends.flat_map(|end| self.ports[&end.end].findings(end, policy));
            found.chain(quality).for_each(|it| add(map.connection([port.end, port.peer]), it));
        }
        for (difference, link) in &map.differences {
            add(link.clone(), of_difference(*difference));
        }
        for (ends, past) in self.lost_links(map) {
            let link = map.connection(ends);
            let is_missing = map.differences.iter().any(|(_, planned)| planned.ends == link.ends);
            let down = (!is_missing).then(|| Kind::PortDown.found("the link is down"));
            if let Some(finding) = link::flaps(&past.link_downs, policy).or(down) {
                add(link, finding);
            }
        }
    }

    /// Between two switches that are both still there. A node's link goes whenever the node does.
    fn lost_links(&self, map: &FabricMap) -> impl Iterator<Item = ([End; 2], &Past)> {
        let between = self.ports.iter().filter(|(_, past)| past.is_between_switches);
        let is_free = |end: &End| map.port(*end).is_none() && map.node(end.guid).is_some();
        let links = between.filter_map(|(&end, past)| Some(([end, past.peer?], past)));
        links.filter(move |(ends, _)| ends.is_sorted() && ends.iter().all(is_free))
    }
}

fn of_difference(difference: Difference) -> Finding {
    let finding = match difference {
        Difference::Missing | Difference::MissingNode => Kind::LinkMissing.found("no link"),
        Difference::Unexpected => Kind::LinkUnexpected.found("a link that is not planned"),
        Difference::Miscabled => Kind::LinkMiscabled.found("a link to another port"),
    };
    // It may be power saving.
    let is_routine = difference == Difference::MissingNode;
    Finding { severity: if is_routine { Severity::Notice } else { finding.severity }, ..finding }
}

impl Past {
    fn observe(&mut self, port: &SwitchPort, now: f64) {
        if self.peer != Some(port.peer) {
            let is_between_switches =
                port.info.neighbor.is_some_and(|it| it.kind == NeighborKind::Switch);
            *self = Self { peer: Some(port.peer), is_between_switches, ..Self::default() };
        } else if (0.0..LONGEST_OVERTAKING).contains(&(self.seen_at - now)) {
            // Its counters are lower than those that we have, and would pass for a clear.
            return;
        }
        self.seen_at = now;
        let link_downed = port.count(CounterId::LINK_DOWNED);
        let has_fallen = link_downed.is_some_and(|it| self.link_downed.replace(it) != Some(it));
        // A node that reboots takes its link down, perhaps with errors. Only the node can tell why.
        if self.is_between_switches {
            self.link_downs.observe(Kind::Flapping, now, link_downed);
        } else if has_fallen {
            self.errors.iter_mut().for_each(Growth::interrupt);
        }
        for (growth, id) in self.errors.iter_mut().zip(LINK_ERRORS) {
            growth.observe(Kind::LinkErrors, now, port.count(id));
        }
        for (growth, id) in self.constraint_errors.iter_mut().zip(CONSTRAINT_ERRORS) {
            growth.observe(Kind::ConstraintErrors, now, port.count(id));
        }
        self.replays.observe(Kind::ReplaysHigh, now, port.count(REPLAYS));
    }

    fn findings(&self, SwitchPort { info, .. }: &SwitchPort, policy: &Policy) -> Vec<Finding> {
        // What this host expects of its own link holds for other nodes too, but not between switches.
        let is_open = self.is_between_switches || policy.expect_rates.is_empty();
        let held = (info.state != PortState::ACTIVE).then(|| Kind::PortDown.found("not Active"));
        // The manager sees replays only in steps of thousands, too coarse for `replays-rising`.
        let replays =
            counters::replays(self.replays.rate(), info.capacity(), &[Kind::ReplaysHigh], policy);
        let mut found = Vec::from_iter(link::reductions(info, is_open));
        found.extend([held, link::flaps(&self.link_downs, policy), replays].into_iter().flatten());
        let errors = self.errors.iter().zip(LINK_ERRORS).map(|it| (Kind::LinkErrors, it));
        let refusals = self.constraint_errors.iter().zip(CONSTRAINT_ERRORS);
        for (kind, (growth, id)) in errors.chain(refusals.map(|it| (Kind::ConstraintErrors, it))) {
            let increase = counters::increase(kind, growth, id.vendor_name, policy);
            found.extend(increase.map(|finding| finding.case("counter", id.name)));
        }
        found
    }
}
