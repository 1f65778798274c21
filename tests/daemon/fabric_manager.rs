//! What the Fabric Manager is asked, when, and what becomes of its answers.

use std::time::Duration;

use omnipath_exporter::collectors;
use omnipath_exporter::commands::{check, dump, status};
use omnipath_exporter::model::{ManagerState, PortState};
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{MadFault, SimulatedNode, Simulator};

use crate::rig::{Rig, node_where, pass, settings_with};
use crate::support::Exposition;

const FIRST_ROUND: u64 = 600;
const HOUR: u64 = 3600;
const QUERIES: [&str; 3] = ["umad0/VFInfoRecord", "umad0/NodeRecord", "umad0/SMInfoRecord"];
const MASTER_ANSWERED: &str = r#"fabric_manager_query_success{query="managers"}"#;

fn settings() -> Settings {
    Settings { poll_interval: None, ..settings_with(collectors::fabric_manager::COLLECTOR) }
}

fn manager_node() -> SimulatedNode {
    node_where(|node| (node.port().runs_manager, node.port().p_keys[2]) = (true, 0xffff))
}

fn sent(rig: &Rig) -> [u64; 3] {
    QUERIES.map(|kind| rig.queries(kind))
}

fn vfabrics(scrape: &Exposition) -> Vec<String> {
    let labels = ["vl", "vfabric", "pkey", "bandwidth_percent"];
    let samples = scrape.select("vl_vfabric_info").into_iter();
    samples.map(|it| labels.map(|key| it.labels[key].as_str()).join(" ")).collect()
}

#[tokio::test(start_paused = true)]
async fn vfabrics_show_on_each_vl_that_they_use_and_the_switch_has_its_name() {
    let node = node_where(|node| {
        let vfabrics = &mut node.port().fabric.vfabrics;
        vfabrics[2].service_levels = vec![1, 1, 2];
        vfabrics.push(vfabrics[0].clone());
    });
    let rig = Rig::with(node, settings());
    let scrape = rig.scrape_after(FIRST_ROUND).await;
    assert_eq!(
        vfabrics(&scrape),
        [
            "0 Admin 0x7fff ",
            "0 Default 0x1 ",
            "1 Compute 0x2 50",
            "2 Compute 0x2 50",
            "2 Storage 0x3 30"
        ]
    );
    assert_eq!(scrape.label("port_neighbor_name_info", "neighbor_name"), Some("edge01"));
    assert_eq!(scrape.value("fabric_manager_running"), Some(0.0));
    assert_eq!(scrape.value("fabric_manager_queries_total"), Some(2.0));

    rig.port(|port| port.neighbor_guid += 1);
    assert_eq!(rig.scrape().await.value("port_neighbor_name_info"), None);
}

#[tokio::test(start_paused = true)]
async fn no_scrape_failover_or_link_change_causes_a_query() {
    let rig = Rig::with(SimulatedNode::with_adapters(1), settings());
    rig.scrape_after(FIRST_ROUND).await;
    for _ in 0..20 {
        rig.port(|port| port.go_down(36));
        rig.scrape().await;
        rig.port(|port| (port.come_up(), port.sm_lid += 1));
        rig.scrape().await;
    }
    assert_eq!(sent(&rig), [1, 1, 0]);
    pass(HOUR + HOUR / 10).await;
    assert_eq!(sent(&rig), [2, 2, 0]);
}

#[tokio::test(start_paused = true)]
async fn a_port_asks_only_what_it_may() {
    let held_in_init = {
        let mut node = manager_node();
        node.port().state = PortState::INIT;
        node
    };
    let cases = [
        (held_in_init, settings(), [0, 0, 0]),
        (node_where(|node| node.port().runs_manager = true), settings(), [1, 1, 0]),
        (node_where(|node| node.port().p_keys[2] = 0xffff), settings(), [1, 1, 0]),
        (manager_node(), Settings::default(), [0, 0, 0]),
    ];
    for (node, settings, expected) in cases {
        let rig = Rig::with(node, settings);
        rig.scrape_after(FIRST_ROUND).await;
        assert_eq!(sent(&rig), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn managers_are_followed_by_the_minute_and_unknown_while_the_master_fails() {
    let rig = Rig::with(manager_node(), settings());
    rig.port(|port| port.fabric.sm_key = 0x5ec2_e75e_c2e7);
    let standby = r#"{manager_guid="0x0011750101f00002"}"#;
    let scrape = rig.scrape_after(FIRST_ROUND).await;
    assert_eq!(scrape.value(&format!("fabric_manager_state{standby}")), Some(2.0));
    assert_eq!(scrape.value(&format!("fabric_manager_priority{standby}")), Some(1.0));
    assert!(!scrape.text.contains("5ec2e7"));
    assert!((9..=12).contains(&sent(&rig)[2]));

    rig.port(|port| port.fabric.managers[1].state = ManagerState::Inactive);
    let faults =
        [MadFault::Dropped, MadFault::Status(1), MadFault::Truncated, MadFault::OtherTransaction];
    for fault in faults {
        rig.port(|port| port.fabric.fault = Some(fault));
        let scrape = rig.scrape_after(66).await;
        assert_eq!(scrape.value(MASTER_ANSWERED), Some(0.0), "{fault:?}");
        assert!(scrape.select("fabric_manager_state").is_empty());
        assert_eq!(vfabrics(&scrape).len(), 4);

        rig.port(|port| port.fabric.fault = None);
        let scrape = rig.scrape_after(66).await;
        assert_eq!(scrape.value(&format!("fabric_manager_state{standby}")), Some(0.0));
    }
}

#[tokio::test(start_paused = true)]
async fn a_closed_umad_is_not_taken_for_a_silent_master() {
    let rig = Rig::with(SimulatedNode { denies_umad: true, ..manager_node() }, settings());
    let scrape = rig.scrape_after(66).await;
    assert_eq!(scrape.value(MASTER_ANSWERED), None);
    assert_eq!(scrape.value(r#"collector_success{collector="fabric-manager"}"#), Some(0.0));
}

#[tokio::test(start_paused = true)]
async fn names_outlast_a_silent_master_by_three_intervals() {
    let rig = Rig::with(SimulatedNode::with_adapters(1), settings());
    rig.scrape_after(FIRST_ROUND).await;
    rig.port(|port| port.fabric.fault = Some(MadFault::Dropped));
    assert_eq!(vfabrics(&rig.scrape_after(2 * HOUR).await).len(), 4);
    assert_eq!(vfabrics(&rig.scrape_after(HOUR).await).len(), 0);
    assert_eq!(sent(&rig)[1], 1, "a round ends at its first failure");
}

#[tokio::test]
async fn a_query_that_never_returns_delays_no_scrape() {
    let mut node = manager_node();
    node.hung.push("Record".to_owned());
    let rig = Rig::with(node, Settings { names_interval: Duration::from_millis(10), ..settings() });
    let scrape = rig.scrape_until(|it| it.value("fabric_manager_running").is_some()).await;
    assert_eq!(scrape.value("port_link_quality"), Some(5.0));
    // Had the scrape waited for the query, that would have failed by now.
    assert!(scrape.select("fabric_manager_query_success").is_empty());
    assert_eq!(scrape.value("fabric_manager_running"), Some(1.0));
}

#[tokio::test(start_paused = true)]
async fn of_the_commands_only_status_asks() {
    let simulator = Simulator::new(manager_node());
    let environment = || simulator.environment();
    let sent = || simulator.change(|node| QUERIES.map(|kind| node.queries.get(kind).copied()));
    dump::run(environment(), settings(), &Default::default()).await;
    check::run(environment(), settings(), &Default::default()).await;
    status::run(environment(), Settings::default(), &Default::default(), true).await;
    assert_eq!(sent(), [None; 3]);

    let screen =
        status::run(environment(), settings(), &Default::default(), true).await.to_screen();
    assert_eq!(sent(), [Some(1); 3]);
    for text in ["switch edge01", "VL 0: Admin, Default", "Standby 0x0011750101f00002"] {
        assert!(screen.contains(text), "{screen}");
    }
}
