//! The built program, as a daemon on a tree of files.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use omnipath_exporter::simulator::{SimulatedNode, Simulator};
use tempfile::TempDir;

use crate::support::{Exposition, eventually, get};

pub const PATIENCE: Duration = Duration::from_secs(30);

/// Without the settings of this machine.
pub fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_omnipath-exporter"));
    command.env("OMNIPATH_EXPORTER_CONFIG_FILE", "/dev/null");
    command
}

pub struct Tree(TempDir);

impl Tree {
    pub fn of(node: SimulatedNode) -> Self {
        let root = TempDir::new().unwrap();
        Simulator::new(node).write_tree(root.path()).unwrap();
        Self(root)
    }

    pub fn empty() -> Self {
        Self::of(SimulatedNode::default())
    }

    pub fn path(&self, below: &str) -> PathBuf {
        self.0.path().join(below)
    }

    /// A path below `class/infiniband`.
    pub fn rdma(&self, below: &str) -> PathBuf {
        self.path("sys/class/infiniband").join(below)
    }

    pub fn write(&self, rdma_path: &str, content: impl AsRef<[u8]>) {
        let file = self.rdma(rdma_path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    /// Makes `opapmaquery` this shell script. The script is a file of its own, as a file that is
    /// open for writing in any thread's child cannot be run.
    pub fn set_tool(&self, script: &str) {
        fs::write(self.path("script.new"), script).unwrap();
        fs::rename(self.path("script.new"), self.path("script")).unwrap();
        let tool = self.path("opapmaquery");
        if !tool.exists() {
            fs::write(&tool, "#!/bin/sh\ncd \"${0%/*}\" && . ./script\n").unwrap();
            fs::set_permissions(&tool, fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    /// Gives the first port a umad device that opens, but takes no query of ours.
    pub fn add_useless_umad(&self) {
        fs::create_dir_all(self.path("dev/infiniband")).unwrap();
        fs::write(self.path("dev/infiniband/umad0"), "").unwrap();
    }

    pub fn flags(&self) -> Vec<String> {
        let paths = [
            ("sysfs", "sys"),
            ("procfs", "proc"),
            ("dev", "dev"),
            ("run", "run"),
            ("opapmaquery", "opapmaquery"),
        ];
        paths.map(|(flag, below)| format!("--path.{flag}={}", self.path(below).display())).into()
    }

    /// Runs a command on this tree.
    pub fn run(&self, arguments: &[&str]) -> std::process::Output {
        program().args(arguments).args(self.flags()).current_dir(self.path("")).output().unwrap()
    }

    pub fn serve(&self, flags: &[&str]) -> Daemon {
        Daemon::start(program().args(self.flags()).args(flags))
    }
}

pub struct Daemon {
    pub child: Child,
    pub address: String,
    log: Arc<Mutex<Vec<String>>>,
}

impl Daemon {
    pub fn demo(flags: &[&str]) -> Self {
        Self::start(program().arg("--demo").args(flags))
    }

    pub fn start(command: &mut Command) -> Self {
        let mut child =
            command.arg("--web.listen-address=127.0.0.1:0").stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let log = Arc::new(Mutex::new(Vec::new()));
        let kept = Arc::clone(&log);
        std::thread::spawn(move || lines.for_each(|line| kept.lock().unwrap().push(line.unwrap())));
        let mut daemon = Self { child, address: String::new(), log };
        let line = daemon.wait_for_log("listening on ");
        let address = line.split_once("listening on ").unwrap().1;
        daemon.address = address.split([' ', '"']).next().unwrap().to_owned();
        daemon
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn scrape(&self) -> Exposition {
        Exposition::parse(&get(&self.url("/metrics")).unwrap())
    }

    pub fn scrape_until(&self, what: &str, holds: impl Fn(&Exposition) -> bool) -> Exposition {
        eventually(what, PATIENCE, || Some(self.scrape()).filter(&holds))
    }

    pub fn wait_for(&self, selector: &str, value: impl Into<Option<f64>> + Copy) -> Exposition {
        self.scrape_until(selector, |scrape| scrape.value(selector) == value.into())
    }

    pub fn log_lines(&self, containing: &str) -> Vec<String> {
        let log = self.log.lock().unwrap();
        log.iter().filter(|line| line.contains(containing)).cloned().collect()
    }

    pub fn wait_for_log(&self, containing: &str) -> String {
        eventually(containing, PATIENCE, || self.log_lines(containing).into_iter().next())
    }

    pub fn process(&self) -> procfs::process::Process {
        procfs::process::Process::new(self.child.id().cast_signed()).unwrap()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
        if std::thread::panicking() {
            eprintln!("the daemon's log:\n{}", self.log_lines("").join("\n"));
        }
    }
}
