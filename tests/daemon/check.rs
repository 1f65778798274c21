//! `check`: a site's policy, what it reads, and a stuck reader.
//! Which fault gives which status is in `tests/monitoring/agreement.rs`.

use std::fs;
use std::process::Output;

use omnipath_exporter::commands::check::{self, Line};
use omnipath_exporter::health::{Kind, Policy, Status};
use omnipath_exporter::model::Source;
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{MadFault, SimulatedAdapter, SimulatedNode, Simulator};

use crate::program::{Tree, program};
use crate::rig::{Change, node_where, set};

async fn verdict(simulator: &Simulator, source: Option<Source>, policy: &Policy) -> Line {
    let environment = simulator.environment();
    let verdict = check::run(environment, Settings { source, ..Settings::default() }, policy).await;
    // The runtime waits for its threads.
    simulator.change(|node| node.hung.clear());
    verdict
}

async fn status(change: Change, policy: &Policy) -> Status {
    verdict(&Simulator::new(node_where(change)), None, policy).await.status
}

/// The exit status, and the one line that is all that it wrote.
fn status_and_line(output: Output) -> (i32, String) {
    let stdout = String::from_utf8(output.stdout.clone()).unwrap();
    assert!(stdout.lines().count() == 1 && output.stderr.is_empty(), "{output:?}");
    (output.status.code().unwrap(), stdout.strip_suffix('\n').unwrap().to_owned())
}

fn check(tree: &Tree, flags: &[&str]) -> (i32, String) {
    status_and_line(program().arg("check").args(tree.flags()).args(flags).output().unwrap())
}

#[tokio::test(start_paused = true)]
async fn any_finding_can_be_made_a_failure_or_ignored() {
    let cases: [(Kind, Status, Change); 7] = [
        (Kind::LaneLost, Status::Warning, |node| node.port().receive_lanes = 3),
        (Kind::LinkQualityBad, Status::Failed, |node| node.port().quality = 2),
        (Kind::LinkQualityUnknown, Status::Unknown, |node| node.denies_umad = true),
        (Kind::AdapterHot, Status::Warning, |node| node.adapters[0].celsius = 106.0),
        (Kind::CableHot, Status::Warning, |node| {
            node.port().cable.as_mut().unwrap().celsius = 71.0
        }),
        (Kind::OldErrors, Status::Ok, |node| set(node.port(), "receive_errors", 9)),
        (Kind::NodeDescription, Status::Ok, |node| {
            node.adapters[0].node_description = "localhost".into()
        }),
    ];
    for (kind, usual, change) in cases {
        let mut policy = Policy::default();
        assert_eq!(status(change, &policy).await, usual, "{kind}");
        policy.fail_on.push(kind);
        assert_eq!(status(change, &policy).await, Status::Failed, "{kind}");
        policy.ignore.push(kind);
        assert_eq!(status(change, &policy).await, Status::Ok, "{kind}");
    }
}

#[tokio::test(start_paused = true)]
async fn what_goes_unread_is_unknown() {
    let cases: [Change; 4] = [
        |node| node.port().subnet_fault = Some(MadFault::Dropped),
        |node| node.port().performance_fault = Some(MadFault::Dropped),
        |node| _ = node.broken_files.insert("current_link_width".to_owned(), Err(5)),
        |node| node.adapters[0].ports.clear(),
    ];
    for (index, change) in cases.into_iter().enumerate() {
        assert_eq!(status(change, &Policy::default()).await, Status::Unknown, "case {index}");
    }
}

#[tokio::test]
async fn a_hang_is_unknown_and_hides_no_failure_elsewhere() {
    let run = async |hung: &str, second_quality| {
        let mut node = SimulatedNode::with_adapters(2);
        node.hung.push(hung.to_owned());
        node.adapters[1].ports[0].quality = second_quality;
        verdict(&Simulator::new(node), None, &Policy::default()).await.status
    };
    let statuses = tokio::join!(
        run("umad0/Port", 3),
        run("umad0/Port", 1),
        run("current_link_speed", 5),
        run("current_link_speed", 1),
        run("/proc/1234", 5),
    );
    let (unknown, failed) = (Status::Unknown, Status::Failed);
    assert_eq!(statuses, (unknown, failed, unknown, failed, unknown));
}

#[tokio::test(start_paused = true)]
async fn the_line_is_short_and_safe_between_single_quotes() {
    let mut node = SimulatedNode::with_adapters(8);
    node.adapters.iter_mut().for_each(|adapter| adapter.pcie_lanes = 8);
    node.adapters[0].name = "a'b\x1b".to_owned();
    let line =
        verdict(&Simulator::new(node), Some(Source::Sysfs), &Policy::default()).await.to_string();
    assert!(line.starts_with("Omni-Path WARNING: a\"b\u{fffd}: PCIe"), "{line}");
    assert!(line.ends_with("...") && line.len() < 256, "{line}");
}

#[tokio::test(start_paused = true)]
async fn of_two_ports_that_are_down_it_names_the_cabled_one() {
    let simulator = Simulator::new(node_where(|node| {
        node.adapters[0] = SimulatedAdapter::cn5000(0);
        node.adapters[0].ports[1].lid = 0;
        node.adapters[0].ports[1].go_down(36);
    }));
    let line = verdict(&simulator, None, &Policy::default()).await.to_string();
    assert_eq!(line, "Omni-Path FAILED: no Active port (hfi1_0 port 2: Down, Polling)");
}

#[tokio::test(start_paused = true)]
async fn a_reason_begins_with_what_is_wrong_and_names_the_switch_port_and_the_cable() {
    let simulator = Simulator::new(node_where(|node| node.port().quality = 2));
    assert_eq!(
        verdict(&simulator, None, &Policy::default()).await.to_reason(),
        "OPA bad link quality, switch 0x0011750102de0000 port 1, cable SIM00000: \
        hfi1_0 port 1: link quality is 2 of 5"
    );
}

#[test]
fn wrong_usage_is_unknown() {
    let tree = Tree::empty();
    assert_eq!(check(&tree, &[]), (0, "Omni-Path OK: no adapter".to_owned()));
    for flags in [
        &["--expect-port=1"][..],
        &["--expect-ports"],
        &["--expect-ports=-1"],
        &["--expect-ports=two\nlines"],
        &["--ignore=flaping"],
        &["--limit=lane-lost=1"],
        &["--limit=flapping=-1"],
        &["--expect-subnet-prefix=fe80"],
        &["--expect-pkey=0x18001"],
        &["--expect-rate=fast"],
        &["--replay=absent.tar"],
        &["--source=umad"],
        &["2"],
    ] {
        let (status, line) = check(&tree, flags);
        assert!(status == 3 && line.starts_with("Omni-Path UNKNOWN: "), "{flags:?}: {line}");
    }
    let before_the_command = program().args(["--sauce=mad", "check"]).output().unwrap();
    assert_eq!(status_and_line(before_the_command).0, 3);
    let in_a_variable =
        program().arg("check").env("OMNIPATH_EXPORTER_SOURCE", "x").output().unwrap();
    assert_eq!(status_and_line(in_a_variable).0, 3);
    assert_eq!(program().arg("chek").output().unwrap().status.code(), Some(3));
}

#[test]
fn a_reader_that_freezes_or_dies_is_unknown() {
    for (signal, why) in [("STOP", "did not finish within 4s"), ("KILL", "ended without an answer")]
    {
        let tree = Tree::of(SimulatedNode::with_adapters(1));
        tree.set_tool(&format!("kill -{signal} $PPID"));
        let (status, line) = check(&tree, &["--source=opapmaquery"]);
        assert!(status == 3 && line.ends_with(why), "{line}");
    }
}

#[test]
fn a_call_that_was_meant_for_check_neither_passes_nor_drains() {
    for call in [&["--check"][..], &["check", "-h", "1"]] {
        let output = program().args(call).output().unwrap();
        assert_eq!(output.status.code(), Some(3), "{call:?}");
    }
}

#[test]
fn a_card_whose_driver_brought_up_no_adapter_fails() {
    let tree = Tree::of(SimulatedNode::with_adapters(2));
    std::fs::remove_dir_all(tree.rdma("hfi1_1")).unwrap();
    let output = program().args(["check", "--source=sysfs"]).args(tree.flags()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stdout).contains("0000:19:00.0"));
}

#[test]
fn a_card_that_its_driver_gave_up_on_fails_beside_a_virtual_rdma_device() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    fs::remove_dir_all(tree.rdma("hfi1_0")).unwrap();
    tree.write("rxe0/node_guid", "5054:00ff:fe00:0001\n");
    let (status, line) = check(&tree, &[]);
    assert!(status == 2 && line.contains("0000:18:00.0 has no driver"), "{status}: {line}");
}
