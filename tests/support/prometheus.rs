//! A real Prometheus on loopback.

use std::time::Duration;

use serde_json::{Value, json};

use super::alertmanager::Alertmanager;
use super::pace::Pace;
use super::server::{PATIENCE, Server};
use super::shipped::{list, read, text, yaml};
use super::{Exposition, Sample, eventually, get};

pub struct Prometheus {
    /// Where it listens, as `127.0.0.1:PORT`.
    pub address: String,
    _server: Server,
}

impl Prometheus {
    /// Runs with this `prometheus.yml`, in which paths must be absolute.
    pub fn start(config: &str) -> Self {
        Self::with_files(&[("prometheus.yml", config)])
    }

    /// Runs the example configuration and the shipped rules on these `static_configs`.
    pub fn with_rules(targets: Value, pace: Pace, alertmanager: Option<&Alertmanager>) -> Self {
        Self::with_rules_and(None, targets, pace, alertmanager)
    }

    /// Other rules may read any series, so with them none is dropped.
    pub fn with_rules_and(
        others: Option<&[String]>,
        targets: Value,
        pace: Pace,
        alertmanager: Option<&Alertmanager>,
    ) -> Self {
        let [config, recording, alerts] =
            ["examples/prometheus.yml", "rules/recording.yml", "rules/alerts.yml"]
                .map(|file| pace.shorten_all(&read(&format!("dashboards/{file}"))));
        let mut config = yaml(&config);
        config["rule_files"] = json!(["recording.yml", "alerts.yml", "other-*.yml"]);
        config["scrape_configs"] = json!([{"job_name": "any name", "static_configs": targets}]);
        if others.is_none() {
            config["scrape_configs"][0]["metric_relabel_configs"] =
                yaml(&read("dashboards/examples/drop-unread.yml"));
        }
        let others = others.unwrap_or_default().iter().enumerate();
        let others: Vec<_> = others
            .map(|(index, text)| (format!("other-{index}.yml"), pace.shorten_all(text)))
            .collect();
        let receivers = Vec::from_iter(alertmanager.map(Alertmanager::address));
        config["alerting"]["alertmanagers"][0]["static_configs"][0]["targets"] = json!(receivers);
        let config = config.to_string();
        let mut files = vec![
            ("prometheus.yml", &*config),
            ("recording.yml", &recording),
            ("alerts.yml", &alerts),
        ];
        files.extend(others.iter().map(|(name, text)| (name.as_str(), text.as_str())));
        Self::with_files(&files)
    }

    fn with_files(files: &[(&str, &str)]) -> Self {
        let arguments = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"];
        let server = Server::start("prometheus", &arguments, files);
        Self { address: server.address.clone(), _server: server }
    }

    /// The `data` of a reply from `/api/v1/`.
    pub fn api(&self, endpoint: &str, parameters: &[(&str, &str)]) -> Value {
        prometheus_api(&self.address, endpoint, parameters)
            .unwrap_or_else(|error| panic!("{parameters:?}: {error}"))
    }

    /// The instant vector that an expression gives now.
    pub fn query(&self, expression: &str) -> Vec<Sample> {
        let sample = |series: &Value| Sample {
            name: text(series, "/metric/__name__").into(),
            labels: serde_json::from_value(series["metric"].clone()).unwrap(),
            value: text(series, "/value/1").parse().unwrap(),
        };
        list(&self.api("query", &[("query", expression)]), "/result").iter().map(sample).collect()
    }

    /// The first result of an expression that is not empty.
    pub fn wait_for(&self, expression: &str) -> Vec<Sample> {
        self.wait_up_to(PATIENCE, expression)
    }

    pub fn wait_up_to(&self, patience: Duration, expression: &str) -> Vec<Sample> {
        eventually(expression, patience, || {
            Some(self.query(expression)).filter(|samples| !samples.is_empty())
        })
    }

    /// What Prometheus says of itself.
    pub fn own_metrics(&self) -> Exposition {
        Exposition::parse(&get(&format!("http://{}/metrics", self.address)).unwrap())
    }
}

/// The same of any server that has this API.
pub fn prometheus_api(
    address: &str,
    endpoint: &str,
    parameters: &[(&str, &str)],
) -> Result<Value, String> {
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish();
    let reply = get(&format!("http://{address}/api/v1/{endpoint}?{query}"))
        .map_err(|error| error.to_string())?;
    Ok(serde_json::from_str::<Value>(&reply).unwrap()["data"].take())
}
