//! The time that a port has waited to send, from the chip's own count of clock cycles.
//!
//! PortStatus has only flit times, which the driver scales by the lanes that were in use. These
//! files mean the same whatever the lanes and the source, and cost no firmware command.

use super::{DevicePort, Directory};
use crate::decode::sysfs;
use crate::model::{Failure, Faults, VlSet, Waits};

const CYCLES_PER_SECOND: f64 = 805e6;

pub struct WaitFiles(Directory);

impl WaitFiles {
    pub fn new(port: &DevicePort) -> Self {
        Self(port.directory("hw_counters"))
    }

    pub fn read(&mut self, vls: VlSet, faults: &mut Faults) -> Result<Waits, Failure> {
        let Some(files) = faults.optional(self.0.visit()) else { return Ok(Waits::default()) };
        let mut seconds = |file: &str| {
            let cycles = faults.optional(files.read_short(file, sysfs::count))?;
            Some(cycles as f64 / CYCLES_PER_SECOND)
        };
        let port = seconds("TxWait");
        let vls = vls.iter().filter_map(|vl| Some((vl, seconds(&format!("TxWaitVL{vl}"))?)));
        Ok(Waits { port, vls: vls.collect() })
    }
}
