//! `--collector.fabric` on the vendor's Fabric Manager, against `opareport` and `opapaquery`.

use std::collections::BTreeSet;

use crate::harness::{Exporter, Node};
use crate::support::{Exposition, Sample};
use crate::vendor::fabric::{self as vendor, Link, number};

const TOPOLOGY: &str = "/run/test/topology.xml";
/// Port 47 of edge01.
const UPLINK: &str = r#"switch_guid="0x00117501026a3b00",port="47""#;
const SWEEP: &str = "fabric_sweep_timestamp_seconds";

fn start<'a>(node: &'a Node, more: &[&str]) -> Exporter<'a> {
    let exporter = node.start(&[&["COLLECTOR_FABRIC=true", "POLL_INTERVAL=1s"], more].concat());
    exporter.wait_for(&format!("fabric_port_link_quality{{{UPLINK}}}"), 5.0);
    exporter
}

fn change(node: &Node, commands: &[&str]) {
    node.run(&String::from_iter(commands.iter().map(|it| format!("hfi-switches {it}\n"))));
}

fn findings(scrape: &Exposition) -> BTreeSet<String> {
    let words = |it: &Sample| {
        let label = |key: &str| &it.labels[key];
        format!("{} {}:{}", label("finding"), label("neighbor_name"), label("neighbor_port"))
    };
    scrape.select(r#"finding{scope="fabric"}"#).into_iter().map(words).collect()
}

fn wait_for_findings(exporter: &Exporter, expected: &[&str]) -> Exposition {
    let expected = BTreeSet::from_iter(expected.iter().map(|it| it.to_string()));
    exporter.scrape_until(&format!("{expected:?}"), |scrape| findings(scrape) == expected)
}

fn links_with(scrape: &Exposition, kinds: &[&str]) -> BTreeSet<Link> {
    let link = |it: &Sample| {
        let label = |end, part| &it.labels[&format!("{end}_{part}")];
        ["neighbor", "node"]
            .map(|end| format!("{}:{}", label(end, "guid"), label(end, "port")))
            .into()
    };
    let of_kind = |kind| scrape.select(&format!(r#"finding{{scope="fabric",finding="{kind}"}}"#));
    kinds.iter().flat_map(of_kind).map(link).collect()
}

fn assert_ports_equal_the_vendors(node: &Node, exporter: &Exporter) {
    let (expected, ports) = vendor::ports(node);
    let scrape = exporter.wait_for_all("the vendor's values", &expected);
    assert_eq!((scrape.select("fabric_port_info").len(), ports), (14, 14));
}

#[test]
fn values_and_findings_equal_the_vendors_with_faults_and_a_clear() {
    let node = Node::new();
    node.run("hfi-fabric up; hfi-fabric start 1");
    let exporter = start(&node, &[]);
    let before = exporter.scrape();
    assert_eq!(findings(&before), [].into());

    change(
        &node,
        &[
            "add edge01:47 PortXmitData=5000000000001 PortRcvData=7000000003 PortXmitWait=1234",
            "add edge01:47 PortXmitDiscards=17 PortRcvErrors=50 UncorrectableErrors=7",
            "add edge01:47 FMConfigErrors=9 ExcessiveBufferOverruns=11",
            "add edge02:1 PortRcvConstraintErrors=40",
            "add spine01:2 LinkDowned=5",
            // The cable of this host's own first adapter, which sees nothing wrong.
            "set edge01:7 quality=2",
            "set edge01:2 lanes=3",
            "set edge01:48 trained_lanes=2",
            "set edge02:47 speed=1",
        ],
    );
    let planted = [
        "link-errors edge01:47",
        "constraint-errors edge02:1",
        "flapping edge02:48",
        "link-quality-bad edge01:7",
        "lane-lost edge01:2",
        "link-narrow edge01:48",
        "link-slow edge02:47",
    ];
    let scrape = wait_for_findings(&exporter, &planted);
    assert_ports_equal_the_vendors(&node, &exporter);
    for (report, kinds) in [
        ("errors", &["link-errors", "constraint-errors", "flapping", "link-quality-bad"][..]),
        ("slowlinks", &["lane-lost", "link-narrow", "link-slow"]),
    ] {
        let report = node.run(&format!("opareport -q -o {report}"));
        println!("{report}");
        assert_eq!(links_with(&scrape, kinds), vendor::links(&report));
    }
    assert_eq!((before.value("health"), scrape.value("health")), (Some(0.0), Some(0.0)));
    node.run("omnipath-exporter check");

    // This clears only the manager's own totals, which we do not show.
    node.run("opareport -q -o none -C");
    let bytes = format!("fabric_port_transmit_bytes_total{{{UPLINK}}}");
    let cleared_at = number(&node.run("date +%s"), r"(\d+)");
    let scrape = exporter.scrape_until("a later sweep", |it| it.value(SWEEP) > Some(cleared_at));
    assert_eq!(scrape.value(&bytes), Some(8.0 * 5_000_000_000_001.0));
    let lid = vendor::lid(&node, "edge01");
    node.run(&format!("opapmaquery -o clearportstatus -l {lid} -n {:#x}", 1_u64 << 47));
    change(&node, &["add edge01:47 PortXmitData=3"]);
    exporter.wait_for(&bytes, 24.0);
    assert_ports_equal_the_vendors(&node, &exporter);
}

#[test]
fn wrong_cabling_a_silent_switch_and_a_quarantine_show_as_they_do_to_the_vendor() {
    let node = Node::new();
    node.run(&format!(
        "hfi-fabric up; hfi-fabric start 1
        opareport -q -o topology | sed 's|<Internal>|<Cable><CableLabel>C-1</CableLabel></Cable>&|' >{TOPOLOGY}"
    ));
    let exporter = start(&node, &[&format!("FABRIC_TOPOLOGY={TOPOLOGY}")]);
    let scrape = exporter.scrape();
    assert_eq!(scrape.label(&format!("fabric_port_info{{{UPLINK}}}"), "cable_label"), Some("C-1"));
    assert_eq!(findings(&scrape), [].into());

    change(
        &node,
        &[
            "unlink edge02:47",
            "link edge02:9 node004:1",
            "link edge01:1 node003:1",
            "link edge01:2 node002:1",
        ],
    );
    let planted = [
        "link-missing edge02:47",
        "link-miscabled edge02:9",
        "link-miscabled edge01:1",
        "link-miscabled edge01:2",
        "link-unexpected edge01:1",
        "link-unexpected edge01:2",
    ];
    let scrape = wait_for_findings(&exporter, &planted);
    let report = node.run(&format!("opareport -q -o verifylinks -T {TOPOLOGY}"));
    println!("{report}");
    let kinds = ["link-missing", "link-unexpected", "link-miscabled"];
    assert_eq!(links_with(&scrape, &kinds), vendor::links(&report));
    let count = |word| number(&report, &format!(r"(\d+) {word}(,|\n)"));
    let miscabled = count("Misconnected") + count("Duplicate") + count("Different");
    assert_eq!(
        kinds.map(|kind| links_with(&scrape, &[kind]).len() as f64),
        [count("Missing"), count("Unexpected"), miscabled]
    );

    change(&node, &["mute spine01", "set node005:1 mtu=3"]);
    exporter.wait_for("fabric_silent_nodes", 1.0);
    let scrape = exporter.wait_for("fabric_quarantined_ports", 1.0);
    let image = vendor::latest_sweep(&node);
    assert_eq!(number(&image, r"NoResp Nodes: +(\d+)"), 1.0);
    assert_eq!(scrape.value("fabric_switches"), Some(number(&image, r"Num SWs: +(\d+)")));
    let name = scrape.label(r#"fabric_quarantined_info{reason="capability"}"#, "neighbor_name");
    assert!(node.run("opareport -q -o quarantinednodes").contains(name.unwrap()));
    let of_spine =
        |metric| scrape.select(&format!(r#"{metric}{{switch_guid="0x00117501026a3b02"}}"#));
    assert_eq!(
        [of_spine("fabric_port_state").len(), of_spine("fabric_port_link_quality").len()],
        [2, 0]
    );
    assert_eq!(scrape.value(r#"collector_success{collector="fabric"}"#), Some(1.0));
}

#[test]
fn only_the_master_exports_and_a_failover_leaves_the_counters_as_they_were() {
    let node = Node::new();
    node.run("hfi-fabric up; hfi-fabric start 1; hfi-fabric start 0");
    change(&node, &["add edge01:47 PortXmitData=1000000 PortRcvErrors=50 LinkDowned=5"]);
    let bytes = format!("fabric_port_transmit_bytes_total{{{UPLINK}}}");
    start(&node, &[]).wait_for(&bytes, 8e6);
    // Begun anew, so that those errors are old to it.
    let exporter = start(&node, &[]);
    assert_eq!(exporter.scrape().label(SWEEP, "device"), Some("hfi1_1"));
    assert_eq!(node.tally().count("class=0x32 method=0x12 attribute=0x00ab"), 0);

    node.run("hfi-fabric stop 1");
    exporter.scrape_until("the standby to take over", |scrape| {
        assert!([None, Some(8e6)].contains(&scrape.value(&bytes)));
        assert_eq!(findings(scrape), [].into());
        let sweeps = scrape.select(SWEEP);
        scrape.value(&bytes).is_some() && sweeps.iter().all(|it| it.labels["device"] == "hfi1_0")
    });
    change(&node, &["add edge01:47 PortXmitData=1"]);
    exporter.wait_for(&bytes, 8e6 + 8.0);
    assert_ports_equal_the_vendors(&node, &exporter);
}
