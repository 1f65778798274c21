//! A simulated fleet with faults, and a Prometheus that runs the shipped rules on it.
//! `cargo run --example fleet -- --help`; see docs/monitoring.md.

#[path = "../tests/support/mod.rs"]
mod support;
#[path = "../tests/monitoring/tools/mod.rs"]
mod tools;

use clap::Parser;
use support::pace::Pace;
use tools::{Fleet, LINK_FAULTS, Monitor, NODE_FAULTS};

#[derive(Parser)]
struct Options {
    /// How many nodes to simulate.
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(40..))]
    nodes: u16,
    /// How many times faster than in service the rules run.
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=60))]
    pace: u32,
}

fn main() -> std::io::Result<()> {
    let options = Options::parse();
    let pace = Pace(options.pace);
    let fleet = Fleet::start(options.nodes.into(), pace);
    let monitor = Monitor::start(&fleet, pace, None);
    for (member, fault) in fleet.plant(&Vec::from_iter(LINK_FAULTS.iter().chain(NODE_FAULTS))) {
        println!("{}: {}", member.name, fault.alert);
    }
    println!("Prometheus is at http://{}. Press Enter to stop.", monitor.prometheus.address);
    std::io::stdin().read_line(&mut String::new()).map(drop)
}
