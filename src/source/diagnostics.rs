//! The driver's own counters. Reading them sends 24 commands to the link's firmware.

use super::registers::Registers;
use super::{DevicePort, infiniband};
use crate::model::diagnostic_table::{DIAGNOSTICS, Diagnostics};
use crate::model::{Failure, Faults};

/// Also gives those of the adapter, which are the same through each of its ports.
pub fn read(port: &DevicePort, faults: &mut Faults) -> Result<Diagnostics, Failure> {
    if port.device.is_infiniband() {
        return Ok(infiniband::read_diagnostics(port, faults));
    }
    let mut registers = Registers::new(port);
    let mut diagnostics = Diagnostics::default();
    if faults.optional(registers.visit()).is_none() {
        return Ok(diagnostics);
    }
    let link_was_up = registers.link_is_up();
    for row in DIAGNOSTICS {
        for &file in row.registers {
            let applies = !row.is_per_port() || registers.should_have(file);
            if applies && let Some(count) = faults.optional(registers.read(file)) {
                diagnostics.0.insert(file, u128::from(count) * u128::from(row.scale));
            }
        }
    }
    if !(link_was_up && registers.link_is_up()) {
        let untrusted = DIAGNOSTICS.iter().filter(|row| row.needs_link);
        for file in untrusted.flat_map(|row| row.registers) {
            diagnostics.0.remove(file);
        }
    }
    Ok(diagnostics)
}
