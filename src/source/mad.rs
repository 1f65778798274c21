//! Counters from a PortStatus query of our own.

use std::time::Duration;

use super::agent::Agent;
use super::{CounterSource, Depth, DevicePort};
use crate::decode::mad::{Query, STATUS_INVALID_FIELD};
use crate::decode::port_status;
use crate::model::{Counters, Failure, Faults, Generation, Reason, VlSet};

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
    fn read(&mut self, _: Depth, _: Duration, _: &mut Faults) -> Result<Counters, Failure> {
        // Which VLs a CN5000 accepts is unconfirmed.
        let may_have_fewer_vls = self.0.port().device.generation == Generation::Cn5000;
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
