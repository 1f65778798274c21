//! A real Prometheus on the host's loopback.

use std::fs::{self, File};
use std::process::{Child, Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Exporter, PATIENCE};
use crate::support::{Sample, eventually, get};

pub struct Prometheus {
    process: Child,
    /// Where it listens, as `127.0.0.1:PORT`.
    pub address: String,
    _folder: TempDir,
}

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

    /// Runs with this `prometheus.yml`, in which paths must be absolute.
    pub fn start(config: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let log = folder.path().join("log");
        fs::write(folder.path().join("prometheus.yml"), config).unwrap();
        let process = Command::new("prometheus")
            .args(["--config.file=prometheus.yml", "--storage.tsdb.path=data"])
            .arg("--web.listen-address=127.0.0.1:0")
            .current_dir(&folder)
            .stderr(File::create(&log).unwrap())
            .spawn()
            .expect("these tests need Debian's package `prometheus`");
        let mut prometheus = Self {
            process,
            address: String::new(),
            _folder: folder,
        };
        prometheus.address = eventually("Prometheus to start", PATIENCE, || {
            let log = fs::read_to_string(&log).unwrap();
            assert!(prometheus.process.try_wait().unwrap().is_none(), "{log}");
            let (_, rest) = log.split_once("msg=\"Listening on\" address=")?;
            let address = rest.split_whitespace().next()?.to_owned();
            log.contains("Server is ready").then_some(address)
        });
        prometheus
    }

    /// The instant vector that an expression gives now.
    pub fn query(&self, expression: &str) -> Vec<Sample> {
        let encoded: String = expression.bytes().map(|b| format!("%{b:02x}")).collect();
        let url = format!("http://{}/api/v1/query?query={encoded}", self.address);
        let reply: Value = serde_json::from_str(&get(&url).expect(expression)).unwrap();
        let sample = |series: &Value| Sample {
            name: series["metric"]["__name__"].as_str().unwrap_or("").into(),
            labels: serde_json::from_value(series["metric"].clone()).unwrap(),
            value: series["value"][1].as_str().unwrap().parse().unwrap(),
        };
        let vector = reply["data"]["result"].as_array().expect(expression);
        vector.iter().map(sample).collect()
    }

    /// The first result of an expression that is not empty.
    pub fn wait_for(&self, expression: &str) -> Vec<Sample> {
        eventually(expression, PATIENCE, || {
            Some(self.query(expression)).filter(|samples| !samples.is_empty())
        })
    }
}

impl Drop for Prometheus {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
