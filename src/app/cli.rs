//! The command line.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use clap::{Args, CommandFactory, Parser, ValueEnum};

use super::collector_flags::CollectorFlags;
use super::logging::LogFlags;
use super::subcommands::Command;
use crate::collect::{Node, Settings};
use crate::model::Source;
use crate::simulator::{SimulatedNode, Simulator};
use crate::source::Environment;
use crate::system::{Host, Notes};
use crate::web::{ListenAddress, TelemetryPath};

const SHORTEST_INTERVAL: Duration = Duration::from_millis(10);
const LONGEST_INTERVAL: Duration = Duration::from_hours(24);

const EXAMPLES: &str = "\
Examples:
  Serve http://localhost:19315/metrics. It needs no configuration:
    omnipath-exporter
  Look at this node's links, or at simulated ones:
    sudo omnipath-exporter status
    omnipath-exporter status --demo
  Decide whether a node with two rails should run jobs:
    sudo omnipath-exporter check --expect-ports 2";

/// Prometheus exporter for the counters, virtual lanes and link quality of Omni-Path ports
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten, next_help_heading = "Serving")]
    pub web: WebFlags,
    #[command(flatten, next_help_heading = "Reading")]
    pub reading: ReadingFlags,
    #[command(flatten, next_help_heading = "Collectors")]
    pub collectors: CollectorFlags,
    #[command(flatten, next_help_heading = "Paths")]
    pub paths: PathFlags,
    #[command(flatten, next_help_heading = "Logging")]
    pub log: LogFlags,
}

#[derive(Debug, Args)]
pub struct WebFlags {
    /// Where to listen, as :PORT or HOST:PORT; repeat it for several
    #[arg(
        long = "web.listen-address",
        env = "OMNIPATH_EXPORTER_WEB_LISTEN_ADDRESS",
        global = true
    )]
    #[arg(value_name = "ADDRESS", default_value = ":19315", value_delimiter = ',')]
    pub listen_addresses: Vec<ListenAddress>,

    /// Where the metrics are served
    #[arg(
        long = "web.telemetry-path",
        env = "OMNIPATH_EXPORTER_WEB_TELEMETRY_PATH",
        global = true
    )]
    #[arg(value_name = "PATH", default_value = "/metrics")]
    pub telemetry_path: TelemetryPath,

    /// A file that turns on TLS or passwords, in the format that node_exporter reads
    #[arg(long = "web.config.file", env = "OMNIPATH_EXPORTER_WEB_CONFIG_FILE", global = true)]
    #[arg(value_name = "FILE")]
    pub config_file: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct ReadingFlags {
    /// Where counters come from; auto takes the first of the others that works, for each port
    #[arg(long, env = "OMNIPATH_EXPORTER_SOURCE", global = true, default_value = "auto")]
    pub source: SourceChoice,

    /// How often to look for dips in link quality and for link-downs; 0 turns that off
    #[arg(long = "poll.interval", env = "OMNIPATH_EXPORTER_POLL_INTERVAL", global = true)]
    #[arg(value_name = "DURATION", default_value = "5s", value_parser = interval_or_off)]
    pub poll_interval: Duration,

    /// How often to read identity, PCIe, temperature and the driver's diagnostics
    #[arg(long = "refresh.interval", env = "OMNIPATH_EXPORTER_REFRESH_INTERVAL", global = true)]
    #[arg(value_name = "DURATION", default_value = "60s", value_parser = interval)]
    pub refresh_interval: Duration,

    /// How often to read the temperature and optical power of active cables
    #[arg(long = "cable.interval", env = "OMNIPATH_EXPORTER_CABLE_INTERVAL", global = true)]
    #[arg(value_name = "DURATION", default_value = "5m", value_parser = interval)]
    pub cable_interval: Duration,

    /// How often --collector.fabric-manager asks for names; every node asks one thread in the master
    #[arg(
        long = "fabric-manager.interval",
        env = "OMNIPATH_EXPORTER_FABRIC_MANAGER_INTERVAL",
        global = true
    )]
    #[arg(value_name = "DURATION", default_value = "1h", value_parser = interval)]
    pub names_interval: Duration,

    /// A daemon whose locked-memory limit matters; repeat it for several
    #[arg(long = "memlock.process", env = "OMNIPATH_EXPORTER_MEMLOCK_PROCESS", global = true)]
    #[arg(value_name = "NAME", default_value = "slurmd", value_delimiter = ',')]
    pub memlock_processes: Vec<String>,

    /// Read a simulated adapter instead of this node's
    #[arg(long, env = "OMNIPATH_EXPORTER_DEMO", global = true, value_parser = BoolishValueParser::new())]
    pub demo: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum SourceChoice {
    Auto,
    Mad,
    Opapmaquery,
    Sysfs,
}

#[derive(Debug, Args)]
pub struct PathFlags {
    /// Where sysfs is mounted
    #[arg(long = "path.sysfs", env = "OMNIPATH_EXPORTER_PATH_SYSFS", global = true)]
    #[arg(value_name = "DIRECTORY", default_value = "/sys", value_parser = directory)]
    pub sysfs: PathBuf,

    /// Where procfs is mounted
    #[arg(long = "path.procfs", env = "OMNIPATH_EXPORTER_PATH_PROCFS", global = true)]
    #[arg(value_name = "DIRECTORY", default_value = "/proc")]
    pub procfs: PathBuf,

    /// Where the directory infiniband with the umad devices is
    #[arg(long = "path.dev", env = "OMNIPATH_EXPORTER_PATH_DEV", global = true)]
    #[arg(value_name = "DIRECTORY", default_value = "/dev")]
    pub dev: PathBuf,

    /// Where to keep what must be remembered until the next boot
    #[arg(long = "path.run", env = "OMNIPATH_EXPORTER_PATH_RUN", global = true)]
    #[arg(value_name = "DIRECTORY", default_value = "/run/omnipath-exporter")]
    pub run: PathBuf,

    /// The vendor's tool, if it is not in PATH or /usr/sbin
    #[arg(long = "path.opapmaquery", env = "OMNIPATH_EXPORTER_PATH_OPAPMAQUERY", global = true)]
    #[arg(value_name = "FILE")]
    pub opapmaquery: Option<PathBuf>,
}

impl Cli {
    pub fn node(&self) -> Node {
        Node::new(self.environment(), self.settings())
    }

    pub fn environment(&self) -> Environment {
        if self.reading.demo {
            return Simulator::new(SimulatedNode::demo()).environment();
        }
        let paths = &self.paths;
        Environment {
            machine: Arc::new(Host { opapmaquery: paths.opapmaquery.clone() }),
            sysfs: paths.sysfs.clone(),
            procfs: paths.procfs.clone(),
            dev: paths.dev.clone(),
            notes: Notes::in_directory(paths.run.clone()),
        }
    }

    pub fn settings(&self) -> Settings {
        let flags = &self.reading;
        Settings {
            source: match flags.source {
                SourceChoice::Auto => None,
                SourceChoice::Mad => Some(Source::Mad),
                SourceChoice::Opapmaquery => Some(Source::Opapmaquery),
                SourceChoice::Sysfs => Some(Source::Sysfs),
            },
            poll_interval: Some(flags.poll_interval).filter(|interval| !interval.is_zero()),
            refresh_interval: flags.refresh_interval,
            cable_interval: flags.cable_interval,
            names_interval: flags.names_interval,
            collectors: self.collectors.enabled.clone(),
            memlock_processes: flags
                .memlock_processes
                .iter()
                .map(|name| name.trim().to_owned())
                .collect(),
            is_demo: flags.demo,
            ..Settings::default()
        }
    }
}

/// Those that start like ours. A typo in one could leave the port without its password.
pub fn unknown_variables() -> impl Iterator<Item = String> {
    let names = std::env::vars_os().map(|(name, _)| name.to_string_lossy().into_owned());
    names.filter(|name| name.starts_with("OMNIPATH_EXPORTER_")).filter(|name| {
        let program = Cli::command();
        let commands = program.get_subcommands().chain([&program]);
        let mut flags = commands.flat_map(clap::Command::get_arguments);
        !flags.any(|flag| flag.get_env().is_some_and(|known| known == &**name))
    })
}

/// clap's account of a mistake and its hints, without the usage.
pub fn one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let is_account =
        |line: &&str| !line.starts_with("Usage:") && !line.starts_with("For more information");
    let lines: Vec<_> = text
        .lines()
        .take_while(is_account)
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let account = crate::decode::printable(lines.join("; ").trim_start_matches("error: "));
    format!("{account}; see --help")
}

fn interval(text: &str) -> Result<Duration, String> {
    let interval = humantime::parse_duration(text.trim())
        .map_err(|_| "write it with a unit, as in 500ms, 5s or 2m")?;
    let is_sensible = (SHORTEST_INTERVAL..=LONGEST_INTERVAL).contains(&interval);
    is_sensible.ok_or("it must be between 10ms and 24h")?;
    Ok(interval)
}

fn interval_or_off(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text.trim()) {
        Ok(Duration::ZERO) => Ok(Duration::ZERO),
        _ => interval(text),
    }
}

/// A typo here would otherwise pass for a node without adapters.
fn directory(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such directory")
}
