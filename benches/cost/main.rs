//! What the exporter costs, beside node_exporter at its cheapest. `docs/performance.md` has the
//! method and the figures. `cargo bench --bench cost -- PART...` runs only those parts.

mod job;
mod other_ways;
mod server;
mod tree;

use std::thread::sleep;
use std::time::Duration;

use server::{Server, Usage};
use tree::Tree;

/// Long enough for the processor's caches to go cold, as they do between real scrapes.
const GAP: Duration = Duration::from_millis(250);
const ROUNDS: u32 = 100;

fn main() {
    let parts: [(&str, fn()); 6] = [
        ("job", job::measure),
        ("scrape", scrape),
        ("scaling", scaling),
        ("five-minutes", five_minutes),
        ("other-ways", other_ways::measure),
        ("lab", other_ways::in_lab),
    ];
    let chosen: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    for (name, part) in parts {
        if chosen.is_empty() || chosen.iter().any(|it| it == name) {
            println!("\n{name}");
            part();
        }
    }
}

fn scrape() {
    let tool = "/usr/sbin/opapmaquery";
    assert!(std::fs::exists(tool).unwrap(), "this needs the package opa-basic-tools");
    for (adapters, tool) in [(1, tool), (1, "/absent"), (8, tool), (8, "/absent")] {
        let tree = Tree::new(adapters);
        let ours = Server::ours(&tree, &["--path.opapmaquery", tool]);
        let [ours, peer] = side_by_side([ours, Server::peer(&tree)], ROUNDS, GAP);
        println!("  {adapters} adapters, {tool}: {} series against {}", ours.series, peer.series);
        compare(&ours, &peer, ROUNDS);
    }
}

fn scaling() {
    let (large, small) = (Tree::new(20), Tree::new(2));
    let [twenty, two] =
        side_by_side([Server::ours(&large, &[]), Server::ours(&small, &[])], ROUNDS, GAP);
    println!("  20 adapters against 2");
    compare(&twenty, &two, ROUNDS);
}

fn five_minutes() {
    let tree = Tree::new(1);
    let [ours, peer] =
        side_by_side([Server::ours(&tree, &[]), Server::peer(&tree)], 20, Duration::from_secs(15));
    println!("  20 scrapes 15 s apart, with all that runs between them");
    compare(&ours, &peer, 1);
}

fn side_by_side<const N: usize>(
    mut servers: [Server; N],
    rounds: u32,
    gap: Duration,
) -> [Usage; N] {
    for _ in 0..5 {
        servers.iter_mut().for_each(Server::scrape);
        sleep(GAP);
    }
    let before = servers.each_ref().map(Server::usage);
    for round in 0..rounds as usize {
        // Whoever goes first finds the caches coldest, so they take turns.
        (0..N).for_each(|turn| servers[(round + turn) % N].scrape());
        sleep(gap);
    }
    std::array::from_fn(|index| servers[index].usage().since(&before[index]))
}

fn compare(subject: &Usage, other: &Usage, cpu_divisor: u32) {
    let milliseconds = |usage: &Usage| usage.cpu.as_secs_f64() * 1e3 / f64::from(cpu_divisor);
    let mebibytes = |usage: &Usage| usage.resident_kib as f64 / 1024.0;
    let row = |what: &str, unit: &str, subject: f64, other: f64| {
        println!(
            "    {what:7}{subject:9.3} {unit:3} against {other:9.3}, ratio {:.2}",
            subject / other
        );
    };
    row("CPU", "ms", milliseconds(subject), milliseconds(other));
    row("memory", "MiB", mebibytes(subject), mebibytes(other));
}
