//! The metrics as a whole.

use std::collections::BTreeSet;
use std::sync::Arc;

use omnipath_exporter::collect::{Settings, collectors};
use omnipath_exporter::metrics::{self, catalogue};
use omnipath_exporter::model::Collector;
use omnipath_exporter::simulator::{SimulatedCable, SimulatedNode};

use crate::rig::{Rig, node_where, pass};
use crate::support::assert_current;

#[test]
fn the_reference_page_is_current() {
    assert_current("docs/metrics.md", &metrics::reference());
}

#[test]
fn names_and_labels_are_legal_and_unique() {
    let is_legal = |name: &str| name.chars().all(|it| it.is_ascii_lowercase() || it == '_');
    let mut names = BTreeSet::new();
    for family in catalogue::families() {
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
    settings.collectors.retain(|&collector| collector != Collector::CABLE);
    let rig = Rig::with(SimulatedNode::with_adapters(1), settings);
    let scrape = rig.scrape().await;
    assert!(!scrape.text.contains("omnipath_cable") && !scrape.text.contains(r#""cable""#));
    assert_eq!(rig.queries("umad0/Cable(Serial)"), 0);
    assert_eq!(scrape.value("port_link_quality"), Some(5.0));
}

#[tokio::test(start_paused = true)]
async fn the_kept_half_of_an_exposition_follows_every_change() {
    let settings = Settings { collectors: collectors().collect(), ..Settings::default() };
    let (rig, mut encoder) =
        (Rig::with(SimulatedNode::demo(), settings), metrics::Encoder::default());
    let changes: [fn(&mut SimulatedNode); 4] = [
        |_| {},
        |node| node.adapters[0].celsius = 60.0,
        |node| node.port().data_vls = 5,
        |node| node.adapters.clear(),
    ];
    for change in changes {
        rig.simulator.change(change);
        pass(60).await;
        let snapshot = rig.snapshot().await;
        let ((fresh, steady), whole) =
            (encoder.encode(snapshot.clone()), metrics::encode(snapshot, |_| true));
        assert_eq!(
            fresh.lines().chain(steady.lines()).collect::<BTreeSet<_>>(),
            whole.lines().collect()
        );
        assert!(Arc::ptr_eq(&steady, &encoder.encode(rig.snapshot().await).1));
    }
}
