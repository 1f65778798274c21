//! Addresses a query so that it breaks no rule, and leaves the node only if it is for the master.
//!
//! The umad number, the key table and the LID all change under us, so each is read again for
//! every query.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Instant;

use super::{DevicePort, Directory};
use crate::decode::mad::{Class, PERMISSIVE_LID, Query, Request, Route};
use crate::decode::{port_info, sysfs};
use crate::model::{Failure, Generation, PortInfo, PortState, Reason};
use crate::system::QUERY_TIMEOUT;

const FULL_MANAGEMENT_KEY: u16 = 0xffff;
const LIMITED_MANAGEMENT_KEY: u16 = 0x7fff;
const KEYS_SEARCHED: u16 = 32;
const HIGHEST_UNICAST_LID: u16 = 0xbfff;
const M_KEY_NOTE: &str = "m-key";

pub struct Agent {
    port: DevicePort,
    files: Directory,
    p_keys: Directory,
    umad: Option<Umad>,
    transaction: u32,
}

struct Umad {
    node: PathBuf,
    files: Directory,
}

impl Agent {
    pub fn new(port: &DevicePort) -> Self {
        Self {
            files: port.directory(""),
            p_keys: port.directory("pkeys"),
            port: port.clone(),
            umad: None,
            transaction: 0,
        }
    }

    pub fn port(&self) -> &DevicePort {
        &self.port
    }

    pub fn port_info(&mut self) -> Result<PortInfo, Failure> {
        port_info::decode(&self.ask(Query::PortInfo)?)
    }

    /// Gives the data of the reply.
    pub fn ask(&mut self, query: Query) -> Result<Vec<u8>, Failure> {
        if query.class() == Class::Subnet {
            check_unprotected(&self.port)?;
        }
        let node = self.find_umad()?;
        let route =
            self.route(query).map_err(|failure| Failure::new(Reason::Failed, failure.message))?;
        self.transaction = self.transaction.wrapping_add(1);
        let request = Request { query, route, transaction: self.transaction };

        let sent = Instant::now();
        match self.port.environment.machine.exchange(&node, &request) {
            Ok(reply) => request.data_of(&reply).map(<[u8]>::to_vec),
            Err(error)
                if error.kind() == ErrorKind::InvalidInput && self.lacks_m_key(&request, sent) =>
            {
                let note = self.port.note_name(M_KEY_NOTE);
                self.port
                    .environment
                    .notes
                    .insist(&note, "A query without the M_Key was refused.\n");
                Err(protected(&self.port))
            }
            Err(error) => {
                Err(Failure::io(format_args!("{} on {}", query.name(), node.display()), &error))
            }
        }
    }

    /// Rules out the other causes of EINVAL.
    fn lacks_m_key(&mut self, request: &Request, sent: Instant) -> bool {
        let firmware_was_silent =
            self.port.device.generation == Generation::Cn5000 && sent.elapsed() > QUERY_TIMEOUT / 2;
        request.query.class() == Class::Subnet
            && !firmware_was_silent
            && self.route(request.query) == Ok(request.route)
    }

    fn find_umad(&mut self) -> Result<PathBuf, Failure> {
        if !self.umad.as_mut().is_some_and(|umad| umad.serves(&self.port)) {
            let environment = &self.port.environment;
            let class = environment.sysfs.join("class/infiniband_mad");
            let entries = environment.list(&class)?;
            // Opening one of the `issm` devices beside these would declare us a subnet manager.
            let mut names = entries
                .iter()
                .filter_map(|entry| entry.name.to_str())
                .filter(|name| name.starts_with("umad"));
            self.umad = names.find_map(|name| {
                let node = environment.dev.join("infiniband").join(name);
                let mut umad = Umad { node, files: environment.directory(class.join(name)) };
                umad.serves(&self.port).then_some(umad)
            });
        }
        let absent = || Failure::new(Reason::Missing, "the port has no umad device");
        self.umad.as_ref().map(|umad| umad.node.clone()).ok_or_else(absent)
    }

    fn route(&mut self, query: Query) -> Result<Route, Failure> {
        match query.class() {
            // The full key would do too, but vanishes whenever the link restarts.
            Class::Subnet => Ok(Route {
                lid: PERMISSIVE_LID,
                service_level: 0,
                p_key_index: self.key_index([LIMITED_MANAGEMENT_KEY, FULL_MANAGEMENT_KEY])?,
            }),
            // A port that holds the full key drops a performance query with the limited one.
            Class::Performance => Ok(Route {
                p_key_index: self.key_index([FULL_MANAGEMENT_KEY, LIMITED_MANAGEMENT_KEY])?,
                service_level: self.files.visit()?.read("sm_sl", sysfs::decimal)?,
                lid: self.loopback_lid()?,
            }),
            Class::Administration => Ok(Route {
                p_key_index: self.key_index(match query {
                    Query::Managers => [FULL_MANAGEMENT_KEY; 2],
                    _ => [FULL_MANAGEMENT_KEY, LIMITED_MANAGEMENT_KEY],
                })?,
                service_level: self.files.visit()?.read("sm_sl", sysfs::decimal)?,
                lid: self.files.read("sm_lid", |text| unicast(text).filter(|&lid| lid != 0))?,
            }),
        }
    }

    pub(super) fn holds_full_key(&mut self) -> bool {
        self.key_index([FULL_MANAGEMENT_KEY; 2]).is_ok()
    }

    /// A subnet query with any other key would count as an error of the port.
    fn key_index(&mut self, [best, second_best]: [u16; 2]) -> Result<u16, Failure> {
        let table = self.p_keys.visit()?;
        let mut fallback = None;
        for index in 0..KEYS_SEARCHED {
            let name = index.to_string();
            if !table.has(&name) {
                break;
            }
            let key: u16 = table.read(&name, sysfs::hexadecimal)?;
            if key == best {
                return Ok(index);
            }
            fallback = fallback.or((key == second_best).then_some(index));
        }
        fallback.ok_or_else(|| Failure::new(Reason::Failed, "the port holds no management P_Key"))
    }

    /// The permissive LID cannot go stale, but is known to loop back only on the 100 Series with
    /// an LMC of 0. Elsewhere we do as the vendor's tools do, and use the port's own.
    fn loopback_lid(&mut self) -> Result<u16, Failure> {
        let needs_own_lid = self.files.read("lid_mask_count", sysfs::decimal::<u8>)? > 0
            || self.port.device.generation == Generation::Cn5000
                && self.files.read("state", sysfs::port_state)? == PortState::ACTIVE;
        if !needs_own_lid {
            return Ok(PERMISSIVE_LID);
        }
        self.files.read("lid", unicast)
    }
}

impl Umad {
    fn serves(&mut self, port: &DevicePort) -> bool {
        self.files.visit().is_ok_and(|files| {
            files.read("ibdev", sysfs::text).as_ref() == Ok(&port.device.name)
                && files.read("port", sysfs::decimal) == Ok(port.number)
        })
    }
}

fn unicast(text: &str) -> Option<u16> {
    sysfs::hexadecimal(text).filter(|&lid| lid <= HIGHEST_UNICAST_LID)
}

/// Each refusal sends a trap to the Fabric Manager, so one a boot is all that we cause.
pub(super) fn check_unprotected(port: &DevicePort) -> Result<(), Failure> {
    port.read_note(M_KEY_NOTE).map_or(Ok(()), |_| Err(protected(port)))
}

fn protected(port: &DevicePort) -> Failure {
    Failure::new(Reason::Protected, format!("{port} refuses subnet queries without its M_Key"))
}
