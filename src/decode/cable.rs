//! A QSFP cable's memory, by SFF-8636 or CMIS. Offsets here are the addresses of CableInfo.

use std::array;
use std::ops::Range;

use super::Fields;
use super::mad::CableBlock;
use crate::model::{Cable, CableKind, Cage, Failure, Layout, Monitor, Monitors, Thresholds};

pub const MEMORY_BYTES: usize = 2432;
const NO_SEPARABLE_CONNECTOR: u8 = 0x23;

/// Where a layout has each thing.
pub struct Map {
    vendor: usize,
    part_number: usize,
    revision: usize,
    pub serial_number: Range<usize>,
    technology: usize,
    connector: usize,
    /// Temperature, supply, light received, bias and light sent: each with its thresholds.
    monitors: [(usize, usize); 5],
    /// Status, monitors, make and thresholds. None tells one cable from another of its kind.
    pub anonymous: &'static [Range<usize>],
}

const SFF_8636: Map = Map {
    vendor: 148,
    part_number: 168,
    revision: 184,
    serial_number: 196..212,
    technology: 147,
    connector: 130,
    monitors: [(22, 512), (26, 528), (34, 560), (42, 568), (50, 576)],
    anonymous: &[0..30, 34..58, 128..196, 220..223, 512..536, 560..584],
};

const CMIS: Map = Map {
    vendor: 129,
    part_number: 148,
    revision: 164,
    serial_number: 166..182,
    technology: 212,
    connector: 203,
    monitors: [(14, 384), (16, 392), (2362, 448), (2346, 440), (2330, 432)],
    anonymous: &[14..18, 128..166, 202..204, 212..213, 288..289, 384..400, 432..456, 2330..2370],
};

impl Layout {
    /// From the first byte of the block `Product`.
    pub fn of(identifier: u8) -> Option<Self> {
        match identifier {
            0x0c | 0x0d | 0x11 => Some(Self::Sff8636),
            0x18 | 0x19 | 0x1e => Some(Self::Cmis),
            _ => None,
        }
    }

    pub fn map(self) -> &'static Map {
        if self == Self::Cmis { &CMIS } else { &SFF_8636 }
    }
}

/// The blocks that have been read, each at its own address.
pub struct Memory(Vec<u8>);

impl Default for Memory {
    fn default() -> Self {
        Self(vec![0; MEMORY_BYTES])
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
        let Some(layout) = Layout::of(fields.u8(128)) else { return Cage::Undecoded };
        let (map, is_cmis) = (layout.map(), layout == Layout::Cmis);
        let kind = match fields.u8(map.technology) >> if is_cmis { 0 } else { 4 } {
            0xa | 0xb => CableKind::PassiveCopper,
            0xc..=0xf => CableKind::ActiveCopper,
            8 | 0x10.. => CableKind::Other,
            _ if fields.u8(map.connector) == NO_SEPARABLE_CONNECTOR => CableKind::ActiveOptical,
            _ => CableKind::OpticalTransceiver,
        };
        let decimeters = match is_cmis {
            true => u32::from(fields.u8(202) & 0x3f) * 10_u32.pow((fields.u8(202) >> 6).into()),
            false => u32::from(fields.u8(146)) * 10,
        };
        // A transceiver gives its reach, not the length of the fibre.
        let has_length = !matches!(kind, CableKind::OpticalTransceiver | CableKind::Other);
        Cage::Holds(Cable {
            seating: 0,
            vendor: fields.text(map.vendor, 16),
            part_number: fields.text(map.part_number, 16),
            revision: fields.text(map.revision, 2),
            serial_number: fields.text(map.serial_number.start, map.serial_number.len()),
            kind,
            layout,
            length_meters: (has_length && decimeters > 0).then(|| f64::from(decimeters) / 10.0),
            measures_transmit_power: is_cmis || fields.u8(220) & 0b100 != 0,
        })
    }

    /// Whether `CmisThresholds` holds what it should: limits around a supply of 3.3 V. Nothing
    /// else says that the firmware finds the pages of CMIS at our addresses.
    pub fn has_cmis_pages(&self) -> bool {
        self.thresholds(CMIS.monitors[1].1, &volts).is_some_and(|it| {
            [2.5, it.low_alarm, it.low_warning, 3.3, it.high_warning, it.high_alarm, 4.0]
                .is_sorted()
        })
    }

    /// Needs the layout's other blocks.
    pub fn monitors(&self, cable: &Cable) -> Monitors {
        let is_cmis = cable.layout == Layout::Cmis;
        let has_pages = !is_cmis || self.has_cmis_pages();
        // Bits for bias, light sent and light received, then two that double the unit of bias.
        let abilities = match is_cmis {
            true => self.0[CableBlock::CmisAbilities as usize],
            false => 0b101 | u8::from(cable.measures_transmit_power) << 1,
        };
        let celsius = |raw: u16| f64::from(raw as i16) / 256.0;
        let watts = |raw: u16| f64::from(raw) / 1e7;
        let amperes = |raw: u16| f64::from(u32::from(raw) << (abilities >> 3 & 0b11)) / 5e5;
        let single = |(value, thresholds), unit: Unit| Monitor {
            value: self.group(value, unit).map(|[value]| value),
            thresholds: self.thresholds(thresholds, unit).filter(|_| has_pages),
        };
        let per_lane = |ability: u8, (values, thresholds), unit: Unit| {
            let is_measured = has_pages && cable.kind.is_optical() && abilities & ability != 0;
            Monitor {
                value: self.group(values, unit).filter(|_| is_measured),
                thresholds: self.thresholds(thresholds, unit).filter(|_| is_measured),
            }
        };
        let [temperature, supply, received, bias, sent] = cable.layout.map().monitors;
        Monitors {
            temperature: single(temperature, &celsius),
            supply: single(supply, &volts),
            receive_power: per_lane(0b100, received, &watts),
            transmit_bias: per_lane(0b001, bias, &amperes),
            transmit_power: per_lane(0b010, sent, &watts),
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

type Unit<'a> = &'a dyn Fn(u16) -> f64;

fn volts(raw: u16) -> f64 {
    f64::from(raw) / 1e4
}
