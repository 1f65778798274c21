//! One scrape, fit to be served beside node_exporter's own series.

use super::{TIMEOUT, one_shot};
use crate::collectors::fabric_manager;
use crate::health::Policy;
use crate::metrics;
use crate::schedule::{Purpose, Settings};
use crate::schema::MetricFamily;
use crate::source::Environment;

pub async fn run(environment: Environment, mut settings: Settings, policy: &Policy) -> String {
    // A timer runs this on all nodes at once, so it never asks the master.
    settings.collectors.retain(|collector| collector.name != fabric_manager::COLLECTOR.name);
    let snapshot = one_shot(environment, settings, policy, Purpose::Dump).snapshot(TIMEOUT).await;
    metrics::encode(snapshot, belongs)
}

/// Any other prefix may be node_exporter's, and our own count of errors begins anew with each run.
fn belongs(family: &MetricFamily) -> bool {
    family.name.starts_with("omnipath_") && family.name != "omnipath_collector_errors_total"
}
