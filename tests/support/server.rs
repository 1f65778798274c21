//! Runs Prometheus or Alertmanager on a free loopback port, in a folder of its own.

use std::fs::{self, File};
use std::process::{Child, Command};
use std::time::Duration;

use tempfile::TempDir;

use super::eventually;

pub const PATIENCE: Duration = Duration::from_secs(90);

pub struct Server {
    process: Child,
    /// Where it listens, as `127.0.0.1:PORT`.
    pub address: String,
    folder: TempDir,
}

impl Server {
    /// Writes the files, each a name and its content, and returns once the server is ready.
    pub fn start(program: &str, arguments: &[&str], files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, content) in files {
            fs::write(folder.path().join(name), content).unwrap();
        }
        let log = folder.path().join("log");
        let process = Command::new(program)
            .args(arguments)
            .arg("--web.listen-address=127.0.0.1:0")
            .current_dir(&folder)
            .stderr(File::create(&log).unwrap())
            .spawn()
            .unwrap_or_else(|error| panic!("this needs Debian's package `{program}`: {error}"));
        let mut server = Self { process, address: String::new(), folder };
        server.address = eventually(&format!("{program} to start"), PATIENCE, || {
            let log = fs::read_to_string(&log).unwrap();
            assert!(server.process.try_wait().unwrap().is_none(), "{log}");
            let (_, rest) = log.split_once("msg=\"Listening on\" address=")?;
            let address = rest.split_whitespace().next()?.to_owned();
            super::get(&format!("http://{address}/-/ready")).ok().map(|_| address)
        });
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
