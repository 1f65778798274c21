//! The time that a port has waited to send, from the chip's own count of clock cycles.
//!
//! PortStatus has only flit times, which the driver scales by the lanes that were in use. These
//! files mean the same whatever the lanes and the source, and cost no firmware command.

use super::sysfs::FLIT_TIMES_PER_CYCLE;
use crate::decode::sysfs;
use crate::model::{CounterId, Counters, Counts, Failure, Family, Faults, VlSet};
use crate::source::{DevicePort, Directory};

/// Seconds with data queued but not sent.
#[derive(Debug, Default)]
pub struct Waits {
    pub port: Option<f64>,
    pub vls: Vec<(u8, f64)>,
}

impl Waits {
    pub fn of_sysfs(counters: &Counters, family: &Family) -> Self {
        const WAIT: CounterId = CounterId::named("transmit_wait_flits");
        let seconds = |counts: &Counts| {
            Some((counts[WAIT]? / FLIT_TIMES_PER_CYCLE) as f64 / family.wait_hertz?)
        };
        let vls = counters.vls.iter().filter_map(|(vl, counts)| Some((*vl, seconds(counts)?)));
        Self { port: seconds(&counters.port), vls: vls.collect() }
    }
}

pub struct WaitFiles {
    files: Directory,
    hertz: f64,
}

impl WaitFiles {
    pub fn new(port: &DevicePort) -> Option<Self> {
        Some(Self { hertz: port.family().wait_hertz?, files: port.directory("hw_counters") })
    }

    pub fn read(&mut self, vls: VlSet, faults: &mut Faults) -> Result<Waits, Failure> {
        let Some(files) = faults.optional(self.files.visit()) else { return Ok(Waits::default()) };
        let mut seconds = |file: &str| {
            let cycles = faults.optional(files.read_short(file, sysfs::count))?;
            Some(cycles as f64 / self.hertz)
        };
        let port = seconds("TxWait");
        let vls = vls.iter().filter_map(|vl| Some((vl, seconds(&format!("TxWaitVL{vl}"))?)));
        Ok(Waits { port, vls: vls.collect() })
    }
}
