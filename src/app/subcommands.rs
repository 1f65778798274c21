//! The commands and their own flags.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

const TEXTFILE: &str = "/run/omnipath-exporter/omnipath.prom";

const EXIT_STATUSES: &str = "\
Exit status:
  0  healthy, or no Omni-Path card and no --expect-ports
  1  warning: jobs may be slow, or fail to start
  2  failed: too few Active ports, a card without a driver,
     link quality 1 or 2, or a flapping link
  3  unknown: something could not be read, or the settings are wrong
  2 outranks 3, which outranks 1. Drain a node on 2 only.";

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Show this node's links, their traffic and what is wrong with them
    Status {
        /// Write JSON, for scripts
        #[arg(long)]
        json: bool,
        /// Write one line for each port, for clush and sort
        #[arg(long, conflicts_with = "json")]
        brief: bool,
        /// Leave out the first line of --brief
        #[arg(long)]
        no_header: bool,
        #[command(flatten)]
        from: ReplayFlag,
    },
    /// Judge this node in one line and an exit status, for NHC and Slurm
    #[command(after_help = EXIT_STATUSES)]
    Check {
        /// Begin with what is wrong, the switch port and the cable, as a reason for a scheduler
        #[arg(long)]
        reason: bool,
        #[command(flatten)]
        from: ReplayFlag,
    },
    /// Write one scrape, as for node_exporter's textfile collector
    Dump {
        #[command(flatten)]
        to: OutputFlag,
        /// Write to the file that the settings name, by default /run/omnipath-exporter/omnipath.prom
        #[arg(long)]
        timer: bool,
    },
    /// Write a tar of what is read from this node, made anonymous, for a bug report
    Capture(OutputFlag),
}

#[derive(Debug, Args)]
pub struct ReplayFlag {
    /// Look at a tar from `capture` instead of this node
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct OutputFlag {
    /// Replace this file in one step, readable by all, instead of writing to standard output
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl Command {
    /// The file that it writes, if any.
    pub fn output(&self) -> Option<&Path> {
        match self {
            Self::Dump { to, timer } => to.output.as_deref().or(timer.then_some(TEXTFILE.as_ref())),
            Self::Capture(to) => to.output.as_deref(),
            Self::Status { .. } | Self::Check { .. } => None,
        }
    }

    pub fn replay(&self) -> Option<&Path> {
        match self {
            Self::Status { from, .. } | Self::Check { from, .. } => from.replay.as_deref(),
            Self::Dump { .. } | Self::Capture(_) => None,
        }
    }
}
