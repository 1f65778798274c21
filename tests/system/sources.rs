//! Choosing a source, and keeping each adapter's counters under its own name.

use std::time::{Duration, Instant};

use crate::harness::{Expected, Exporter, Node};
use crate::support::Exposition;
use crate::vendor::counters::of;

const PACKETS: &str = "port_transmit_packets_total";
const REVOKE_UMAD: &str = "setfacl -b /dev/infiniband/umad0";
const GRANT_UMAD: &str = "udevadm trigger --settle --subsystem-match=infiniband_mad";

fn wait_for_source(exporter: &Exporter, source: &str) -> Exposition {
    exporter.wait_for(&format!(r#"port_source_info{{source="{source}"}}"#), 1.0)
}

/// Shows that counters keep coming, over several readings.
fn assert_counting(node: &Node, exporter: &Exporter) {
    let before = exporter.scrape_until("packets", |it| it.value(PACKETS).is_some()).value(PACKETS);
    for added in [1.0, 2.0, 3.0] {
        node.chip("packets 1");
        exporter.wait_for(PACKETS, before.unwrap() + added);
    }
}

/// The one line that an action adds to the log.
#[track_caller]
fn only_log_line(exporter: &Exporter, action: impl FnOnce()) -> String {
    let before = exporter.journal();
    action();
    let added = exporter.journal().split_off(before.len());
    assert_eq!(added.lines().count(), 1, "{added}");
    println!("{added}");
    added
}

#[test]
fn auto_falls_back_and_returns_with_one_log_line_each() {
    let node = Node::new();
    let exporter = node.start(&[]);
    wait_for_source(&exporter, "mad");
    let mute = "hfi-chip set fault_scope=1 mad_drop=1";
    for (fault, repair) in [(REVOKE_UMAD, GRANT_UMAD), (mute, "hfi-chip set mad_drop=0")] {
        let line = only_log_line(&exporter, || {
            node.run(fault);
            let scrape = wait_for_source(&exporter, "sysfs");
            assert_eq!(scrape.value("port_link_quality"), None);
            assert_eq!(scrape.value("port_transmit_wait_flits_total"), None);
            assert_counting(&node, &exporter);
        });
        assert!(line.contains("link quality"), "what is lost: {line}");
        assert!(fault == mute || line.contains("udev"), "the fix: {line}");

        only_log_line(&exporter, || {
            node.run(repair);
            let scrape = wait_for_source(&exporter, "mad");
            assert_eq!(scrape.value("port_link_quality"), Some(5.0));
            assert_counting(&node, &exporter);
        });
    }
}

#[test]
fn a_named_source_is_never_replaced_and_recovers_unaided() {
    let node = Node::new();
    node.run(REVOKE_UMAD);
    let exporters = node.start_each_source();
    for (source, exporter) in &exporters {
        let packets = exporter.wait_for("port_state", 4.0).value(PACKETS);
        assert_eq!(packets.is_some(), *source == "sysfs", "{source}");
        let journal = exporter.journal();
        let warnings = journal.lines().filter(|line| line.contains("umad"));
        assert_eq!(warnings.count(), usize::from(packets.is_none()), "{journal}");
    }
    node.run(GRANT_UMAD);
    for (source, exporter) in &exporters {
        wait_for_source(exporter, source);
    }
}

/// Waits until just these adapters have counters. No scrape on the way may show another's value.
fn wait_for_adapters(exporter: &Exporter, packets: &[(&str, f64)]) {
    exporter.scrape_until(&format!("only {packets:?}"), |scrape| {
        let found = |&(device, expected): &(&str, f64)| {
            let value = scrape.value(&of(device, PACKETS));
            let owner = scrape.select(PACKETS).into_iter().find(|s| s.value == expected);
            assert!(owner.is_none_or(|s| s.labels["device"] == device), "{owner:?}");
            value == Some(expected)
        };
        let found = packets.iter().map(found).filter(|&found| found).count();
        found == packets.len() && found == scrape.select(PACKETS).len()
    });
}

#[test]
fn adapters_are_followed_as_they_come_and_go_and_are_renamed() {
    let node = Node::new();
    node.chip("packets 100");
    let exporters = node.start_each_source();
    let after = |change: &str, packets: &[(&str, f64)]| {
        node.run(change);
        for (source, exporter) in &exporters {
            println!("{source} after {change}");
            wait_for_adapters(exporter, packets);
            exporter.wait_for("devices", packets.len() as f64);
        }
    };
    after("hfi-chip -d 1 plug; hfi-chip -d 1 packets 200", &[("hfi1_0", 100.0), ("hfi1_1", 200.0)]);
    // The first adapter now sorts last, which moves both in the count of `opapmaquery -h`.
    after("rdma dev set hfi1_0 name opa0", &[("opa0", 100.0), ("hfi1_1", 200.0)]);
    after("hfi-chip -d 1 unplug", &[("opa0", 100.0)]);
    after("hfi-chip unload", &[]);
    let driverless = r#"driverless_device_info{pci_address="0000:18:00.0"}"#;
    exporters[0].1.wait_for(driverless, 1.0);
    after("hfi-chip load; hfi-chip packets 300", &[("hfi1_0", 300.0)]);
}

#[test]
fn under_opapmaquery_a_mute_adapter_never_gets_the_others_counters() {
    let node = Node::new();
    node.run("hfi-chip -d 1 plug; hfi-chip packets 100; hfi-chip -d 1 packets 200");
    let exporter = node.start(&["SOURCE=opapmaquery"]);
    let both = [("hfi1_0", 100.0), ("hfi1_1", 200.0)];
    wait_for_adapters(&exporter, &both);
    for mute in [0, 1] {
        node.chip(&format!("-d {mute} set mad_drop=1"));
        wait_for_adapters(&exporter, &[both[1 - mute]]);
        node.chip(&format!("-d {mute} set mad_drop=0"));
        wait_for_adapters(&exporter, &both);
    }
}

const PROTECT: &str = "sweep mkey=0x1122334455667788 mkey_level=2";

/// Lifts the protection for a moment, because it hides the count of its own violations.
fn m_key_violations(node: &Node) -> u32 {
    let count = node.run(&format!(
        "hfi-chip sweep mkey_level=0
        opasmaquery -o portinfo | awk '$1 == \"Violations\" {{ print $3 }}'
        hfi-chip {PROTECT}"
    ));
    count.trim().parse().unwrap()
}

#[test]
fn m_key_protection_costs_one_violation_a_retry_and_counters_keep_coming() {
    let node = Node::new();
    node.chip(PROTECT);
    let began = Instant::now();
    let mut protected =
        Expected::from([("port_management_key_protected", 1.0), ("port_link_quality", 5.0)]);
    protected.set("port_transmit_lanes", None);
    for settings in [&[][..], &["SOURCE=mad", "REFRESH_INTERVAL=1s"]] {
        let exporter = node.start(settings);
        exporter.wait_for_all("the refusal", &protected);
        node.run("hfi-chip link down; hfi-chip link active");
        assert_counting(&node, &exporter);
    }

    // `opapmaquery` probes each adapter with a query that the protection refuses.
    node.run("hfi-chip set fault_scope=1 mad_drop=1");
    wait_for_source(&node.start(&[]), "sysfs");
    node.chip("set mad_drop=0");
    let exporter = node.start(&["SOURCE=opapmaquery"]);
    exporter.wait_for("port_management_key_protected", 1.0);
    exporter.stop();
    // The first retry comes after a minute, which this test may have taken.
    let retries = u32::from(began.elapsed() > Duration::from_mins(1));
    assert!((1..=1 + retries).contains(&m_key_violations(&node)));
}

#[test]
fn under_m_key_protection_opapmaquery_is_run_once() {
    let node = Node::new();
    node.chip(PROTECT);
    assert_eq!(node.attempt("opapmaquery -h 1 -p 1").status, 1);
    let by_the_tool = m_key_violations(&node);

    for _ in 0..2 {
        let exporter = node.start(&["SOURCE=opapmaquery", "POLL_INTERVAL=1s"]);
        exporter.wait_for("port_management_key_protected", 1.0);
        exporter.stop();
    }
    // One run of the tool, and the one query that finds out why it failed.
    let by_the_exporter = m_key_violations(&node) - by_the_tool;
    println!("{by_the_tool} by one run of the tool, {by_the_exporter} by the exporter");
    assert!(by_the_exporter <= by_the_tool + 1);
}
