//! The metrics as a whole.

use std::collections::BTreeSet;

use omnipath_exporter::metrics;
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{SimulatedCable, SimulatedNode};

use crate::rig::{Rig, node_where};
use crate::support::assert_current;

#[test]
fn the_reference_page_is_current() {
    assert_current("docs/metrics.md", &metrics::reference());
}

#[test]
fn names_and_labels_are_legal_and_unique() {
    let is_legal = |name: &str| name.chars().all(|it| it.is_ascii_lowercase() || it == '_');
    let mut names = BTreeSet::new();
    for family in metrics::families() {
        assert!(is_legal(&family.name) && names.insert(&family.name), "{}", family.name);
        let labels: BTreeSet<_> = family.labels.iter().filter(|label| is_legal(label)).collect();
        assert_eq!(labels.len(), family.labels.len(), "{}", family.name);
    }
}

#[tokio::test(start_paused = true)]
async fn a_default_node_stays_within_the_budget() {
    let rig = Rig::new(node_where(|node| {
        node.port().data_vls = 1;
        node.port().cable = Some(SimulatedCable::copper("C1"));
    }));
    let series = rig.scrape().await.samples.len();
    assert!((150..=200).contains(&series), "{series}");
}

#[tokio::test(start_paused = true)]
async fn a_node_without_adapters_says_so() {
    let scrape = Rig::new(SimulatedNode::default()).scrape().await;
    assert_eq!(scrape.value("devices"), Some(0.0));
    assert!(scrape.select("collector_success").iter().all(|it| it.value == 1.0));
    assert!(!scrape.text.contains("omnipath_port_"), "not even as an empty family");
}

#[tokio::test(start_paused = true)]
async fn a_collector_that_is_off_reads_and_shows_nothing() {
    let mut settings = Settings::default();
    settings.collectors.retain(|collector| collector.name != "cable");
    let rig = Rig::with(SimulatedNode::with_adapters(1), settings);
    let scrape = rig.scrape().await;
    assert!(!scrape.text.contains("omnipath_cable") && !scrape.text.contains(r#""cable""#));
    assert_eq!(rig.queries("umad0/Cable(Serial)"), 0);
    assert_eq!(scrape.value("port_link_quality"), Some(5.0));
}

#[tokio::test(start_paused = true)]
async fn without_the_link_collector_no_port_info_is_sent_and_the_cable_is_still_followed() {
    let mut settings = Settings::default();
    settings.collectors.retain(|collector| collector.name != "link");
    let rig = Rig::with(SimulatedNode::with_adapters(1), settings);
    rig.scrape().await;
    rig.port(|port| {
        port.go_down(36);
        port.cable = Some(SimulatedCable::copper("NEW"));
        port.come_up();
    });
    let scrape = rig.scrape().await;
    assert_eq!((scrape.value("port_state"), rig.queries("umad0/PortInfo")), (None, 0));
    assert_eq!(scrape.label("cable_info", "serial_number"), Some("NEW"));
}
