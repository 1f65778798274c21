//! The child process in which a command does its reading.
//!
//! A thread that is stuck in the driver keeps its process from ending, and holds its open files.
//! So a command starts itself a second time, gives that reader none of the caller's pipes, and
//! takes its answer without depending on its end.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

const MARK: &str = "OMNIPATH_EXPORTER_IS_READER";
const REAPING_PAUSE: Duration = Duration::from_micros(250);
const REAPING_ATTEMPTS: u32 = 400;

/// What the command is to write, and its exit status.
pub struct Answer {
    pub status: u8,
    pub content: Vec<u8>,
}

impl Answer {
    pub fn success(content: impl Into<Vec<u8>>) -> Self {
        Self { status: 0, content: content.into() }
    }

    /// The length comes first, as a reader that is stuck never closes its end.
    pub fn send(&self) -> io::Result<()> {
        let length = self.content.len().to_ne_bytes();
        let mut parent = io::stdout().lock();
        parent.write_all(&[&length[..], &[self.status], &self.content].concat())?;
        parent.flush()
    }

    fn receive(mut reader: impl Read) -> io::Result<Self> {
        let mut header = [0; size_of::<usize>() + 1];
        reader.read_exact(&mut header)?;
        let [length @ .., status] = header;
        let mut content = vec![0; usize::from_ne_bytes(length)];
        reader.read_exact(&mut content)?;
        Ok(Self { status, content })
    }
}

pub fn is_this_process() -> bool {
    env::var_os(MARK).is_some()
}

/// Runs our own command line in a reader, and passes on what that logs.
pub fn ask(limit: Duration) -> Result<Answer, String> {
    let (mut child, answers, mut log) =
        start(limit).map_err(|error| format!("cannot start a process to read in: {error}"))?;
    let answer = Answer::receive(answers);
    end(&mut child);
    io::copy(&mut log, &mut io::stderr()).ok();
    answer.map_err(|error| match error.kind() {
        ErrorKind::WouldBlock => format!("reading did not finish within {limit:?}"),
        _ => "the reading process ended without an answer".to_owned(),
    })
}

fn start(limit: Duration) -> io::Result<(Child, UnixStream, UnixStream)> {
    // NHC, for one, keeps copies of its caller's output under other numbers.
    close_fds::set_fds_cloexec(3, &[]);
    let (answers, their_stdout) = UnixStream::pair()?;
    let (log, their_stderr) = UnixStream::pair()?;
    answers.set_read_timeout(Some(limit))?;
    log.set_nonblocking(true)?;
    let child = Command::new(env::current_exe()?)
        .args(env::args_os().skip(1))
        .env(MARK, "1")
        .stdin(Stdio::null())
        .stdout(OwnedFd::from(their_stdout))
        .stderr(OwnedFd::from(their_stderr))
        .spawn()?;
    Ok((child, answers, log))
}

/// Waits a moment, since in a container there may be no init to collect an orphan.
fn end(child: &mut Child) {
    child.kill().ok();
    for _ in 0..REAPING_ATTEMPTS {
        if !matches!(child.try_wait(), Ok(None)) {
            return;
        }
        thread::sleep(REAPING_PAUSE);
    }
}
