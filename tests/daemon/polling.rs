//! How polls and background reads fall in with scrapes.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::rig::Rig;

const STEP: Duration = Duration::from_millis(50);
const STEPS_A_SECOND: u32 = 20;

/// Scrapes for ten minutes, and gives the polls, the refreshes and the longest time unobserved.
async fn scraped_every(seconds: u32) -> (u64, u64, Duration) {
    let rig = Rig::healthy();
    let counts =
        || ["PortStatus", "BufferControlTable"].map(|it| rig.queries(&format!("umad0/{it}")));
    sleep(Duration::from_millis(1300)).await;
    let (before, mut scrapes) = (counts(), 0);
    let (mut readings, mut read_at, mut longest_gap) = (before[0], Instant::now(), Duration::ZERO);
    for step in 0..600 * STEPS_A_SECOND {
        if step % (seconds * STEPS_A_SECOND) == 0 {
            rig.node.snapshot(Duration::from_secs(8)).await;
            scrapes += 1;
        }
        sleep(STEP).await;
        longest_gap = longest_gap.max(read_at.elapsed());
        if std::mem::replace(&mut readings, counts()[0]) != readings {
            read_at = Instant::now();
        }
    }
    (readings - before[0] - scrapes, counts()[1] - before[1], longest_gap)
}

#[tokio::test(start_paused = true)]
async fn a_scrape_takes_the_place_of_a_poll_and_leaves_no_gap() {
    for (seconds, most_polls) in [(1, 60), (7, 86), (10, 60), (15, 80), (60, 110), (600, 120)] {
        let (polls, refreshes, longest_gap) = scraped_every(seconds).await;
        assert!(polls <= most_polls, "every {seconds} s: {polls} polls");
        assert!((9..=10).contains(&refreshes), "every {seconds} s: {refreshes} refreshes");
        assert!(longest_gap.as_secs_f64() < 5.2, "every {seconds} s: {longest_gap:?}");
    }
}
