//! Runs the shipped rules on made-up series, with the oldest and the newest Prometheus.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::{Exposition, in_repository, shipped};

const FILES: [&str; 2] = ["dashboards/rules/recording.yml", "dashboards/rules/alerts.yml"];

static RULES: LazyLock<String> = LazyLock::new(|| FILES.map(shipped::read).concat());

/// One value a minute, as Prometheus would have stored it.
pub struct Series(usize, BTreeMap<String, Vec<String>>);

impl Series {
    pub fn new(last_minute: usize) -> Self {
        Self(last_minute, BTreeMap::new())
    }

    pub fn set(&mut self, series: String, minute: usize, value: f64) {
        let values = self.1.entry(series).or_insert_with(|| vec!["stale".to_owned(); self.0 + 1]);
        values[minute] = value.to_string();
    }

    pub fn add(&mut self, scrape: &Exposition, target: &str, minute: usize) {
        for sample in scrape.samples.iter().filter(|sample| RULES.contains(&sample.name)) {
            let labels = sample.labels.iter().filter(|(_, value)| !value.is_empty());
            let labels: String = labels.map(|(key, value)| format!(",{key}={value:?}")).collect();
            self.set(format!("{}{{{target}{labels}}}", sample.name), minute, sample.value);
        }
    }

    pub fn with_tests(&self, tests: Vec<Value>) -> Value {
        let series =
            self.1.iter().map(|(name, values)| json!({"series": name, "values": values.join(" ")}));
        json!({"interval": "1m", "input_series": series.collect::<Value>(), "promql_expr_test": tests})
    }
}

pub fn test(expression: &str, minute: usize, expected: &[Value]) -> Value {
    json!({"expr": expression, "eval_time": format!("{minute}m"), "exp_samples": expected})
}

/// One version takes the groups in the order of the files, and the other backwards.
#[track_caller]
pub fn run(cases: Vec<Value>) {
    let groups = FILES
        .iter()
        .flat_map(|file| shipped::list(&shipped::yaml(&shipped::read(file)), "/groups").to_vec());
    let mut order: Vec<_> = groups.map(|group| group["name"].clone()).collect();
    for promtool in ["promtool".into(), in_repository("target/prometheus-3/usr/bin/promtool")] {
        let suite = json!({"rule_files": FILES.map(in_repository), "evaluation_interval": "1m", "group_eval_order": order, "tests": cases});
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, suite.to_string()).unwrap();
        let output = Command::new(&promtool).args(["test", "rules"]).arg(file.path()).output();
        let output = output
            .unwrap_or_else(|error| panic!("{promtool:?}: {error}; run `.ci/run monitoring`"));
        let text = [output.stdout, output.stderr].concat();
        assert!(output.status.success(), "{promtool:?}: {:.2000}", String::from_utf8_lossy(&text));
        order.reverse();
    }
}
