//! What this process uses.

use std::fs::File;
use std::os::unix::fs::FileExt;

use procfs::process::{Process, Stat};
use procfs::{FromRead, ProcResult};
use rustix::process::{Resource, getrlimit};

use crate::model::{Failure, Reason};
use crate::schedule::{Collector, Outcome, Pace, Part, Round, Settings, WholeNode, part};
use crate::schema::{Section, unprefixed};

pub const COLLECTOR: Collector = Collector {
    name: "process",
    description: "The exporter's own CPU, memory and open files",
    parts: &[part::<Usage>()],
    sections,
    ..Collector::DEFAULT
};

pub struct Usage {
    stat: Stat,
    open_files: usize,
    boot_time: u64,
}

impl Part for Usage {
    type Subject = WholeNode;
    /// Kept open, as finding them in `/proc` costs more than reading them.
    type Reader = Option<(Process, File)>;

    fn reader(_: &WholeNode, _: &Settings) -> Option<Self::Reader> {
        Some(None)
    }

    async fn read(files: &mut Self::Reader, _: &Round) -> Outcome<Option<Self>> {
        let failed = |error| Failure::new(Reason::Failed, format!("/proc/self: {error}"));
        Outcome::of(|_| read(files).map(Some).map_err(failed))
    }

    fn pace(_: &Settings) -> Pace {
        Pace::Scrape
    }
}

fn read(files: &mut Option<(Process, File)>) -> ProcResult<Usage> {
    let (process, file) = match files {
        Some(open) => open,
        None => files.insert((Process::myself()?, File::open("/proc/self/stat")?)),
    };
    let mut line = [0; 1024];
    let length = file.read_at(&mut line, 0)?;
    let stat = Stat::from_read(&line[..length])?;
    Ok(Usage { stat, open_files: process.fd_count()?, boot_time: procfs::boot_time_secs()? })
}

fn seconds(ticks: u64) -> f64 {
    ticks as f64 / procfs::ticks_per_second() as f64
}

fn sections() -> Vec<Section> {
    let metric = |name, help: &str| unprefixed::<Usage>(name, help);
    let families = vec![
        metric("process_cpu_seconds_total", "CPU time used.")
            .value(|it| Some(seconds(it.stat.utime + it.stat.stime))),
        metric("process_resident_memory_bytes", "Resident memory.")
            .value(|it| Some(it.stat.rss * procfs::page_size())),
        metric("process_virtual_memory_bytes", "Virtual memory.").value(|it| Some(it.stat.vsize)),
        metric("process_threads", "Threads.").value(|it| Some(it.stat.num_threads.unsigned_abs())),
        metric("process_open_fds", "Open files.").value(|it| Some(it.open_files)),
        metric("process_max_fds", "Limit on open files.")
            .value(|_| getrlimit(Resource::Nofile).current),
        metric("process_start_time_seconds", "When the process started, in Unix time.")
            .value(|it| Some(it.boot_time as f64 + seconds(it.stat.starttime))),
    ];
    vec![Section { title: "The exporter's process", about: "The standard series.", families }]
}
