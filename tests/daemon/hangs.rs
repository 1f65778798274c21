//! Reads that never return. These run on the real clock, which a blocked thread cannot stop.

use std::time::Duration;

use omnipath_exporter::collect::Settings;
use omnipath_exporter::model::Source;
use omnipath_exporter::simulator::SimulatedNode;
use tokio::time::{sleep, timeout};

use crate::program::PATIENCE;
use crate::rig::Rig;
use crate::support::Exposition;

fn hang(rig: &Rig, parts: &[&str]) {
    rig.simulator.change(|node| node.hung = parts.iter().map(ToString::to_string).collect());
}

/// Each scrape must return, although the read that it started does not.
async fn scrape_until(rig: &Rig, holds: impl Fn(&Exposition) -> bool) -> Exposition {
    let attempts = async {
        loop {
            sleep(Duration::from_millis(110)).await;
            let scrape = rig.scrape_within(Duration::from_secs(1)).await;
            if holds(&scrape) {
                return scrape;
            }
        }
    };
    timeout(PATIENCE, attempts).await.unwrap()
}

fn sources(scrape: &Exposition) -> Vec<&str> {
    scrape.select("port_source_info").iter().map(|it| it.labels["source"].as_str()).collect()
}

#[tokio::test]
async fn a_hung_query_costs_one_source_of_one_adapter() {
    let rig = Rig::new(SimulatedNode::with_adapters(2));
    scrape_until(&rig, |scrape| sources(scrape) == ["mad", "mad"]).await;

    hang(&rig, &["umad0/PortInfo"]);
    let lanes = |scrape: &Exposition| scrape.select("port_transmit_lanes").len();
    scrape_until(&rig, |scrape| lanes(scrape) == 1 && sources(scrape) == ["mad", "mad"]).await;
    hang(&rig, &["umad0/"]);
    let scrape = scrape_until(&rig, |scrape| sources(scrape) == ["sysfs", "mad"]).await;
    assert_eq!(scrape.select("port_state").len(), 2);
    assert_eq!(scrape.label("port_link_quality", "device"), Some("hfi1_1"));

    hang(&rig, &[]);
    scrape_until(&rig, |scrape| lanes(scrape) == 2 && sources(scrape) == ["mad", "mad"]).await;
}

#[tokio::test]
async fn a_hung_source_is_not_asked_again_until_it_returns() {
    let settings =
        Settings { source: Some(Source::Mad), poll_interval: None, ..Settings::default() };
    let rig = Rig::with(SimulatedNode::with_adapters(1), settings);
    scrape_until(&rig, |scrape| sources(scrape) == ["mad"]).await;
    let before = rig.queries("umad0/PortStatus");
    hang(&rig, &["PortStatus"]);
    for _ in 0..5 {
        let scrape = scrape_until(&rig, |scrape| sources(scrape).is_empty()).await;
        assert_eq!(scrape.value("port_receive_bytes_total"), None, "no stale copy");
        assert_eq!(scrape.value(r#"collector_success{collector="counters"}"#), Some(0.0));
    }
    hang(&rig, &[]);
    scrape_until(&rig, |scrape| sources(scrape) == ["mad"]).await;
    assert_eq!(rig.queries("umad0/PortStatus") - before, 2, "one thread was stuck, not five");
}

#[tokio::test]
async fn a_hung_background_value_goes_after_three_missed_refreshes_and_alone() {
    let interval = Duration::from_millis(200);
    let settings =
        Settings { refresh_interval: interval, cable_interval: interval, ..Settings::default() };
    let rig = Rig::with(SimulatedNode::with_adapters(1), settings);
    let has = |scrape: &Exposition, name| scrape.value(name).is_some();
    let hung = ["device_temperature_celsius", "cable_temperature_celsius", "port_crc_errors_total"];
    let others = ["device_contexts", "cable_info", "pcie_lanes", "port_link_quality"];
    scrape_until(&rig, |scrape| hung.iter().all(|name| has(scrape, name))).await;

    hang(&rig, &["tempsense", "Cable(Monitors)", "hw_counters"]);
    let scrape = scrape_until(&rig, |scrape| {
        !hung.iter().any(|name| has(scrape, name)) && others.iter().all(|name| has(scrape, name))
    })
    .await;
    assert_eq!(
        scrape.value(r#"collector_success{collector="temperature"}"#),
        Some(0.0),
        "a gauge says why"
    );
    hang(&rig, &[]);
    scrape_until(&rig, |scrape| hung.iter().all(|name| has(scrape, name))).await;
}
