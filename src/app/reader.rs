//! The child process in which a command does its reading.
//!
//! A thread that is stuck in the driver keeps its process from ending, and holds its open files.
//! So a command forks, gives that reader none of the caller's pipes, and takes its answer without
//! depending on its end.

use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;
use std::{process, thread};

use fork::Fork;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use rustix::stdio::{dup2_stderr, dup2_stdout};

use super::complain;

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
    fn send(&self) -> io::Result<()> {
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

pub type Work<'a> = &'a dyn Fn() -> Result<Answer, String>;

/// Does `work` in a reader, and passes on what that logs. No thread may have been started.
pub fn ask(limit: Duration, work: Work) -> Result<Answer, String> {
    let (reader, answers, mut log) = start(limit, work)
        .map_err(|error| format!("cannot start a process to read in: {error}"))?;
    let answer = Answer::receive(answers);
    end(reader);
    io::copy(&mut log, &mut io::stderr()).ok();
    answer.map_err(|error| match error.kind() {
        ErrorKind::WouldBlock => format!("reading did not finish within {limit:?}"),
        _ => "the reading process ended without an answer".to_owned(),
    })
}

fn start(limit: Duration, work: Work) -> io::Result<(Pid, UnixStream, UnixStream)> {
    let (answers, their_stdout) = UnixStream::pair()?;
    let (log, their_stderr) = UnixStream::pair()?;
    answers.set_read_timeout(Some(limit))?;
    log.set_nonblocking(true)?;
    if let Fork::Parent(child) = fork::fork()? {
        return Ok((Pid::from_raw(child).expect("a child's ID is positive"), answers, log));
    }
    let answer = || {
        let_go_of_caller(&their_stdout, &their_stderr).map_err(|error| error.to_string())?;
        work()?.send().map_err(|error| format!("cannot answer: {error}"))
    };
    process::exit(answer().inspect_err(|message| complain(message)).is_err().into())
}

fn let_go_of_caller(stdout: &UnixStream, stderr: &UnixStream) -> io::Result<()> {
    fork::redirect_stdio()?;
    dup2_stdout(stdout)?;
    dup2_stderr(stderr)?;
    // NHC, for one, keeps copies of its caller's output under other numbers.
    for file in close_fds::iter_open_fds(3) {
        nix::unistd::close(file).ok();
    }
    Ok(())
}

/// Waits a moment, since in a container there may be no init to collect an orphan.
fn end(reader: Pid) {
    kill_process(reader, Signal::KILL).ok();
    for _ in 0..REAPING_ATTEMPTS {
        if !matches!(waitpid(Some(reader), WaitOptions::NOHANG), Ok(None)) {
            return;
        }
        thread::sleep(REAPING_PAUSE);
    }
}
