//! Reads that never return. These run on the real clock, which a blocked thread cannot stop.

use std::time::Duration;

use omnipath_exporter::model::Source;
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::SimulatedNode;

use crate::rig::Rig;
use crate::support::Exposition;

fn hang(rig: &Rig, parts: &[&str]) {
    rig.simulator.change(|node| node.hung = parts.iter().map(ToString::to_string).collect());
}

#[tokio::test]
async fn a_hung_query_costs_one_source_of_one_adapter() {
    let rig = Rig::new(SimulatedNode::with_adapters(2));
    rig.scrape_until(|scrape| scrape.sources() == ["mad", "mad"]).await;

    hang(&rig, &["umad0/PortInfo"]);
    let lanes = |scrape: &Exposition| scrape.select("port_transmit_lanes").len();
    rig.scrape_until(|scrape| lanes(scrape) == 1 && scrape.sources() == ["mad", "mad"]).await;
    hang(&rig, &["umad0/"]);
    let scrape = rig.scrape_until(|scrape| scrape.sources() == ["sysfs", "mad"]).await;
    assert_eq!(scrape.select("port_state").len(), 2);
    assert_eq!(scrape.label("port_link_quality", "device"), Some("hfi1_1"));

    hang(&rig, &[]);
    rig.scrape_until(|scrape| lanes(scrape) == 2 && scrape.sources() == ["mad", "mad"]).await;
}

#[tokio::test]
async fn a_hung_source_is_not_asked_again_until_it_returns() {
    let settings =
        Settings { source: Some(Source::Mad), poll_interval: None, ..Settings::default() };
    let rig = Rig::with(SimulatedNode::with_adapters(1), settings);
    rig.scrape_until(|scrape| scrape.sources() == ["mad"]).await;
    let before = rig.queries("umad0/PortStatus");
    hang(&rig, &["PortStatus"]);
    for _ in 0..5 {
        let scrape = rig.scrape_until(|scrape| scrape.sources().is_empty()).await;
        assert_eq!(scrape.value("port_receive_bytes_total"), None, "no stale copy");
        assert_eq!(scrape.value(r#"collector_success{collector="counters"}"#), Some(0.0));
    }
    hang(&rig, &[]);
    rig.scrape_until(|scrape| scrape.sources() == ["mad"]).await;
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
    rig.scrape_until(|scrape| hung.iter().all(|name| has(scrape, name))).await;

    hang(&rig, &["tempsense", "Cable(Monitors)", "hw_counters"]);
    let scrape = rig
        .scrape_until(|scrape| {
            !hung.iter().any(|name| has(scrape, name))
                && others.iter().all(|name| has(scrape, name))
        })
        .await;
    assert_eq!(
        scrape.value(r#"collector_success{collector="temperature"}"#),
        Some(0.0),
        "a gauge says why"
    );
    hang(&rig, &[]);
    rig.scrape_until(|scrape| hung.iter().all(|name| has(scrape, name))).await;
}

#[tokio::test]
async fn an_impatient_client_spoils_no_other_scrape() {
    let rig = Rig::healthy();
    rig.scrape_until(|scrape| scrape.sources() == ["mad"]).await;
    tokio::time::sleep(Duration::from_millis(110)).await;
    hang(&rig, &["PortStatus"]);
    let impatient = async {
        let scrape = rig.scrape_within(Duration::from_millis(50)).await;
        hang(&rig, &[]);
        scrape
    };
    let (hurried, patient) =
        tokio::join!(biased; impatient, rig.scrape_within(Duration::from_secs(8)));
    assert_eq!(hurried.value("port_receive_bytes_total"), None);
    assert_eq!(patient.sources(), ["mad"]);
    assert!(patient.select("collector_success").iter().all(|it| it.value == 1.0));
}
