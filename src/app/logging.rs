//! The log, on standard error.

use std::fmt;
use std::time::SystemTime;

use clap::{Args, ValueEnum};
use tracing::field::Field;
use tracing::{Event, Level};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::Registry;
use tracing_subscriber::fmt::FmtContext;
use tracing_subscriber::fmt::format::{DefaultFields, Writer};
use tracing_subscriber::fmt::writer::BoxMakeWriter;

const QUEUED_LINES: usize = 512;

#[derive(Debug, Args)]
pub struct LogFlags {
    /// The least severe messages to log [default: info, and error for a command]
    #[arg(long = "log.level", global = true)]
    #[arg(ignore_case = true)]
    level: Option<LogLevel>,

    /// How messages are written
    #[arg(long = "log.format", global = true)]
    #[arg(default_value = "text", ignore_case = true)]
    format: LogFormat,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum LogLevel {
    Debug,
    Info,
    Warn,
    Error,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Logfmt,
    Json,
}

/// For the daemon, whose scrapes must not wait for whoever reads the log. Lines that find the
/// queue full are lost, and dropping the guard writes the rest.
pub fn start_queued(flags: &LogFlags) -> WorkerGuard {
    let queue = NonBlockingBuilder::default().buffered_lines_limit(QUEUED_LINES).thread_name("log");
    let (writer, guard) = queue.finish(std::io::stderr());
    install(flags, LogLevel::Info, BoxMakeWriter::new(writer));
    guard
}

pub fn start_for_command(flags: &LogFlags) {
    install(flags, LogLevel::Error, BoxMakeWriter::new(std::io::stderr));
}

fn install(flags: &LogFlags, default_level: LogLevel, writer: BoxMakeWriter) {
    let level = match flags.level.unwrap_or(default_level) {
        LogLevel::Debug => Level::DEBUG,
        LogLevel::Info => Level::INFO,
        LogLevel::Warn => Level::WARN,
        LogLevel::Error => Level::ERROR,
    };
    // Reporting that the log cannot be written would panic, as that goes to the same place.
    let log = tracing_subscriber::fmt().with_writer(writer).log_internal_errors(false);
    let log = log.with_max_level(level).with_target(false);
    match flags.format {
        LogFormat::Text => log.init(),
        LogFormat::Logfmt => {
            log.event_format(logfmt as fn(&FmtContext<_, _>, Writer, &Event) -> _).init()
        }
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
}

/// The library for this needs a newer glibc than EL8 has.
fn logfmt(_: &FmtContext<Registry, DefaultFields>, mut line: Writer, event: &Event) -> fmt::Result {
    let (time, level) =
        (humantime::format_rfc3339_millis(SystemTime::now()), event.metadata().level());
    let mut text = format!("ts={time} level={}", level.as_str().to_lowercase());
    event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
        let value = format!("{value:?}");
        let value = serde_json::Value::from(value.strip_circumfix('"', '"').unwrap_or(&value));
        text += &format!(" {}={value}", field.name().replace("message", "msg"));
    });
    writeln!(line, "{text}")
}
