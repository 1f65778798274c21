//! A simulated cable, and its memory (SFF-8636).

use super::put;
use crate::decode::cable::MEMORY_BYTES;
use crate::model::CABLE_LANES;

#[derive(Debug, Clone)]
pub struct SimulatedCable {
    pub is_optical: bool,
    pub vendor: Vec<u8>,
    pub serial_number: String,
    pub meters: u8,
    /// The warning is at 70.
    pub celsius: f64,
    /// The warning is at 100.
    pub receive_microwatts: [u16; CABLE_LANES],
    /// Fills the bytes that the standard leaves to the vendor.
    pub vendor_bytes: u8,
    /// It does not answer on I2C, so there is only the driver's copy of its memory.
    pub is_mute: bool,
}

impl SimulatedCable {
    pub fn optical(serial_number: &str) -> Self {
        Self {
            is_optical: true,
            vendor: b"Simulated".to_vec(),
            serial_number: serial_number.to_owned(),
            meters: 10,
            celsius: 38.5,
            receive_microwatts: [790, 805, 770, 820],
            vendor_bytes: 0,
            is_mute: false,
        }
    }

    pub fn copper(serial_number: &str) -> Self {
        Self { is_optical: false, meters: 2, ..Self::optical(serial_number) }
    }

    pub(super) fn memory(&self) -> [u8; MEMORY_BYTES] {
        let mut memory = [0; MEMORY_BYTES];
        for range in [30..34, 224..256, 544..560, 592..610] {
            memory[range].fill(self.vendor_bytes);
        }
        let part: &[u8] = if self.is_optical { b"SIM-AOC" } else { b"SIM-DAC" };
        let texts = [
            (148, 16, &self.vendor[..]),
            (168, 16, part),
            (184, 2, b"A1"),
            (196, 16, self.serial_number.as_bytes()),
        ];
        for (address, width, text) in texts {
            let padded = text.iter().chain(std::iter::repeat(&b' '));
            memory[address..address + width]
                .iter_mut()
                .zip(padded)
                .for_each(|(to, from)| *to = *from);
        }
        // A QSFP28 module with a fixed cable: an 850 nm laser, or plain copper.
        (memory[0], memory[128], memory[130], memory[146]) = (0x11, 0x11, 0x23, self.meters);
        memory[147] = if self.is_optical { 0x00 } else { 0xa0 };
        if self.is_optical {
            memory[220] = 0b100;
            self.write_monitors(&mut memory);
        }
        memory
    }

    fn write_monitors(&self, memory: &mut [u8]) {
        let groups: [(usize, &[u16]); 10] = [
            (22, &[((self.celsius * 256.0) as i16).cast_unsigned()]),
            (26, &[32_900]),
            (34, &self.receive_microwatts.map(|microwatts| microwatts * 10)),
            (42, &[3500; CABLE_LANES]),
            (50, &[9000; CABLE_LANES]),
            (512, &[75 * 256, 0, 70 * 256, 5 * 256]),
            (528, &[36_300, 29_700, 34_600, 31_400]),
            (560, &[22_000, 500, 17_000, 1000]),
            (568, &[6000, 1000, 5500, 1500]),
            (576, &[22_000, 700, 17_000, 1400]),
        ];
        for (address, values) in groups {
            for (index, &value) in values.iter().enumerate() {
                put(memory, address + 2 * index, 2, value);
            }
        }
    }
}
