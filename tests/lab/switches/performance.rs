//! The performance management agent of a switch or an adapter. Every VL's counters are 0.

use std::ops::Range;

use crate::fabric::{Kind, Node, Port};
use crate::{get, put};

/// In the order of the replies, and of the bits that select them for a clear.
pub const COUNTERS: [&str; 27] = [
    "PortXmitData",
    "PortRcvData",
    "PortXmitPkts",
    "PortRcvPkts",
    "PortMulticastXmitPkts",
    "PortMulticastRcvPkts",
    "PortXmitWait",
    "SwPortCongestion",
    "PortRcvFECN",
    "PortRcvBECN",
    "PortXmitTimeCong",
    "PortXmitWastedBW",
    "PortXmitWaitData",
    "PortRcvBubble",
    "PortMarkFECN",
    "PortRcvConstraintErrors",
    "PortRcvSwitchRelayErrors",
    "PortXmitDiscards",
    "PortXmitConstraintErrors",
    "PortRcvRemotePhysicalErrors",
    "LocalLinkIntegrityErrors",
    "PortRcvErrors",
    "ExcessiveBufferOverruns",
    "FMConfigErrors",
    "LinkErrorRecovery",
    "LinkDowned",
    "UncorrectableErrors",
];
pub const LINK_DOWNED: usize = 25;
const TRAFFIC: Range<usize> = 0..15;
const ERRORS: Range<usize> = 15..COUNTERS.len();

const CLASS_PORT_INFO: u64 = 0x01;
const PORT_STATUS: u64 = 0x40;
const CLEAR_PORT_STATUS: u64 = 0x41;
const DATA_COUNTERS: u64 = 0x42;
const ERROR_COUNTERS: u64 = 0x43;
const ERROR_INFO: u64 = 0x44;

/// Replaces the request's data with the reply's, and gives its length.
pub fn answer(node: &mut Node, attribute: u64, data: &mut [u8]) -> usize {
    let (mask, selection) = (get(data, 24, 8), get(data, 32, 4));
    let is_switch = node.kind == Kind::Switch;
    let vls = selection.count_ones() as usize;
    if attribute == PORT_STATUS {
        let number = if is_switch { usize::from(data[0]) } else { 1 };
        let Some(port) = node.ports.get(number) else { return 0 };
        data[8..].fill(0);
        write(port, 0..COUNTERS.len(), &mut data[8..]);
        data[209] = port.quality as u8;
        return 216 + 112 * get(data, 4, 4).count_ones() as usize;
    }
    let chosen = node.ports.iter_mut().enumerate().filter(|(number, _)| mask >> number & 1 != 0);
    let bytes = match attribute {
        DATA_COUNTERS => 136 + 104 * vls,
        ERROR_COUNTERS => 96 + 8 * vls,
        ERROR_INFO => 72,
        CLASS_PORT_INFO => {
            put(data, 0, 2, 0x8080);
            return 80;
        }
        CLEAR_PORT_STATUS => {
            for (_, port) in chosen {
                let cleared = (0..COUNTERS.len()).filter(|index| selection << index & 1 << 31 != 0);
                cleared.for_each(|index| port.counts[index] = 0);
            }
            return 0;
        }
        _ => return 0,
    };
    data[40..].fill(0);
    let blocks = chosen.zip(data[40..].chunks_exact_mut(bytes)).map(|((number, port), block)| {
        block[0] = number as u8;
        if attribute == DATA_COUNTERS {
            block[7] = port.quality as u8;
            write(port, TRAFFIC, &mut block[8..]);
            // The manager asks for the errors only when their sum has changed.
            put(block, 128, 8, port.counts[ERRORS].iter().sum());
        } else if attribute == ERROR_COUNTERS {
            write(port, ERRORS, &mut block[8..]);
        }
        bytes
    });
    40 + blocks.sum::<usize>()
}

fn write(port: &Port, counters: Range<usize>, data: &mut [u8]) {
    counters.fold(0, |offset, index| {
        let width = match COUNTERS[index] {
            "LinkErrorRecovery" | "LinkDowned" => 4,
            "UncorrectableErrors" => 1,
            _ => 8,
        };
        put(data, offset, width, port.counts[index].min(u64::MAX >> (64 - 8 * width)));
        offset + width
    });
}
