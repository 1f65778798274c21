//! Each source against `opapmaquery`, a real Prometheus and the driver's tally.

use std::process::Command;

use crate::harness::{Exporter, Node, Outcome, Prometheus, SOURCES};
use crate::vendor::counters::{self, PER_PORT, PER_PORT_AND_VL, VLS, of};

/// The link states in which counters must be right, as `hfi-sim` commands.
const LINKS: [&str; 3] = ["link active", "link down", "link no-sm"];

/// Gives every counter of an adapter a value of its own, which differs with `seed` too.
/// All are even, because the chip counts waiting in steps of two flits.
fn set_distinct_values(node: &Node, unit: u8, seed: u64) {
    let port = PER_PORT.iter().chain(&PER_PORT_AND_VL).map(|c| c.2.to_owned());
    let vls = VLS.map(|vl| PER_PORT_AND_VL.map(|c| format!("vl{vl}.{}", c.2)));
    let setting = |(name, index): (String, u64)| {
        // Past 32 bits for traffic, and past the caps of `counters/` for the rest.
        let is_traffic = name.ends_with("_data") || name.ends_with("_pkts");
        let step = if is_traffic { 10_000_000_000 } else { 100_000 };
        format!("{name}={}", index * step + 2 * seed)
    };
    let names = port.chain(vls.into_iter().flatten());
    let settings: Vec<_> = names.zip(0..).map(setting).collect();
    node.sim(&format!("-d {unit} set DcReinitPeer=3 {}", settings.join(" ")));
}

fn assert_same_as_opapmaquery(node: &Node, exporters: &[(&str, Exporter)], device: &str) {
    let printed = counters::expected(node, device);
    let is_down = printed.get(&of(device, "port_link_quality")) == Some(0.0);
    let sent = of(device, "port_transmit_bytes_total");
    for (source, exporter) in exporters {
        let mut expected = printed.clone();
        expected.info("port_source_info", &[("device", device), ("source", source)]);
        if *source == "sysfs" {
            expected.set(of(device, "port_link_quality"), None);
        }
        if *source == "sysfs" && is_down {
            expected.set(of(device, "port_link_error_recoveries_total"), None);
            expected.set(of(device, "port_local_link_integrity_errors_total"), None);
        }
        // Scrapes in quick succession share a reading, so the first may be from before the change.
        let scrape = exporter.wait_for(&sent, printed.get(&sent).unwrap());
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
        node.run(&format!("hfi-sim set mgmt_allowed={management} lqi=4; hfi-sim {link}"));
        set_distinct_values(&node, 0, seed);
        assert_same_as_opapmaquery(&node, &exporters, "hfi1_0");
    }
}

#[test]
fn each_source_equals_opapmaquery_on_two_renamed_adapters() {
    let node = Node::new();
    node.run("hfi-sim names persistent; hfi-sim reset 2");
    let exporters = node.start_each_source();
    // The new names sort the other way round from the units, and `-h` follows the names.
    for (unit, device) in [(0, "opap24s0"), (1, "opap134s0")] {
        set_distinct_values(&node, unit, 10 + u64::from(unit));
        let errors =
            counters::expected(&node, device).get(&of(device, "port_uncorrectable_errors_total"));
        assert_eq!(errors, Some(20.0 + 2.0 * f64::from(unit)));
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
            node.run(&format!("hfi-sim set mgmt_allowed={management}; hfi-sim {link}"));
            for exporter in &exporters {
                exporter.wait_for("port_state", state);
            }
            node.wait_for_queries(2);
        }
    }
    node.tally().assert_only_gets();
    assert_eq!(node.sim_value("rcv_constraint_errors"), 0);
}

#[test]
fn prometheus_sees_each_vls_rate_within_two_percent_from_each_source() {
    let traffic = [("0", 8e9), ("1", 1.5e9), ("2", 4e6)];
    let node = Node::new();
    for (vl, rate) in traffic {
        node.sim(&format!("traffic {vl} {rate} {}", rate / 2.0));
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
            exporter.wait_for("cable_temperature_celsius", 41.5);
        }
        let scrape = exporter.wait_for("port_crc_errors_total", 0.0);
        let lint = Outcome::of(Command::new("promtool").args(["check", "metrics"]), &scrape.text);
        assert_eq!((lint.status, lint.stdout + &lint.stderr), (0, String::new()));
    }
}
