//! An exporter under measurement.

use std::io::Read;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use flate2::read::GzDecoder;
use nix::time::clock_getcpuclockid;
use nix::unistd::Pid;
use procfs::process::Process;

use crate::tree::Tree;

pub const EXPORTER: &str = env!("CARGO_BIN_EXE_omnipath-exporter");

pub struct Server {
    child: Child,
    pub address: SocketAddr,
    /// Keeps its connection between scrapes, as Prometheus does.
    client: ureq::Agent,
    series: usize,
}

pub struct Usage {
    /// Of every thread, ended ones too.
    pub cpu: Duration,
    pub resident_kib: u64,
    pub series: usize,
}

impl Usage {
    pub fn since(self, before: &Self) -> Self {
        Self { cpu: self.cpu - before.cpu, ..self }
    }
}

impl Server {
    pub fn ours(tree: &Tree, flags: &[&str]) -> Self {
        let mut command = Command::new(EXPORTER);
        command.arg("--config.file=/dev/null").arg("--path.dev").arg(tree.path("dev"));
        command.env("OMNIPATH_EXPORTER_PATH_RUN", tree.path("run"));
        Self::start(command.args(flags), tree)
    }

    pub fn peer(tree: &Tree) -> Self {
        let cheapest = [
            "--collector.disable-defaults",
            "--collector.infiniband",
            "--web.disable-exporter-metrics",
        ];
        Self::start(Command::new("prometheus-node-exporter").args(cheapest), tree)
    }

    fn start(command: &mut Command, tree: &Tree) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        command
            .arg(format!("--web.listen-address={address}"))
            .arg("--path.sysfs")
            .arg(tree.path("sys"));
        let child = command.stderr(Stdio::null()).spawn();
        let child = child
            .unwrap_or_else(|error| panic!("cannot start {:?}: {error}", command.get_program()));
        let listens = |_| {
            std::thread::sleep(Duration::from_millis(50));
            TcpStream::connect(address).is_ok()
        };
        assert!((0..200).any(listens), "{command:?} does not listen");
        let config = ureq::Agent::config_builder().proxy(None).max_idle_age(Duration::from_mins(5));
        Self { child, address, client: config.build().into(), series: 0 }
    }

    pub fn scrape(&mut self) {
        let request = self.client.get(format!("http://{}/metrics", self.address));
        let request = request
            .header("Accept-Encoding", "gzip")
            .header("X-Prometheus-Scrape-Timeout-Seconds", "10");
        let body = request.call().unwrap().body_mut().read_to_vec().unwrap();
        let mut text = String::new();
        GzDecoder::new(&body[..]).read_to_string(&mut text).unwrap();
        assert!(text.contains("bytes_total{device="), "no counters in:\n{text}");
        self.series = text.lines().filter(|line| !line.starts_with('#')).count();
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn usage(&self) -> Usage {
        let process = Process::new(self.id().cast_signed()).unwrap();
        Usage {
            cpu: cpu_time(self.id()),
            resident_kib: process.status().unwrap().vmrss.unwrap(),
            series: self.series,
        }
    }
}

pub fn cpu_time(process: u32) -> Duration {
    clock_getcpuclockid(Pid::from_raw(process.cast_signed())).unwrap().now().unwrap().into()
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}
