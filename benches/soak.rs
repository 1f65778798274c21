//! 100,000 scrapes with random faults, twice. It fails on a wrong sample, or on growth in memory,
//! threads or open files.

#![allow(dead_code, reason = "this uses a part of the tests' helpers")]

#[path = "../tests/daemon/chaos.rs"]
mod chaos;
#[path = "../tests/daemon/program.rs"]
mod program;
#[path = "../tests/daemon/rig.rs"]
mod rig;
#[path = "../tests/support/mod.rs"]
mod support;

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{env, fs};

use omnipath_exporter::simulator::SimulatedNode;
use procfs::process::Process;
use proptest::prelude::Strategy;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const SCRAPES: u32 = 100_000;
/// By then the allocator and the pool of threads have reached their working size.
const WARM: u32 = SCRAPES / 5;

/// Each thread's cache of freed memory fills slowly, up to 230 KiB, which would pass for a leak.
const WITHOUT_CACHES: (&str, &str) = ("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0");

fn main() {
    if env::var_os(WITHOUT_CACHES.0).is_none() {
        let error = Command::new(env::current_exe().unwrap()).envs([WITHOUT_CACHES]).exec();
        panic!("cannot start again: {error}");
    }
    simulated_faults();
    file_faults();
}

#[derive(Debug)]
struct Size {
    anonymous_kib: u64,
    threads: u64,
    open_files: usize,
}

impl Size {
    fn of(process: &Process) -> Self {
        let status = process.status().unwrap();
        Self {
            anonymous_kib: status.rssanon.unwrap(),
            threads: status.threads,
            open_files: process.fd_count().unwrap(),
        }
    }

    /// A leak of 4 bytes a scrape would show. A slow read may add a thread, which is then reused.
    fn assert_no_growth(&self, before: &Self, what: &str) {
        println!("{what}\n  after {WARM}: {before:?}\n  after {SCRAPES}: {self:?}");
        assert!(self.anonymous_kib <= before.anonymous_kib + 300);
        assert!(self.threads <= before.threads + 2 && self.open_files <= before.open_files);
    }
}

fn sample<S: Strategy>(strategy: &S, runner: &mut TestRunner) -> S::Value {
    strategy.new_tree(runner).unwrap().current()
}

/// On a paused clock, so that every scrape makes a reading of its own.
#[tokio::main(flavor = "current_thread", start_paused = true)]
async fn simulated_faults() {
    let (mut runner, events) = (TestRunner::deterministic(), chaos::events());
    let (mut world, myself) = (chaos::World::new(false, true), Process::myself().unwrap());
    let mut warm = None;
    for scrape in 1..=SCRAPES {
        let event = match sample(&events, &mut runner) {
            // A restart would hide a leak.
            chaos::Event::Restart => chaos::Event::LinkUp,
            chaos::Event::Pass(seconds) => chaos::Event::Pass(seconds / 10),
            event => event,
        };
        world.step(&event).await;
        warm = warm.or_else(|| (scrape == WARM).then(|| Size::of(&myself)));
    }
    Size::of(&myself).assert_no_growth(&warm.unwrap(), "the collectors on a simulated adapter");
}

/// The program itself over HTTP, a new connection each time, while files and adapters come and go.
fn file_faults() {
    let tree = program::Tree::of(SimulatedNode::with_adapters(2));
    let (daemon, mut runner) = (
        tree.serve(&["--poll.interval=100ms", "--refresh.interval=1s"]),
        TestRunner::deterministic(),
    );
    let file = tree.rdma("hfi1_0/hw_counters/DcRcvPkts");
    let places = [tree.rdma("hfi1_1"), tree.path("unplugged")];
    let mut sizes = Vec::new();
    for scrape in 1..=SCRAPES {
        match sample(&(0..400), &mut runner) {
            0 => fs::write(&file, "garbage\n").unwrap(),
            1 => _ = fs::remove_file(&file),
            2 | 3 => fs::write(&file, "7\n").unwrap(),
            4 => _ = fs::rename(&places[0], &places[1]),
            5 => _ = fs::rename(&places[1], &places[0]),
            _ => {}
        }
        let value = daemon.scrape().value(r#"port_receive_packets_total{device="hfi1_0"}"#);
        // It holds 0 only until the first fault.
        assert!(
            value.is_none_or(|value| value == 7.0 || value == 0.0 && scrape < WARM),
            "{value:?}"
        );
        if [WARM, SCRAPES].contains(&scrape) {
            fs::write(&file, "7\n").unwrap();
            fs::rename(&places[1], &places[0]).ok();
            let settled = (0..30).map(|_| {
                std::thread::sleep(std::time::Duration::from_millis(110));
                daemon.scrape();
                Size::of(&daemon.process())
            });
            // A background read holds a few files for a moment.
            sizes.extend(settled.skip(20).min_by_key(|size| size.open_files));
        }
    }
    sizes[1].assert_no_growth(&sizes[0], "the daemon over HTTP on a tree of files");
}
