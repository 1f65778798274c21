//! Exchanges on `/dev/infiniband/umadN`, after `ib_user_mad.h`. This holds our only `unsafe`.
//!
//! The device is opened anew for each request or batch. Holding it would pin `ib_umad` against unloading,
//! and this way no late reply is left over for a later request to find.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::ioctl::{Opcode, Updater, ioctl, opcode};

use super::{ADMINISTRATOR_TIMEOUT, QUERY_TIMEOUT, without_blocking};
use crate::decode::mad::{Class, Destination, PERMISSIVE_LID, Query, Request};

const HEADER_BYTES: usize = 64;
/// The performance administrator serves five queries at a time, and others may need one.
const MOST_IN_FLIGHT: usize = 4;
const GENERAL_SERVICES_Q_KEY: u32 = 0x8001_0000;
const HAS_GLOBAL_ROUTE: u8 = 1;
const HOP_LIMIT: u8 = 1;
const REGISTER_AGENT2: Opcode = opcode::read_write::<Registration>(0x1b, 4);

/// `struct ib_user_mad_reg_req2`. With no class and no methods, an agent gets only the replies
/// to its own requests, and takes nothing from a Fabric Manager on the same node.
#[repr(C)]
#[derive(Default)]
struct Registration {
    agent: u32,
    queue_pair: u32,
    class_and_methods: [u64; 3],
    oui: u32,
    /// With 1, the kernel acknowledges and joins the segments of a long reply.
    rmpp_version: u8,
    reserved: [u8; 3],
}

pub fn exchange(path: &Path, request: &Request) -> io::Result<Vec<u8>> {
    let (mut umad, agent) = open(path, request.query.class())?;
    send(&mut umad, agent, request)?;
    receive(&mut umad, request.query)
}

/// For requests of one kind.
pub fn exchange_all(path: &Path, requests: &[Request]) -> io::Result<Vec<Vec<u8>>> {
    let Some(first) = requests.first() else { return Ok(Vec::new()) };
    let (mut umad, agent) = open(path, first.query.class())?;
    let (mut replies, mut sent) = (Vec::with_capacity(requests.len()), 0);
    while replies.len() < requests.len() {
        if let Some(request) = requests.get(sent).filter(|_| sent - replies.len() < MOST_IN_FLIGHT)
        {
            send(&mut umad, agent, request)?;
            sent += 1;
        } else {
            replies.push(receive(&mut umad, first.query)?);
        }
    }
    Ok(replies)
}

fn open(path: &Path, class: Class) -> io::Result<(File, u32)> {
    // A blocked read would not even return when the adapter goes away.
    let umad = without_blocking().write(true).open(path)?;
    // EINVAL is how the port refuses a key, so it must come from the write alone.
    let agent = register(&umad, class).map_err(io::Error::other)?;
    Ok((umad, agent))
}

fn send(umad: &mut File, agent: u32, request: &Request) -> io::Result<()> {
    umad.write_all(&[&header(agent, request)[..], &request.to_bytes()].concat())
}

fn timeout_of(class: Class) -> Duration {
    if class.is_for_master() { ADMINISTRATOR_TIMEOUT } else { QUERY_TIMEOUT }
}

#[expect(unsafe_code, reason = "there is no other way to register an agent")]
fn register(umad: &File, class: Class) -> io::Result<u32> {
    let (queue_pair, rmpp_version) = (class.queue_pair(), class.is_for_master().into());
    let mut registration = Registration { queue_pair, rmpp_version, ..Registration::default() };
    // SAFETY: this ioctl reads the 40 bytes of a `Registration` and writes back its first field.
    unsafe { ioctl(umad, Updater::<REGISTER_AGENT2, _>::new(&mut registration)) }?;
    Ok(registration.agent)
}

/// `struct ib_user_mad_hdr`: addresses are big-endian and the rest is in host order.
fn header(agent: u32, request: &Request) -> [u8; HEADER_BYTES] {
    let mut header = [0; HEADER_BYTES];
    header[0..4].copy_from_slice(&agent.to_ne_bytes());
    header[8..12]
        .copy_from_slice(&(timeout_of(request.query.class()).as_millis() as u32).to_ne_bytes());
    header[20..24].copy_from_slice(&request.query.class().queue_pair().to_be_bytes());
    header[24..28].copy_from_slice(&GENERAL_SERVICES_Q_KEY.to_be_bytes());
    match request.route.destination {
        Destination::Lid(lid) => header[28..30].copy_from_slice(&lid.to_be_bytes()),
        Destination::Gid(gid) => {
            // A driver that ignored the GID would at least keep the request on the node.
            header[28..30].copy_from_slice(&PERMISSIVE_LID.to_be_bytes());
            (header[32], header[34]) = (HAS_GLOBAL_ROUTE, HOP_LIMIT);
            header[36..52].copy_from_slice(&gid.to_be_bytes());
        }
    }
    header[30] = request.route.service_level;
    header[56..58].copy_from_slice(&request.route.p_key_index.to_ne_bytes());
    header
}

fn receive(umad: &mut File, query: Query) -> io::Result<Vec<u8>> {
    // Some failures produce no message at all, not even the kernel's notice of a timeout.
    let timeout = Timespec::try_from(timeout_of(query.class())).map_err(io::Error::other)?;
    let no_reply = || io::Error::new(io::ErrorKind::TimedOut, "no reply");
    if rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(umad, PollFlags::IN)], Some(&timeout)))?
        == 0
    {
        return Err(no_reply());
    }
    let longest = query.longest_reply();
    let mut message = vec![0; HEADER_BYTES + longest];
    let length = umad.read(&mut message).map_err(|error| match Errno::from_io_error(&error) {
        Some(Errno::NOSPC) => io::Error::other(format!("the reply has over {longest} bytes")),
        _ => io::Error::other(error),
    })?;
    let status = &message[4..8];
    match message.get(HEADER_BYTES..length) {
        Some(mad) if status == [0; 4] => Ok(mad.to_vec()),
        _ => Err(no_reply()),
    }
}
