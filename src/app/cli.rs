//! The command line.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, Parser, ValueEnum};

use super::collector_flags::CollectorFlags;
use super::logging::LogFlags;
use super::policy_flags::PolicyFlags;
use super::subcommands::Command;
use crate::collectors::fabric;
use crate::model::Source;
use crate::schedule::Settings;
use crate::simulator::{SimulatedAdapter, SimulatedNode, SimulatedSwitches, Simulator};
use crate::source::Environment;
use crate::system::{Host, Machine, Notes};
use crate::web::{ListenAddress, TelemetryPath};

/// Each poll and each refresh sends commands to the link's firmware.
const SHORTEST_POLL_INTERVAL: Duration = Duration::from_millis(100);
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_INTERVAL: Duration = Duration::from_hours(24);

pub const DEFAULT_CONFIG_FILE: &str = "/etc/default/omnipath-exporter";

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
    /// The settings file. It and the environment may set any flag: --log.level is
    /// OMNIPATH_EXPORTER_LOG_LEVEL
    #[arg(long = "config.file", global = true)]
    #[arg(value_name = "FILE", default_value = DEFAULT_CONFIG_FILE)]
    pub config_file: PathBuf,
    #[command(flatten, next_help_heading = "Serving")]
    pub web: WebFlags,
    #[command(flatten, next_help_heading = "Judging")]
    pub judging: PolicyFlags,
    #[command(flatten, next_help_heading = "Reading")]
    pub reading: ReadingFlags,
    #[command(flatten, next_help_heading = "Collectors")]
    pub collectors: CollectorFlags,
    #[command(flatten, next_help_heading = "Paths")]
    pub paths: PathFlags,
    #[command(flatten, next_help_heading = "Logging")]
    pub log: LogFlags,
    /// What else the settings file sets, such as `PATH`, for the vendor's tool.
    #[arg(skip)]
    pub tool_variables: BTreeMap<String, String>,
}

#[derive(Debug, Args)]
pub struct WebFlags {
    /// Where to listen, as :PORT or HOST:PORT; repeat it for several
    #[arg(long = "web.listen-address", global = true)]
    #[arg(value_name = "ADDRESS", default_value = ":19315", value_delimiter = ',')]
    pub listen_addresses: Vec<ListenAddress>,

    /// Where the metrics are served
    #[arg(long = "web.telemetry-path", global = true)]
    #[arg(value_name = "PATH", default_value = "/metrics")]
    pub telemetry_path: TelemetryPath,

    /// A file that turns on TLS or passwords, in the format that node_exporter reads
    #[arg(long = "web.config.file", global = true)]
    #[arg(value_name = "FILE")]
    pub web_config_file: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct ReadingFlags {
    /// Where counters come from; auto takes the first of the others that works, for each port
    #[arg(long, global = true, default_value = "auto", ignore_case = true)]
    pub source: SourceChoice,

    /// How often to look for dips in link quality and for link-downs; 0 turns that off
    #[arg(long = "poll.interval", global = true)]
    #[arg(value_name = "DURATION", default_value = "5s", value_parser = interval_or_off)]
    pub poll_interval: Duration,

    /// How often to read identity, PCIe, temperature and the driver's diagnostics
    #[arg(long = "refresh.interval", global = true)]
    #[arg(value_name = "DURATION", default_value = "60s", value_parser = interval)]
    pub refresh_interval: Duration,

    /// How often to read the temperature and optical power of active cables
    #[arg(long = "cable.interval", global = true)]
    #[arg(value_name = "DURATION", default_value = "5m", value_parser = interval)]
    pub cable_interval: Duration,

    /// How often --collector.fabric-manager asks for names; every node asks one thread in the master
    #[arg(long = "fabric-manager.interval", global = true)]
    #[arg(value_name = "DURATION", default_value = "1h", value_parser = interval)]
    pub names_interval: Duration,

    /// The vendor's topology XML, to which --collector.fabric holds the links; repeat it for several
    #[arg(long = "fabric.topology", global = true, value_name = "FILE", value_delimiter = ',')]
    pub topology_files: Vec<PathBuf>,

    /// A daemon whose locked-memory limit matters; repeat it for several
    #[arg(long = "memlock.process", global = true)]
    #[arg(value_name = "NAME", default_value = "slurmd", value_delimiter = ',')]
    pub memlock_processes: Vec<String>,

    /// Do not read the InfiniBand adapters whose names match this, as in ^ibp.*f[23]$
    #[arg(long = "collector.infiniband.device-exclude", global = true, value_name = "REGEX")]
    pub excluded_devices: Option<regex_lite::Regex>,

    /// Read a simulated adapter instead of this node's
    #[arg(long, global = true, value_name = "MODEL", ignore_case = true, require_equals = true)]
    #[arg(num_args = 0..=1, default_value = "off", default_missing_value = "opa100")]
    #[arg(hide_default_value = true)]
    pub demo: Demo,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum Demo {
    #[value(aliases = ["true", "t", "yes", "y", "on", "1"])]
    Opa100,
    Cn5000,
    #[value(hide = true, aliases = ["false", "f", "no", "n", "0"])]
    Off,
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
    #[arg(long = "path.sysfs", global = true)]
    #[arg(value_name = "DIRECTORY", default_value = "/sys", value_parser = directory)]
    pub sysfs: PathBuf,

    /// Where procfs is mounted
    #[arg(long = "path.procfs", global = true)]
    #[arg(value_name = "DIRECTORY", default_value = "/proc")]
    pub procfs: PathBuf,

    /// Where the directory infiniband and PSM2's device files are
    #[arg(long = "path.dev", global = true)]
    #[arg(value_name = "DIRECTORY", default_value = "/dev")]
    pub dev: PathBuf,

    /// Where to keep what must be remembered until the next boot
    #[arg(long = "path.run", global = true)]
    #[arg(value_name = "DIRECTORY", default_value = "/run/omnipath-exporter")]
    pub run: PathBuf,

    /// The vendor's tool, if it is not in PATH or /usr/sbin
    #[arg(long = "path.opapmaquery", global = true)]
    #[arg(value_name = "FILE")]
    pub opapmaquery: Option<PathBuf>,
}

impl Cli {
    pub fn environment(&self) -> Environment {
        if self.reading.demo != Demo::Off {
            let is_cn5000 = self.reading.demo == Demo::Cn5000;
            let adapter = if is_cn5000 { SimulatedAdapter::cn5000 } else { SimulatedAdapter::new };
            let mut node =
                SimulatedNode { clock: Host::default().time(), ..SimulatedNode::demo(adapter(0)) };
            if self.settings().collects(fabric::COLLECTOR.name) {
                node.port().become_master(SimulatedSwitches::demo());
            }
            return Simulator::new(node).environment();
        }
        let paths = &self.paths;
        Environment {
            machine: Arc::new(Host {
                opapmaquery: paths.opapmaquery.clone(),
                tool_variables: self.tool_variables.clone(),
            }),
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
            topology_files: flags.topology_files.clone(),
            excluded_devices: flags.excluded_devices.clone().filter(|it| !it.as_str().is_empty()),
            is_demo: flags.demo != Demo::Off,
            ..Settings::default()
        }
    }
}

/// Whether a flag means nothing to the commands. They accept it, as they share the daemon's settings.
fn is_for_daemon(flag: &clap::Arg) -> bool {
    flag.get_long().is_some_and(|name| {
        name.starts_with("web.") || name.starts_with("fabric.") || name.ends_with(".interval")
    })
}

/// All flags, with those of the daemon left out of each command's help.
pub fn definition() -> clap::Command {
    let program = <Cli as clap::CommandFactory>::command();
    let of_daemon = program.get_arguments().filter(|flag| is_for_daemon(flag));
    let hidden: Vec<_> = of_daemon.map(|flag| flag.clone().hide(true)).collect();
    program.mut_subcommands(|command| command.args(&hidden))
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
    crate::decode::printable(lines.join("; ").trim_start_matches("error: "))
}

fn interval(text: &str) -> Result<Duration, String> {
    at_least(SHORTEST_INTERVAL, duration(text)?)
}

fn interval_or_off(text: &str) -> Result<Duration, String> {
    match duration(text)? {
        Duration::ZERO => Ok(Duration::ZERO),
        interval => at_least(SHORTEST_POLL_INTERVAL, interval),
    }
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text.trim())
        .map_err(|_| "write it with a unit, as in 500ms, 5s or 2m")
}

fn at_least(shortest: Duration, interval: Duration) -> Result<Duration, String> {
    let is_sensible = (shortest..=LONGEST_INTERVAL).contains(&interval);
    is_sensible.then_some(interval).ok_or(format!("it must be between {shortest:?} and 24h"))
}

/// A typo here would otherwise pass for a node without adapters.
fn directory(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such directory")
}
