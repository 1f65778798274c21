//! Management datagrams (MADs): the requests we may send, and the envelope of their replies.
//!
//! [`Query`] is the allow-list. Method, attribute and modifier all follow from it, and a
//! [`Request`] cannot be built or changed any other way, so no Set can be expressed. The modifier
//! matters too: with one more bit, a PortInfo Get tells the port that its configuration has begun.

use super::{Fields, administration, switches};
use crate::model::{Failure, Guid, Lid, Reason, VlSet};

const OMNI_PATH_VERSION: u8 = 0x80;
const GET: u8 = 0x01;
const GET_TABLE: u8 = 0x12;
const RESPONSE: u8 = 0x80;
const BY_NODE_GUID: u64 = 0x100;
const BY_LID: u64 = 0x1;
const ONE_PORT: u32 = 1 << 24;
const HEADER_BYTES: usize = 24;
const LARGEST_MAD: usize = 2048;
/// A vendor's class carries its OUI here, inside what is otherwise the SM_Key.
const VENDOR_OUI: (usize, [u8; 3]) = (37, [0x00, 0x06, 0x6a]);

/// Loops back inside the port, whatever its address is.
pub const PERMISSIVE_LID: u16 = 0xffff;
pub const STATUS_UNSUPPORTED: u16 = 0x000c;
pub const STATUS_INVALID_FIELD: u16 = 0x001c;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Query {
    PortStatus {
        port: u8,
        vls: VlSet,
    },
    PortInfo,
    BufferControl,
    Cable(CableBlock),
    VFabrics,
    /// By node GUID, which the master looks up. For any other key it would scan the whole fabric.
    Node(Guid),
    /// This and all that follow are only for a port that holds the full management key.
    Managers,
    Nodes,
    SwitchPorts(Lid),
    Quarantined,
    /// The latest.
    Sweep,
    /// As the switch counts them. The manager's "user counters" are cleared by administrators.
    PortCounters {
        sweep: u64,
        lid: Lid,
        port: u8,
    },
}

/// The parts of a cable's memory that we read, by their address. Page n begins at 128 × (n + 1).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CableBlock {
    /// The only one of SFF-8636 that the driver fetches over I2C, which can block for 20 s.
    Monitors = 0,
    Product = 128,
    Serial = 192,
    Thresholds = 512,
    MoreThresholds = 576,
    CmisMonitors = 14,
    CmisAbilities = 288,
    CmisThresholds = 384,
    CmisMoreThresholds = 448,
    CmisLanes = 2330,
}

impl CableBlock {
    /// Each live byte costs I2C time, and CMIS has flags beside its monitors that a read would clear.
    pub fn bytes(self) -> usize {
        match self {
            Self::Monitors => 58,
            Self::CmisMonitors => 4,
            Self::CmisAbilities => 1,
            Self::CmisMoreThresholds => 8,
            Self::CmisLanes => 40,
            _ => 64,
        }
    }
}

/// Who answers a query.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// The subnet management agent, by a directed route of no hops.
    Subnet = 0x81,
    Performance = 0x04,
    /// The master Fabric Manager, across the fabric.
    Administration = 0x03,
    /// The same, for what its sweeps have counted.
    PerformanceAdministration = 0x32,
}

impl Class {
    pub fn queue_pair(self) -> u32 {
        u32::from(self != Self::Subnet)
    }

    pub fn data_offset(self) -> usize {
        match self {
            Self::Subnet => 176,
            Self::Performance => HEADER_BYTES,
            // After the RMPP header and the SM_Key, which stay zero in a request.
            Self::Administration | Self::PerformanceAdministration => 44,
        }
    }

    pub fn is_for_master(self) -> bool {
        matches!(self, Self::Administration | Self::PerformanceAdministration)
    }
}

impl Query {
    pub fn class(self) -> Class {
        match self {
            Self::PortStatus { .. } => Class::Performance,
            Self::PortInfo | Self::BufferControl | Self::Cable(_) => Class::Subnet,
            Self::VFabrics | Self::Node(_) | Self::Managers => Class::Administration,
            Self::Nodes | Self::SwitchPorts(_) | Self::Quarantined => Class::Administration,
            Self::Sweep | Self::PortCounters { .. } => Class::PerformanceAdministration,
        }
    }

    /// The master drops it if it comes with the limited key.
    pub fn needs_full_key(self) -> bool {
        self.class().is_for_master() && !matches!(self, Self::VFabrics | Self::Node(_))
    }

    /// In bytes. We do not take a longer one from the kernel.
    pub fn longest_reply(self) -> usize {
        let table = |records: usize, bytes: usize| {
            administration::TABLE_HEADER_BYTES + records * bytes.next_multiple_of(8)
        };
        let data = match self {
            Self::VFabrics | Self::Node(_) | Self::Managers => administration::LONGEST_TABLE,
            Self::Nodes => table(switches::MOST_NODES, administration::NODE_BYTES),
            Self::Quarantined => table(switches::MOST_NODES, switches::QUARANTINED_BYTES),
            Self::SwitchPorts(_) => table(switches::MOST_PORTS, switches::PORT_BYTES),
            _ => return LARGEST_MAD,
        };
        self.class().data_offset() + data
    }

    fn method(self) -> u8 {
        let is_table = self.class().is_for_master() && !matches!(self, Self::PortCounters { .. });
        if is_table { GET_TABLE } else { GET }
    }

    pub fn name(self) -> &'static str {
        self.attribute().0
    }

    /// Name, ID and modifier.
    fn attribute(self) -> (&'static str, u16, u32) {
        match self {
            Self::PortStatus { .. } => ("PortStatus", 0x0040, ONE_PORT),
            Self::PortInfo => ("PortInfo", 0x0015, ONE_PORT),
            Self::BufferControl => ("BufferControlTable", 0x008a, ONE_PORT),
            Self::Cable(block) => {
                let last_byte = block.bytes() as u32 - 1;
                ("CableInfo", 0x0032, (block as u32) << 19 | last_byte << 13)
            }
            Self::VFabrics => ("VFInfoRecord", 0x0089, 0),
            Self::Node(_) | Self::Nodes => ("NodeRecord", 0x0011, 0),
            Self::Managers => ("SMInfoRecord", 0x0018, 0),
            Self::SwitchPorts(_) => ("PortInfoRecord", 0x0012, 0),
            Self::Quarantined => ("QuarantinedNodeRecord", 0x0090, 0),
            Self::Sweep => ("ImageInfo", 0x00ab, 0),
            Self::PortCounters { .. } => ("PortCounters", 0x00a3, 0),
        }
    }

    fn data(self) -> Vec<u8> {
        // The administrator wants a whole record as a template, even where it compares nothing.
        let template = |bytes: usize, mask: u64, fields: &[(usize, &[u8])]| {
            let mut record = vec![0; bytes.next_multiple_of(8)];
            for &(offset, field) in fields {
                record[offset..][..field.len()].copy_from_slice(field);
            }
            [&[0; 4][..], &mask.to_be_bytes(), &record].concat()
        };
        match self {
            // The kernel takes no MAD under 36 bytes.
            Self::PortStatus { port, vls } => {
                [[port, 0, 0, 0], vls.0.to_be_bytes(), [0; 4], [0; 4]].concat()
            }
            Self::PortInfo | Self::BufferControl | Self::Cable(_) => Vec::new(),
            Self::VFabrics => template(administration::VFABRIC_BYTES, 0, &[]),
            Self::Managers => template(administration::MANAGER_BYTES, 0, &[]),
            Self::Node(guid) => {
                let field = (administration::NODE_GUID_OFFSET, &guid.0.to_be_bytes()[..]);
                template(administration::NODE_BYTES, BY_NODE_GUID, &[field])
            }
            Self::Nodes => template(administration::NODE_BYTES, 0, &[]),
            Self::SwitchPorts(lid) => {
                template(switches::PORT_BYTES, BY_LID, &[(0, &lid.0.to_be_bytes())])
            }
            Self::Quarantined => template(switches::QUARANTINED_BYTES, 0, &[]),
            Self::Sweep => template(switches::SWEEP_BYTES, 0, &[]),
            Self::PortCounters { sweep, lid, port } => {
                let (lid, sweep) = (lid.0.to_be_bytes(), sweep.to_be_bytes());
                template(switches::COUNTERS_BYTES, 0, &[(0, &lid), (4, &[port]), (24, &sweep)])
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Lid(u16),
    /// For a LID that does not fit in 16 bits, or would pass for a multicast one there.
    Gid(u128),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Route {
    pub destination: Destination,
    pub service_level: u8,
    pub p_key_index: u16,
}

#[derive(Debug, Clone, Copy)]
pub struct Request {
    pub query: Query,
    pub route: Route,
    /// The port that a subnet query is about. 0 leaves that to the agent.
    pub port: u8,
    pub transaction: u32,
}

impl Request {
    pub fn to_bytes(&self) -> Vec<u8> {
        let class = self.query.class();
        let (_, attribute, modifier) = self.query.attribute();
        let mut mad = vec![OMNI_PATH_VERSION, class as u8, OMNI_PATH_VERSION, self.query.method()];
        mad.extend([0; 4]);
        mad.extend(u64::from(self.transaction).to_be_bytes());
        mad.extend(attribute.to_be_bytes());
        mad.extend([0; 2]);
        let port = if class == Class::Subnet { self.port } else { 0 };
        mad.extend((modifier | u32::from(port)).to_be_bytes());
        if class == Class::Subnet {
            // No M_Key, and the permissive LID at both ends of the route.
            mad.extend([0; 8]);
            mad.extend([0xff; 8]);
        }
        mad.resize(class.data_offset(), 0);
        if class == Class::PerformanceAdministration {
            let (offset, oui) = VENDOR_OUI;
            mad[offset..][..oui.len()].copy_from_slice(&oui);
        }
        mad.extend(self.query.data());
        mad
    }

    /// Which request `reply` says that it answers.
    pub fn transaction_of(reply: &[u8]) -> Option<u32> {
        // The kernel keeps the upper half of the ID for itself.
        Some(Fields::new(reply, HEADER_BYTES, "").ok()?.u32(12))
    }

    /// The data of `reply`, if that is a good answer to this very request.
    pub fn data_of<'a>(&self, reply: &'a [u8]) -> Result<&'a [u8], Failure> {
        let class = self.query.class();
        let (name, attribute, _) = self.query.attribute();
        let header = Fields::new(reply, HEADER_BYTES, name)?;
        let envelope =
            [OMNI_PATH_VERSION, class as u8, OMNI_PATH_VERSION, self.query.method() | RESPONSE];
        if !reply.starts_with(&envelope)
            || Self::transaction_of(reply) != Some(self.transaction)
            || header.u16(16) != attribute
        {
            return Err(Failure::malformed(format!("{name} got the reply to another query")));
        }
        // A directed route sets the top bit on its way back.
        let status = header.u16(4) & if class == Class::Subnet { 0x7fff } else { 0xffff };
        if status != 0 {
            let message = format!("{name} was refused with status {status:#06x}");
            return Err(Failure::new(Reason::Refused(status), message));
        }
        Ok(reply.get(class.data_offset()..).unwrap_or_default())
    }
}
