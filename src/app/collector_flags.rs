//! `--collector.NAME` and `--no-collector.NAME`, for each [`Collector`].

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::collectors;
use crate::schedule::Collector;

#[derive(Debug)]
pub struct CollectorFlags {
    pub enabled: Vec<Collector>,
}

/// Lets a switch be given as `--flag` or as `--flag=false`.
pub fn with_optional_value(flag: Arg) -> Arg {
    flag.action(ArgAction::Set)
        .value_parser(BoolishValueParser::new())
        .value_name("BOOL")
        .hide_possible_values(true)
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("true")
}

fn flags(collector: Collector) -> [Arg; 2] {
    let flag = |name: String, verb: &str, is_default: bool| {
        let help = format!("{verb}: {}", collector.description);
        Arg::new(&name).long(name).help(help).hide(is_default).global(true)
    };
    let is_on = collector.is_on_by_default;
    [
        with_optional_value(flag(format!("collector.{}", collector.name), "Add", is_on)),
        flag(format!("no-collector.{}", collector.name), "Leave out", !is_on)
            .action(ArgAction::SetTrue),
    ]
}

fn is_enabled(collector: Collector, matches: &ArgMatches) -> bool {
    let wish = matches.get_one::<bool>(&format!("collector.{}", collector.name));
    *wish.unwrap_or(&collector.is_on_by_default)
        && !matches.get_flag(&format!("no-collector.{}", collector.name))
}

impl FromArgMatches for CollectorFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self {
            enabled: collectors::ALL
                .iter()
                .copied()
                .filter(|&collector| is_enabled(collector, matches))
                .collect(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl Args for CollectorFlags {
    fn augment_args(command: Command) -> Command {
        command.args(collectors::ALL.iter().copied().flat_map(flags))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
