//! What the master Fabric Manager says, when asked through one port.

use strum::{Display, IntoStaticStr};

use super::{Failure, Guid, Lid, VirtualLane};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fabric {
    /// Those that this port is a member of, or on a management node all.
    pub vfabrics: Vec<VFabric>,
    pub neighbor_name: Option<String>,
    /// Whether a Fabric Manager runs on this very port.
    pub runs_manager: Option<bool>,
    /// Known only where one does.
    pub managers: Vec<Manager>,
    pub inquiries: Vec<Inquiry>,
}

impl Fabric {
    pub fn vfabrics_on<'a>(&'a self, vl: &'a VirtualLane) -> impl Iterator<Item = &'a VFabric> {
        let levels = vl.setup.service_levels.as_deref().unwrap_or_default();
        let uses_vl = |it: &&VFabric| it.service_levels.iter().any(|level| levels.contains(level));
        self.vfabrics.iter().filter(uses_vl)
    }
}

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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Topic {
    VFabrics,
    Neighbor,
    Managers,
}

/// How the queries on one topic have gone.
#[derive(Debug, Clone, PartialEq)]
pub struct Inquiry {
    pub topic: Topic,
    pub sent: u64,
    /// `None` before the first, and while the port may not ask.
    pub latest: Option<Result<(), Failure>>,
}
