//! Timed work falls on the wall clock's multiples, whenever the daemon started and is scraped.

use std::time::Duration;

use omnipath_exporter::system::Machine;
use tokio::time::sleep;

use crate::rig::{Rig, node_where};

const STEP: Duration = Duration::from_millis(100);

/// The whole seconds of the wall clock in which this query was sent, with a scrape every 7 s.
async fn times_of(rig: &Rig, query: &str, seconds: u32) -> Vec<u64> {
    let mut times = Vec::new();
    for step in 0..seconds * 10 {
        if step % 70 == 3 {
            rig.node.snapshot(Duration::from_secs(8)).await;
        }
        let before = rig.queries(query);
        sleep(STEP).await;
        times.extend((rig.queries(query) > before).then(|| rig.simulator.time().as_secs()));
    }
    times
}

async fn started_at(milliseconds: u64) -> Rig {
    let rig = Rig::new(node_where(|node| node.clock = Duration::from_millis(milliseconds)));
    sleep(STEP).await;
    rig
}

#[tokio::test(start_paused = true)]
async fn polls_refreshes_and_cable_reads_fall_on_their_multiples() {
    for start in [1_250, 3_870] {
        assert_eq!(times_of(&started_at(start).await, "umad0/PortStatus", 15).await, [5, 10, 15]);
        let refreshes = times_of(&started_at(start).await, "umad0/BufferControlTable", 180).await;
        assert_eq!(refreshes, [60, 120, 180]);
        assert_eq!(
            times_of(&started_at(start).await, "umad0/Cable(Monitors)", 600).await,
            [300, 600]
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_step_of_the_clock_neither_stops_them_nor_brings_a_burst() {
    for (after_step, polls) in [(7_203_250, [7207, 7210, 7215]), (2_250, [6, 10, 15])] {
        let rig = started_at(3_601_250).await;
        rig.simulator.change(|node| node.clock = Duration::from_millis(after_step));
        assert_eq!(times_of(&rig, "umad0/PortStatus", 14).await, polls);
        assert_eq!(times_of(&rig, "umad0/BufferControlTable", 60).await.len(), 1);
    }
}
