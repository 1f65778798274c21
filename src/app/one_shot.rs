//! Runs a command, and delivers what it has to say.

use std::fs;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use super::cli::Cli;
use super::logging;
use super::reader::{self, Answer};
use super::subcommands::Command;
use super::{WRONG_USAGE, block_on, complain};
use crate::commands::check::{self, Line};
use crate::commands::{capture, dump, status};
use crate::system::write_atomically;

/// Each is well above the command's own timeout, and counts only if the whole reader is stuck.
const CHECK_LIMIT: Duration = Duration::from_secs(4);
const LIMIT: Duration = Duration::from_secs(15);

pub fn run(command: &Command, settings: &str, mistake: Option<String>) -> ExitCode {
    let failure = match (command, mistake) {
        (Command::Check { .. }, Some(mistake)) => return cannot_tell(&mistake),
        (Command::Check { .. }, None) => {
            return reader::ask(CHECK_LIMIT, settings)
                .map_or_else(|why| cannot_tell(&why), announce);
        }
        (_, Some(mistake)) => Some((mistake, WRONG_USAGE)),
        (_, None) => {
            let read = || reader::ask(LIMIT, settings).map(|answer| answer.content);
            write(command, read).err().map(|message| (message, 1))
        }
    };
    let Some((message, status)) = failure else { return ExitCode::SUCCESS };
    complain(&message);
    if let (Command::Dump { .. }, Some(file)) = (command, command.output()) {
        withdraw(file);
    }
    ExitCode::from(status)
}

/// After a dump that failed, node_exporter would go on serving the last values as if they were new.
pub fn withdraw(file: &Path) {
    if check_replaceable(file).is_ok() {
        fs::remove_file(file).ok();
    }
}

fn write(command: &Command, read: impl Fn() -> Result<Vec<u8>, String>) -> Result<(), String> {
    match (command, command.output()) {
        (_, Some(file)) => check_replaceable(file).and_then(|()| deliver_to_file(&read()?, file)),
        // This drops the colours unless they go to a terminal that wants them.
        (Command::Status { json: false, .. }, _) => deliver(&read()?, anstream::stdout()),
        (Command::Capture(_), _) if io::stdout().is_terminal() => {
            Err("will not write a tar to a terminal; give --output FILE".to_owned())
        }
        _ => deliver(&read()?, io::stdout()),
    }
}

pub fn cannot_tell(why: &str) -> ExitCode {
    announce(line(&Line::unknown(why), false))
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
pub fn read(cli: &Cli, command: &Command) -> ExitCode {
    let send = |answer: Answer| answer.send().map_err(|error| format!("cannot answer: {error}"));
    let result = answer(cli, command).and_then(send).inspect_err(|message| complain(message));
    ExitCode::from(u8::from(result.is_err()))
}

fn answer(cli: &Cli, command: &Command) -> Result<Answer, String> {
    logging::start_for_command(&cli.log);
    block_on(async {
        let environment = match (command.replay().map(capture::open), command) {
            (Some(Err(why)), Command::Check { .. }) => {
                return Ok(line(&Line::unknown(&why), false));
            }
            (replay, _) => replay.unwrap_or_else(|| Ok(cli.environment()))?,
        };
        let (settings, policy) = (cli.settings(), cli.judging.policy());
        Ok(match *command {
            Command::Check { reason, .. } => {
                line(&check::run(environment, settings, &policy).await, reason)
            }
            Command::Status { json, brief, no_header, .. } => {
                let report = status::run(environment, settings, &policy, !brief).await;
                Answer::success(match (brief, json) {
                    (true, _) => report.to_brief(!no_header),
                    (_, true) => report.to_json(),
                    _ => report.to_screen(),
                })
            }
            Command::Dump { .. } => {
                environment.check_sysfs().map_err(|failure| failure.to_string())?;
                Answer::success(dump::run(environment, settings, &policy).await)
            }
            Command::Capture(_) => {
                let tar = capture::run(environment, settings).await;
                Answer::success(tar.map_err(|error| format!("cannot make the archive: {error}"))?)
            }
        })
    })
}

fn line(line: &Line, is_reason: bool) -> Answer {
    let text = if is_reason { line.to_reason() } else { line.to_string() };
    Answer { status: line.status as u8, content: format!("{text}\n").into_bytes() }
}
