//! The locked-memory limits of daemons, which the jobs that they start inherit.

use std::collections::{BTreeMap, HashMap};

use procfs::FromBufRead;
use procfs::process::{LimitValue, Limits};
use rustix::process::{Resource, getrlimit};

use super::Environment;
use crate::decode::sysfs;
use crate::model::{Failure, Limit, Memlock, OWN_PROCESS};
use crate::system::Entry;

/// Anybody can call a process `slurmd`, and that must not drain the node.
const FIRST_ORDINARY_UID: u32 = 1000;
/// The kernel cuts a process's name to this.
const NAME_BYTES: usize = 15;
/// A process can take another name by `exec`, so what we know of it holds for this many scans.
const SCANS_REMEMBERED: u8 = 10;

/// Remembers the processes that are of no interest, as a large node has thousands.
#[derive(Default)]
pub struct Processes(HashMap<Entry, u8>);

impl Processes {
    /// A daemon that is not running, or is hidden by `hidepid`, has no entry.
    pub fn memlock(
        &mut self,
        environment: &Environment,
        names: &[String],
    ) -> Result<Vec<Memlock>, Failure> {
        let own = getrlimit(Resource::Memlock).current.map_or(Limit::Unlimited, Limit::Bytes);
        let mut lowest = BTreeMap::from([(OWN_PROCESS, own)]);
        let ignored = std::mem::take(&mut self.0);
        let is_process =
            |entry: &Entry| entry.name.as_encoded_bytes().iter().all(u8::is_ascii_digit);
        for entry in environment.list(&environment.procfs)?.into_iter().filter(is_process) {
            if let Some(&scans @ 1..) = ignored.get(&entry) {
                self.0.insert(entry, scans - 1);
            } else if let Some((name, limit)) = limit_of(environment, &entry, names) {
                lowest.entry(name).and_modify(|low| *low = limit.min(*low)).or_insert(limit);
            } else {
                self.0.insert(entry, SCANS_REMEMBERED);
            }
        }
        let memlock =
            |(process, limit): (&str, Limit)| Memlock { process: process.to_owned(), limit };
        Ok(lowest.into_iter().map(memlock).collect())
    }
}

fn limit_of<'a>(
    environment: &Environment,
    process: &Entry,
    names: &'a [String],
) -> Option<(&'a str, Limit)> {
    let mut files = environment.visit(environment.procfs.join(&process.name)).ok()?;
    let named =
        |comm: &str| names.iter().find(|name| name.bytes().take(NAME_BYTES).eq(comm.bytes()));
    let name = files.read("comm", named).ok()?;
    if files.read("status", real_uid).is_ok_and(|uid| uid >= FIRST_ORDINARY_UID) {
        return None;
    }
    let limits = files.read("limits", |text| Limits::from_buf_read(text.as_bytes()).ok()).ok()?;
    match limits.max_locked_memory.soft_limit {
        LimitValue::Unlimited => Some((name, Limit::Unlimited)),
        LimitValue::Value(bytes) => Some((name, Limit::Bytes(bytes))),
    }
}

fn real_uid(status: &str) -> Option<u32> {
    let uids = status.lines().find_map(|line| line.strip_prefix("Uid:"))?;
    sysfs::decimal(uids.split_whitespace().next()?)
}
