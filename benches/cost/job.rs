//! The time that a job loses which spans 24 nodes, each of which one process stands for.
//!
//! At a barrier the job waits for its slowest node. So time is cut into steps, and each costs it the
//! most CPU that any one node has used in that step.

use std::thread::{self, sleep};
use std::time::{Duration, Instant, SystemTime};

use crate::server::{Server, cpu_time};
use crate::tree::Tree;

const NODES: u32 = 24;
const SCRAPE_INTERVAL: Duration = Duration::from_secs(30);
const SCRAPES: u32 = 4;
const STEP: Duration = Duration::from_millis(50);

pub fn measure() {
    let tree = Tree::new(1);
    // Nodes boot at different moments.
    let start = |node| {
        sleep(Duration::from_millis(170));
        let run = format!("--path.run={}", tree.path(&format!("run{node}")).display());
        let mut pair = [Server::ours(&tree, &[&run]), Server::peer(&tree)];
        pair.iter_mut().for_each(Server::scrape);
        pair.into()
    };
    let (ours, peers): (Vec<_>, Vec<_>) = (0..NODES).map(start).unzip();
    // A whole second falls in the middle of a step.
    let past = SystemTime::UNIX_EPOCH.elapsed().unwrap().subsec_nanos();
    let begin =
        Instant::now() + Duration::from_secs(2) - Duration::from_nanos(past.into()) - STEP / 2;
    let [ours, peers] = thread::scope(|scope| {
        let losses = [ours, peers].map(|mut nodes| {
            let ids: Vec<_> = nodes.iter().map(Server::id).collect();
            let scraper = scope.spawn(move || (scrape_in_turn(&mut nodes, begin), nodes));
            (scope.spawn(move || loss(&ids, begin)), scraper)
        });
        losses.map(|(loss, _keeps_them_running)| loss.join().unwrap().as_secs_f64() * 1e3)
    });
    println!("  {NODES} nodes, each scraped {SCRAPES} times, every {SCRAPE_INTERVAL:?}");
    println!("    lost   {ours:9.3} ms  against {peers:9.3}, ratio {:.2}", ours / peers);
}

/// Spread evenly over the interval, as by Prometheus.
fn scrape_in_turn(nodes: &mut [Server], begin: Instant) {
    for turn in 0..NODES * SCRAPES {
        let at = begin + (SCRAPE_INTERVAL / NODES).mul_f64(f64::from(turn) + 0.37);
        sleep(at - Instant::now());
        nodes[(turn % NODES) as usize].scrape();
    }
}

fn loss(ids: &[u32], begin: Instant) -> Duration {
    let used = |step: u32| {
        sleep(begin + STEP * step - Instant::now());
        ids.iter().map(|&id| cpu_time(id)).collect::<Vec<_>>()
    };
    let steps: Vec<_> =
        (0..=(SCRAPE_INTERVAL * SCRAPES).div_duration_f64(STEP) as u32).map(used).collect();
    let slowest =
        |[before, now]: &[Vec<Duration>; 2]| now.iter().zip(before).map(|(a, b)| *a - *b).max();
    steps.array_windows().filter_map(slowest).sum()
}
