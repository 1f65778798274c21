//! The child process in which a command does its reading.
//!
//! A thread that is stuck in the driver keeps its process from ending, and holds its open files.
//! So a command runs itself again, gives that reader none of the caller's pipes, and takes its
//! answer without depending on its end.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

/// Marks a reader, and holds the settings that its parent has read.
pub const VARIABLE: &str = "_OMNIPATH_EXPORTER_READER";
/// In a container there may be no init to collect an orphan.
const REAPING_TIME: Duration = Duration::from_millis(100);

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

/// Has a reader run this command, and passes on what that logs.
pub fn ask(limit: Duration, settings: &str) -> Result<Answer, String> {
    let (mut reader, answers, mut log) = start(limit, settings)
        .map_err(|error| format!("cannot start a process to read in: {error}"))?;
    let answer = Answer::receive(answers);
    reader.kill().ok();
    let killed = Instant::now();
    while matches!(reader.try_wait(), Ok(None)) && killed.elapsed() < REAPING_TIME {
        thread::sleep(Duration::from_micros(250));
    }
    io::copy(&mut log, &mut io::stderr()).ok();
    answer.map_err(|error| match error.kind() {
        ErrorKind::WouldBlock => format!("reading did not finish within {limit:?}"),
        _ => "the reading process ended without an answer".to_owned(),
    })
}

fn start(limit: Duration, settings: &str) -> io::Result<(Child, UnixStream, UnixStream)> {
    let (answers, their_stdout) = UnixStream::pair()?;
    let (log, their_stderr) = UnixStream::pair()?;
    answers.set_read_timeout(Some(limit))?;
    log.set_nonblocking(true)?;
    // NHC, for one, keeps copies of its caller's output under other numbers.
    close_fds::set_fds_cloexec(3, &[]);
    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1)).env(VARIABLE, settings).stdin(Stdio::null());
    let reader =
        command.stdout(OwnedFd::from(their_stdout)).stderr(OwnedFd::from(their_stderr)).spawn()?;
    Ok((reader, answers, log))
}
