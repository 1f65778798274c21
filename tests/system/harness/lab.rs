//! The `lab` command, and other programs on the host.

use std::io::{Seek, Write};
use std::process::Command;

use crate::support::in_repository;

/// How a command ended.
#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Runs a program on the host with `input` as its standard input.
    pub fn of(command: &mut Command, input: &str) -> Self {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        stdin.rewind().unwrap();
        let output = command.stdin(stdin).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        Self {
            status: output.status.code().expect("killed by a signal"),
            stdout: String::from_utf8_lossy_owned(output.stdout),
            stderr: String::from_utf8_lossy_owned(output.stderr),
        }
    }

    /// The standard output. Fails the test unless the command succeeded.
    #[track_caller]
    pub fn success(self, what: &str) -> String {
        let (status, stdout, stderr) = (self.status, self.stdout, self.stderr);
        assert!(status == 0, "`{what}` gave {status}:\n{stdout}{stderr}");
        stdout
    }
}

pub fn lab(arguments: &[&str], input: &str) -> Outcome {
    let mut command = Command::new(in_repository("tests/lab/lab"));
    Outcome::of(command.args(arguments), input)
}

/// The loopback address of the host that leads to a forwarded port of the guest.
pub fn host_address(guest_port: u16) -> String {
    let port = lab(&["port", &guest_port.to_string()], "").success("lab port");
    format!("127.0.0.1:{}", port.trim())
}
