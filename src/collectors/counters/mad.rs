//! Counters from a PortStatus query of our own.

use super::{CounterSource, Depth};
use crate::decode::mad::{Query, STATUS_INVALID_FIELD};
use crate::decode::port_status;
use crate::model::{Counters, Failure, Faults, Reason, VlSet};
use crate::source::DevicePort;
use crate::source::agent::Agent;

pub struct Mad(Agent);

impl Mad {
    pub fn new(port: &DevicePort) -> Self {
        Self(Agent::new(port))
    }

    fn port_status(&mut self, vls: VlSet) -> Result<Counters, Failure> {
        let port = self.0.port().number;
        port_status::decode(&self.0.ask(Query::PortStatus { port, vls })?, port)
    }
}

impl CounterSource for Mad {
    fn read(&mut self, _: Depth, _: &mut Faults) -> Result<Counters, Failure> {
        let may_have_fewer_vls = self.0.port().family().firmware_answers;
        match self.port_status(VlSet::ALL) {
            Err(failure)
                if may_have_fewer_vls
                    && failure.reason == Reason::Refused(STATUS_INVALID_FIELD) =>
            {
                self.port_status(VlSet::BASIC)
            }
            result => result,
        }
    }
}
