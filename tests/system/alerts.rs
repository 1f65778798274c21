//! A fault travels from the adapter through the exporter, Prometheus and Alertmanager.

use serde_json::json;

use crate::harness::{Node, Prometheus};
use crate::support::alertmanager::Alertmanager;
use crate::support::pace::Pace;
use crate::support::shipped::text;

#[test]
fn a_fault_reaches_a_webhook_with_its_switch_port_and_cable() {
    let node = Node::new();
    let exporter = node.start(&[]);
    let healthy = exporter.wait_for("cable_info", 1.0);
    let label = |series, name| healthy.label(series, name).unwrap();
    let cabling = format!(
        "Switch {} port {}, cable {}.",
        label("port_neighbor_info", "neighbor_guid"),
        label("port_neighbor_info", "neighbor_port"),
        label("cable_info", "serial_number"),
    );
    let pace = Pace(20);
    let alertmanager = Alertmanager::start(pace);
    let targets = json!([{"targets": [exporter.address], "labels": {"instance": "lab"}}]);
    let prometheus = Prometheus::with_rules(targets, pace, Some(&alertmanager));
    prometheus
        .wait_for(r#"omnipath:port_link:info{switch_port!="unknown",cable_serial!="unknown"}"#);
    let assert_notified = |name, fault| {
        let alert = alertmanager.wait_for(name);
        let description = text(&alert, "/annotations/description");
        println!("{description}");
        assert_eq!(description, format!("lab hfi1_0 port 1 {fault}. {cabling}"));
    };

    node.chip("set tx_lanes=3");
    assert_notified("OmniPathLaneLost", "has lost a lane and runs on 3");

    node.run("hfi-chip cable absent");
    exporter.scrape_until("the neighbour and the cable to be forgotten", |scrape| {
        scrape.select("port_neighbor_info").is_empty() && scrape.select("cable_info").is_empty()
    });
    assert_notified("OmniPathPortDown", "is down");
}
