//! The load that 10,000 nodes put on the master, by the daemon's own schedule.

use std::time::Duration;

use omnipath_exporter::collectors::fabric_manager::pacing::{Attempt, Pacing};
use omnipath_exporter::schedule::Settings;

const NODES: u64 = 10_000;
const HOUR: usize = 3600;

/// Starts all nodes in the same instant, and counts the queries in each second of twelve hours.
/// `fabric` says how a node's round goes in a given second.
fn assert_gentle(scenario: &str, fabric: impl Fn(u64, usize) -> Attempt) -> Vec<usize> {
    let mut load = vec![0; 12 * HOUR];
    for node in 0..NODES {
        let mut schedule = Pacing::new(Settings::default().names_interval, node);
        let mut time: Duration = schedule.first_pause();
        while let Some(queries) = load.get_mut(time.as_secs() as usize) {
            let round = fabric(node, time.as_secs() as usize);
            *queries += match round {
                Attempt::Answered => 2,
                Attempt::Failed => 1,
                Attempt::Skipped => 0,
            };
            time += schedule.pause_after(round);
        }
    }
    let hourly: Vec<usize> = load.chunks(HOUR).map(|hour| hour.iter().sum()).collect();
    let average = hourly.iter().sum::<usize>() as f64 / load.len() as f64;
    let worst_hour = *hourly.iter().max().unwrap() as f64 / HOUR as f64;
    let peak = *load.iter().max().unwrap();
    println!(
        "{scenario}: {average:.1} a second, {worst_hour:.1} in the worst hour, {peak} at most"
    );
    assert!(worst_hour < 10.0 && peak < 100, "{scenario}");
    hourly
}

fn during(seconds: std::ops::Range<usize>, round: Attempt) -> impl Fn(u64, usize) -> Attempt {
    move |_, second| {
        if seconds.contains(&second) { round } else { Attempt::Answered }
    }
}

#[test]
fn a_mass_reboot_is_spread_out_and_every_node_asks_within_the_hour() {
    let hourly = assert_gentle("mass reboot", |_, _| Attempt::Answered);
    assert!(hourly[0] >= 2 * NODES as usize);
}

#[test]
fn ports_that_turn_active_together_do_not_ask_together() {
    assert_gentle("Active after 5 minutes", during(0..300, Attempt::Skipped));
    assert_gentle("Active after 3 hours", during(0..3 * HOUR, Attempt::Skipped));
}

#[test]
fn a_failover_at_the_busiest_time_brings_no_surge() {
    assert_gentle("failover", during(200..320, Attempt::Failed));
}

#[test]
fn a_silent_master_is_asked_less_and_its_return_brings_no_surge() {
    let hourly = assert_gentle("silent for 8 hours", during(0..8 * HOUR, Attempt::Failed));
    assert!(hourly[4..8].iter().sum::<usize>() <= 3 * NODES as usize);
}
