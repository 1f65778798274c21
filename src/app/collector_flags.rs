//! `--collector.NAME` and `--no-collector.NAME`, for each [`Collector`].

use clap::builder::BoolishValueParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::collect::collectors;
use crate::model::Collector;

#[derive(Debug)]
pub struct CollectorFlags {
    pub enabled: Vec<Collector>,
}

fn flag_name(collector: Collector, enables: bool) -> String {
    format!("{}collector.{collector}", if enables { "" } else { "no-" })
}

fn flag(collector: Collector, enables: bool) -> Arg {
    let name = flag_name(collector, enables);
    let variable = format!("OMNIPATH_EXPORTER_{}", name.to_uppercase().replace(['.', '-'], "_"));
    let verb = if enables { "Add" } else { "Leave out" };
    Arg::new(&name)
        .long(&name)
        .env(variable)
        .help(format!("{verb}: {}", collector.description))
        .hide(enables == collector.is_on_by_default)
        .hide_env(true)
        .action(ArgAction::SetTrue)
        .value_parser(BoolishValueParser::new())
        .global(true)
}

/// The command line outranks the environment, and at the same rank "off" wins.
fn is_enabled(collector: Collector, matches: &ArgMatches) -> bool {
    let wish = |enables: bool| {
        let name = flag_name(collector, enables);
        let rank =
            matches.value_source(&name).filter(|&source| source != ValueSource::DefaultValue)?;
        Some((rank, matches.get_flag(&name) != enables))
    };
    wish(true).max(wish(false)).map_or(collector.is_on_by_default, |(_, is_off)| !is_off)
}

impl FromArgMatches for CollectorFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self {
            enabled: collectors().filter(|&collector| is_enabled(collector, matches)).collect(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl Args for CollectorFlags {
    fn augment_args(command: Command) -> Command {
        let flags =
            collectors().flat_map(|collector| [flag(collector, true), flag(collector, false)]);
        command.args(flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
