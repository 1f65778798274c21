//! The node on one screen, or the same as JSON.

mod brief;
mod layout;
mod optional;
mod report;
mod screen;

use std::time::{Duration, SystemTime};

pub use report::Report;

use super::{TIMEOUT, one_shot};
use crate::health::Policy;
use crate::schedule::{Purpose, Settings};
use crate::source::Environment;

/// Rates are averages over this time.
const INTERVAL: Duration = Duration::from_secs(1);

pub async fn run(
    environment: Environment,
    settings: Settings,
    policy: &Policy,
    has_rates: bool,
) -> Report {
    let machine = environment.machine.clone();
    let settings = Settings { reads_p_keys: true, ..settings };
    let judge = one_shot(environment, settings, policy, Purpose::Report);
    let before = judge.snapshot(TIMEOUT).await;
    let mut now = before.clone();
    if has_rates && !machine.is_replay() && before.omni_path_ports().next().is_some() {
        tokio::time::sleep(INTERVAL).await;
        now = judge.snapshot(TIMEOUT).await;
    }
    let time = humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + now.time).to_string();
    let time = (!machine.is_replay()).then_some(time);
    Report { time, host: machine.host_name(), ..Report::new(&before, &now) }
}

impl Report {
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    pub fn to_brief(&self, has_header: bool) -> String {
        brief::draw(self, has_header)
    }

    /// With colours, which the caller strips where they are not wanted.
    pub fn to_screen(&self) -> String {
        screen::draw(self)
    }
}
