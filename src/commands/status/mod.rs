//! The node on one screen, or the same as JSON.

mod layout;
mod optional;
mod report;
mod screen;

use std::time::Duration;

pub use report::Report;

use super::{TIMEOUT, one_shot};
use crate::collectors::{diagnostics, infiniband, ipoib};
use crate::health::Expectations;
use crate::schedule::{Purpose, Settings};
use crate::source::Environment;

/// Rates are averages over this time.
const INTERVAL: Duration = Duration::from_secs(1);

pub async fn run(environment: Environment, mut settings: Settings) -> Report {
    let expectations = Expectations::new(None, settings.source);
    let shows_infiniband = settings.collects(infiniband::COLLECTOR.name);
    let is_shown =
        |it| it != ipoib::COLLECTOR.name && (it != diagnostics::COLLECTOR.name || shows_infiniband);
    settings.collectors.retain(|collector| is_shown(collector.name));
    let node = one_shot(environment, settings, Purpose::Report);
    let before = node.snapshot(TIMEOUT).await;
    if before.omni_path_ports().next().is_some() {
        tokio::time::sleep(INTERVAL).await;
    }
    Report::new(&before, &node.snapshot(TIMEOUT).await, expectations)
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
