//! InfiniBand ports beside Omni-Path ones.

use omnipath_exporter::collectors;
use omnipath_exporter::commands::{check, status};
use omnipath_exporter::model::PortState;
use omnipath_exporter::simulator::{SimulatedAdapter, SimulatedNode, SimulatedPort, Simulator};

use crate::program::Tree;
use crate::rig::{Rig, node_where, set, settings_with};

fn mixed_node(change: impl FnOnce(&mut SimulatedPort)) -> SimulatedNode {
    let mut adapter = SimulatedAdapter::infiniband(0);
    change(&mut adapter.ports[0]);
    node_where(|node| node.adapters.push(adapter))
}

fn of_mlx5(name: &str) -> String {
    format!("{name}{{device=\"mlx5_0\"}}")
}

#[test]
fn words_are_four_bytes_beside_flits_of_eight_and_ethernet_stays_out() {
    let tree = Tree::of(node_where(|node| set(node.port(), "transmit_bytes", 1001)));
    for (port, layer) in [(1, "InfiniBand"), (2, "Ethernet")] {
        let files = [
            ("link_layer", layer),
            ("state", "2: INIT"),
            ("phys_state", "5: LinkUp"),
            ("counters/port_xmit_data", "1001"),
            ("counters/port_xmit_wait", "7"),
            ("hw_counters/sq_num_to", "3"),
        ];
        for (file, content) in files {
            tree.write(&format!("mlx4_0/ports/{port}/{file}"), content);
        }
    }
    let daemon = tree.serve(&["--collector.infiniband"]);
    let scrape = daemon.wait_for(r#"port_verbs_timeouts_total{device="mlx4_0"}"#, 3.0);
    let value = |name, device| scrape.value(&format!("{name}{{device=\"{device}\"}}"));
    assert_eq!(value("port_transmit_bytes_total", "hfi1_0"), Some(8008.0));
    assert_eq!(value("port_transmit_bytes_total", "mlx4_0"), Some(4004.0));
    assert_eq!(value("port_transmit_wait_ticks_total", "mlx4_0"), Some(7.0));
    assert_eq!(value("port_transmit_wait_flits_total", "mlx4_0"), None);
    assert_eq!(value("port_state", "mlx4_0"), Some(2.0));
    assert_eq!(scrape.label(r#"port_info{device="mlx4_0"}"#, "link_layer"), Some("infiniband"));
    assert_eq!(scrape.value("devices"), Some(1.0));
    assert!(!scrape.text.contains("port=\"2\""));
    assert!(!tree.serve(&[]).scrape().text.contains("mlx4"));
}

#[tokio::test(start_paused = true)]
async fn retries_show_as_verbs_series_and_no_datagram_or_tool_touches_the_port() {
    let node = mixed_node(|port| {
        port.diagnostics.extend([
            ("local_ack_timeout_err", 4),
            ("rnr_nak_retry_err", 5),
            ("packet_seq_err", 6),
        ]);
        set(port, "receive_packets", u32::MAX.into());
    });
    let mut settings = settings_with(collectors::infiniband::COLLECTOR);
    settings.collectors.push(collectors::fabric_manager::COLLECTOR);
    let rig = Rig::with(node, settings);
    let scrape = rig.scrape_after(600).await;
    for (name, count) in [("timeouts", 4.0), ("rnr_naks", 5.0), ("sequence_naks", 6.0)] {
        assert_eq!(scrape.value(&of_mlx5(&format!("port_verbs_{name}_total"))), Some(count));
    }
    assert_eq!(scrape.label(&of_mlx5("port_saturated"), "counter"), Some("receive_packets"));
    for name in ["vl_transmit_bytes_total", "port_link_quality", "device_info", "cable_present"] {
        assert!(scrape.select(&of_mlx5(name)).is_empty(), "{name}");
    }
    assert!(scrape.select("collector_success").iter().all(|it| it.value == 1.0));
    let queries = rig.simulator.change(|node| node.queries.clone());
    assert!(queries.keys().all(|kind| kind.starts_with("umad0/")), "{queries:?}");
}

#[tokio::test(start_paused = true)]
async fn its_faults_fail_no_other_collector_and_drain_nothing() {
    let mut node = mixed_node(|port| port.state = PortState::INIT);
    node.broken_files
        .insert("mlx5_0/ports/1/counters/link_downed".into(), Ok(b"N/A (no PMA)".into()));
    let settings = || settings_with(collectors::infiniband::COLLECTOR);
    let scrape = Rig::with(node.clone(), settings()).scrape().await;
    let failing = scrape.select("collector_success").into_iter().filter(|it| it.value == 0.0);
    assert_eq!(failing.map(|it| &it.labels["collector"]).collect::<Vec<_>>(), ["infiniband"]);

    let environment = || Simulator::new(node.clone()).environment();
    let verdict = check::run(environment(), settings(), &Default::default()).await;
    assert_eq!(verdict.status, omnipath_exporter::health::Status::Warning);
    let screen =
        status::run(environment(), settings(), &Default::default(), true).await.to_screen();
    assert!(screen.contains("mlx5_0 port 1: Init"), "{screen}");
}
