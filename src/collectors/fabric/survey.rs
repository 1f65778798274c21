//! One reading of the fabric: its shape from the subnet administrator, and the counters of one
//! sweep from the performance administrator. No query goes to a switch.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::topology_file::TopologyFile;
use super::{Fabric, cabling};
use crate::collectors::fabric_manager::administrator::Administrator;
use crate::decode::mad::Query;
use crate::decode::switches;
use crate::model::{FabricMap, FabricNode, Failure, Faults, Reason, Sweep, SwitchPort};
use crate::source::DevicePort;
use crate::source::agent::Agent;

/// Bounds the replies that are held at once.
const SWITCHES_AT_A_TIME: usize = 32;
/// A sweep stands for this many intervals, and a minute more.
const LIFETIME: u32 = 3;
/// The sweep does not know the port yet, skips it, or had no answer from it.
const NO_COUNTERS: [u16; 3] = [0x0c00, 0x1000, 0x1100];

pub struct Surveyor {
    administrator: Administrator,
    files: Vec<TopologyFile>,
    last: Option<Arc<FabricMap>>,
    /// Of the topology files, at that reading.
    file_faults: Faults,
}

impl Surveyor {
    pub fn new(port: &DevicePort, topology_files: &[PathBuf]) -> Self {
        let files = topology_files.iter().cloned().map(TopologyFile::new).collect();
        let administrator = Administrator::new(port);
        Self { administrator, files, last: None, file_faults: Faults::default() }
    }

    pub fn read(&mut self, faults: &mut Faults) -> Result<Fabric, Failure> {
        let last = self.last.take();
        if !self.administrator.runs_master()? {
            return Ok(Fabric::default());
        }
        let sweep = switches::sweep(&self.administrator.agent.ask(Query::Sweep)?)?;
        self.last = faults.required(self.check_age(sweep).and_then(|()| {
            last.filter(|map| map.sweep == sweep).map_or_else(|| self.survey(sweep), Ok)
        }));
        faults.0.extend_from_slice(&self.file_faults.0);
        Ok(Fabric { sweep: Some(sweep), map: self.last.clone(), ..Fabric::default() })
    }

    fn check_age(&self, sweep: Sweep) -> Result<(), Failure> {
        let now = self.administrator.agent.port().environment.machine.time();
        let age = now.saturating_sub(sweep.start);
        (age <= sweep.interval * LIFETIME + Duration::from_mins(1)).ok_or_else(|| {
            let message = format!("the manager's last sweep began {} s ago", age.as_secs());
            Failure::new(Reason::Failed, message)
        })
    }

    fn survey(&mut self, sweep: Sweep) -> Result<Arc<FabricMap>, Failure> {
        let agent = &mut self.administrator.agent;
        let nodes = switches::nodes(&agent.ask(Query::Nodes)?)?;
        let quarantined = switches::quarantined(&agent.ask(Query::Quarantined)?)?;
        let mut ports = Vec::new();
        for some in
            Vec::from_iter(nodes.iter().filter(|it| it.is_switch)).chunks(SWITCHES_AT_A_TIME)
        {
            ports.extend(read_ports(agent, some, sweep.id)?);
        }
        let (cable_labels, differences) = Default::default();
        let mut map = FabricMap { sweep, nodes, ports, quarantined, cable_labels, differences };
        self.compare(&mut map);
        Ok(map.into())
    }

    fn compare(&mut self, map: &mut FabricMap) {
        let mut faults = Faults::default();
        let topologies =
            Vec::from_iter(self.files.iter_mut().filter_map(|it| faults.required(it.current())));
        // With one file unread, its links would all seem unexpected.
        if faults.0.is_empty() && !topologies.is_empty() {
            faults.required(cabling::compare(map, &topologies));
        }
        self.file_faults = faults;
    }
}

fn read_ports(
    agent: &mut Agent,
    some: &[&FabricNode],
    sweep: u64,
) -> Result<Vec<SwitchPort>, Failure> {
    let tables = agent.ask_all(some.iter().map(|switch| Query::SwitchPorts(switch.lid)))?;
    let mut ports = Vec::new();
    for (switch, table) in some.iter().zip(tables) {
        ports.extend(switches::ports(&table?, switch)?.into_iter().map(|it| (switch.lid, it)));
    }
    let queries =
        ports.iter().map(|&(lid, ref it)| Query::PortCounters { sweep, lid, port: it.end.port });
    let replies = agent.ask_all(queries)?;
    let counted = ports.into_iter().zip(replies).map(|((lid, port), reply)| match reply {
        Err(Failure { reason: Reason::Refused(status), .. }) if NO_COUNTERS.contains(&status) => {
            Ok(port)
        }
        reply => {
            let counters = Some(switches::counters(&reply?, sweep, lid, port.end.port)?);
            Ok(SwitchPort { counters, ..port })
        }
    });
    counted.collect()
}
