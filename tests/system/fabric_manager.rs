//! `--collector.fabric-manager` against the vendor's Fabric Manager, and that against `opasaquery`.

use crate::harness::{Exporter, Node};
use crate::support::Exposition;

/// The master runs on the other adapter, so these queries cross the fabric.
const OURS: &str = "device=\"hfi1_0\"";
const MASTER_ANSWERED: &str = "fabric_manager_query_success{device=\"hfi1_0\",query=\"managers\"}";
const MANAGERS_QUERY: &str = "method=0x12 attribute=0x0018";

fn start(node: &Node) -> Exporter<'_> {
    node.start(&["COLLECTOR_FABRIC_MANAGER=true", "FABRIC_MANAGER_INTERVAL=2s"])
}

fn ours(metric: &str) -> String {
    format!("{metric}{{{OURS}}}")
}

/// The word after each `label` in a report.
fn words_after(report: &str, label: &str) -> Vec<String> {
    let word = |rest: &str| rest.split_whitespace().next().unwrap().to_owned();
    report.split(label).skip(1).map(word).collect()
}

fn rows(scrape: &Exposition, series: &str, labels: &[&str]) -> Vec<Vec<String>> {
    let samples = scrape.select(series).into_iter();
    let row =
        |it: &crate::support::Sample| labels.iter().map(|&key| it.labels[key].clone()).collect();
    sorted(samples.map(row).collect())
}

fn sorted(mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    rows.sort();
    rows
}

#[test]
fn names_and_states_equal_what_opasaquery_prints() {
    let node = Node::new();
    node.run("hfi-fabric up; hfi-fabric start 1; hfi-fabric start 0");
    let exporter = start(&node);
    exporter.wait_for(&ours("port_neighbor_name_info"), 1.0);
    let scrape = exporter.scrape_until("a standby", |it| {
        it.select(&ours("fabric_manager_state")).iter().any(|state| state.value == 2.0)
    });
    assert!(!scrape.text.contains("5ec2e7"), "the SM_Key shows");

    let report = node.run("opasaquery -o vfinfo");
    println!("{report}");
    let vfabric = |record: &str| {
        // With so few, the manager maps service level n to VL n.
        let fields = ["Name:", "PKey:", " SL:", "Bandwidth:"];
        let first = |label| words_after(record, label).into_iter().next().unwrap_or_default();
        fields.map(|label| first(label).replace('%', "")).to_vec()
    };
    let vfabrics = sorted(report.split("vFabric Index").skip(1).map(vfabric).collect());
    assert_eq!(vfabrics.iter().map(|row| &row[2]).collect::<Vec<_>>(), ["0", "1", "0", "2"]);
    let labels = ["vfabric", "pkey", "vl", "bandwidth_percent"];
    assert_eq!(rows(&scrape, &ours("vl_vfabric_info"), &labels), vfabrics);

    let guid = scrape.label(&ours("port_neighbor_info"), "neighbor_guid").unwrap();
    let report = node.run(&format!("opasaquery -o node -n {guid}"));
    println!("{report}");
    let name = report.split_once("Name:").unwrap().1.lines().next().unwrap();
    assert_eq!(scrape.label(&ours("port_neighbor_name_info"), "neighbor_name"), Some(name.trim()));

    let report = node.run("opasaquery -o sminfo");
    println!("{report}");
    let [guids, states, priorities] =
        ["PortGuid:", "State:", "\nPriority:"].map(|label| words_after(&report, label));
    assert_eq!([guids.len(), states.len(), priorities.len()], [2; 3]);
    for ((guid, state), priority) in guids.iter().zip(states).zip(priorities) {
        let value = |name| scrape.value(&format!("{name}{{{OURS},manager_guid=\"{guid}\"}}"));
        let number = ["Standby", "Master"].iter().position(|it| *it == state).expect(&state) + 2;
        assert_eq!(value("fabric_manager_state"), Some(number as f64));
        assert_eq!(value("fabric_manager_priority"), priority.parse().ok());
    }
}

#[test]
fn an_ordinary_node_gets_names_and_never_asks_for_managers() {
    let node = Node::new();
    node.run("hfi-fabric up; hfi-chip set mgmt_allowed=0; hfi-chip link init; hfi-fabric start 1");
    let exporter = start(&node);
    exporter.wait_for(&ours("fabric_manager_running"), 0.0);
    exporter.wait_for(&ours("port_neighbor_name_info"), 1.0);
    let tally = node.tally();
    assert!(tally.count("method=0x12") > 0 && tally.count(MANAGERS_QUERY) == 0, "{tally:?}");
}

#[test]
fn a_long_table_arrives_in_segments() {
    let node = Node::new();
    node.run("hfi-fabric up; TENANTS=996 hfi-fabric start 1");
    start(&node)
        .scrape_until("1000 vFabrics", |it| it.select(&ours("vl_vfabric_info")).len() == 1000);
}

#[test]
fn a_silent_busy_senseless_or_endless_answer_costs_only_its_own_series() {
    let node = Node::new();
    node.run("hfi-fabric up; hfi-fabric start 1; hfi-fabric start 0");
    let exporter = start(&node);
    let faults = [
        ("silent", "no reply"),
        ("busy", "status 0x0001"),
        ("nonsense", "makes no sense"),
        ("endless", "the reply has over"),
    ];
    for (fault, complaint) in faults {
        exporter.wait_for(MASTER_ANSWERED, 1.0);
        node.run(&format!("hfi-switches spoil {fault}"));
        let scrape = exporter.wait_for(MASTER_ANSWERED, 0.0);
        assert!(scrape.select(&ours("fabric_manager_state")).is_empty(), "{fault}");
        assert_eq!(scrape.value(&ours("port_link_quality")), Some(5.0), "{fault}");
        assert!(exporter.journal().contains(complaint), "{fault}");
        node.run("hfi-switches spoil none");
    }
}
