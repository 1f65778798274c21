//! The driver's own counters. Reading them sends 24 commands to the link's firmware.

use super::link_block::LinkBlock;
use super::registers::Registers;
use super::{DevicePort, infiniband};
use crate::model::Faults;
use crate::model::diagnostic_table::{DIAGNOSTICS, Diagnostics};

pub struct DiagnosticFiles {
    port: DevicePort,
    link_block: LinkBlock,
}

impl DiagnosticFiles {
    pub fn new(port: &DevicePort) -> Self {
        Self { port: port.clone(), link_block: LinkBlock::default() }
    }

    /// Also gives those of the adapter, which are the same through each of its ports.
    pub fn read(&mut self, faults: &mut Faults) -> Diagnostics {
        if self.port.device.is_infiniband() {
            return infiniband::read_diagnostics(&self.port, faults);
        }
        let mut registers = Registers::new(&self.port);
        if faults.optional(registers.visit()).is_none() {
            return Diagnostics::default();
        }
        let of_link = DIAGNOSTICS.iter().filter(|row| row.needs_link).flat_map(|row| row.registers);
        let of_link: Vec<_> = of_link
            .copied()
            .filter(|file| registers.should_have(file) && registers.has(file))
            .collect();
        let link_block = self.link_block.read(&mut registers, &of_link, faults);

        let mut diagnostics = Diagnostics::default();
        for row in DIAGNOSTICS {
            for &file in row.registers {
                let count = if row.needs_link {
                    link_block.get(file).copied()
                } else if !row.is_per_port() || registers.should_have(file) {
                    faults.optional(registers.read(file))
                } else {
                    None
                };
                diagnostics
                    .0
                    .extend(count.map(|it| (file, u128::from(it) * u128::from(row.scale))));
            }
        }
        diagnostics
    }
}
