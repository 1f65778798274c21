//! Plants 20 faults in a large simulated fleet, checks that exactly those alert, and times the
//! rules and panels. `cargo bench --bench fleet -- --help`; the results are in docs/monitoring.md.

#[path = "../tests/support/mod.rs"]
mod support;
#[path = "../tests/monitoring/tools/mod.rs"]
mod tools;

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use clap::Parser;
use support::pace::Pace;
use support::shipped::panel_queries;
use tools::{Fleet, LINK_FAULTS, Monitor};

const FAULTS: usize = 20;

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 1000)]
    nodes: usize,
    /// How many times faster than in service the scrapes and rules run.
    #[arg(long, default_value_t = 8)]
    pace: u32,
    /// Minutes of service to simulate. Some planted faults must hold for 15 before they alert.
    #[arg(long, default_value_t = 28)]
    minutes: u64,
    /// Measures cost alone, on a healthy fleet, for a run that is too short for alerts.
    #[arg(long)]
    no_faults: bool,
    /// Also runs the rules of this commit, to compare their cost.
    #[arg(long)]
    against: Option<String>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let options = Options::parse();
    let pace = Pace(options.pace);
    let fleet = Fleet::start(options.nodes, pace);
    let others =
        options.against.map(|commit| ["recording", "alerts"].map(|file| rules_of(&commit, file)));
    let monitor = Monitor::start(&fleet, pace, others.as_ref().map(|files| &files[..]));
    let faults = Vec::from_iter(LINK_FAULTS.iter().cycle().take(FAULTS));
    let planted = if options.no_faults { Vec::new() } else { fleet.plant(&faults) };

    let (before, started) = (monitor.prometheus.own_metrics(), Instant::now());
    let mut groups = BTreeMap::<String, Vec<f64>>::new();
    while started.elapsed() < pace.shorten(Duration::from_secs(60 * options.minutes)) {
        std::thread::sleep(pace.scrape_interval());
        for (name, seconds) in monitor.rule_groups() {
            groups.entry(name).or_default().push(seconds);
        }
    }
    let (after, seconds) = (monitor.prometheus.own_metrics(), started.elapsed().as_secs_f64());
    let now = |selector| after.value(selector).expect(selector);
    let rate = |selector| (now(selector) - before.value(selector).unwrap()) / seconds;
    let samples = rate(r#"prometheus_tsdb_head_samples_appended_total{type="float"}"#);
    println!("{} nodes at pace {}, for {seconds:.0} s", options.nodes, options.pace);
    println!("series           {}", now("prometheus_tsdb_head_series"));
    println!("samples a second {samples:.0}");
    println!("cores            {:.2}", rate("process_cpu_seconds_total"));
    println!("resident GiB     {:.2}", now("process_resident_memory_bytes") / f64::from(1 << 30));
    let answered = &monitor.prometheus.query("avg(avg_over_time(up[1d]))")[0];
    println!("scrapes answered {:.2}%", 100.0 * answered.value);
    let mean = |(name, all): (String, Vec<f64>)| (name, all.iter().sum::<f64>() / all.len() as f64);
    let (theirs, ours): (Vec<_>, Vec<_>) =
        groups.into_iter().map(mean).partition(|(name, _)| name.starts_with("other-"));
    let total = |groups: &[(String, f64)]| groups.iter().map(|(_, seconds)| seconds).sum::<f64>();
    println!("all rules once   {:.3} s", total(&ours));
    if others.is_some() {
        println!(
            "the others once  {:.3} s, ratio {:.2}",
            total(&theirs),
            total(&ours) / total(&theirs)
        );
    }
    print_slowest("rule groups, on average", ours);

    let time = |query: support::shipped::PanelQuery| {
        let started = Instant::now();
        monitor.run(&query, &fleet.members[0].name);
        (query.title, started.elapsed().as_secs_f64())
    };
    print_slowest("panel queries", panel_queries().into_iter().map(time).collect());

    monitor.assert_no_rule_failed();
    assert_eq!(monitor.ever_fired(), Monitor::expected(&planted));
    let worklist = monitor.worklist();
    let faulty: BTreeSet<_> = planted.iter().map(|(member, _)| &member.name).collect();
    assert_eq!(BTreeSet::from_iter(&worklist[..planted.len()]), faulty);
    println!("exactly {} faults alerted, and top a worklist of {}", planted.len(), worklist.len());
}

/// Under other names, so that the two sets do not read each other's results.
fn rules_of(commit: &str, file: &str) -> String {
    let place = format!("{commit}:dashboards/rules/{file}.yml");
    let output = std::process::Command::new("git").args(["show", &place]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    text.replace("omnipath:", "other:")
        .replace("OmniPath", "Other")
        .replace("name: omnipath-", "name: other-")
}

fn print_slowest(what: &str, mut timings: Vec<(String, f64)>) {
    timings.sort_by(|one, other| other.1.total_cmp(&one.1));
    println!("the slowest of {} {what}:", timings.len());
    for (name, seconds) in &timings[..4] {
        println!("  {seconds:.3} s  {name}");
    }
}
