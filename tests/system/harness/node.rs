//! The guest, which one test at a time has to itself.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use super::lab::lab;
use super::{Exporter, Outcome, PATIENCE, SOURCES, Tally};
use crate::support::eventually;
use crate::support::in_repository;

/// Where the guest keeps the binary, `systemd/` and the scripts of `guest/`.
const STAGE: &str = "/root/stage";

pub struct Node {
    _turn: MutexGuard<'static, ()>,
}

impl Node {
    /// One healthy adapter, and the exporter installed but not started.
    pub fn new() -> Self {
        let node = Self::take();
        node.run(&format!(
            "cd {STAGE}
            [ -e installed ] || {{ ./uninstall; ./install; }}
            install -m 644 systemd/omnipath-exporter.default /etc/default/omnipath-exporter
            hfi-chip load"
        ));
        node
    }

    /// One healthy adapter, and no trace of the exporter.
    pub fn bare() -> Self {
        let node = Self::take();
        node.run(&format!("{STAGE}/uninstall; hfi-chip load"));
        node
    }

    fn take() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        static BOOT: Once = Once::new();
        let node = Self { _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner) };
        BOOT.call_once(|| {
            lab(&["up"], "").success("lab up");
            node.run(&format!("rm -rf {STAGE}"));
            node.put("tests/system/harness/guest", STAGE);
            node.put("systemd", STAGE);
            node.put(env!("CARGO_BIN_EXE_omnipath-exporter"), STAGE);
            node.run(&format!("{STAGE}/clean"));
        });
        node
    }

    /// Runs shell lines as root and returns their output. Fails the test if any of them fails.
    #[track_caller]
    pub fn run(&self, script: &str) -> String {
        self.attempt(&format!("set -eo pipefail\n{script}")).success(script)
    }

    /// Runs shell lines as root, however they end.
    pub fn attempt(&self, script: &str) -> Outcome {
        lab(&["run", script], "")
    }

    /// Runs one `hfi-chip` command, such as `link down` or `-d 1 set lqi=3`.
    #[track_caller]
    pub fn chip(&self, command: &str) -> String {
        self.run(&format!("hfi-chip {command}"))
    }

    /// Copies a file or folder of the host into the guest. A relative one is in the repository.
    pub fn put(&self, from: impl AsRef<Path>, to: &str) {
        lab(&["put", in_repository(from).to_str().unwrap(), to], "").success(to);
    }

    /// Writes a file in the guest. Those under `/run/test` go when the test ends.
    pub fn write(&self, path: &str, content: &str) {
        let script = format!("install -D -m 644 /dev/stdin '{path}'");
        lab(&["run", &script], content).success(&script);
    }

    /// Adds a drop-in to the shipped unit until the test ends.
    pub fn override_unit(&self, lines: &str) {
        let path = "/run/systemd/system/omnipath-exporter.service.d/test.conf";
        self.write(path, lines);
        self.run("systemctl daemon-reload");
    }

    /// Adds a site's own udev rule until the test ends. It applies to adapters added from now on.
    pub fn add_udev_rule(&self, rule: &str) {
        self.write("/run/udev/rules.d/60-test.rules", &format!("{rule}\n"));
        self.run("udevadm control --reload");
    }

    /// Starts a process that calls itself slurmd, with this `LimitMEMLOCK`, in place of any other.
    pub fn start_slurmd(&self, memlock: &str) {
        self.run(&format!(
            "systemctl stop 'test-slurmd*'
            install -D /bin/sleep /root/stand-in/slurmd
            systemd-run -q --collect -u test-slurmd -p Type=exec -p LimitMEMLOCK={memlock} /root/stand-in/slurmd infinity"
        ));
    }

    /// Starts or restarts the shipped unit, with settings such as `SOURCE=mad` in its settings file.
    pub fn start(&self, settings: &[&str]) -> Exporter<'_> {
        let file = "/etc/default/omnipath-exporter";
        self.launch("omnipath-exporter", 19315, file, settings)
    }

    /// Starts a copy of the shipped unit beside any others, on a port from 9101 to 9103.
    pub fn start_on(&self, port: u16, settings: &[&str]) -> Exporter<'_> {
        let listen = format!("WEB_LISTEN_ADDRESS=:{port}");
        let unit = format!("test-exporter@{port}");
        let file = format!("/run/test/exporter-{port}");
        self.launch(&unit, port, &file, &[settings, &[&listen]].concat())
    }

    /// Starts one exporter for each of `SOURCES`.
    pub fn start_each_source(&self) -> Vec<(&'static str, Exporter<'_>)> {
        let start = |(port, source)| (source, self.start_on(port, &[&format!("SOURCE={source}")]));
        (9101..).zip(SOURCES).map(start).collect()
    }

    fn launch(&self, unit: &str, port: u16, file: &str, settings: &[&str]) -> Exporter<'_> {
        let line = |setting| format!("OMNIPATH_EXPORTER_{setting}\n");
        self.write(file, &settings.iter().map(line).collect::<String>());
        let exporter = Exporter::new(self, unit, port);
        exporter.restart();
        exporter
    }

    /// What the first adapter's driver has served since it was loaded.
    pub fn tally(&self) -> Tally {
        Tally::parse(&self.chip("tally"))
    }

    /// Returns once the first adapter has answered this many more queries for its counters.
    pub fn wait_for_queries(&self, count: u64) {
        let answered = || self.tally().count("method=0x81 attribute=0x0040");
        let target = answered() + count;
        eventually("queries", PATIENCE, || (answered() >= target).then_some(()));
    }

    /// One of the first port's `hw_counters`.
    pub fn hw_counter(&self, name: &str) -> u64 {
        let file = format!("/sys/class/infiniband/hfi1_0/ports/1/hw_counters/{name}");
        self.run(&format!("cat {file}")).trim().parse().unwrap()
    }

    /// What the kernel logs during `action`.
    pub fn kernel_log(&self, action: impl FnOnce()) -> String {
        self.run("dmesg --clear");
        action();
        self.run("dmesg")
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let failed = std::thread::panicking();
        if failed {
            let log = self.attempt("journalctl -n 40 -u 'omnipath-exporter*' -u 'test-*'");
            eprintln!("The end of the guest's journal:\n{}", log.stdout);
        }
        let cleaned = self.attempt(&format!("{STAGE}/clean"));
        assert!(failed || cleaned.status == 0, "{cleaned:?}");
    }
}
