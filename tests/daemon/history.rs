//! What the poller catches between scrapes.

use omnipath_exporter::model::{DownCodes, PhysicalState, Source};
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::SimulatedNode;

use crate::rig::{Rig, SOURCES, node_where, pass, set};

#[tokio::test(start_paused = true)]
async fn history_starts_at_zero_whatever_the_counters_hold() {
    let rig = Rig::new(node_where(|node| {
        set(node.port(), "link_downed", 40);
        set(node.port(), "receive_errors", 50);
    }));
    let scrape = rig.scrape().await;
    assert_eq!(
        (scrape.select("port_link_down_events_total").len(), scrape.link_downs()),
        (9, vec![])
    );
    assert_eq!(scrape.value("port_polled_receive_errors_total"), Some(0.0));
    assert_eq!(scrape.value(r#"port_link_quality_seconds_total{quality="1"}"#), Some(0.0));
}

#[tokio::test(start_paused = true)]
async fn a_dip_between_two_scrapes_shows_in_the_next() {
    for source in [Source::Mad, Source::Opapmaquery] {
        let rig = Rig::reading(source, SimulatedNode::with_adapters(1));
        rig.scrape().await;
        rig.port(|port| port.quality = 2);
        pass(7).await;
        rig.port(|port| port.quality = 5);
        let scrape = rig.scrape_after(7).await;
        assert_eq!(scrape.value(r#"port_link_quality_seconds_total{quality="2"}"#), Some(5.0));
    }
}

#[tokio::test(start_paused = true)]
async fn an_outage_is_counted_once_with_its_reason() {
    let cases = [
        (32, 0, 0, "link_error"),
        (36, 0, 0, "neighbor_lost"),
        (36, 0, 2, "disconnected"),
        (0, 35, 0, "reboot"),
        (39, 0, 0, "administrative"),
        (41, 0, 0, "width_policy"),
        (40, 0, 0, "speed_policy"),
        (200, 0, 0, "unknown"),
    ];
    for (local, neighbor, offline_code, reason) in cases {
        let rig = Rig::healthy();
        rig.scrape().await;
        rig.port(|port| {
            port.go_down(local);
            port.down_codes = DownCodes { local, neighbor };
            (port.physical_state, port.offline_code) = (PhysicalState::OFFLINE, offline_code);
        });
        pass(17).await;
        rig.port(|port| port.come_up());
        assert_eq!(rig.scrape_after(7).await.link_downs(), [(reason, 1.0)]);
    }
}

#[tokio::test(start_paused = true)]
async fn flaps_between_two_polls_count_with_every_source() {
    for source in SOURCES {
        let rig = Rig::reading(source, SimulatedNode::with_adapters(1));
        rig.scrape().await;
        for _ in 0..3 {
            rig.port(|port| port.go_down(32));
            rig.port(|port| port.come_up());
        }
        assert_eq!(rig.scrape().await.link_downs(), [("unknown", 3.0)], "{source}");
        rig.port(|port| set(port, "link_downed", 0));
        assert_eq!(rig.scrape().await.link_downs(), [("unknown", 3.0)], "a clear is no event");
    }
}

#[tokio::test(start_paused = true)]
async fn a_link_down_whose_two_signs_come_in_different_readings_counts_once() {
    for counter_first in [true, false] {
        let rig = Rig::healthy();
        rig.scrape().await;
        for counter in [counter_first, !counter_first] {
            rig.port(|port| {
                let before = port.counts;
                if counter {
                    set(port, "link_downed", 1);
                } else {
                    port.go_down(36);
                    port.counts = before;
                }
            });
            let scrape = rig.scrape().await;
            assert_eq!(scrape.link_downs().iter().map(|(_, count)| count).sum::<f64>(), 1.0);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn errors_that_link_up_wipes_are_kept() {
    for source in SOURCES {
        let rig = Rig::reading(source, SimulatedNode::with_adapters(1));
        rig.scrape().await;
        rig.port(|port| set(port, "receive_errors", 50));
        pass(6).await;
        rig.port(|port| {
            port.go_down(2);
            port.come_up();
            set(port, "receive_errors", 3);
        });
        let scrape = rig.scrape().await;
        assert_eq!(scrape.value("port_receive_errors_total"), Some(3.0));
        assert_eq!(scrape.value("port_polled_receive_errors_total"), Some(53.0), "{source}");
    }
}

#[tokio::test(start_paused = true)]
async fn without_the_poller_there_is_no_history_and_no_query_between_scrapes() {
    let rig = Rig::with(
        SimulatedNode::with_adapters(1),
        Settings { poll_interval: None, ..Settings::default() },
    );
    assert!(rig.scrape().await.select("port_link_down_events_total").is_empty());
    let before = rig.queries("umad0/PortStatus");
    pass(600).await;
    assert_eq!(rig.queries("umad0/PortStatus"), before);
}

#[tokio::test(start_paused = true)]
async fn a_cause_that_the_driver_notes_late_is_not_lost() {
    let rig = Rig::healthy();
    rig.scrape().await;
    rig.port(|port| {
        port.go_down(0);
        port.physical_state = PhysicalState::OFFLINE;
    });
    rig.scrape().await;
    rig.port(|port| port.down_codes.local = 41);
    assert_eq!(rig.scrape().await.link_downs(), [("width_policy", 1.0)]);
}
