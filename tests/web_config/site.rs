//! A folder with certificates and a configuration file, and an exporter that serves from it.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::process::{Child, Command};
use std::time::Duration;

use tempfile::TempDir;

use crate::authority::Authority;
use crate::client::Client;
use crate::support::eventually;

pub const PATIENCE: Duration = Duration::from_mins(1);
pub const TLS: &str = "tls_server_config:\n  cert_file: node.crt\n  key_file: node.key\n";
pub const VERIFY_CLIENTS: &str =
    "  client_ca_file: ca.crt\n  client_auth_type: RequireAndVerifyClientCert\n";

pub struct Site {
    folder: TempDir,
    pub authority: Authority,
}

pub struct Server {
    pub site: Site,
    pub address: SocketAddr,
    process: Child,
}

/// The section for one user, with the cheapest hash.
pub fn user(name: &str, password: &str) -> String {
    format!("basic_auth_users:\n  {name}: {}\n", bcrypt::hash(password, 4).unwrap())
}

impl Site {
    pub fn new() -> Self {
        let site = Self { folder: TempDir::new().unwrap(), authority: Authority::new() };
        let node = site.authority.issue("127.0.0.1");
        site.write("ca.crt", &site.authority.certificate());
        site.write("node.crt", &node.certificate);
        site.write("node.key", &node.key);
        site
    }

    pub fn write(&self, name: &str, content: &str) {
        fs::write(self.folder.path().join(name), content).unwrap();
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    /// Runs in another directory, so relative paths only work if they follow the file.
    fn spawn(&self, config: &str) -> Child {
        self.write("web.yml", config);
        Command::new(env!("CARGO_BIN_EXE_omnipath-exporter"))
            .args(["--demo", "--log.level=debug", "--web.listen-address=127.0.0.1:0"])
            .args(["--config.file=/dev/null", "--web.config.file"])
            .arg(self.folder.path().join("web.yml"))
            .stderr(File::create(self.folder.path().join("log")).unwrap())
            .spawn()
            .unwrap()
    }

    pub fn serve(self, config: &str) -> Server {
        let process = self.spawn(config);
        let mut server = Server { site: self, address: ([127, 0, 0, 1], 0).into(), process };
        server.address = eventually("the exporter to listen", PATIENCE, || {
            assert!(server.process.try_wait().unwrap().is_none(), "{}", server.log());
            let log = server.log();
            log.split_once("listening on ")?.1.split_once(' ')?.0.parse().ok()
        });
        server
    }

    /// The one line with which the exporter refuses to start.
    #[track_caller]
    pub fn refusal(&self, config: &str) -> String {
        self.exit(config, 2)
    }

    #[track_caller]
    pub fn exit(&self, config: &str, code: i32) -> String {
        let mut process = self.spawn(config);
        let status = eventually("the exporter to decide", PATIENCE, || {
            if self.read("log").contains("listening on") {
                process.kill().unwrap();
            }
            process.try_wait().unwrap()
        });
        let log = self.read("log");
        assert_eq!((status.code(), log.lines().count()), (Some(code), 1), "{config}\n{log}");
        log
    }
}

impl Server {
    pub fn log(&self) -> String {
        self.site.read("log")
    }

    /// The log is written by a thread of its own.
    pub fn wait_for_log(&self, text: &str, times: usize) {
        eventually(text, PATIENCE, || (self.log().matches(text).count() == times).then_some(()));
    }

    pub fn plain_client(&self) -> Client {
        Client::new(self.address)
    }

    pub fn tls_client(&self) -> Client {
        self.plain_client().trusting(&self.site.authority)
    }

    /// A client with a certificate from the site's own authority.
    pub fn client_named(&self, name: &str) -> Client {
        self.tls_client().showing(self.site.authority.issue(name))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
