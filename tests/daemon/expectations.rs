//! The settings that say what a node should be.

use omnipath_exporter::model::PortState;
use omnipath_exporter::simulator::{SimulatedAdapter, SimulatedNode, SimulatedPort};

use crate::program::Tree;
use crate::rig::Change;

const PREFIXES: &str = "--expect-subnet-prefix=0xfe80000000000000,fe80:0000:0000:0001";

fn second(node: &mut SimulatedNode) -> &mut SimulatedPort {
    &mut node.adapters[1].ports[0]
}

#[test]
fn each_is_judged_on_two_rails_with_no_history() {
    let cases: [(&str, Change, &str); 17] = [
        (
            "--expect-ports=2",
            |node| *second(node) = SimulatedPort::uncabled(1),
            "FAILED: 1 of 2 ports",
        ),
        ("--expect-ports=2", |node| _ = node.adapters.pop(), "FAILED: 1 of 2 ports"),
        ("--expect-ports=1", |node| second(node).go_down(36), "WARNING: hfi1_1 port 1: Down"),
        ("--expect-rate=100", |_| {}, "OK"),
        (
            "--expect-rate=100",
            |node| second(node).speed_mask = 1,
            "hfi1_1 port 1: the link carries 50 of 100",
        ),
        ("--expect-rate=400,100", |node| node.adapters[1] = SimulatedAdapter::cn5000(1), "OK"),
        ("--expect-rate=400,100", |_| {}, "carries 100 of 400"),
        (PREFIXES, |node| second(node).subnet_prefix += 1, "OK"),
        (
            PREFIXES,
            |node| node.port().subnet_prefix += 2,
            "hfi1_0 port 1: its subnet prefix is 0xfe80000000000002",
        ),
        (
            PREFIXES,
            |_| {},
            "WARNING: hfi1_1 port 1: its subnet prefix is 0xfe80000000000000, not 0xfe80000000000001",
        ),
        (
            PREFIXES,
            |node| second(node).state = PortState::INIT,
            "WARNING: hfi1_1 port 1: Init, waiting for a subnet manager\n",
        ),
        ("--expect-pkey=0x8001,0x8002", |node| second(node).p_keys[0] = 0x8002, "OK"),
        ("--expect-pkey=0x8001,0x8002", |_| {}, "WARNING: hfi1_0 port 1: it lacks P_Key 0x8002"),
        (
            "--expect-pkey=0x8001",
            |node| second(node).p_keys[0] = 1,
            "WARNING: hfi1_1 port 1: it lacks P_Key 0x8001",
        ),
        ("--expect-pkey=1", |node| second(node).p_keys[0] = 1, "OK"),
        ("--expect-psm2", |_| {}, "OK"),
        (
            "--expect-psm2",
            |node| node.adapters[1].file_mode = Some(0o660),
            "FAILED: hfi1_1: PSM2 cannot use it",
        ),
    ];
    for (flag, change, expected) in cases {
        let mut node = SimulatedNode::with_adapters(2);
        change(&mut node);
        let tree = Tree::of(node);
        let output = tree.run(&["check", "--source=sysfs", flag]);
        let line = String::from_utf8(output.stdout).unwrap();
        assert!(line.contains(expected), "{flag}: {line}");
        let health = tree.serve(&["--source=sysfs", flag]).scrape().value("health");
        assert_eq!(health, output.status.code().map(f64::from), "{flag}");
    }
}

#[test]
fn a_card_without_a_driver_is_blamed_before_a_spare_port() {
    let mut node = SimulatedNode::with_adapters(2);
    *second(&mut node) = SimulatedPort::uncabled(1);
    node.driverless.push("0000:86:00.0".to_owned());
    let line = Tree::of(node).run(&["check", "--source=sysfs", "--expect-ports=2"]).stdout;
    assert!(line.ends_with(b"has no driver; 1 of 2 ports Active\n"), "{}", line.escape_ascii());
}

#[test]
fn the_settings_file_can_hold_them_and_any_limit() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    for (line, status) in
        [("LIMIT=flapping=5, adapter-hot=50", 1), ("EXPECT_PSM2=yes", 0), ("EXPECT_RATE=400", 1)]
    {
        std::fs::write(tree.path("settings"), format!("OMNIPATH_EXPORTER_{line}\n")).unwrap();
        let output = tree.run(&["check", "--source=sysfs", "--config.file=settings"]);
        assert_eq!(output.status.code(), Some(status), "{line}: {output:?}");
    }
}
