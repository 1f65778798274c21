//! A simulated port's replies to MADs.

use std::io;
use std::time::Duration;

use super::{MadFault, SimulatedPort, put};
use crate::decode::mad::{
    CableBlock, Class, Query, Request, STATUS_INVALID_FIELD, STATUS_UNSUPPORTED,
};
use crate::decode::{port_info, port_status};
use crate::model::{CounterId, MANAGEMENT_VL, PortState, VlSet};

/// `clock` is the wall clock when the simulation began.
pub fn reply(port: &SimulatedPort, request: &Request, clock: Duration) -> io::Result<Vec<u8>> {
    let class = request.query.class();
    check_keys(port, request)?;
    let fault = match class {
        Class::Subnet => port.subnet_fault,
        Class::Performance => port.performance_fault,
        Class::Administration | Class::PerformanceAdministration => port.fabric.fault,
    };
    let switches = &port.fabric.switches;
    let answer = match (fault, request.query) {
        (Some(MadFault::Dropped), _) => return Err(io::ErrorKind::TimedOut.into()),
        (Some(MadFault::Status(status)), _) => Err(status),
        (_, Query::PortStatus { vls, .. }) => Ok(status(port, vls)),
        (_, Query::PortInfo) => Ok(info(port)),
        (_, Query::BufferControl) => Ok(buffers(port)),
        (_, Query::Cable(block)) => match &port.cable {
            Some(cable) if cable.is_mute && block == CableBlock::Monitors => {
                Err(STATUS_INVALID_FIELD)
            }
            Some(cable) => Ok(cable.memory()[block as usize..][..block.bytes()].to_vec()),
            None => Err(STATUS_UNSUPPORTED),
        },
        (_, Query::VFabrics) => Ok(port.fabric.vfabric_table()),
        (_, Query::Node(guid)) => Ok(port.fabric.node_table(guid)),
        (_, Query::Managers) => Ok(port.fabric.manager_table()),
        (_, Query::Nodes) => Ok(switches.node_table()),
        (_, Query::SwitchPorts(lid)) => Ok(switches.port_table(lid)),
        (_, Query::Quarantined) => Ok(switches.quarantine_table()),
        (_, Query::Sweep) => Ok(switches.sweep(clock, port.age as u64)),
        (_, Query::PortCounters { sweep, lid, port }) => switches.counters(sweep, lid, port),
    };
    let mut mad = request.to_bytes();
    mad.truncate(class.data_offset());
    mad[3] |= 0x80;
    let direction = if class == Class::Subnet { 0x8000 } else { 0 };
    put(&mut mad, 4, 2, answer.as_ref().err().unwrap_or(&0) | direction);
    mad.extend(answer.unwrap_or_default());
    match fault {
        Some(MadFault::Truncated) => mad.truncate(mad.len() - 9),
        Some(MadFault::OtherTransaction) => mad[15] ^= 1,
        _ => {}
    }
    Ok(mad)
}

/// The driver's rules on P_Keys and the M_Key.
fn check_keys(port: &SimulatedPort, request: &Request) -> io::Result<()> {
    let key = port.p_keys.get(usize::from(request.route.p_key_index)).copied();
    match (request.query.class(), key) {
        (Class::Subnet, Some(0x7fff | 0xffff)) if !port.is_m_key_protected => Ok(()),
        (Class::Subnet, _) => Err(io::ErrorKind::InvalidInput.into()),
        (_, Some(0x7fff)) if request.query.needs_full_key() => Err(io::ErrorKind::TimedOut.into()),
        (_, Some(0x7fff)) if port.p_keys.contains(&0xffff) => Err(io::ErrorKind::TimedOut.into()),
        _ => Ok(()),
    }
}

fn status(port: &SimulatedPort, vls: VlSet) -> Vec<u8> {
    let mut data = vec![0; port_status::PORT_BYTES];
    data[0] = port.number;
    put(&mut data, 4, 4, vls.0);
    data[port_status::QUALITY_OFFSET] = port.link_quality();
    for id in CounterId::all() {
        put(&mut data, id.offset, id.width, port.capped(id));
    }
    for vl in vls.iter() {
        let mut block = [0; port_status::VL_BYTES];
        for (id, (offset, _)) in CounterId::all().filter_map(|id| Some((id, id.per_vl?))) {
            put(&mut block, offset, 8, port.vl_counts[&vl][id]);
        }
        data.extend(block);
    }
    data
}

fn info(port: &SimulatedPort) -> Vec<u8> {
    let while_up = |value: u64| if port.state.is_up() { value } else { 0 };
    let width = |lanes: u8| while_up((1 << lanes) >> 1);
    let fields: [(usize, usize, u64); 21] = [
        (0, 4, port.lid.into()),
        (17, 1, u64::from(port.offline_code) | u64::from(port.state > PortState::INIT) << 5),
        (19, 1, (port.physical_state.0 << 4 | port.state.0).into()),
        (20, 1, 4),
        (24, 1, (port.init_code << 4).into()),
        (25, 1, while_up(port.data_vls.into())),
        (44, 1, while_up(port.neighbor_port.into())),
        (45, 1, port.down_codes.local.into()),
        (46, 1, port.down_codes.neighbor.into()),
        (50, 2, port.enabled_speed_mask.into()),
        (52, 2, port.speed_mask.into()),
        (56, 2, 0xf),
        (58, 2, width(port.trained_lanes)),
        (64, 2, width(port.transmit_lanes)),
        (66, 2, width(port.receive_lanes)),
        (100, 4, 3),
        (108, 4, port.sm_lid.into()),
        (port_info::M_KEY.start, 8, port.m_key),
        (120, 8, port.subnet_prefix),
        (208, 8, while_up(port.neighbor_guid)),
        (236, 1, while_up(1)),
    ];
    let mut data = vec![0; port_info::BYTES];
    for (offset, width, value) in fields {
        put(&mut data, offset, width, value);
    }
    data
}

fn buffers(port: &SimulatedPort) -> Vec<u8> {
    let mut data = vec![0; port_info::BUFFER_CONTROL_BYTES];
    let data_vls = (0..port.data_vls).map(|vl| (vl, 224_u16, 1374_u16));
    for (vl, dedicated, shared) in data_vls.chain([(MANAGEMENT_VL, 130, 0)]) {
        put(&mut data, 4 + 4 * usize::from(vl), 2, dedicated);
        put(&mut data, 6 + 4 * usize::from(vl), 2, shared);
    }
    data
}
