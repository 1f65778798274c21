//! Runs a command, and delivers what it has to say.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use super::cli::Cli;
use super::logging::{self, LogLevel};
use super::reader::{self, Answer};
use super::subcommands::{Command, OutputFlag};
use super::{block_on, complain};
use crate::commands::check::{self, Verdict};
use crate::commands::{capture, dump, status};
use crate::system::write_atomically;

/// Each is well above the command's own patience, and counts only if the whole reader is stuck.
const CHECK_LIMIT: Duration = Duration::from_secs(4);
const LIMIT: Duration = Duration::from_secs(15);

pub fn run(cli: &Cli, command: &Command) -> ExitCode {
    let work = || answer(cli, command);
    let read = || reader::ask(LIMIT, &work).map(|answer| answer.content);
    let result = match command {
        Command::Check(_) => {
            return reader::ask(CHECK_LIMIT, &work).map_or_else(|why| cannot_tell(&why), announce);
        }
        // This drops the colours unless they go to a terminal that wants them.
        Command::Status { json: false } => read().and_then(|it| deliver(&it, anstream::stdout())),
        Command::Dump(OutputFlag { output: Some(file) })
        | Command::Capture(OutputFlag { output: Some(file) }) => {
            check_replaceable(file).and_then(|()| deliver_to_file(&read()?, file))
        }
        Command::Capture(_) if io::stdout().is_terminal() => {
            Err("will not write a tar to a terminal; give --output FILE".to_owned())
        }
        _ => read().and_then(|content| deliver(&content, io::stdout())),
    };
    result
        .inspect_err(|message| complain(message))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

pub fn cannot_tell(why: &str) -> ExitCode {
    announce(Verdict::unknown(why).into())
}

/// The status stands even if nobody reads the line.
fn announce(verdict: Answer) -> ExitCode {
    io::stdout().write_all(&verdict.content).ok();
    ExitCode::from(verdict.status)
}

fn deliver(content: &[u8], mut stdout: impl Write) -> Result<(), String> {
    match stdout.write_all(content).and_then(|()| stdout.flush()) {
        // A broken pipe only means that `head` has seen enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write to standard output: {error}"))
        }
        _ => Ok(()),
    }
}

/// As root we could otherwise put a file in the place of /dev/null.
fn check_replaceable(file: &Path) -> Result<(), String> {
    if file.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return Err(format!("will not replace {}, which is not a regular file", file.display()));
    }
    Ok(())
}

fn deliver_to_file(content: &[u8], file: &Path) -> Result<(), String> {
    write_atomically(file, content)
        .map_err(|error| format!("cannot write {}: {error}", file.display()))
}

/// The reader's part.
fn answer(cli: &Cli, command: &Command) -> Result<Answer, String> {
    logging::start(&cli.log, LogLevel::Error);
    block_on(async {
        let (environment, settings) = (cli.environment(), cli.settings());
        Ok(match command {
            Command::Check(flags) => {
                check::run(environment, settings, &flags.policy()).await.into()
            }
            Command::Status { json } => {
                let report = status::run(environment, settings).await;
                Answer::success(if *json { report.to_json() } else { report.to_screen() })
            }
            Command::Dump(_) => Answer::success(dump::run(environment, settings).await),
            Command::Capture(_) => {
                let tar = capture::run(environment, settings).await;
                Answer::success(tar.map_err(|error| format!("cannot make the archive: {error}"))?)
            }
        })
    })
}

impl From<Verdict> for Answer {
    fn from(verdict: Verdict) -> Self {
        Self { status: verdict.status as u8, content: format!("{verdict}\n").into_bytes() }
    }
}
