//! A real Prometheus that scrapes the guest.

use serde_json::json;

use super::Exporter;
pub use crate::support::Prometheus;

impl Prometheus {
    /// Scrapes each exporter every five seconds, as a job of the given name.
    pub fn scraping(jobs: &[(&str, Exporter)]) -> Self {
        let job = |(name, exporter): &(&str, Exporter)| {
            let targets = json!([{"targets": [exporter.address]}]);
            json!({"job_name": name, "static_configs": targets})
        };
        let jobs: Vec<_> = jobs.iter().map(job).collect();
        let config = json!({"global": {"scrape_interval": "5s"}, "scrape_configs": jobs});
        Self::start(&config.to_string())
    }
}
