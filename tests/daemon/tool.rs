//! `opapmaquery` as a real child process, behaving and not.

use std::fs;

use omnipath_exporter::simulator::SimulatedNode;

use crate::decoders::REPORT;
use crate::program::{Daemon, PATIENCE, Tree};
use crate::rig::source_of;
use crate::support::eventually;

const SENT: &str = "port_transmit_bytes_total";
const BYTES_IN_REPORT: f64 = 58_000_000_406.0 * 8.0;

fn tree(adapters: u8) -> Tree {
    let tree = Tree::of(SimulatedNode::with_adapters(adapters));
    fs::write(tree.path("report"), REPORT).unwrap();
    tree
}

fn serve(tree: &Tree) -> Daemon {
    tree.serve(&["--source=opapmaquery", "--poll.interval=0"])
}

#[test]
fn auto_never_starts_the_tool_without_umad() {
    let tree = tree(1);
    tree.set_tool("touch started; cat report");
    assert_eq!(tree.serve(&[]).scrape().sources(), ["sysfs"]);
    assert!(!tree.path("started").exists());
}

#[test]
fn auto_takes_the_tool_where_our_own_queries_cannot_work() {
    let tree = tree(1);
    tree.add_useless_umad();
    tree.set_tool(r#"echo "$*" > arguments; echo 'WARNING port is not ACTIVE!' >&2; cat report"#);
    let scrape = tree.serve(&[]).wait_for(SENT, BYTES_IN_REPORT);
    assert_eq!(
        (source_of(&scrape), scrape.value("port_link_quality")),
        (Some("opapmaquery"), Some(5.0))
    );
    assert_eq!(
        fs::read_to_string(tree.path("arguments")).unwrap(),
        "-h 1 -p 1 -o getportstatus -w 0x80ff\n"
    );
}

#[test]
fn a_missing_tool_is_one_line_with_the_fix_and_is_picked_up_later() {
    let tree = tree(1);
    let daemon = serve(&tree);
    assert_eq!(daemon.scrape().label("port_source_unavailable_info", "reason"), Some("missing"));
    tree.set_tool("cat report");
    daemon.wait_for(SENT, BYTES_IN_REPORT);
    daemon.wait_for_log("counters from opapmaquery again");
    let warnings = daemon.log_lines("WARN");
    assert!(
        matches!(&warnings[..], [line] if line.contains("install opa-basic-tools")),
        "{warnings:?}"
    );
}

fn survives(misbehaviour: &str, reason: &str) {
    let tree = tree(1);
    tree.set_tool(&format!("echo $$ > group; {misbehaviour}"));
    let daemon = serve(&tree);
    let scrape = daemon.scrape_until(reason, |it| {
        it.label("port_source_unavailable_info", "reason") == Some(reason)
    });
    assert_eq!((scrape.value(SENT), scrape.value("port_state")), (None, Some(4.0)));
    assert!(daemon.process().status().unwrap().vmhwm.unwrap() < 50 << 10);

    let group: i32 = fs::read_to_string(tree.path("group")).unwrap().trim().parse().unwrap();
    let ours = daemon.process().pid;
    eventually("its processes to end, and ours to be reaped", PATIENCE, || {
        let mut processes =
            procfs::process::all_processes().unwrap().flatten().flat_map(|it| it.stat());
        (!processes.any(|it| it.ppid == ours || it.pgrp == group && it.state != 'Z')).then_some(())
    });
    tree.set_tool("cat report");
    daemon.wait_for(SENT, BYTES_IN_REPORT);
}

#[test]
fn a_tool_that_hangs_is_killed_with_its_children() {
    survives("cat report; sleep 100 & wait", "timeout");
}

#[test]
fn a_tool_that_closes_its_output_and_hangs_is_killed() {
    survives("cat report; exec sleep 100 >&- 2>&-", "timeout");
}

#[test]
fn the_report_of_a_tool_that_crashes_is_not_used() {
    survives("cat report; kill -KILL $$", "failed");
}

#[test]
fn endless_output_is_cut_off() {
    survives("cat report; yes", "failed");
    survives("yes >&2", "failed");
}

#[test]
fn output_that_is_no_report_is_refused() {
    survives(r"printf '\377\n12\n'", "malformed");
}

#[test]
fn half_a_report_gives_only_its_whole_lines() {
    let tree = tree(1);
    tree.set_tool(&format!("head -c {} report", REPORT.find("58000174").unwrap() + 4));
    let scrape = serve(&tree).wait_for(SENT, BYTES_IN_REPORT);
    assert_eq!(
        (scrape.value("port_transmit_packets_total"), scrape.value("port_link_quality")),
        (None, None)
    );
    assert_eq!(scrape.value(r#"collector_success{collector="counters"}"#), Some(0.0));
}

#[test]
fn a_release_that_names_no_adapter_is_trusted_only_while_all_answer() {
    let tree = tree(2);
    tree.set_tool(r#"sed "s/58000174/$2/" report"#);
    let daemon = serve(&tree);
    let packets = |scrape: &crate::support::Exposition| -> Vec<f64> {
        scrape.select("port_transmit_packets_total").iter().map(|it| it.value).collect()
    };
    daemon.scrape_until("both", |scrape| packets(scrape) == [1.0, 2.0]);

    // The first is mute, so the second has taken its place.
    tree.set_tool(r#"[ "$2" = 1 ] && sed "s/58000174/2/" report"#);
    daemon.scrape_until("neither", |scrape| {
        assert_ne!(scrape.value(r#"port_transmit_packets_total{device="hfi1_0"}"#), Some(2.0));
        packets(scrape).is_empty()
    });
}
