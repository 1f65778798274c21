//! The commands and their own flags.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use strum::VariantArray;

use crate::commands::check::Policy;
use crate::health::Kind;

const TEXTFILE: &str = "/run/omnipath-exporter/omnipath.prom";

const EXIT_STATUSES: &str = "\
Exit status:
  0  healthy, or no Omni-Path card and no --expect-ports
  1  warning: link quality 3, a lost lane, a narrow or slow link,
     slow PCIe, or a limit on slurmd's locked memory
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
    },
    /// Judge this node in one line and an exit status, for NHC and Slurm
    #[command(after_help = EXIT_STATUSES)]
    Check(CheckFlags),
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
pub struct CheckFlags {
    /// Fail with fewer Active ports than this; without it, one is enough
    #[arg(long, value_name = "N")]
    expect_ports: Option<u8>,

    /// Treat this finding as a failure; repeat it for several
    #[arg(long, value_name = "FINDING")]
    #[arg(value_delimiter = ',', value_parser = finding(), ignore_case = true)]
    fail_on: Vec<Kind>,

    /// Disregard this finding, even if --fail-on names it; repeat it for several
    #[arg(long, value_name = "FINDING")]
    #[arg(value_delimiter = ',', value_parser = finding(), ignore_case = true, hide_possible_values = true)]
    ignore: Vec<Kind>,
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
            Self::Status { .. } | Self::Check(_) => None,
        }
    }
}

impl CheckFlags {
    pub fn policy(&self) -> Policy {
        Policy {
            expect_ports: self.expect_ports.map(usize::from),
            fail_on: self.fail_on.clone(),
            ignore: self.ignore.clone(),
        }
    }
}

fn finding() -> impl TypedValueParser<Value = Kind> {
    let names = Kind::VARIANTS.iter().map(<&str>::from);
    PossibleValuesParser::new(names).try_map(|name| name.to_lowercase().parse::<Kind>())
}
