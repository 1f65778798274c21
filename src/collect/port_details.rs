//! What is read about a port in the background, and again at once when its link changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::time::Instant;

use super::background::{Background, When};
use super::fabric::FabricWatch;
use super::link_downs::recent_link_downs;
use super::{Context, Purpose};
use crate::model::diagnostic_table::Diagnostics;
use crate::model::{
    Cable, Cage, Collector, CounterId, Lid, Monitors, Port, PortState, Reading, VirtualLane,
    VlBuffer, VlSet, VlSetup,
};
use crate::source::agent::Agent;
use crate::source::diagnostics::DiagnosticFiles;
use crate::source::{DevicePort, cable, vl};

pub struct PortDetails {
    port: DevicePort,
    purpose: Purpose,
    cable_interval: std::time::Duration,
    seen: Mutex<Seen>,
    vl_setup: Background<BTreeMap<u8, VlSetup>>,
    vl_buffers: Background<BTreeMap<u8, VlBuffer>, Agent>,
    cage: Background<Option<Cage>, Agent>,
    monitors: Background<Monitors, Agent>,
    diagnostics: Background<Arc<Diagnostics>, DiagnosticFiles>,
    pub fabric: Option<FabricWatch>,
}

#[derive(Default)]
struct Seen {
    link: Option<Landmarks>,
    counted_vls: VlSet,
    /// `None` while a change of the link may have brought new ones.
    shown_vls: Option<VlSet>,
    monitored: Option<Cable>,
}

/// The parts of a reading that change along with the cable or the port's configuration.
#[derive(Clone, Copy, PartialEq)]
struct Landmarks {
    state: Option<PortState>,
    lid: Option<Lid>,
    link_downed: Option<u64>,
    answering: Option<Answering>,
}

/// Other subnet queries are sent only to a port that has answered PortInfo.
#[derive(Clone, Copy, PartialEq)]
struct Answering {
    operational_vls: u8,
    buffer_unit_bytes: u64,
    takes_qsfp_cable: bool,
}

impl PortDetails {
    pub fn new(context: &Arc<Context>, port: &DevicePort) -> Self {
        let settings = &context.settings;
        Self {
            port: port.clone(),
            purpose: settings.purpose,
            cable_interval: settings.cable_interval,
            seen: Mutex::default(),
            vl_setup: Background::new(context, Collector::VL, port, ()),
            vl_buffers: Background::new(context, Collector::VL, port, Agent::new(port)),
            cage: Background::new(context, Collector::CABLE, port, Agent::new(port)),
            monitors: Background::every(
                settings.cable_interval,
                context,
                Collector::CABLE,
                port,
                Agent::new(port),
            ),
            diagnostics: Background::new(
                context,
                Collector::DIAGNOSTICS,
                port,
                DiagnosticFiles::new(port),
            ),
            fabric: FabricWatch::new(context, port),
        }
    }

    pub fn vls_shown(&self) -> VlSet {
        self.seen.lock().shown_vls.unwrap_or(VlSet::ALL)
    }

    pub fn notice(&self, reading: &Reading) {
        if let Some(fabric) = &self.fabric {
            fabric.notice(reading);
        }
        let landmarks = Landmarks {
            state: reading.link.state,
            lid: reading.link.lid,
            link_downed: reading.counters.port[CounterId::LINK_DOWNED],
            answering: reading.info.map(|info| Answering {
                operational_vls: info.operational_vls,
                buffer_unit_bytes: info.buffer_unit_bytes,
                takes_qsfp_cable: info.takes_qsfp_cable,
            }),
        };
        let mut seen = self.seen.lock();
        for (vl, _) in reading.counters.vls.iter().filter(|(_, counts)| counts.has_counted()) {
            seen.counted_vls.insert(*vl);
        }
        let has_changed = seen.link.replace(landmarks) != Some(landmarks);
        seen.shown_vls.take_if(|_| has_changed);
        drop(seen);
        if has_changed {
            // If no answer comes, the old cable must not stand in for a new one.
            self.cage.forget();
            self.refresh(When::Now);
        }
    }

    pub fn refresh(&self, when: When) {
        let Some(link) = self.seen.lock().link else { return };
        let (port, has_lid) = (self.port.clone(), link.lid.is_some_and(Lid::is_assigned));
        self.vl_setup.refresh(when, move |(), faults| Ok(vl::read_setup(&port, has_lid, faults)));
        self.diagnostics.refresh(when, |files, faults| Ok(Arc::new(files.read(faults))));

        match link.answering {
            Some(answer) => self
                .vl_buffers
                .refresh(when, move |agent, _| vl::read_buffers(agent, answer.buffer_unit_bytes)),
            None => self.vl_buffers.forget(),
        }
        let is_up = link.state.is_some_and(PortState::is_up);
        // No cable is swapped under a link that stays up. Under a dead one, only asking tells.
        let when = if is_up { when } else { When::Now };
        match link.answering.filter(|answer| answer.takes_qsfp_cable) {
            Some(_) => self.cage.refresh(when, move |agent, _| cable::read_cage(agent, is_up)),
            None => self.cage.forget(),
        }
    }

    pub async fn refresh_monitors(&self, deadline: Instant) {
        let cage = self.cage.get(deadline).await.flatten();
        self.follow_cable(cage.as_ref());
        self.read_monitors_if_due();
    }

    /// One cable's readings must not appear beside another's serial number.
    fn follow_cable(&self, cage: Option<&Cage>) {
        let cable = cage.and_then(Cage::cable).filter(|cable| cable.kind.has_monitors());
        let mut seen = self.seen.lock();
        if seen.monitored.as_ref() != cable {
            seen.monitored = cable.cloned();
            drop(seen);
            self.monitors.forget();
            self.read_monitors_if_due();
        }
    }

    fn read_monitors_if_due(&self) {
        if let Some(cable) = self.seen.lock().monitored.clone() {
            let (purpose, interval) = (self.purpose, self.cable_interval);
            self.monitors.refresh(When::IfDue, move |agent, _| match purpose {
                Purpose::Dump => cable::recall_monitors(agent, &cable, interval),
                _ => cable::read_monitors(agent, &cable),
            });
        }
    }

    pub async fn complete(&self, reading: Reading, deadline: Instant) -> Port {
        let cage = self.cage.get(deadline).await.flatten();
        self.follow_cable(cage.as_ref());
        Port {
            number: self.port.number,
            vls: self.virtual_lanes(&reading, deadline).await,
            is_infiniband: self.port.device.is_infiniband(),
            fabric: self.fabric.as_ref().map_or_default(|it| it.known(&reading)),
            reading,
            cage,
            monitors: self.monitors.get(deadline).await.unwrap_or_default(),
            diagnostics: self.diagnostics.get(deadline).await.unwrap_or_default(),
            recent_link_downs: match self.purpose {
                Purpose::Daemon | Purpose::Dump => 0,
                Purpose::Report | Purpose::Verdict => recent_link_downs(&self.port),
            },
        }
    }

    async fn virtual_lanes(&self, reading: &Reading, deadline: Instant) -> Vec<VirtualLane> {
        if self.port.device.is_infiniband() {
            return Vec::new();
        }
        let mut setups = self.vl_setup.get(deadline).await.unwrap_or_default();
        let buffers = self.vl_buffers.get(deadline).await.unwrap_or_default();
        let counted = self.seen.lock().counted_vls;
        let lane = |number| {
            let setup = setups.remove(&number).unwrap_or_default();
            let is_configured =
                setup.service_levels.as_ref().is_some_and(|levels| !levels.is_empty());
            (VlSet::BASIC.contains(number) || is_configured || counted.contains(number)).then(
                || VirtualLane {
                    number,
                    counts: reading.counters.vl(number).copied().unwrap_or_default(),
                    seconds_waited: reading.waits.of_vl(number),
                    setup,
                    buffer: buffers.get(&number).copied(),
                },
            )
        };
        let lanes: Vec<_> = VlSet::ALL.iter().filter_map(lane).collect();
        self.seen.lock().shown_vls = Some(lanes.iter().map(|lane| lane.number).collect());
        lanes
    }
}
