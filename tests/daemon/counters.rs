//! Counters from each source.

use std::time::Duration;

use omnipath_exporter::model::{CounterId, PhysicalState, Source};
use omnipath_exporter::simulator::SimulatedNode;

use crate::rig::{Rig, SOURCES, node_where, set, source_of};

fn distinct_counts() -> SimulatedNode {
    node_where(|node| {
        let port = node.port();
        for (index, id) in (1..).zip(CounterId::all()) {
            port.counts[id] = 2 * index;
            for vl in [0, 1, 15] {
                port.vl_counts.entry(vl).or_default()[id] = 100 * (u64::from(vl) + 1) + 2 * index;
            }
        }
    })
}

#[tokio::test(start_paused = true)]
async fn every_source_gives_every_counter_with_8_bytes_a_flit() {
    for source in SOURCES {
        let scrape = Rig::reading(source, distinct_counts()).scrape().await;
        assert_eq!(source_of(&scrape), Some(source.into()));
        for (index, id) in (1..).zip(CounterId::all()) {
            let scale = if id.name.ends_with("bytes") { 8 } else { 1 };
            let port = scrape.value(&format!("port_{}_total", id.name));
            let vl = scrape.value(&format!(r#"vl_{}_total{{vl="15"}}"#, id.name));
            assert_eq!(port, Some(f64::from(2 * index * scale)), "{source} {}", id.name);
            assert_eq!(
                vl,
                id.per_vl.map(|_| f64::from((1600 + 2 * index) * scale)),
                "{source} {}",
                id.name
            );
        }
        assert_eq!(scrape.value("port_link_quality"), (source != Source::Sysfs).then_some(5.0));
    }
}

#[tokio::test(start_paused = true)]
async fn a_vl_appears_once_it_counts_and_stays_after_a_clear() {
    for source in SOURCES {
        let rig = Rig::reading(source, SimulatedNode::with_adapters(1));
        let vls = async || -> Vec<String> {
            let scrape = rig.scrape().await;
            scrape
                .select("vl_receive_bytes_total")
                .iter()
                .map(|it| it.labels["vl"].clone())
                .collect()
        };
        assert_eq!(vls().await, ["0", "1", "2", "15"]);
        for count in [9, 0] {
            rig.port(|port| port.vl_counts.entry(6).or_default()[CounterId::RECEIVE_BYTES] = count);
            rig.port(|port| set(port, "receive_bytes", count));
            assert_eq!(vls().await, ["0", "1", "2", "6", "15"], "{source}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_largest_counts_neither_overflow_nor_pass_for_values() {
    for source in SOURCES {
        let rig = Rig::reading(
            source,
            node_where(|node| {
                set(node.port(), "transmit_bytes", u64::MAX);
                set(node.port(), "receive_bytes", u64::MAX - 1);
            }),
        );
        let scrape = rig.scrape().await;
        assert_eq!(scrape.value("port_transmit_bytes_total"), None);
        assert_eq!(scrape.value("port_receive_bytes_total"), Some(2_f64.powi(67)));
    }
}

#[tokio::test(start_paused = true)]
async fn a_counter_at_its_cap_is_flagged() {
    let rig = Rig::new(node_where(|node| set(node.port(), "uncorrectable_errors", 300)));
    let scrape = rig.scrape().await;
    assert_eq!(scrape.value("port_uncorrectable_errors_total"), Some(255.0));
    assert_eq!(scrape.label("port_saturated", "counter"), Some("uncorrectable_errors"));
}

#[tokio::test(start_paused = true)]
async fn without_hw_counters_only_the_standard_files_that_the_driver_fills_count() {
    let rig = Rig::reading(
        Source::Sysfs,
        node_where(|node| {
            node.adapters[0].has_hw_counters = false;
            set(node.port(), "transmit_bytes", 1000);
            set(node.port(), "transmit_wait_flits", 50);
            set(node.port(), "local_link_integrity_errors", 99);
        }),
    );
    let scrape = rig.scrape().await;
    assert_eq!(scrape.value("port_transmit_bytes_total"), Some(8000.0));
    assert_eq!(scrape.value("port_transmit_wait_flits_total"), None);
    assert_eq!(scrape.value("port_local_link_integrity_errors_total"), Some(15.0));
    assert_eq!(scrape.label("port_saturated", "counter"), Some("local_link_integrity_errors"));
    assert!(scrape.select("vl_transmit_bytes_total").is_empty());
}

#[tokio::test(start_paused = true)]
async fn the_zeros_of_a_training_link_are_never_published() {
    for source in SOURCES {
        let rig = Rig::reading(source, distinct_counts());
        assert!(rig.scrape().await.value("port_crc_errors_total").is_some());
        rig.port(|port| {
            port.go_down(36);
            port.physical_state = PhysicalState::TRAINING;
        });
        let scrape = rig.scrape().await;
        for name in ["local_link_integrity_errors", "link_error_recoveries", "crc_errors"] {
            assert_eq!(scrape.value(&format!("port_{name}_total")), None, "{source} {name}");
        }
        assert!(scrape.value("port_receive_bytes_total").is_some());
    }
}

#[tokio::test(start_paused = true)]
async fn scrapes_close_together_share_a_reading_and_later_ones_do_not() {
    for (source, query, window) in
        [(Source::Mad, "umad0/PortStatus", 100), (Source::Opapmaquery, "opapmaquery", 1000)]
    {
        let rig = Rig::reading(source, SimulatedNode::with_adapters(1));
        rig.scrape().await;
        let before = rig.queries(query);
        for (wait, queries) in [(window - 10, 0), (20, 1)] {
            tokio::time::sleep(Duration::from_millis(wait)).await;
            futures_util::future::join_all(
                (0..20).map(|_| rig.scrape_within(Duration::from_secs(5))),
            )
            .await;
            assert_eq!(rig.queries(query) - before, queries, "{source}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn recoveries_that_the_driver_has_given_up_on_are_flagged_and_absent() {
    let rig =
        Rig::new(node_where(|node| set(node.port(), "link_error_recoveries", u32::MAX.into())));
    let scrape = rig.scrape().await;
    assert_eq!(scrape.value("port_link_error_recoveries_total"), None);
    assert_eq!(scrape.label("port_saturated", "counter"), Some("link_error_recoveries"));
}
