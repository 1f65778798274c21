//! How the subnet manager has set up the virtual lanes.

use std::collections::BTreeMap;

use super::DevicePort;
use super::agent::Agent;
use crate::decode::mad::Query;
use crate::decode::{port_info, sysfs};
use crate::model::{Failure, Faults, MANAGEMENT_VL, VlBuffer, VlSet, VlSetup};

const SERVICE_LEVELS: u8 = 32;
const MANAGEMENT_SERVICE_CHANNEL: u8 = 15;

/// Without a LID the maps are still those of power-on, which carry no traffic.
pub fn read_setup(port: &DevicePort, has_lid: bool, faults: &mut Faults) -> BTreeMap<u8, VlSetup> {
    let map = if has_lid { faults.optional(service_level_map(port)) } else { None };
    let mut mtus = port.directory("vl2mtu");
    let has_mtus = faults.optional(mtus.visit()).is_some();
    let setup = |vl: u8| {
        let levels = |map: &Vec<(u8, u8)>| {
            map.iter().filter(|(_, to)| *to == vl).map(|(level, _)| *level).collect()
        };
        let mtu = has_mtus.then(|| faults.optional(mtus.read(&vl.to_string(), sysfs::count)));
        (vl, VlSetup { service_levels: map.as_ref().map(levels), mtu_bytes: mtu.flatten() })
    };
    VlSet::ALL.iter().map(setup).collect()
}

/// Each service level that has a data VL, with that VL. The way leads through a service channel.
fn service_level_map(port: &DevicePort) -> Result<Vec<(u8, u8)>, Failure> {
    let (mut channels, mut lanes) = (port.directory("sl2sc"), port.directory("sc2vl"));
    let (channels, lanes) = (channels.visit()?, lanes.visit()?);
    let mut map = Vec::new();
    for level in 0..SERVICE_LEVELS {
        let channel: u8 = channels.read(&level.to_string(), sysfs::decimal)?;
        if channel != MANAGEMENT_SERVICE_CHANNEL {
            map.push((level, lanes.read(&channel.to_string(), sysfs::decimal)?));
        }
    }
    map.retain(|&(_, vl)| vl != MANAGEMENT_VL);
    Ok(map)
}

pub fn read_buffers(agent: &mut Agent, unit_bytes: u64) -> Result<BTreeMap<u8, VlBuffer>, Failure> {
    port_info::decode_buffers(&agent.ask(Query::BufferControl)?, unit_bytes)
}
