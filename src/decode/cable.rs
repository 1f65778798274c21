//! A QSFP cable's memory (SFF-8636). Offsets here are addresses in that memory.

use std::array;
use std::ops::Range;

use super::Fields;
use super::mad::CableBlock;
use crate::model::{Cable, CableKind, Cage, Failure, Monitor, Monitors, Thresholds};

pub const MEMORY_BYTES: usize = 640;
pub const SERIAL_NUMBER: Range<usize> = 196..212;
/// Status, monitors, make and thresholds. None tells one cable from another of its kind.
pub const ANONYMOUS: [Range<usize>; 6] = [0..30, 34..58, 128..196, 220..223, 512..536, 560..584];
pub const QSFP_IDENTIFIERS: [u8; 3] = [0x0c, 0x0d, 0x11];
const NO_SEPARABLE_CONNECTOR: u8 = 0x23;

/// The blocks that have been read, each at its own address.
pub struct Memory([u8; MEMORY_BYTES]);

impl Default for Memory {
    fn default() -> Self {
        Self([0; MEMORY_BYTES])
    }
}

impl Memory {
    pub fn insert(&mut self, block: CableBlock, data: &[u8]) -> Result<(), Failure> {
        let data = Fields::new(data, block.bytes(), "CableInfo")?;
        self.0[block as usize..][..block.bytes()].copy_from_slice(data.0);
        Ok(())
    }

    /// Needs the blocks `Product` and `Serial`.
    pub fn cage(&self) -> Cage {
        let fields = Fields(&self.0);
        if !QSFP_IDENTIFIERS.contains(&fields.u8(128)) {
            return Cage::Undecoded;
        }
        let kind = match fields.u8(147) >> 4 {
            0xa | 0xb => CableKind::PassiveCopper,
            0xc.. => CableKind::ActiveCopper,
            8 => CableKind::Other,
            _ if fields.u8(130) == NO_SEPARABLE_CONNECTOR => CableKind::ActiveOptical,
            _ => CableKind::OpticalTransceiver,
        };
        // In a transceiver this byte is its reach, not the length of the fibre.
        let has_length = !matches!(kind, CableKind::OpticalTransceiver | CableKind::Other);
        Cage::Holds(Cable {
            seating: 0,
            vendor: fields.text(148, 16),
            part_number: fields.text(168, 16),
            revision: fields.text(184, 2),
            serial_number: fields.text(SERIAL_NUMBER.start, SERIAL_NUMBER.len()),
            kind,
            length_meters: Some(fields.u8(146)).filter(|&meters| has_length && meters > 0),
            measures_transmit_power: fields.u8(220) & 0b100 != 0,
        })
    }

    /// Needs the blocks `Monitors`, `Thresholds` and `MoreThresholds`.
    pub fn monitors(&self, cable: &Cable) -> Monitors {
        let celsius = |raw: u16| f64::from(raw as i16) / 256.0;
        let volts = |raw: u16| f64::from(raw) / 1e4;
        let watts = |raw: u16| f64::from(raw) / 1e7;
        let amperes = |raw: u16| f64::from(raw) / 5e5;
        let single = |value, thresholds, unit| Monitor {
            value: self.group(value, unit).map(|[value]| value),
            thresholds: self.thresholds(thresholds, unit),
        };
        let per_lane = |measured: bool, values, thresholds, unit| Monitor {
            value: self.group(values, unit).filter(|_| measured),
            thresholds: self.thresholds(thresholds, unit).filter(|_| measured),
        };
        let optical = cable.kind.is_optical();
        Monitors {
            temperature: single(22, 512, celsius as Unit),
            supply: single(26, 528, volts),
            receive_power: per_lane(optical, 34, 560, watts as Unit),
            transmit_bias: per_lane(optical, 42, 568, amperes),
            transmit_power: per_lane(optical && cable.measures_transmit_power, 50, 576, watts),
        }
    }

    fn thresholds(&self, address: usize, unit: Unit) -> Option<Thresholds> {
        let [high_alarm, low_alarm, high_warning, low_warning] = self.group(address, unit)?;
        Some(Thresholds { high_alarm, low_alarm, high_warning, low_warning })
    }

    /// A module leaves all of a group at zero when it does not implement it, and a module that
    /// does not answer reads as all ones.
    fn group<const N: usize>(&self, address: usize, unit: Unit) -> Option<[f64; N]> {
        let raw: [u16; N] = array::from_fn(|index| Fields(&self.0).u16(address + 2 * index));
        (raw != [0; N] && raw != [u16::MAX; N]).then(|| raw.map(unit))
    }
}

type Unit = fn(u16) -> f64;
