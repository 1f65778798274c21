//! The state of a link.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

/// A GUID or a subnet prefix, shown as the vendor's tools show it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Guid(pub u64);

impl Guid {
    /// As sysfs shows it: `0011:7501:0167:0a10`.
    pub fn in_groups(self) -> String {
        [48, 32, 16, 0].map(|shift| format!("{:04x}", (self.0 >> shift) as u16)).join(":")
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#018x}", self.0)
    }
}

/// An address in the fabric; 0 until a subnet manager gives one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lid(pub u32);

impl Lid {
    pub fn is_assigned(self) -> bool {
        self.0 != 0
    }
}

impl fmt::Display for Lid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PortState(pub u8);

impl PortState {
    pub const DOWN: Self = Self(1);
    pub const INIT: Self = Self(2);
    pub const ARMED: Self = Self(3);
    pub const ACTIVE: Self = Self(4);

    pub fn is_up(self) -> bool {
        self >= Self::INIT
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::DOWN => "Down",
            Self::INIT => "Init",
            Self::ARMED => "Armed",
            Self::ACTIVE => "Active",
            _ => "Unknown",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PhysicalState(pub u8);

impl PhysicalState {
    pub const POLLING: Self = Self(2);
    pub const DISABLED: Self = Self(3);
    pub const TRAINING: Self = Self(4);
    pub const LINK_UP: Self = Self(5);
    pub const OFFLINE: Self = Self(9);

    /// Only in these states does the driver read the link control block itself. In the others the
    /// block may be held in reset, or stand behind a copy that all adapters share.
    pub fn is_steady(self) -> bool {
        matches!(self, Self::LINK_UP | Self::POLLING)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::POLLING => "Polling",
            Self::DISABLED => "Disabled",
            Self::TRAINING => "Training",
            Self::LINK_UP => "LinkUp",
            Self::OFFLINE => "Offline",
            _ => "Unknown",
        }
    }
}

/// What any user can learn of a link.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Link {
    pub state: Option<PortState>,
    pub physical_state: Option<PhysicalState>,
    pub port_guid: Option<Guid>,
    /// The two LIDs outlive the link and the subnet manager that gave them.
    pub lid: Option<Lid>,
    pub sm_lid: Option<Lid>,
    pub subnet_prefix: Option<Guid>,
    /// Bytes a second by the kernel's `rate`, which does not notice a lost lane.
    pub nominal_rate: Option<u64>,
    pub nominal_lanes: Option<u8>,
}

impl Link {
    pub fn is_up(&self) -> Option<bool> {
        self.state.map(PortState::is_up)
    }

    pub fn is_active(&self) -> bool {
        self.state == Some(PortState::ACTIVE)
    }

    pub fn has_lid(&self) -> bool {
        self.lid.is_some_and(Lid::is_assigned)
    }

    /// Takes what PortInfo also holds from there, so that a reading agrees with itself.
    pub fn follow(&mut self, info: &PortInfo) {
        self.state = Some(info.state);
        self.physical_state = Some(info.physical_state);
        self.lid = Some(info.lid);
        self.sm_lid = Some(info.sm_lid);
        self.subnet_prefix = Some(info.subnet_prefix);
    }
}

/// What only a PortInfo query tells. The M_Key in that reply is never decoded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PortInfo {
    pub state: PortState,
    pub physical_state: PhysicalState,
    pub lid: Lid,
    pub sm_lid: Lid,
    pub subnet_prefix: Guid,
    pub enabled_lanes: Option<u8>,
    pub trained_lanes: Option<u8>,
    pub transmit_lanes: Option<u8>,
    pub receive_lanes: Option<u8>,
    /// Bytes a second of one lane: now, and the best that is enabled.
    pub lane_speed: Option<u64>,
    pub enabled_lane_speed: Option<u64>,
    pub neighbor: Option<Neighbor>,
    pub offline_reason: Option<OfflineReason>,
    pub init_reason: Option<InitReason>,
    pub down_codes: DownCodes,
    /// The link is going down, and still shows fewer lanes than it may run on.
    pub breaks_width_policy: bool,
    /// It shows the signs of a link that this end took down.
    pub fell_locally: bool,
    /// Whether any PortErrorAction is set.
    pub bounces_on_errors: bool,
    pub m_key_violations: u16,
    pub p_key_violations: u16,
    pub q_key_violations: u16,
    pub operational_vls: u8,
    pub buffer_unit_bytes: u64,
    pub takes_qsfp_cable: bool,
}

impl PortInfo {
    /// Bytes a second that the narrower direction can carry now.
    pub fn capacity(&self) -> Option<u64> {
        if !self.state.is_up() {
            return Some(0);
        }
        let lanes = self.transmit_lanes?.min(self.receive_lanes?);
        Some(self.lane_speed? * u64::from(lanes))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Neighbor {
    pub guid: Guid,
    pub port: u8,
    pub kind: NeighborKind,
}

impl fmt::Display for Neighbor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} port {}", self.kind, self.guid, self.port)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Display, IntoStaticStr, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
pub enum NeighborKind {
    Adapter,
    Switch,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Display, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum OfflineReason {
    Disconnected,
    NoCable,
    NotInstalled,
    ChassisConfig,
    PowerPolicy,
    SpeedPolicy,
    WidthPolicy,
    SwitchManagement,
    Disabled,
    Transient,
    Unknown,
}

/// Why a port is in Init. With all but `LinkUp`, the Fabric Manager has said that it ignores it.
#[derive(Debug, Clone, Copy, PartialEq, Display, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum InitReason {
    LinkUp,
    Flapping,
    OutsidePolicy,
    Quarantined,
    InsufficientCapability,
    Unknown,
}

/// The exact LinkDownReason that each end gave; 0 is none.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct DownCodes {
    pub local: u8,
    pub neighbor: u8,
}
