//! What an administrator runs by hand. Each looks at the node once, as the daemon would.

pub mod capture;
pub mod check;
pub mod dump;
pub mod status;

use std::time::Duration;

use crate::collect::{Node, Purpose, Settings};
use crate::model::Collector;
use crate::source::Environment;

/// How long a snapshot may take.
const PATIENCE: Duration = Duration::from_secs(5);

/// A node whose first snapshot waits for the values that a daemon reads in the background.
fn one_shot(environment: Environment, mut settings: Settings, purpose: Purpose) -> Node {
    settings.collectors.retain(|&collector| collector != Collector::PROCESS);
    // With a daemon's short intervals, a value could expire while we wait for another.
    let Settings { refresh_interval, names_interval, .. } = Settings::default();
    let settings = Settings {
        purpose,
        poll_interval: None,
        settle_time: PATIENCE,
        refresh_interval,
        cable_interval: settings.cable_interval.max(PATIENCE),
        names_interval,
        ..settings
    };
    Node::new(environment, settings)
}
