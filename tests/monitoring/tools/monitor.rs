//! A Prometheus that watches a fleet, and the questions that tests ask of it.

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use serde_json::Value;

use super::fleet::Member;
use super::{Fault, Fleet};
use crate::support::Prometheus;
use crate::support::pace::Pace;
use crate::support::shipped::{PanelQuery, list, panel_queries, text};

/// Alerts as pairs of node and alert name.
pub type Alerts = BTreeSet<(String, String)>;

pub struct Monitor {
    pub prometheus: Prometheus,
    pace: Pace,
}

impl Monitor {
    /// Returns once every node has been scraped.
    pub fn start(fleet: &Fleet, pace: Pace, other_rules: Option<&[String]>) -> Self {
        let prometheus = Prometheus::with_rules_and(other_rules, fleet.targets(), pace, None);
        let of_all = format!("omnipath:fabric_nodes:count == {}", fleet.members.len());
        prometheus.wait_up_to(Duration::from_mins(10), &of_all);
        Self { prometheus, pace }
    }

    pub fn expected(planted: &[(&Member, &Fault)]) -> Alerts {
        let alert = |(member, fault): &(&Member, &Fault)| {
            (member.name.clone(), format!("OmniPath{}", fault.alert))
        };
        planted.iter().map(alert).collect()
    }

    /// Every alert that has fired since Prometheus started.
    pub fn ever_fired(&self) -> Alerts {
        let alerts = self
            .prometheus
            .query(r#"count_over_time(ALERTS{alertstate="firing",alertname=~"OmniPath.*"}[1d])"#);
        let names = alerts.into_iter().map(|mut alert| {
            let mut take = |label| alert.labels.remove(label).unwrap_or_default();
            (take("instance"), take("alertname"))
        });
        names.collect()
    }

    /// The nodes on the cable worklist, from its top.
    pub fn worklist(&self) -> Vec<String> {
        let is_worklist = |query: &PanelQuery| query.title.contains("Cable worklist");
        let query = panel_queries().into_iter().find(is_worklist).unwrap();
        let mut rows = self.prometheus.query(&self.substitute(&query, ""));
        rows.sort_by(|one, other| other.value.total_cmp(&one.value));
        rows.into_iter().map(|row| row.labels["instance"].clone()).collect()
    }

    /// Runs a panel's query as Grafana would over three hours, and counts the series.
    pub fn run(&self, query: &PanelQuery, node: &str) -> usize {
        let expression = self.substitute(query, node);
        let result = if query.is_instant {
            self.prometheus.api("query", &[("query", &expression)])
        } else {
            let end = SystemTime::UNIX_EPOCH.elapsed().unwrap();
            let start = end - self.pace.shorten(Duration::from_hours(3));
            let [start, end, step] =
                [start, end, self.pace.scrape_interval()].map(|it| it.as_secs_f64().to_string());
            let range =
                [("query", &*expression), ("start", &start), ("end", &end), ("step", &step)];
            self.prometheus.api("query_range", &range)
        };
        list(&result, "/result").len()
    }

    /// Each rule group's name, and the seconds that its last evaluation took.
    pub fn rule_groups(&self) -> Vec<(String, f64)> {
        let timing = |group: &Value| {
            (text(group, "/name").to_owned(), group["evaluationTime"].as_f64().unwrap())
        };
        list(&self.prometheus.api("rules", &[]), "/groups").iter().map(timing).collect()
    }

    #[track_caller]
    pub fn assert_no_rule_failed(&self) {
        let own = self.prometheus.own_metrics();
        let failures = own.select("prometheus_rule_evaluation_failures_total");
        assert!(!failures.is_empty() && failures.iter().all(|it| it.value == 0.0), "{failures:?}");
    }

    fn substitute(&self, query: &PanelQuery, node: &str) -> String {
        let expression = query
            .expression
            .replace("$cluster", ".*")
            .replace("$fabric", ".*")
            .replace("$nodes", "node0001|node0002|node0003|node0004")
            .replace("$switch", "edge01")
            .replace("$job_id", "4000")
            .replace("$__range", "3h")
            .replace("$instance", node);
        self.pace.shorten_all(&expression.replace("$__rate_interval", "2m"))
    }
}
