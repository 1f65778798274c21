//! The log, on standard error.

use clap::{Args, ValueEnum};
use tracing::Level;

#[derive(Debug, Args)]
pub struct LogFlags {
    /// The least severe messages to log [default: info, and error for a command]
    #[arg(long = "log.level", env = "OMNIPATH_EXPORTER_LOG_LEVEL", global = true)]
    #[arg(ignore_case = true)]
    level: Option<LogLevel>,

    /// How messages are written
    #[arg(long = "log.format", env = "OMNIPATH_EXPORTER_LOG_FORMAT", global = true)]
    #[arg(default_value = "text", ignore_case = true)]
    format: LogFormat,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum LogLevel {
    Debug,
    Info,
    Warn,
    Error,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

pub fn start(flags: &LogFlags, default_level: LogLevel) {
    let level = match flags.level.unwrap_or(default_level) {
        LogLevel::Debug => Level::DEBUG,
        LogLevel::Info => Level::INFO,
        LogLevel::Warn => Level::WARN,
        LogLevel::Error => Level::ERROR,
    };
    // Reporting that the log cannot be written would panic, as that goes to the same place.
    let log = tracing_subscriber::fmt().with_writer(std::io::stderr).log_internal_errors(false);
    let log = log.with_max_level(level).with_target(false);
    match flags.format {
        LogFormat::Text => log.init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
}
