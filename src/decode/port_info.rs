//! The PortInfo and BufferControlTable replies.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Fields;
use crate::model::{
    DownCodes, Failure, Guid, InitReason, Lid, Neighbor, NeighborKind, OfflineReason,
    PhysicalState, PortInfo, PortState, VlBuffer, VlSet,
};

pub const BYTES: usize = 242;
/// A secret. It is not decoded, and whoever keeps a raw reply must blank it.
pub const M_KEY: Range<usize> = 112..120;
pub const IP_ADDRESSES: Range<usize> = 176..196;
pub const NEIGHBOR_GUID: Range<usize> = 208..216;
pub const BUFFER_CONTROL_BYTES: usize = 132;

const QSFP_PORT: u8 = 4;
const CONFIGURATION_HAS_BEGUN: u8 = 1 << 5;

pub fn decode(data: &[u8]) -> Result<PortInfo, Failure> {
    let fields = Fields::new(data, BYTES, "PortInfo")?;
    let state = PortState(fields.u8(19) & 0xf);
    let physical_state = PhysicalState(fields.u8(19) >> 4);
    if !(PortState::DOWN..=PortState::ACTIVE).contains(&state) {
        return Err(Failure::malformed(format!("PortInfo has port state {}", state.0)));
    }
    // A link that is up has lanes, so an empty mask there is no reading.
    let lanes_in_use = |offset| if state.is_up() { lanes(fields.u16(offset)) } else { Some(0) };
    let is_offline = matches!(physical_state, PhysicalState::OFFLINE | PhysicalState::DISABLED);
    let down_codes = DownCodes { local: fields.u8(45), neighbor: fields.u8(46) };
    Ok(PortInfo {
        state,
        physical_state,
        lid: Lid(fields.u32(0)),
        sm_lid: Lid(fields.u32(108)),
        subnet_prefix: Guid(fields.u64(120)),
        enabled_lanes: lanes(fields.u16(56)),
        trained_lanes: lanes_in_use(58),
        transmit_lanes: lanes_in_use(64),
        receive_lanes: lanes_in_use(66),
        // The speed keeps its last value while the link is down.
        lane_speed: lane_speed(fields.u16(52)).filter(|_| state.is_up()),
        enabled_lane_speed: lane_speed(fields.u16(50)),
        neighbor: neighbor(fields).filter(|_| state.is_up()),
        offline_reason: offline_reason(fields.u8(17) & 0xf).filter(|_| is_offline),
        init_reason: init_reason(fields.u8(24) >> 4).filter(|_| state == PortState::INIT),
        down_codes,
        breaks_width_policy: is_offline && breaks_width_policy(fields),
        fell_locally: down_codes == DownCodes::default()
            && !is_offline
            && fell_locally(fields, state),
        bounces_on_errors: fields.u32(92) != 0,
        m_key_violations: fields.u16(30),
        p_key_violations: fields.u16(32),
        q_key_violations: fields.u16(34),
        operational_vls: fields.u8(25) & 0x1f,
        buffer_unit_bytes: 8 << (fields.u32(100) & 0b111),
        takes_qsfp_cable: fields.u8(20) & 0xf == QSFP_PORT,
    })
}

pub fn decode_buffers(data: &[u8], unit_bytes: u64) -> Result<BTreeMap<u8, VlBuffer>, Failure> {
    let fields = Fields::new(data, BUFFER_CONTROL_BYTES, "BufferControlTable")?;
    let buffer = |vl: u8| {
        let offset = 4 + 4 * usize::from(vl);
        let dedicated_bytes = fields.number(offset, 2) * unit_bytes;
        let shared_bytes = fields.number(offset + 2, 2) * unit_bytes;
        (vl, VlBuffer { dedicated_bytes, shared_bytes })
    };
    Ok(VlSet::ALL.iter().map(buffer).collect())
}

/// The driver's own test. It keeps the lanes until the link is quiet.
fn breaks_width_policy(fields: Fields) -> bool {
    let allowed = match fields.u16(62) {
        0 => fields.u16(58),
        enabled => enabled,
    };
    let in_use = [fields.u16(64), fields.u16(66)];
    !in_use.contains(&0) && in_use.iter().any(|lanes| lanes & allowed == 0)
}

/// hfi1 gives a reason, and forgets the neighbour, only if the link fell under it. The subnet
/// manager erases the reason once it has begun to configure the port.
fn fell_locally(fields: Fields, state: PortState) -> bool {
    match state {
        PortState::DOWN => neighbor(fields).is_some(),
        PortState::INIT => fields.u8(17) & CONFIGURATION_HAS_BEGUN == 0,
        _ => false,
    }
}

/// The widest in a mask where bit n stands for n + 1 lanes.
fn lanes(mask: u16) -> Option<u8> {
    let bit = mask.highest_one().filter(|&bit| bit < 4)?;
    Some(bit as u8 + 1)
}

/// The fastest in a mask of 12.5, 25, 50 and 100 Gb/s, in bytes a second.
fn lane_speed(mask: u16) -> Option<u64> {
    let bit = mask.highest_one().filter(|&bit| bit < 4)?;
    Some((12_500_000_000 / 8) << bit)
}

fn neighbor(fields: Fields) -> Option<Neighbor> {
    let kind = match fields.u8(236) & 0b11 {
        0 => NeighborKind::Adapter,
        1 => NeighborKind::Switch,
        _ => NeighborKind::Unknown,
    };
    let (guid, port) = (Guid(fields.u64(NEIGHBOR_GUID.start)), fields.u8(44));
    (guid.0 != 0).then_some(Neighbor { guid, port, kind })
}

fn offline_reason(code: u8) -> Option<OfflineReason> {
    Some(match code {
        0 => return None,
        1 => OfflineReason::Disconnected,
        2 => OfflineReason::NoCable,
        3 | 6 => OfflineReason::NotInstalled,
        4 => OfflineReason::ChassisConfig,
        8 => OfflineReason::PowerPolicy,
        9 => OfflineReason::SpeedPolicy,
        10 => OfflineReason::WidthPolicy,
        12 => OfflineReason::SwitchManagement,
        13 => OfflineReason::Disabled,
        15 => OfflineReason::Transient,
        _ => OfflineReason::Unknown,
    })
}

fn init_reason(code: u8) -> Option<InitReason> {
    Some(match code {
        0 => return None,
        1 => InitReason::LinkUp,
        2 => InitReason::Flapping,
        8 => InitReason::OutsidePolicy,
        9 => InitReason::Quarantined,
        10 => InitReason::InsufficientCapability,
        _ => InitReason::Unknown,
    })
}
