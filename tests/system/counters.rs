//! Each source against `opapmaquery`, a real Prometheus and the driver's tally.

use std::process::Command;

use crate::harness::{Exporter, Node, Outcome, Prometheus, SOURCES};
use crate::vendor::counters::{self, of};

/// The link states in which counters must be right, as `hfi-chip` commands.
const LINKS: [&str; 3] = ["link active", "link down", "link init"];

fn assert_same_as_opapmaquery(node: &Node, exporters: &[(&str, Exporter)], device: &str) {
    let sent = of(device, "port_transmit_bytes_total");
    for (source, exporter) in exporters {
        let expected = counters::expected(node, device, source);
        // Scrapes in quick succession share a reading, so the first may be from before the change.
        let scrape = exporter.wait_for(&sent, expected.get(&sent).unwrap());
        let differences = expected.differences(&scrape);
        assert!(differences.is_empty(), "{source}: {differences:#?}");
    }
}

#[test]
fn each_source_equals_opapmaquery_in_each_link_state_on_management_and_ordinary_nodes() {
    let node = Node::new();
    let exporters = node.start_each_source();
    let cases = [1, 0].map(|management| LINKS.map(|link| (management, link)));
    for (seed, (management, link)) in (1..).zip(cases.concat()) {
        println!("{link}, mgmt_allowed={management}");
        node.run(&format!(
            "hfi-chip link down; hfi-chip set mgmt_allowed={management} lqi=4; hfi-chip {link}
            hfi-chip fill {seed}"
        ));
        assert_same_as_opapmaquery(&node, &exporters, "hfi1_0");
    }
}

#[test]
fn each_source_equals_opapmaquery_on_two_renamed_adapters() {
    let node = Node::new();
    node.run("hfi-chip names persistent; hfi-chip load 2");
    let exporters = node.start_each_source();
    // The new names sort the other way round from the units, and `-h` follows the names.
    for (unit, device) in [(0, "opap24s0"), (1, "opap134s0")] {
        node.chip(&format!("-d {unit} fill {unit}"));
        let errors = counters::expected(&node, device, "mad")
            .get(&of(device, "port_uncorrectable_errors_total"));
        assert_eq!(errors, Some(11.0 + f64::from(unit)));
    }
    assert_same_as_opapmaquery(&node, &exporters, "opap24s0");
    assert_same_as_opapmaquery(&node, &exporters, "opap134s0");
}

#[test]
fn no_source_sends_a_set_or_raises_a_constraint_error() {
    let node = Node::new();
    let start = |(port, source)| {
        let source = format!("SOURCE={source}");
        node.start_on(port, &[&source, "POLL_INTERVAL=1s", "REFRESH_INTERVAL=1s"])
    };
    let exporters: Vec<_> = (9101..).zip(SOURCES).map(start).collect();
    for management in [1, 0] {
        for (link, state) in LINKS.into_iter().zip([4.0, 1.0, 2.0]) {
            node.run(&format!(
                "hfi-chip link down; hfi-chip set mgmt_allowed={management}; hfi-chip {link}"
            ));
            for exporter in &exporters {
                exporter.wait_for("port_state", state);
            }
            node.wait_for_queries(2);
        }
    }
    node.tally().assert_only_gets();
    assert_eq!(node.hw_counter("RcvCstrErr"), 0);
}

#[test]
fn prometheus_sees_each_vls_rate_within_two_percent_from_each_source() {
    let traffic = [("0", 8e9), ("1", 1.5e9), ("2", 4e6)];
    let node = Node::new();
    for (vl, rate) in traffic {
        node.chip(&format!("traffic {vl} {rate} {}", rate / 2.0));
    }
    let exporters = node.start_each_source();
    let prometheus = Prometheus::scraping(&exporters);
    // Twelve scrapes fill the window. Half-way is a stop of its own, to stay within the patience.
    for scrapes in [6, 12] {
        let series = r#"omnipath_vl_transmit_bytes_total{vl="0"}"#;
        prometheus.wait_for(&format!("count(count_over_time({series}[2m]) >= {scrapes}) == 3"));
    }
    for source in SOURCES {
        for (vl, rate) in traffic {
            let series = format!(r#"omnipath_vl_transmit_bytes_total{{job="{source}",vl="{vl}"}}"#);
            let error = prometheus.query(&format!("rate({series}[1m])"))[0].value / rate - 1.0;
            println!("{source}, VL{vl}: off by {:.3}%", error * 100.0);
            assert!(error.abs() < 0.02);
        }
    }
}

#[test]
fn promtool_is_silent_on_each_source() {
    let node = Node::new();
    node.start_slurmd("infinity");
    for (source, exporter) in node.start_each_source() {
        if source == "mad" {
            exporter.wait_for("cable_temperature_celsius", 38.5);
        }
        let scrape = exporter.wait_for("port_crc_errors_total", 0.0);
        let lint = Outcome::of(Command::new("promtool").args(["check", "metrics"]), &scrape.text);
        assert_eq!((lint.status, lint.stdout + &lint.stderr), (0, String::new()));
    }
}
