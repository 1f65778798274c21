//! The fabric behind a simulated port, as its subnet administrator describes it.

use super::{MadFault, SimulatedSwitches, put};
use crate::decode::administration::{
    MANAGER_BYTES, NODE_BYTES, NODE_GUID_OFFSET, TABLE_HEADER_BYTES, VFABRIC_BYTES,
};
use crate::model::{Guid, Lid, Manager, ManagerState, VFabric};

#[derive(Debug, Clone)]
pub struct SimulatedFabric {
    pub vfabrics: Vec<VFabric>,
    /// Without one, the neighbour has no record.
    pub neighbor_name: Option<String>,
    pub managers: Vec<Manager>,
    pub switches: SimulatedSwitches,
    pub sm_key: u64,
    pub fault: Option<MadFault>,
}

impl Default for SimulatedFabric {
    /// Four vFabrics on three VLs, a master and a standby.
    fn default() -> Self {
        let vfabric = |name: &str, p_key, level, bandwidth_percent| VFabric {
            name: name.to_owned(),
            p_key,
            service_levels: vec![level],
            bandwidth_percent,
        };
        let manager = |lid: u32, state, priority| {
            let port_guid = Guid(0x0011_7501_01f0_0000 + u64::from(lid));
            Manager { port_guid, lid: Lid(lid), state, priority }
        };
        Self {
            vfabrics: vec![
                vfabric("Default", 0x1, 0, None),
                vfabric("Admin", 0x7fff, 0, None),
                vfabric("Compute", 0x2, 1, Some(50)),
                vfabric("Storage", 0x3, 2, Some(30)),
            ],
            neighbor_name: Some("edge01".to_owned()),
            managers: vec![
                manager(1, ManagerState::Master, 8),
                manager(2, ManagerState::Standby, 1),
            ],
            switches: SimulatedSwitches::default(),
            sm_key: 0,
            fault: None,
        }
    }
}

impl SimulatedFabric {
    pub(super) fn vfabric_table(&self) -> Vec<u8> {
        table(&self.vfabrics, VFABRIC_BYTES, |record, vfabric| {
            put(record, 2, 2, vfabric.p_key);
            put_name(record, 8, &vfabric.name);
            let fields = [(96, 0), (106, 0x80), (107, 0x80)];
            for ((offset, is_given), level) in fields.into_iter().zip(&vfabric.service_levels) {
                record[offset] = is_given | level;
            }
            if let Some(share) = vfabric.bandwidth_percent {
                (record[100], record[101]) = (0x2, share);
            }
        })
    }

    pub(super) fn node_table(&self, node: Guid) -> Vec<u8> {
        table(self.neighbor_name.as_slice(), NODE_BYTES, |record, name| {
            put(record, NODE_GUID_OFFSET, 8, node.0);
            put_name(record, 52, name);
        })
    }

    pub(super) fn manager_table(&self) -> Vec<u8> {
        table(&self.managers, MANAGER_BYTES, |record, manager| {
            put(record, 0, 4, manager.lid.0);
            put(record, 8, 8, manager.port_guid.0);
            put(record, 16, 8, self.sm_key);
            (record[32], record[33]) = (manager.priority << 4, manager.state as u8);
        })
    }
}

pub(super) fn table<T>(items: &[T], record_bytes: usize, fill: impl Fn(&mut [u8], &T)) -> Vec<u8> {
    let stride = record_bytes.next_multiple_of(8);
    let mut table = vec![0; TABLE_HEADER_BYTES + stride * items.len()];
    put(&mut table, 0, 2, stride as u64 / 8);
    for (record, item) in table[TABLE_HEADER_BYTES..].chunks_mut(stride).zip(items) {
        fill(record, item);
    }
    table
}

pub(super) fn put_name(record: &mut [u8], offset: usize, name: &str) {
    record[offset..][..64].iter_mut().zip(name.bytes()).for_each(|(field, byte)| *field = byte);
}
