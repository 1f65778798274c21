//! Addresses a query so that it breaks no rule, and leaves the node only if it is for the master.
//!
//! The umad number, the key table and the LID all change under us, so each is read again for
//! every query.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Instant;

use tracing::debug;

use super::protection::{self, Protection};
use super::{DevicePort, Directory};
use crate::decode::mad::{Class, Destination, PERMISSIVE_LID, Query, Request, Route};
use crate::decode::{port_info, sysfs};
use crate::model::{Failure, PortInfo, PortState, Reason};
use crate::system::QUERY_TIMEOUT;

const FULL_MANAGEMENT_KEY: u16 = 0xffff;
const LIMITED_MANAGEMENT_KEY: u16 = 0x7fff;
const KEYS_SEARCHED: u16 = 32;
const HIGHEST_SHORT_LID: u32 = 0xbfff;
/// Marks a GID whose low bits are a LID.
const LID_IN_GID: u128 = 0x00066a << 40;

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
        let protected = match query.class() {
            Class::Subnet => protection::state(&self.port)?,
            _ => Protection::Open,
        };
        let node = self.find_umad()?;
        let route =
            self.route(query).map_err(|failure| Failure::new(Reason::Failed, failure.message))?;
        self.transaction = self.transaction.wrapping_add(1);
        let port = if self.port.family().firmware_answers { self.port.number } else { 0 };
        let request = Request { query, route, port, transaction: self.transaction };

        let sent = Instant::now();
        let reply = self.port.environment.machine.exchange(&node, &request);
        let error = reply.as_ref().err().map(tracing::field::display);
        debug!(took = ?sent.elapsed(), error, "{}: {query:?}", self.port);
        if reply.is_ok() && protected != Protection::Open {
            protection::note_answer(&self.port);
        }
        let is_invalid = reply.as_ref().is_err_and(|error| error.kind() == ErrorKind::InvalidInput);
        if is_invalid && self.may_lack_m_key(&request, sent) {
            if query == Query::PortInfo {
                return Err(protection::note_refusal(&self.port, protected));
            }
            // Protection covers every subnet query, so one that fails alone must not stop the rest.
            self.ask(Query::PortInfo)?;
        }
        let subject = format_args!("{} on {}", query.name(), node.display());
        request.data_of(&reply.map_err(|error| Failure::io(subject, &error))?).map(<[u8]>::to_vec)
    }

    /// For many queries of one kind to the master. It may refuse some, but must answer all.
    pub fn ask_all(
        &mut self,
        queries: impl Iterator<Item = Query>,
    ) -> Result<Vec<Result<Vec<u8>, Failure>>, Failure> {
        let mut queries = queries.peekable();
        let Some(&first) = queries.peek() else { return Ok(Vec::new()) };
        let (node, route) = (self.find_umad()?, self.route(first)?);
        // The device is opened anew for them, so no earlier reply can have one of these numbers.
        let request = |(transaction, query)| Request { query, route, port: 0, transaction };
        let requests = Vec::from_iter((1..).zip(queries).map(request));
        let subject = format_args!("{} on {}", first.name(), node.display());
        let replies = self.port.environment.machine.exchange_all(&node, &requests);
        let mut replies = replies.map_err(|error| Failure::io(subject, &error))?;
        replies.sort_by_key(|reply| Request::transaction_of(reply));
        let pairs = requests.iter().zip(replies);
        Ok(pairs.map(|(request, reply)| request.data_of(&reply).map(<[u8]>::to_vec)).collect())
    }

    /// Rules out the other causes of EINVAL.
    fn may_lack_m_key(&mut self, request: &Request, sent: Instant) -> bool {
        let firmware_was_silent =
            self.port.family().firmware_answers && sent.elapsed() > QUERY_TIMEOUT / 2;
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
                destination: Destination::Lid(PERMISSIVE_LID),
                service_level: 0,
                p_key_index: self.key_index([LIMITED_MANAGEMENT_KEY, FULL_MANAGEMENT_KEY])?,
            }),
            // A port that holds the full key drops a performance query with the limited one.
            Class::Performance => Ok(Route {
                p_key_index: self.key_index([FULL_MANAGEMENT_KEY, LIMITED_MANAGEMENT_KEY])?,
                service_level: self.files.visit()?.read("sm_sl", sysfs::decimal)?,
                destination: self.loopback()?,
            }),
            Class::Administration | Class::PerformanceAdministration => Ok(Route {
                p_key_index: self.key_index(match query.needs_full_key() {
                    true => [FULL_MANAGEMENT_KEY; 2],
                    false => [FULL_MANAGEMENT_KEY, LIMITED_MANAGEMENT_KEY],
                })?,
                service_level: self.files.visit()?.read("sm_sl", sysfs::decimal)?,
                destination: self.master()?,
            }),
        }
    }

    pub fn holds_full_key(&mut self) -> bool {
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
    /// an LMC of 0. With a long LID the reply would go to its low 16 bits, and so to another node.
    /// Elsewhere we do as the vendor's tools do, and use the port's own.
    fn loopback(&mut self) -> Result<Destination, Failure> {
        let lid = self.files.read_short("lid", sysfs::hexadecimal)?;
        let needs_own_lid = lid > HIGHEST_SHORT_LID
            || self.files.read("lid_mask_count", sysfs::decimal::<u8>)? > 0
            || self.port.family().firmware_answers
                && self.files.read("state", sysfs::port_state)? == PortState::ACTIVE;
        if needs_own_lid { self.destination(lid) } else { Ok(Destination::Lid(PERMISSIVE_LID)) }
    }

    fn master(&mut self) -> Result<Destination, Failure> {
        let lid =
            self.files.read("sm_lid", |text| sysfs::hexadecimal(text).filter(|&lid| lid != 0))?;
        self.destination(lid)
    }

    fn destination(&self, lid: u32) -> Result<Destination, Failure> {
        if lid <= HIGHEST_SHORT_LID {
            return Ok(Destination::Lid(lid as u16));
        }
        let (prefix, _) =
            self.port.directory("gids").visit()?.read("0", |text| sysfs::gid(text)?)?;
        Ok(Destination::Gid(u128::from(prefix.0) << 64 | LID_IN_GID | u128::from(lid)))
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
