//! One scrape, fit to be served beside node_exporter's own series.

use super::{PATIENCE, one_shot};
use crate::collect::{Purpose, Settings};
use crate::metrics;
use crate::model::Collector;
use crate::schema::Family;
use crate::source::Environment;

pub async fn run(environment: Environment, mut settings: Settings) -> String {
    // A timer runs this on all nodes at once, so it never asks the master.
    settings.collectors.retain(|&collector| collector != Collector::FABRIC_MANAGER);
    let snapshot = one_shot(environment, settings, Purpose::Dump).snapshot(PATIENCE).await;
    metrics::encode(snapshot, belongs)
}

/// Any other prefix may be node_exporter's, and our own count of errors begins anew with each run.
fn belongs(family: &Family) -> bool {
    family.name.starts_with("omnipath_") && family.name != "omnipath_collector_errors_total"
}
