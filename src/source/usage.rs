//! What this process uses.

use procfs::process::Process;
use rustix::process::{Resource, getrlimit};

use crate::model::{Failure, Reason, Usage};

pub fn read() -> Result<Usage, Failure> {
    usage().map_err(|error| Failure::new(Reason::Failed, format!("/proc/self: {error}")))
}

fn usage() -> procfs::ProcResult<Usage> {
    let process = Process::myself()?;
    let stat = process.stat()?;
    let seconds = |ticks: u64| ticks as f64 / procfs::ticks_per_second() as f64;
    Ok(Usage {
        cpu_seconds: seconds(stat.utime + stat.stime),
        resident_bytes: stat.rss * procfs::page_size(),
        virtual_bytes: stat.vsize,
        threads: stat.num_threads.unsigned_abs(),
        open_files: process.fd_count()? as u64,
        max_open_files: getrlimit(Resource::Nofile).current,
        start_time_seconds: procfs::boot_time_secs()? as f64 + seconds(stat.starttime),
    })
}
