//! One scrape, fit to be served beside node_exporter's own series.

use super::{PATIENCE, one_shot};
use crate::collect::{Purpose, Settings};
use crate::metrics::{self, Family};
use crate::source::Environment;

pub async fn run(environment: Environment, settings: Settings) -> String {
    let snapshot = one_shot(environment, settings, Purpose::Dump).snapshot(PATIENCE).await;
    metrics::encode_only(snapshot, belongs)
}

/// Any other prefix may be node_exporter's, and our own count of errors begins anew with each run.
fn belongs(family: &Family) -> bool {
    family.name.starts_with("omnipath_") && family.name != "omnipath_collector_errors_total"
}
