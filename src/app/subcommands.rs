//! The commands and their own flags.

use std::path::PathBuf;

use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use strum::VariantArray;

use crate::commands::check::Policy;
use crate::health::Kind;

const EXIT_STATUSES: &str = "\
Exit status:
  0  healthy, or no Omni-Path card and no --expect-ports
  1  warning: link quality 3, a lost lane, a narrow or slow link,
     slow PCIe, or a limit on slurmd's locked memory
  2  failed: too few Active ports, a card without a driver,
     link quality 1 or 2, or a flapping link
  3  unknown: something could not be read, or the flags are wrong
  2 outranks 3, which outranks 1. Drain a node on 2 only.";

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Show this node's links, their traffic and what is wrong with them
    Status {
        /// Write JSON, for scripts
        #[arg(long, env = "OMNIPATH_EXPORTER_JSON", value_parser = BoolishValueParser::new())]
        json: bool,
    },
    /// Judge this node in one line and an exit status, for NHC and Slurm
    #[command(after_help = EXIT_STATUSES)]
    Check(CheckFlags),
    /// Write one scrape, as for node_exporter's textfile collector
    Dump(OutputFlag),
    /// Write a tar of what is read from this node, made anonymous, for a bug report
    Capture(OutputFlag),
}

#[derive(Debug, Args)]
pub struct CheckFlags {
    /// Fail with fewer Active ports than this; without it, one is enough
    #[arg(long, env = "OMNIPATH_EXPORTER_EXPECT_PORTS", value_name = "N")]
    expect_ports: Option<u8>,

    /// Treat this finding as a failure; repeat it for several
    #[arg(long, env = "OMNIPATH_EXPORTER_FAIL_ON", value_name = "FINDING")]
    #[arg(value_delimiter = ',', value_parser = finding())]
    fail_on: Vec<Kind>,

    /// Disregard this finding, even if --fail-on names it; repeat it for several
    #[arg(long, env = "OMNIPATH_EXPORTER_IGNORE", value_name = "FINDING")]
    #[arg(value_delimiter = ',', value_parser = finding(), hide_possible_values = true)]
    ignore: Vec<Kind>,
}

#[derive(Debug, Args)]
pub struct OutputFlag {
    /// Replace this file in one step, readable by all, instead of writing to standard output
    #[arg(long, env = "OMNIPATH_EXPORTER_OUTPUT", value_name = "FILE")]
    pub output: Option<PathBuf>,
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
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Kind>())
}
