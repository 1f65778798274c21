//! `--collector.fabric-manager` against the lab's subnet administrator, and that against `opasaquery`.

use crate::harness::{Exporter, Node};
use crate::support::Exposition;

const ANSWERED: &str = "fabric_manager_query_success{query=\"vfabrics\"}";
const MASTER_ANSWERED: &str = "fabric_manager_query_success{query=\"managers\"}";
const MANAGERS_QUERY: &str = "method=0x12 attribute=0x0018";

fn start(node: &Node) -> Exporter<'_> {
    node.chip("set sa=1");
    node.start(&["COLLECTOR_FABRIC_MANAGER=true", "FABRIC_MANAGER_INTERVAL=2s"])
}

/// Holding this device open is how a Fabric Manager marks its port.
fn run_manager(node: &Node) {
    node.run(
        "systemd-run -q --collect -u test-fm sh -c 'exec sleep infinity </dev/infiniband/issm0'",
    );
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
    run_manager(&node);
    let exporter = start(&node);
    exporter.wait_for("port_neighbor_name_info", 1.0);
    let scrape = exporter.wait_for(MASTER_ANSWERED, 1.0);
    exporter.stop();
    let tally = node.tally();
    assert_eq!(tally.count("sa_forbidden") + tally.count("sa_scans"), 0, "{tally:?}");
    assert!(!scrape.text.contains("5ec2e7"), "the SM_Key shows");

    let report = node.run("opasaquery -o vfinfo");
    println!("{report}");
    let vfabric = |record: &str| {
        // The lab maps service level n to VL n.
        let fields = ["Name:", "PKey:", " SL:", "Bandwidth:"];
        let first = |label| words_after(record, label).into_iter().next().unwrap_or_default();
        fields.map(|label| first(label).replace('%', "")).to_vec()
    };
    let vfabrics = sorted(report.split("vFabric Index").skip(1).map(vfabric).collect());
    assert_eq!(vfabrics.iter().map(|row| &row[2]).collect::<Vec<_>>(), ["0", "1", "0", "2"]);
    let labels = ["vfabric", "pkey", "vl", "bandwidth_percent"];
    assert_eq!(rows(&scrape, "vl_vfabric_info", &labels), vfabrics);

    let guid = scrape.label("port_neighbor_info", "neighbor_guid").unwrap();
    let report = node.run(&format!("opasaquery -o node -n {guid}"));
    println!("{report}");
    let name = report.split_once("Name:").unwrap().1.lines().next().unwrap();
    assert_eq!(scrape.label("port_neighbor_name_info", "neighbor_name"), Some(name.trim()));

    let report = node.run("opasaquery -o sminfo");
    println!("{report}");
    let [guids, states, priorities] =
        ["PortGuid:", "State:", "\nPriority:"].map(|label| words_after(&report, label));
    assert_eq!(states, ["Master", "Standby"]);
    for (index, state) in [3.0, 2.0].into_iter().enumerate() {
        let value = |name| scrape.value(&format!("{name}{{manager_guid=\"{}\"}}", guids[index]));
        assert_eq!(value("fabric_manager_state"), Some(state));
        assert_eq!(value("fabric_manager_priority"), priorities[index].parse().ok());
    }
}

#[test]
fn an_ordinary_node_gets_names_and_never_asks_for_managers() {
    let node = Node::new();
    node.run("hfi-chip link down; hfi-chip set mgmt_allowed=0; hfi-chip link active");
    run_manager(&node);
    let exporter = start(&node);
    exporter.wait_for("fabric_manager_running", 1.0);
    exporter.wait_for("port_neighbor_name_info", 1.0);
    let tally = node.tally();
    // The kernel asks for ClassPortInfo by itself, with a Get where we use a GetTable.
    let kernels = tally.count("class=0x03 method=0x01");
    assert!(
        tally.count(MANAGERS_QUERY) == 0 && tally.count("sa_forbidden") <= kernels,
        "{tally:?}"
    );
}

#[test]
fn a_long_table_arrives_in_segments_and_an_overlong_one_is_refused() {
    let node = Node::new();
    node.chip("set vfabrics=1000");
    let exporter = start(&node);
    exporter.scrape_until("1000 vFabrics", |it| it.select("vl_vfabric_info").len() == 1000);
    node.chip("set vfabrics=1001");
    exporter.wait_for(ANSWERED, 0.0);
    assert!(exporter.journal().contains("the reply has over"));
}

#[test]
fn a_silent_busy_or_senseless_administrator_costs_only_its_own_series() {
    let node = Node::new();
    run_manager(&node);
    let exporter = start(&node);
    for (fault, knob) in [("silent", 2), ("busy", 3), ("nonsense", 4)] {
        exporter.wait_for(MASTER_ANSWERED, 1.0);
        node.chip(&format!("set sa={knob}"));
        let scrape = exporter.wait_for(MASTER_ANSWERED, 0.0);
        assert!(scrape.select("fabric_manager_state").is_empty(), "{fault}");
        assert_eq!(scrape.value("port_link_quality"), Some(5.0), "{fault}");
        node.chip("set sa=1");
    }
}
