//! What the master Fabric Manager says of the whole fabric.

use std::time::Duration;

use super::administration::{
    NAME_BYTES, NODE_BYTES, NODE_GUID_OFFSET, TABLE_HEADER_BYTES, records,
};
use super::port_status::known_quality;
use super::{Fields, port_info};
use crate::model::{
    End, FabricNode, Failure, Guid, Lid, QuarantineReason, Quarantined, SWITCH_COUNTERS, Sweep,
    SwitchCounters, SwitchPort,
};

pub const PORT_BYTES: usize = 378;
pub const QUARANTINED_BYTES: usize = 216;
pub const SWEEP_BYTES: usize = 232;
pub const COUNTERS_BYTES: usize = 248;
/// One for each LID that fits in 16 bits.
pub const MOST_NODES: usize = 49_151;
pub const MOST_PORTS: usize = 256;

const SWITCH: u8 = 2;

/// In the order of their GUIDs.
pub fn nodes(table: &[u8]) -> Result<Vec<FabricNode>, Failure> {
    let node = |record: Fields| {
        let node = FabricNode {
            lid: Lid(record.u32(0)),
            is_switch: record.u8(10) == SWITCH,
            system_guid: Guid(record.u64(16)),
            guid: Guid(record.u64(NODE_GUID_OFFSET)),
            port_guid: Guid(record.u64(32)),
            name: record.text(52, NAME_BYTES),
        };
        (node.guid.0 != 0 && (1..=SWITCH).contains(&record.u8(10))).then_some(node)
    };
    let mut nodes = records(table, NODE_BYTES, "NodeRecord", node)?;
    nodes.sort_by_key(|node| (node.guid, node.port_guid));
    nodes.dedup_by(|a, b| a.guid == b.guid && (a.is_switch || a.port_guid == b.port_guid));
    Ok(nodes)
}

/// Those with a link, in the order of their numbers. The M_Key in each record is never decoded.
pub fn ports(table: &[u8], switch: &FabricNode) -> Result<Vec<SwitchPort>, Failure> {
    let port = |record: Fields| {
        let info = port_info::decode(&record.0[8..]).ok()?;
        (record.u32(0) == switch.lid.0).then_some((record.u8(4), info))
    };
    let mut ports = records(table, PORT_BYTES, "PortInfoRecord", port)?;
    // Port 0 is the switch itself, and is always there.
    if ports.is_empty() {
        return Err(Failure::malformed(format!("switch {} left while we read", switch.guid)));
    }
    ports.sort_by_key(|(number, _)| *number);
    ports.dedup_by_key(|(number, _)| *number);
    let linked = ports.into_iter().filter(|(number, _)| *number > 0).filter_map(|(port, info)| {
        let peer = info.neighbor.map(|it| End { guid: it.guid, port: it.port })?;
        Some(SwitchPort { end: End { guid: switch.guid, port }, peer, info, counters: None })
    });
    Ok(linked.collect())
}

/// In the order of the ports that lead to them.
pub fn quarantined(table: &[u8]) -> Result<Vec<Quarantined>, Failure> {
    let node = |record: Fields| {
        let reason = match record.u32(132).lowest_one() {
            Some(0) => QuarantineReason::Spoofing,
            Some(1..=4) => QuarantineReason::Topology,
            Some(5..=8) => QuarantineReason::Capability,
            _ => QuarantineReason::Unknown,
        };
        let at = End { guid: Guid(record.u64(8)), port: record.u8(4) };
        Some(Quarantined { at, name: record.text(24, NAME_BYTES), reason })
    };
    let mut nodes = records(table, QUARANTINED_BYTES, "QuarantinedNodeRecord", node)?;
    nodes.sort_by_key(|node| node.at);
    nodes.dedup_by_key(|node| node.at);
    Ok(nodes)
}

pub fn sweep(data: &[u8]) -> Result<Sweep, Failure> {
    let record = only_record(data, SWEEP_BYTES, "ImageInfo")?;
    let sweep = Sweep {
        id: record.u64(0),
        start: Duration::from_secs(record.u64(16)),
        took: Duration::from_micros(record.u32(24).into()),
        silent_nodes: record.u32(48).into(),
        interval: Duration::from_secs(record.u32(68).into()),
    };
    // In a query, the number 0 would mean whichever sweep is the latest.
    (sweep.id != 0).then_some(sweep).ok_or_else(|| Failure::malformed("ImageInfo names no sweep"))
}

/// Only if they are of this port in this sweep. For an old sweep the manager gives a blend of several.
pub fn counters(data: &[u8], sweep: u64, lid: Lid, port: u8) -> Result<SwitchCounters, Failure> {
    let record = only_record(data, COUNTERS_BYTES, "PortCounters")?;
    if (record.u32(0), record.u8(4), record.u64(24)) != (lid.0, port, sweep) {
        let asked = format!("LID {lid} port {port}");
        return Err(Failure::malformed(format!("PortCounters is not of {asked} in this sweep")));
    }
    Ok(SwitchCounters {
        counts: SWITCH_COUNTERS.map(|(id, offset)| record.number(offset, id.width)),
        link_quality: known_quality((record.u8(241) & 0b111).into()),
    })
}

fn only_record<'a>(data: &'a [u8], bytes: usize, what: &str) -> Result<Fields<'a>, Failure> {
    Fields::new(data.get(TABLE_HEADER_BYTES..).unwrap_or_default(), bytes, what)
}
