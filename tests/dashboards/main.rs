//! Builds the dashboards, and checks them and the rules without a Prometheus.
//! `UPDATE=1 cargo test --test dashboards` rewrites `dashboards/*.json`.

mod builder;
mod pages;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeSet;

use omnipath_exporter::metrics::families;
use support::shipped::{alerts, panel_queries, read, recording_rules, text};

#[test]
fn the_committed_dashboards_are_current() {
    for dashboard in pages::all() {
        let json = serde_json::to_string_pretty(&dashboard.json()).unwrap() + "\n";
        support::assert_current(&format!("dashboards/{}.json", dashboard.name), &json);
    }
}

#[test]
fn every_metric_in_a_rule_or_panel_is_exported_or_recorded() {
    let records = recording_rules();
    let exported = families().map(|family| family.name.as_str());
    let known: BTreeSet<_> = exported.chain(records.iter().map(|it| text(it, "/record"))).collect();

    let alerts = alerts();
    let rules = records.iter().chain(&alerts).map(|rule| text(rule, "/expr").to_owned());
    let panels = panel_queries().into_iter().map(|query| query.expression);
    for expression in rules.chain(panels) {
        let words = expression.split(|c: char| !c.is_ascii_alphanumeric() && !"_:".contains(c));
        let names: Vec<_> = words
            .filter(|word| word.starts_with("omnipath_") || word.starts_with("omnipath:"))
            .collect();
        assert!(!names.is_empty() || expression.contains("ALERTS"), "{expression}");
        for name in names {
            assert!(known.contains(name), "{name} is unknown, in {expression}");
        }
    }
}

#[test]
fn every_alert_has_a_severity_a_hold_time_a_runbook_section_and_a_test() {
    let runbook = read("docs/runbook.md");
    let tests = support::shipped::files("dashboards/rules", ".test.yml").concat();
    for alert in alerts() {
        let name = text(&alert, "/alert");
        assert!(["critical", "warning", "info"].contains(&text(&alert, "/labels/severity")));
        for field in ["/for", "/annotations/summary", "/annotations/description"] {
            assert!(!text(&alert, field).is_empty(), "{name} has no {field}");
        }
        let link = format!("docs/runbook.md#{}", name.to_lowercase());
        assert_eq!(text(&alert, "/annotations/runbook"), link);
        assert!(runbook.contains(&format!("### {name}\n")), "{name} is not in the runbook");
        assert!(tests.contains(&format!("alertname=\"{name}\"")), "{name} has no test");
    }
}
