//! Runs a program with no shell, a deadline and a limit on its output.

use std::io::{self, PipeReader, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Output, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

/// A report on every VL has about 11 kB.
const OUTPUT_LIMIT: usize = 256 << 10;

pub fn run(command: &mut Command, timeout: Duration) -> io::Result<Output> {
    let deadline = Instant::now() + timeout;
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.process_group(0).spawn()?;
    let stdout = child.stdout.take().map(OwnedFd::from).expect("it is piped").into();
    let stderr = child.stderr.take().map(OwnedFd::from).expect("it is piped").into();
    let output = finish(&mut child, [stdout, stderr], deadline);
    if output.is_err() {
        // The whole group, in case the program is a site's wrapper script.
        kill_process_group(Pid::from_child(&child), Signal::KILL).ok();
        // If it is stuck in the kernel so are we, which keeps us from starting another.
        child.wait()?;
    }
    output
}

fn finish(child: &mut Child, pipes: [PipeReader; 2], deadline: Instant) -> io::Result<Output> {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let mut open: Vec<_> = pipes.iter().zip([&mut stdout, &mut stderr]).collect();
    while !open.is_empty() {
        let timeout = Timespec::try_from(time_left(deadline)?).map_err(io::Error::other)?;
        let mut polled: Vec<_> =
            open.iter().map(|(pipe, _)| PollFd::new(*pipe, PollFlags::IN)).collect();
        rustix::io::retry_on_intr(|| poll(&mut polled, Some(&timeout)))?;
        if let Some(ready) = polled.iter().position(|pipe| !pipe.revents().is_empty()) {
            let (pipe, output) = &mut open[ready];
            if read_some(pipe, output)? == 0 {
                open.remove(ready);
            }
        }
    }
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Output { status, stdout, stderr });
        }
        thread::sleep(time_left(deadline)?.min(Duration::from_millis(1)));
    }
}

fn read_some(mut pipe: &PipeReader, output: &mut Vec<u8>) -> io::Result<usize> {
    let mut chunk = [0; 8192];
    let length = pipe.read(&mut chunk)?;
    output.extend(&chunk[..length]);
    if output.len() > OUTPUT_LIMIT {
        return Err(io::Error::other(format!("printed more than {} KiB", OUTPUT_LIMIT >> 10)));
    }
    Ok(length)
}

fn time_left(deadline: Instant) -> io::Result<Duration> {
    let late = || io::Error::new(io::ErrorKind::TimedOut, "did not finish in time");
    deadline.checked_duration_since(Instant::now()).ok_or_else(late)
}
