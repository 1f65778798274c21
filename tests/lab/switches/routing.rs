//! Takes a datagram from a chip to where it is going, and any answer back.
//!
//! A directed route follows the cables. A LID leads straight to its node, whatever the manager has
//! put into the forwarding tables.

use crate::fabric::{End, Fabric, Kind};
use crate::{get, performance, put, spoil, subnet};

pub const LARGEST_MAD: usize = 2048;
pub const HEADER_BYTES: usize = 24;
pub const RESPONSE: u8 = 0x80;
const PERMISSIVE_LID: u16 = 0xffff;
const LIMITED_MANAGEMENT_KEY: u16 = 0x7fff;
const GET: u8 = 0x01;
const SET: u8 = 0x02;

const LID_ROUTED: u8 = 0x01;
const PERFORMANCE: u8 = 0x04;
const DIRECTED_ROUTE: u8 = 0x81;

// The fields of a directed route.
const DIRECTION: usize = 4;
const IS_RETURNING: u8 = 0x80;
const HOP_POINTER: usize = 6;
const HOP_COUNT: usize = 7;
const SOURCE_LID: usize = 32;
const PATH: usize = 40;
const RETURN_PATH: usize = 104;

#[derive(Clone)]
pub struct Packet {
    pub destination: u16,
    pub source: u16,
    pub p_key: u16,
    pub mad: Vec<u8>,
}

impl Packet {
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (address, mad) = bytes.split_at_checked(6)?;
        let [destination, source, p_key] = [0, 2, 4].map(|at| get(address, at, 2) as u16);
        Some(Self { destination, source, p_key, mad: mad.to_vec() })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let address = [self.destination, self.source, self.p_key].map(u16::to_be_bytes);
        [address.as_flattened(), &self.mad].concat()
    }

    pub fn turned(self) -> Self {
        Self { destination: self.source, source: self.destination, ..self }
    }
}

/// Gives what arrives at the chips, each with its chip's number.
pub fn carry(fabric: &mut Fabric, chip: usize, packet: Packet) -> Vec<(usize, Packet)> {
    if packet.mad[1] == DIRECTED_ROUTE {
        return Vec::from_iter(by_path(fabric, chip, packet));
    }
    let Some(node) = owner(fabric, packet.destination) else { return Vec::new() };
    match fabric.nodes[node].kind {
        Kind::Chip(other) => spoil::pass(fabric.spoil, chip, other, packet),
        kind => {
            let at = (node, usize::from(kind == Kind::Adapter));
            Vec::from_iter(answer(fabric, at, packet).map(|reply| (chip, reply.turned())))
        }
    }
}

/// The manager may send it to a switch's LID first, and only from there by the path.
fn by_path(fabric: &mut Fabric, chip: usize, mut packet: Packet) -> Option<(usize, Packet)> {
    let mad = &mut packet.mad;
    let (hops, source) = (usize::from(mad[HOP_COUNT]), get(mad, SOURCE_LID, 4) as u16);
    let mut at = (node_of(fabric, chip)?, 0);
    if mad[DIRECTION] & IS_RETURNING == 0 {
        if source != PERMISSIVE_LID {
            at.0 = owner(fabric, packet.destination)?;
        }
        for hop in 1..=hops {
            at = fabric.nodes[at.0].ports.get(usize::from(mad[PATH + hop]))?.peer?;
            mad[RETURN_PATH + hop] = at.1 as u8;
        }
        if let Kind::Chip(other) = fabric.nodes[at.0].kind {
            mad[HOP_POINTER] = hops as u8;
            let (destination, source) = (PERMISSIVE_LID, PERMISSIVE_LID);
            return Some((other, Packet { destination, source, ..packet }));
        }
        packet = answer(fabric, at, packet)?;
        packet.mad[DIRECTION] |= IS_RETURNING;
    }
    for hop in (1..=hops).rev() {
        at = fabric.nodes[at.0].ports.get(usize::from(packet.mad[RETURN_PATH + hop]))?.peer?;
    }
    (packet.destination, packet.source) = (source, PERMISSIVE_LID);
    packet.mad[HOP_POINTER] = u8::from(source == PERMISSIVE_LID);
    if source != PERMISSIVE_LID {
        packet.source = subnet::lid(&fabric.nodes[at.0]);
        at.0 = owner(fabric, source)?;
    }
    let Kind::Chip(asker) = fabric.nodes[at.0].kind else { return None };
    Some((asker, packet))
}

fn answer(fabric: &mut Fabric, at: End, mut packet: Packet) -> Option<Packet> {
    let mad = &mut packet.mad;
    let (class, method, asked) = (mad[1], mad[3], mad.len());
    let offset = match class {
        _ if method != GET && method != SET => return None,
        DIRECTED_ROUTE => 176,
        LID_ROUTED => 32,
        PERFORMANCE if !fabric.nodes[at.0].is_mute => HEADER_BYTES,
        _ => return None,
    };
    mad.resize(LARGEST_MAD, 0);
    let (attribute, modifier) = (get(mad, 16, 2), get(mad, 20, 4));
    let length = match class {
        PERFORMANCE => performance::answer(&mut fabric.nodes[at.0], attribute, &mut mad[offset..]),
        _ => subnet::answer(fabric, at, method == SET, attribute, modifier, &mut mad[offset..]),
    };
    mad.truncate(asked.max(offset + length).next_multiple_of(8));
    put(mad, 3, 1, (GET | RESPONSE).into());
    // The manager takes the full key from an ordinary node for a forgery.
    if fabric.nodes[at.0].kind == Kind::Adapter {
        packet.p_key = LIMITED_MANAGEMENT_KEY;
    }
    Some(packet)
}

fn node_of(fabric: &Fabric, chip: usize) -> Option<usize> {
    fabric.nodes.iter().position(|node| node.kind == Kind::Chip(chip))
}

fn owner(fabric: &Fabric, lid: u16) -> Option<usize> {
    let has_it = |&chip: &usize| chip_file(chip, "ports/1/lid") == Some(lid.into());
    fabric.lids.get(&lid).copied().or_else(|| node_of(fabric, (0..2).find(has_it)?))
}

/// A hexadecimal number in sysfs.
pub fn chip_file(chip: usize, name: &str) -> Option<u64> {
    let text = std::fs::read_to_string(format!("/sys/class/infiniband/hfi1_{chip}/{name}")).ok()?;
    u64::from_str_radix(&text.trim().replace("0x", "").replace(':', ""), 16).ok()
}
