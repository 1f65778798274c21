//! The tables that the subnet administrator sends.

use super::Fields;
use crate::model::{Failure, Guid, Lid, Manager, ManagerState, VFabric};

/// A table begins with its stride and the query's component mask.
pub const TABLE_HEADER_BYTES: usize = 12;
pub const VFABRIC_BYTES: usize = 128;
pub const NODE_BYTES: usize = 116;
pub const MANAGER_BYTES: usize = 34;
pub const NODE_GUID_OFFSET: usize = 24;
/// A fabric has at most a thousand vFabrics, and fewer managers.
pub const LONGEST_TABLE: usize = TABLE_HEADER_BYTES + 1000 * VFABRIC_BYTES;

pub(super) const NAME_BYTES: usize = 64;
const LEVEL_IS_GIVEN: u8 = 0x80;
const HAS_QUALITY_OF_SERVICE: u8 = 0x2;

/// In the order of their names.
pub fn vfabrics(table: &[u8]) -> Result<Vec<VFabric>, Failure> {
    let vfabric = |record: Fields| {
        let others = [record.u8(106), record.u8(107)];
        let given = others.into_iter().filter(|level| level & LEVEL_IS_GIVEN != 0);
        let has_share = record.u8(100) & HAS_QUALITY_OF_SERVICE != 0;
        let vfabric = VFabric {
            name: record.text(8, NAME_BYTES),
            p_key: record.u16(2),
            service_levels: [record.u8(96)].into_iter().chain(given).map(|it| it & 0x1f).collect(),
            bandwidth_percent: Some(record.u8(101)).filter(|&share| has_share && share > 0),
        };
        (!vfabric.name.is_empty() && record.u8(101) <= 100).then_some(vfabric)
    };
    let mut vfabrics = records(table, VFABRIC_BYTES, "VFInfoRecord", vfabric)?;
    vfabrics.sort_by(|a, b| a.name.cmp(&b.name));
    vfabrics.dedup_by(|a, b| a.name == b.name);
    Ok(vfabrics)
}

/// `None` if the node has no name, or the administrator does not show it to this port.
pub fn node_name(table: &[u8], node: Guid) -> Result<Option<String>, Failure> {
    let name = |record: Fields| {
        (record.u64(NODE_GUID_OFFSET) == node.0).then(|| record.text(52, NAME_BYTES))
    };
    Ok(records(table, NODE_BYTES, "NodeRecord", name)?.into_iter().find(|name| !name.is_empty()))
}

/// In the order of their GUIDs. The SM_Key in each record is never decoded.
pub fn managers(table: &[u8]) -> Result<Vec<Manager>, Failure> {
    let manager = |record: Fields| {
        let state = match record.u8(33) & 0xf {
            0 => ManagerState::Inactive,
            1 => ManagerState::Discovering,
            2 => ManagerState::Standby,
            3 => ManagerState::Master,
            _ => return None,
        };
        let (port_guid, lid) = (Guid(record.u64(8)), Lid(record.u32(0)));
        (port_guid.0 != 0).then_some(Manager {
            port_guid,
            lid,
            state,
            priority: record.u8(32) >> 4,
        })
    };
    let mut managers = records(table, MANAGER_BYTES, "SMInfoRecord", manager)?;
    managers.sort_by_key(|manager| manager.port_guid.0);
    managers.dedup_by_key(|manager| manager.port_guid);
    Ok(managers)
}

/// One record that makes no sense discredits the table.
pub(super) fn records<T>(
    table: &[u8],
    record_bytes: usize,
    what: &str,
    decode: impl Fn(Fields) -> Option<T>,
) -> Result<Vec<T>, Failure> {
    let stride = 8 * usize::from(Fields::new(table, TABLE_HEADER_BYTES, what)?.u16(0));
    let record = |bytes: &[u8]| {
        decode(Fields::new(bytes, record_bytes, what)?)
            .ok_or_else(|| Failure::malformed(format!("a {what} makes no sense")))
    };
    // An empty table may give no stride.
    table[TABLE_HEADER_BYTES..].chunks(stride.max(1)).map(record).collect()
}
