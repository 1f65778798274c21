//! What this process uses.

use std::fs::File;
use std::os::unix::fs::FileExt;

use procfs::process::{Process, Stat};
use procfs::{FromRead, ProcResult};
use rustix::process::{Resource, getrlimit};

use crate::model::{Failure, Reason, Usage};

/// Keeps its files open, as finding them in `/proc` costs more than reading them.
#[derive(Default)]
pub struct Myself(Option<(Process, File)>);

impl Myself {
    pub fn usage(&mut self) -> Result<Usage, Failure> {
        self.read().map_err(|error| Failure::new(Reason::Failed, format!("/proc/self: {error}")))
    }

    fn read(&mut self) -> ProcResult<Usage> {
        let (process, file) = match &self.0 {
            Some(open) => open,
            None => self.0.insert((Process::myself()?, File::open("/proc/self/stat")?)),
        };
        let mut line = [0; 1024];
        let length = file.read_at(&mut line, 0)?;
        let stat = Stat::from_read(&line[..length])?;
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
}
