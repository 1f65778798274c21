//! A cable, as its own memory describes it.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

pub const CABLE_LANES: usize = 4;

/// What is in a port's cage.
#[derive(Debug, Clone, PartialEq)]
pub enum Cage {
    Empty,
    /// A module with a memory layout other than SFF-8636 and CMIS.
    Undecoded,
    Holds(Cable),
}

impl Cage {
    pub fn cable(&self) -> Option<&Cable> {
        match self {
            Self::Holds(cable) => Some(cable),
            Self::Empty | Self::Undecoded => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cable {
    pub vendor: String,
    pub part_number: String,
    pub revision: String,
    pub serial_number: String,
    pub kind: CableKind,
    pub length_meters: Option<f64>,
    pub layout: Layout,
    pub measures_transmit_power: bool,
    /// Changes when it is seen to have been taken out.
    pub seating: u64,
}

/// Of a cable's memory.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    Sff8636,
    Cmis,
}

#[derive(Debug, Clone, Copy, PartialEq, Display, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum CableKind {
    PassiveCopper,
    ActiveCopper,
    ActiveOptical,
    OpticalTransceiver,
    Other,
}

impl CableKind {
    pub fn has_monitors(self) -> bool {
        self != Self::PassiveCopper
    }

    pub fn is_optical(self) -> bool {
        matches!(self, Self::ActiveOptical | Self::OpticalTransceiver)
    }
}

/// The live readings of an active cable, in base units.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Monitors {
    pub temperature: Monitor<f64>,
    pub supply: Monitor<f64>,
    pub receive_power: Monitor<[f64; CABLE_LANES]>,
    pub transmit_power: Monitor<[f64; CABLE_LANES]>,
    pub transmit_bias: Monitor<[f64; CABLE_LANES]>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Monitor<T> {
    pub value: Option<T>,
    pub thresholds: Option<Thresholds>,
}

/// The limits that the cable's maker gives for a reading.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    pub high_alarm: f64,
    pub low_alarm: f64,
    pub high_warning: f64,
    pub low_warning: f64,
}
