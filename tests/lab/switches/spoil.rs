//! Faults of a manager that the real one cannot be made to have. They befall only SMInfoRecord,
//! which the managers do not ask of each other.

use crate::routing::{HEADER_BYTES, LARGEST_MAD, Packet, RESPONSE};
use crate::{get, put};

const ADMINISTRATION: u8 = 0x03;
const SM_INFO_RECORD: u64 = 0x18;
const DATA_OFFSET: usize = 56;
const ACKNOWLEDGEMENT: u8 = 2;
/// About 200 kB.
const SEGMENTS: u64 = 100;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Spoil {
    #[default]
    None,
    Silent,
    Busy,
    Nonsense,
    Endless,
}

impl Spoil {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "none" => Self::None,
            "silent" => Self::Silent,
            "busy" => Self::Busy,
            "nonsense" => Self::Nonsense,
            "endless" => Self::Endless,
            _ => return None,
        })
    }
}

pub fn pass(spoil: Spoil, from: usize, to: usize, mut packet: Packet) -> Vec<(usize, Packet)> {
    let mad = &mut packet.mad;
    let (is_hit, is_reply) =
        (mad[1] == ADMINISTRATION && get(mad, 16, 2) == SM_INFO_RECORD, mad[3] & RESPONSE != 0);
    match spoil {
        Spoil::Silent if is_hit => return Vec::new(),
        Spoil::Busy if is_hit && is_reply => put(mad, 4, 2, 1),
        Spoil::Nonsense if is_hit && is_reply => mad[DATA_OFFSET..].fill(0xee),
        Spoil::Endless if is_hit && !is_reply => {
            // An acknowledgement names the last segment that came, and the last that may come.
            let is_ack = mad[HEADER_BYTES + 1] == ACKNOWLEDGEMENT;
            let (last, window) = if is_ack { (get(mad, 28, 4), get(mad, 32, 4)) } else { (0, 1) };
            let numbers = last + 1..=window.min(SEGMENTS);
            return numbers.map(|number| (from, segment(packet.clone(), number))).collect();
        }
        _ => {}
    }
    vec![(to, packet)]
}

fn segment(mut packet: Packet, number: u64) -> Packet {
    let mad = &mut packet.mad;
    mad.resize(LARGEST_MAD, 0);
    mad[3] |= RESPONSE;
    let flags = 1 | u8::from(number == 1) << 1 | u8::from(number == SEGMENTS) << 2;
    mad[HEADER_BYTES..][..3].copy_from_slice(&[1, 1, flags]);
    put(mad, 28, 4, number);
    put(mad, 32, 4, LARGEST_MAD as u64 - 36);
    packet.turned()
}
