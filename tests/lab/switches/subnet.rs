//! The subnet management agent of a switch or an adapter. It keeps what it is told, and checks none of it.

use crate::fabric::{DOWN, End, Fabric, INIT, Kind, Node};
use crate::{get, put};

const NODE_DESCRIPTION: u64 = 0x10;
const NODE_INFO: u64 = 0x11;
const SWITCH_INFO: u64 = 0x12;
const PORT_INFO: u64 = 0x15;
const P_KEYS: u64 = 0x16;
const AGGREGATE: u64 = 0x80;
const PORT_STATE_INFO: u64 = 0x87;

const PORT_INFO_BYTES: usize = 242;
const SWITCH_INFO_BYTES: usize = 84;
const POLLING: u8 = 2;
const LINK_UP: u8 = 5;
const FOR_ALL_PORTS: u64 = 1 << 8;

/// Replaces the request's data with the reply's, and gives its length.
pub fn answer(
    fabric: &mut Fabric,
    at: End,
    is_set: bool,
    attribute: u64,
    modifier: u64,
    data: &mut [u8],
) -> usize {
    let node = &mut fabric.nodes[at.0];
    let is_switch = node.kind == Kind::Switch;
    let first = if is_switch { modifier as usize & 0xff } else { 1 };
    let ports = first..node.ports.len().min(first + (modifier >> 24).max(1) as usize);
    match attribute {
        AGGREGATE => (0..modifier & 0xff).fold(0, |start, _| {
            let (header, rest) = data[start..].split_at_mut(8);
            let (attribute, modifier) = (get(header, 0, 2), get(header, 4, 4));
            let length = 8 * usize::from(header[3] & 0x7f);
            answer(fabric, at, is_set, attribute, modifier, &mut rest[..length]);
            start + 8 + length
        }),
        NODE_DESCRIPTION => {
            let name = node.name.clone() + if is_switch { "" } else { " hfi1_0" };
            data[..64].fill(0);
            data[..name.len()].copy_from_slice(name.as_bytes());
            64
        }
        NODE_INFO => node_info(node, at.1, data),
        SWITCH_INFO => switch_info(node, is_set, &mut data[..SWITCH_INFO_BYTES]),
        PORT_INFO => (ports.zip(data.chunks_mut(PORT_INFO_BYTES.next_multiple_of(8))))
            .map(|(port, block)| port_info(fabric, (at.0, port), at.1, is_set, block))
            .sum(),
        PORT_STATE_INFO => (ports.zip(data.chunks_mut(8)))
            .map(|(port, block)| port_state_info(fabric, (at.0, port), is_set, block))
            .sum(),
        P_KEYS => {
            let port = if is_switch { modifier as usize >> 16 & 0xff } else { 1 };
            keep(node, (attribute, port, modifier & 0x7ff), is_set, &mut data[..64])
        }
        // The maps between service levels and service channels.
        0x17 | 0x82 => keep(node, (attribute, 0, 0), is_set, &mut data[..32]),
        // Arbitration, the maps to VLs, and buffers: one block for each port.
        0x18 | 0x83..=0x85 | 0x8a => {
            let bytes = match attribute {
                0x18 => 256,
                0x8a => 136,
                _ => 32,
            };
            let key = |port| (attribute, port, modifier >> 16 & 0xff);
            for port in (first..node.ports.len()).filter(|_| modifier & FOR_ALL_PORTS != 0) {
                keep(node, key(port), is_set, &mut data[..bytes]);
            }
            let blocks = ports.zip(data.chunks_mut(bytes));
            blocks.map(|(port, block)| keep(node, key(port), is_set, block)).sum()
        }
        // A Set comes back as it is, and a Get reads as zeros.
        _ => 0,
    }
}

pub fn lid(switch: &Node) -> u16 {
    switch.tables.get(&(PORT_INFO, 0, 0)).map_or(0, |info| get(info, 0, 4) as u16)
}

fn keep(node: &mut Node, key: (u64, usize, u64), is_set: bool, block: &mut [u8]) -> usize {
    if is_set {
        node.tables.insert(key, block.to_vec());
    } else {
        let kept = node.tables.get(&key).into_iter().flatten().chain(std::iter::repeat(&0));
        block.iter_mut().zip(kept).for_each(|(byte, kept)| *byte = *kept);
    }
    block.len()
}

fn fill(data: &mut [u8], fields: &[(usize, usize, u64)]) {
    fields.iter().for_each(|&(offset, width, value)| put(data, offset, width, value));
}

fn node_info(node: &Node, arrival: usize, data: &mut [u8]) -> usize {
    let (kind, p_keys, device) =
        if node.kind == Kind::Switch { (2, 32, 0x2717) } else { (1, 16, 0x24f0) };
    let fields = [
        (0, 2, 0x8080),
        (2, 1, kind),
        (3, 1, node.ports.len() as u64 - 1),
        (8, 8, node.guid),
        (16, 8, node.guid),
        (24, 8, node.guid),
        (32, 2, p_keys),
        (34, 2, device),
        (40, 1, arrival as u64),
        (41, 3, 0x00_1175),
    ];
    fill(data, &fields);
    44
}

fn switch_info(node: &mut Node, is_set: bool, data: &mut [u8]) -> usize {
    const PORT_CHANGE: u8 = 1 << 2;
    node.has_port_change &= !(is_set && data[67] & PORT_CHANGE != 0);
    keep(node, (SWITCH_INFO, 0, 0), is_set, data);
    data[67] = data[67] & !PORT_CHANGE | if node.has_port_change { PORT_CHANGE } else { 0 };
    // The sizes of its tables, linear routing, an enhanced port 0 and a range for multicast.
    fill(data, &[(0, 4, 0xc000), (8, 4, 0x2000), (70, 2, 32), (74, 1, 1), (76, 1, 8), (80, 2, 4)]);
    data.len()
}

/// Takes the byte with both states, in which 0 changes nothing.
fn change_state(fabric: &mut Fabric, end: End, states: u8) {
    let (state, port) = (states & 0xf, fabric.port(end));
    if states >> 4 == POLLING || state == DOWN {
        fabric.bounce(end);
    } else if port.state >= INIT && state == port.state + 1 {
        port.state = state;
    }
}

fn states(fabric: &mut Fabric, end: End) -> u64 {
    const CONFIGURATION_HAS_BEGUN: u64 = 1 << 21;
    const NEIGHBOR_IS_NORMAL: u64 = 1 << 20;
    match fabric.port(end).state {
        DOWN => u64::from(POLLING << 4 | DOWN),
        state => {
            let neighbor = if state > INIT { NEIGHBOR_IS_NORMAL } else { 0 };
            CONFIGURATION_HAS_BEGUN | neighbor | u64::from(LINK_UP << 4 | state)
        }
    }
}

fn width(lanes: u64) -> u64 {
    1 << lanes >> 1
}

fn port_state_info(fabric: &mut Fabric, end: End, is_set: bool, data: &mut [u8]) -> usize {
    if is_set {
        change_state(fabric, end, data[3]);
    }
    let lanes = width(fabric.port(end).lanes);
    fill(data, &[(0, 4, states(fabric, end)), (4, 2, lanes), (6, 2, lanes)]);
    8
}

fn port_info(
    fabric: &mut Fabric,
    end: End,
    arrival: usize,
    is_set: bool,
    data: &mut [u8],
) -> usize {
    let (key, mut before) = ((PORT_INFO, end.1, 0), [0; PORT_INFO_BYTES]);
    keep(&mut fabric.nodes[end.0], key, false, &mut before);
    if is_set {
        change_state(fabric, end, data[19]);
        // For the operational VLs and the widths that it may drop to, 0 changes nothing.
        for offset in [25, 63] {
            data[offset] = if data[offset] == 0 { before[offset] } else { data[offset] };
        }
        if end.1 == 0 || fabric.nodes[end.0].kind == Kind::Adapter {
            fabric.lids.remove(&(get(&before, 0, 4) as u16));
            fabric.lids.insert(get(data, 0, 4) as u16, end.0);
        }
    }
    keep(&mut fabric.nodes[end.0], key, is_set, data);
    let (states, port) = (states(fabric, end), fabric.port(end).clone());
    let (guid, mode, number) = port.peer.map_or((0, 0, 0), |(index, number)| {
        let mode = match fabric.nodes[index].kind {
            Kind::Switch => 1,
            Kind::Adapter => 0,
            // Management is allowed.
            Kind::Chip(_) => 8,
        };
        (fabric.nodes[index].guid, mode, number as u64)
    });
    let fields = [
        // Eight VLs, and the sizes of the arbitration tables.
        (9, 1, 8),
        (14, 2, 0x1010),
        (16, 4, states),
        // A QSFP cage.
        (20, 1, 4),
        (44, 1, number),
        // Speeds and widths: supported, enabled and active.
        (48, 4, 0x3_0003),
        (52, 2, port.speed),
        (54, 4, 0xf_000f),
        (58, 2, width(port.trained_lanes)),
        (60, 2, 0xf),
        (64, 2, width(port.lanes)),
        (66, 2, width(port.lanes)),
        // Omni-Path's link mode, a CRC of 14 bits, and the packet formats 9B and 16B.
        (68, 4, 0x1084_0111),
        (74, 2, 0xa),
        // Buffers come in units of 64 bytes.
        (103, 1, u64::from(data[103]) | 3),
        (208, 8, guid),
        // It can change its maps while Active, move the range for multicast, and share buffers.
        (222, 2, 0x68),
        (228, 2, 0x880),
        (234, 2, 0x800c),
        (236, 1, mode),
        (237, 1, port.mtu),
        (239, 1, arrival as u64),
    ];
    fill(data, &fields);
    data.len()
}
