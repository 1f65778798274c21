//! What an administrator runs by hand. Each looks at the node once, as the daemon would.

pub mod capture;
pub mod check;
pub mod dump;
pub mod status;

use std::time::Duration;

use crate::collectors::{fabric, process};
use crate::health::{Judge, Policy};
use crate::schedule::{Purpose, Settings};
use crate::source::Environment;

/// How long a snapshot may take.
const TIMEOUT: Duration = Duration::from_secs(5);

/// A node whose first snapshot waits for the values that a daemon reads in the background.
fn one_shot(
    environment: Environment,
    mut settings: Settings,
    policy: &Policy,
    purpose: Purpose,
) -> Judge {
    let of_daemon = [process::COLLECTOR.name, fabric::COLLECTOR.name];
    settings.collectors.retain(|collector| !of_daemon.contains(&collector.name));
    // With a daemon's short intervals, a value could expire while we wait for another.
    let Settings { refresh_interval, names_interval, .. } = Settings::default();
    let settings = Settings {
        purpose,
        poll_interval: None,
        settle_time: TIMEOUT,
        refresh_interval,
        cable_interval: settings.cable_interval.max(TIMEOUT),
        names_interval,
        ..settings
    };
    Judge::new(environment, settings, policy.clone())
}

/// Text from a device as one word, for a script to find.
fn word(text: &str) -> String {
    text.replace(|it: char| !it.is_ascii_alphanumeric() && !"-./,".contains(it), "_")
}
