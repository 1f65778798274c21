//! What the master Fabric Manager says, when asked through one port.

use strum::Display;

use super::{Guid, Lid};

/// A virtual fabric: a partition and a class of traffic, with a name.
#[derive(Debug, Clone, PartialEq)]
pub struct VFabric {
    pub name: String,
    pub p_key: u16,
    /// The base level, then those for responses and multicast if it has its own.
    pub service_levels: Vec<u8>,
    /// `None` without quality of service, and at high priority, which takes what it needs.
    pub bandwidth_percent: Option<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Manager {
    pub port_guid: Guid,
    pub lid: Lid,
    pub state: ManagerState,
    pub priority: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
pub enum ManagerState {
    Inactive = 0,
    Discovering = 1,
    Standby = 2,
    Master = 3,
}
