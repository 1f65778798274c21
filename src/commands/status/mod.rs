//! The node on one screen, or the same as JSON.

mod layout;
mod optional;
mod report;
mod screen;

use std::time::Duration;

pub use report::Report;

use super::{PATIENCE, one_shot};
use crate::collect::{Purpose, Settings};
use crate::facts::{Fact, Ipoib};
use crate::health::Expectations;
use crate::model::Collector;
use crate::source::Environment;

/// Rates are averages over this time.
const INTERVAL: Duration = Duration::from_secs(1);

pub async fn run(environment: Environment, mut settings: Settings) -> Report {
    let expectations = Expectations::new(None, settings.source);
    let shows_infiniband = settings.collectors.contains(&Collector::INFINIBAND);
    let is_shown =
        |it| it != Ipoib::COLLECTOR && (it != Collector::DIAGNOSTICS || shows_infiniband);
    settings.collectors.retain(|&collector| is_shown(collector));
    let node = one_shot(environment, settings, Purpose::Report);
    let before = node.snapshot(PATIENCE).await;
    node.ask_fabric_manager().await;
    if before.ports().next().is_some() {
        tokio::time::sleep(INTERVAL).await;
    }
    Report::new(&before, &node.snapshot(PATIENCE).await, expectations)
}

impl Report {
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    /// With colours, which the caller strips where they are not wanted.
    pub fn to_screen(&self) -> String {
        screen::draw(self)
    }
}
