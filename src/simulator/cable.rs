//! A simulated cable, and its memory.

use super::put;
use crate::decode::cable::MEMORY_BYTES;
use crate::model::CABLE_LANES;

#[derive(Debug, Clone)]
pub struct SimulatedCable {
    pub is_optical: bool,
    /// Otherwise its memory follows SFF-8636.
    pub is_cmis: bool,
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
            is_cmis: false,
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
        let (free, [vendor, part_number, revision, serial]) = match self.is_cmis {
            true => ([182..200, 223..256, 400..432, 486..511], [129, 148, 164, 166]),
            false => ([30..34, 224..256, 544..560, 592..610], [148, 168, 184, 196]),
        };
        free.into_iter().for_each(|range| memory[range].fill(self.vendor_bytes));
        let part: &[u8] = if self.is_optical { b"SIM-AOC" } else { b"SIM-DAC" };
        let texts = [
            (vendor, 16, &self.vendor[..]),
            (part_number, 16, part),
            (revision, 2, b"A1"),
            (serial, 16, self.serial_number.as_bytes()),
        ];
        for (address, width, text) in texts {
            let padded = text.iter().chain(std::iter::repeat(&b' '));
            memory[address..address + width]
                .iter_mut()
                .zip(padded)
                .for_each(|(to, from)| *to = *from);
        }
        // A module with a fixed cable: an 850 nm laser, or plain copper.
        let technology = if self.is_optical { 0x0 } else { 0xa };
        let bytes = match self.is_cmis {
            true => [
                (0, 0x1e),
                (128, 0x1e),
                (203, 0x23),
                (202, 0x40 | self.meters),
                (212, technology),
                (288, 0b111),
            ],
            false => [
                (0, 0x11),
                (128, 0x11),
                (130, 0x23),
                (146, self.meters),
                (147, technology << 4),
                (220, u8::from(self.is_optical) << 2),
            ],
        };
        bytes.into_iter().for_each(|(address, byte)| memory[address] = byte);
        if self.is_optical {
            self.write_monitors(&mut memory);
        }
        memory
    }

    fn write_monitors(&self, memory: &mut [u8]) {
        // By SFF-8636, and by CMIS.
        let groups: [([usize; 2], &[u16]); 10] = [
            ([22, 14], &[((self.celsius * 256.0) as i16).cast_unsigned()]),
            ([26, 16], &[32_900]),
            ([34, 2362], &self.receive_microwatts.map(|microwatts| microwatts * 10)),
            ([42, 2346], &[3500; CABLE_LANES]),
            ([50, 2330], &[9000; CABLE_LANES]),
            ([512, 384], &[75 * 256, 0, 70 * 256, 5 * 256]),
            ([528, 392], &[36_300, 29_700, 34_600, 31_400]),
            ([560, 448], &[22_000, 500, 17_000, 1000]),
            ([568, 440], &[6000, 1000, 5500, 1500]),
            ([576, 432], &[22_000, 700, 17_000, 1400]),
        ];
        for (address, values) in groups {
            for (index, &value) in values.iter().enumerate() {
                put(memory, address[usize::from(self.is_cmis)] + 2 * index, 2, value);
            }
        }
    }
}
