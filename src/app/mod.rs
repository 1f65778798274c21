//! The program: its flags, its log, its commands, and the daemon that joins a node to the web server.

pub mod cli;
mod collector_flags;
mod daemon;
mod logging;
mod one_shot;
mod policy_flags;
mod reader;
mod settings;
mod subcommands;

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use clap::error::ErrorKind;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::runtime::Builder;
use tracing::{error, warn};

pub use daemon::Pages;
use settings::{Found, Loaded};

use crate::decode::printable;
use crate::health::Status;
use crate::web::{ConfigError, Guard};

const WRONG_USAGE: u8 = 2;

pub fn run() -> ExitCode {
    let Loaded { cli, resolved, found: Found { mistake, warnings } } = match settings::load() {
        Ok(loaded) => loaded,
        Err(error) if error.use_stderr() => return refuse(&error),
        // `-h 1` picks an adapter in the vendor's tools, and must not pass for a healthy node.
        Err(_) if is_meant_for_check() && env::args_os().rev().skip(1).any(|word| word == "-h") => {
            return one_shot::cannot_tell("-h takes no adapter, as check covers them all");
        }
        Err(help) => help.exit(),
    };
    if let Some(command) = &cli.command {
        return match env::var_os(reader::VARIABLE) {
            Some(_) => one_shot::read(&cli, command),
            None => one_shot::run(
                command,
                &serde_json::to_string(&resolved).expect("every key is a string"),
                mistake,
            ),
        };
    }
    let _log = logging::start_queued(&cli.log);
    if let Some(mistake) = mistake {
        error!("{}", printable(&mistake));
        return ExitCode::from(WRONG_USAGE);
    }
    warnings.iter().for_each(|warning| warn!("{}", printable(warning)));
    let guard = match cli.web.web_config_file.as_deref().map(Guard::from_file).transpose() {
        Ok(guard) => guard,
        Err(ConfigError { message, may_pass }) => {
            error!("{message}");
            return if may_pass { ExitCode::FAILURE } else { ExitCode::from(WRONG_USAGE) };
        }
    };
    match block_on(daemon::serve(&cli, guard)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            error!("{message}");
            ExitCode::FAILURE
        }
    }
}

/// The usual status for wrong usage is the one on which a node is drained, so neither `check`
/// nor a word that may have been meant for it gets that.
fn refuse(error: &clap::Error) -> ExitCode {
    let account = format!("{}; see --help", cli::one_line(error));
    if is_meant_for_check() {
        return one_shot::cannot_tell(&account);
    }
    complain(&account);
    output_of_dump().inspect(|file| one_shot::withdraw(file.as_ref()));
    let is_misspelt = error.kind() == ErrorKind::InvalidSubcommand;
    ExitCode::from(if is_misspelt { Status::Unknown as u8 } else { WRONG_USAGE })
}

fn is_meant_for_check() -> bool {
    env::args_os().skip(1).any(|word| word == "check" || word == "--check")
}

/// For a command line that is wrong elsewhere, as clap stops at the first mistake.
fn output_of_dump() -> Option<String> {
    let words: Vec<_> = env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let flags = &words[words.iter().position(|word| word == "dump")?..];
    flags.array_windows().find_map(|[before, word]| {
        word.strip_prefix("--output=").or((before == "--output").then_some(word)).map(str::to_owned)
    })
}

fn complain(message: &str) {
    writeln!(io::stderr(), "{}: {}", env!("CARGO_PKG_NAME"), printable(message)).ok();
}

fn block_on<T>(work: impl Future<Output = Result<T, String>>) -> Result<T, String> {
    make_room_for_open_files();
    // By default a thread would end between scrapes, and each would have to start one.
    let runtime = Builder::new_current_thread()
        .enable_all()
        .thread_keep_alive(Duration::from_hours(1))
        .build();
    let runtime = runtime.map_err(|error| format!("cannot start: {error}"))?;
    let result = runtime.block_on(work);
    // A thread may be stuck in the driver, so we do not wait for any.
    runtime.shutdown_background();
    result
}

/// We hold about a hundred sysfs files open for each adapter.
fn make_room_for_open_files() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).ok();
    // Once there are threads, the kernel pauses some 10 ms each time it doubles our table of files.
    rustix::io::fcntl_dupfd_cloexec(io::stderr(), 2000).ok();
}
