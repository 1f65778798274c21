//! The locked-memory limits of daemons, which the jobs that they start inherit.

mod propagation;

use std::collections::BTreeMap;
use std::path::PathBuf;

use procfs::FromBufRead;
use procfs::process::{LimitValue, Limits};
pub use propagation::Propagation;
use rustix::process::{Resource, getrlimit};

use crate::model::{Failure, Faults};
use crate::schedule::{Blocking, Collector, Outcome, Part, Round, Settings, WholeNode, part};
use crate::schema::{Section, Value, per};
use crate::source::Environment;
use crate::system::Entry;

pub const COLLECTOR: Collector = Collector {
    name: "memlock",
    description: "Locked-memory limits of daemons",
    parts: &[part::<Memlock>(), part::<Propagation>()],
    sections,
    is_steady: true,
    ..Collector::DEFAULT
};

const OWN_NAME: &str = env!("CARGO_PKG_NAME");
/// The kernel cuts a process's name to this.
const NAME_BYTES: usize = 15;
/// A process can take another name by `exec`, so what we know of it holds for this many scans.
const SCANS_REMEMBERED: u8 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    Bytes(u64),
    Unlimited,
}

impl From<Limit> for Value {
    fn from(limit: Limit) -> Self {
        match limit {
            Limit::Bytes(bytes) => Self::Whole(bytes),
            Limit::Unlimited => Self::Real(f64::INFINITY),
        }
    }
}

/// Soft limits. PSM2 fails in jobs that inherit a finite one.
pub struct Memlock {
    own: Limit,
    /// A daemon that is not running, or is hidden by `hidepid`, has no entry.
    pub daemons: BTreeMap<String, Limit>,
    /// Its directory in procfs.
    slurmd: Option<PathBuf>,
}

pub struct Processes {
    environment: WholeNode,
    names: Vec<String>,
    /// Other processes, each with the number of scans that may still skip it. There can be thousands.
    ignored: Vec<(Entry, u8)>,
}

impl Part for Memlock {
    type Subject = WholeNode;
    type Reader = Blocking<Processes>;

    fn reader(node: &WholeNode, settings: &Settings) -> Option<Self::Reader> {
        Some(Blocking::new(Processes {
            environment: node.clone(),
            names: settings.memlock_processes.clone(),
            ignored: Vec::new(),
        }))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        round.run(reader, read).await
    }
}

fn read(
    Processes { environment, names, ignored }: &mut Processes,
    _: &mut Faults,
) -> Result<Option<Memlock>, Failure> {
    let (before, mut daemons) = (std::mem::take(ignored), BTreeMap::new());
    let mut slurmd = None;
    let is_process = |entry: &Entry| entry.name.as_encoded_bytes().iter().all(u8::is_ascii_digit);
    environment.check_procfs()?;
    for entry in environment.list(&environment.procfs)?.into_iter().filter(is_process) {
        let known = before.binary_search_by(|(known, _)| known.cmp(&entry));
        if let Ok(scans @ 1..) = known.map(|index| before[index].1) {
            ignored.push((entry, scans - 1));
        } else if let Some((name, limit)) = limit_of(environment, &entry, names) {
            let lowest = daemons.entry(name.to_owned()).or_insert(limit);
            *lowest = limit.min(*lowest);
            slurmd = slurmd.or((name == "slurmd").then(|| environment.procfs.join(&entry.name)));
        } else {
            ignored.push((entry, SCANS_REMEMBERED));
        }
    }
    let own = getrlimit(Resource::Memlock).current.map_or(Limit::Unlimited, Limit::Bytes);
    Ok(Some(Memlock { own, daemons, slurmd }))
}

fn sections() -> Vec<Section> {
    let limit = per::<Memlock>(
        "process_memlock_limit_bytes",
        "Soft limit on locked memory; +Inf is unlimited.",
    )
    .labelled(["process"], |limits, series| {
        series.add([&OWN_NAME], limits.own);
        limits.daemons.iter().for_each(|(name, &limit)| series.add([name], limit));
    });
    vec![Section {
        title: "Locked memory",
        about: "Read every `--refresh.interval` for the exporter and each `--memlock.process`. \
                Jobs inherit slurmd's limit, and PSM2 fails unless it is unlimited. A daemon that \
                is not running, or that `hidepid` hides, has no series. Only root's processes \
                count.",
        families: vec![limit],
    }]
}

fn limit_of<'a>(
    environment: &Environment,
    process: &Entry,
    names: &'a [String],
) -> Option<(&'a str, Limit)> {
    let process = environment.procfs.join(&process.name);
    let named =
        |comm: &str| names.iter().find(|name| name.bytes().take(NAME_BYTES).eq(comm.bytes()));
    let name = environment.read(&process, "comm", named).filter(|&name| name != OWN_NAME)?;
    if environment.read(&process, "status", |status| Some(is_roots(status))) == Some(false) {
        return None;
    }
    let limits =
        environment.read(&process, "limits", |text| Limits::from_buf_read(text.as_bytes()).ok())?;
    match limits.max_locked_memory.soft_limit {
        LimitValue::Unlimited => Some((name, Limit::Unlimited)),
        LimitValue::Value(bytes) => Some((name, Limit::Bytes(bytes))),
    }
}

/// Anybody can call a process `slurmd`, even one that is set-user-ID, and that must drain no node.
fn is_roots(status: &str) -> bool {
    let ids = |kind: &'static str| status.lines().filter_map(move |it| it.strip_prefix(kind));
    let (users, groups) = (ids("Uid:").flat_map(str::split_whitespace), ids("Gid:"));
    users.chain(groups.filter_map(|it| it.split_whitespace().next())).all(|id| id == "0")
}
