//! The program: its flags, its log, and the daemon that joins a node to the web server.

pub mod cli;
mod collector_flags;
mod daemon;
mod logging;

use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::runtime::Builder;
use tracing::error;

pub use daemon::NodeExporter;

const WRONG_USAGE: u8 = 2;

pub fn run() -> ExitCode {
    let cli = match cli::Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => {
            eprintln!("{}: {}", env!("CARGO_PKG_NAME"), cli::one_line(&error));
            return ExitCode::from(WRONG_USAGE);
        }
        Err(help) => help.exit(),
    };
    logging::start(&cli.log);
    raise_limit_on_open_files();
    match block_on(daemon::serve(&cli)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            error!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn block_on<T>(work: impl Future<Output = Result<T, String>>) -> Result<T, String> {
    // By default a thread would end between scrapes, and each would have to start one.
    let runtime = Builder::new_current_thread()
        .enable_all()
        .thread_keep_alive(Duration::from_secs(3600))
        .build();
    let runtime = runtime.map_err(|error| format!("cannot start: {error}"))?;
    let result = runtime.block_on(work);
    // A thread may be stuck in the driver, so we do not wait for any.
    runtime.shutdown_background();
    result
}

/// We hold about a hundred sysfs files open for each adapter.
fn raise_limit_on_open_files() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).ok();
}
