//! A fault travels from the adapter through the exporter, Prometheus and Alertmanager.

use serde_json::json;

use crate::harness::{Node, Prometheus};
use crate::support::alertmanager::Alertmanager;
use crate::support::pace::Pace;

#[test]
fn a_fault_reaches_a_webhook_with_its_switch_port_and_cable() {
    let node = Node::new();
    let exporter = node.start(&[]);
    let healthy = exporter.wait_for("cable_info", 1.0);
    let label = |series, name| healthy.label(series, name).unwrap();
    let cabling = format!(
        "Switch: {} port {}\nCable: {}, 10 m\n",
        label("port_neighbor_info", "neighbor_guid"),
        label("port_neighbor_info", "neighbor_port"),
        label("cable_info", "serial_number"),
    );
    let pace = Pace(20);
    let alertmanager = Alertmanager::start(pace);
    let targets = json!([{"targets": [exporter.address], "labels": {"instance": "lab"}}]);
    let prometheus = Prometheus::with_rules(targets, pace, Some(&alertmanager));
    prometheus.wait_for("omnipath_cable_length_meters");
    let assert_notified = |fault| {
        let message = alertmanager.wait_for(fault);
        assert!(
            message.contains("Node: lab, hfi1_0 port 1\n") && message.contains(&cabling),
            "{message}"
        );
    };

    node.chip("set tx_lanes=3");
    assert_notified("lane lost");

    node.run("hfi-chip cable absent");
    exporter.scrape_until("the neighbour and the cable to be forgotten", |scrape| {
        scrape.select("port_neighbor_info").is_empty() && scrape.select("cable_info").is_empty()
    });
    assert_notified("down or stuck in Init");
}
