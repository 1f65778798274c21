//! Asks the subnet administrator in the master Fabric Manager. Nothing else leaves the node.
//!
//! Each query gives `None`, and sends nothing, while the port may not make it.

use crate::decode::mad::Query;
use crate::decode::{administration, sysfs};
use crate::model::{Failure, Guid, Manager, PortState, VFabric};
use crate::source::agent::Agent;
use crate::source::{DevicePort, Directory};

/// The capability that a subnet manager sets on its port for as long as it runs.
const IS_SUBNET_MANAGER: u32 = 1 << 1;

pub type Answer<T> = Result<Option<T>, Failure>;

pub struct Administrator {
    pub agent: Agent,
    files: Directory,
}

impl Administrator {
    pub fn new(port: &DevicePort) -> Self {
        Self { agent: Agent::new(port), files: port.directory("") }
    }

    pub fn vfabrics(&mut self) -> Answer<Vec<VFabric>> {
        self.ask(Query::VFabrics, administration::vfabrics)
    }

    pub fn node_name(&mut self, node: Guid) -> Answer<Option<String>> {
        self.ask(Query::Node(node), |table| administration::node_name(table, node))
    }

    pub fn managers(&mut self) -> Answer<Vec<Manager>> {
        if !(self.runs_manager()? && self.agent.holds_full_key()) {
            return Ok(None);
        }
        self.ask(Query::Managers, administration::managers)
    }

    pub fn runs_manager(&mut self) -> Result<bool, Failure> {
        let capabilities: u32 = self.files.visit()?.read("cap_mask", sysfs::hexadecimal)?;
        Ok(capabilities & IS_SUBNET_MANAGER != 0)
    }

    /// A query to the master then does not leave the port.
    pub fn runs_master(&mut self) -> Result<bool, Failure> {
        Ok(self.runs_manager()? && self.is_active()? && {
            let mut lid = |file| self.files.read(file, sysfs::hexadecimal::<u32>);
            lid("lid")? == lid("sm_lid")?
        })
    }

    fn is_active(&mut self) -> Result<bool, Failure> {
        Ok(self.files.visit()?.read("state", sysfs::port_state)? == PortState::ACTIVE)
    }

    fn ask<T>(&mut self, query: Query, decode: impl Fn(&[u8]) -> Result<T, Failure>) -> Answer<T> {
        if !self.is_active()? {
            return Ok(None);
        }
        decode(&self.agent.ask(query)?).map(Some)
    }
}
