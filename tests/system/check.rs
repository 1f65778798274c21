//! Every exit status of `check`, and what it costs the driver.

use crate::harness::{Node, PATIENCE, Tally};
use crate::support::eventually;

const CHECK: &str = "omnipath-exporter check";
const AS_NOBODY: &str = "setpriv --reuid nobody --regid nogroup --clear-groups";

/// A slot that has once held an adapter keeps its PCI identity until it is enumerated anew.
pub const PULL_UNUSED_CARDS: &str = r#"
for slot in /sys/bus/pci/devices/*; do
    [[ $(<$slot/device) == 0x24f0 && ! -e $slot/driver ]] || continue
    echo 1 >$slot/remove
    echo 1 >/sys/bus/pci/rescan
    udevadm settle
    echo hfi1 >$slot/driver_override
    [ ! -e $slot/driver ] || echo ${slot##*/} >$slot/driver/unbind
done"#;

fn node_with_one_card() -> Node {
    let node = Node::new();
    node.run(PULL_UNUSED_CARDS);
    node
}

#[track_caller]
fn expect(node: &Node, command: &str, status: i32, part: &str) {
    let outcome = node.attempt(command);
    println!("{} {}", outcome.status, outcome.stdout.trim());
    let is_one_line = outcome.stdout.lines().count() == 1 && outcome.stderr.is_empty();
    assert!(
        outcome.status == status && is_one_line && outcome.stdout.contains(part),
        "{outcome:?}"
    );
}

#[test]
fn each_state_of_the_link_has_its_status() {
    let node = node_with_one_card();
    for (change, status, part) in [
        ("set lqi=5", 0, "OK: 1 of 1 ports Active, link quality 5"),
        ("set lqi=4", 0, "link quality 4"),
        ("set lqi=3", 1, "WARNING: hfi1_0 port 1: link quality is 3"),
        ("set lqi=2", 2, "FAILED: hfi1_0 port 1: link quality is 2"),
        ("set lqi=1 tx_lanes=3", 2, "link quality is 1 of 5; hfi1_0 port 1: a lane is lost"),
        ("set lqi=5", 1, "a lane is lost: 3 of 4 send"),
        ("set tx_lanes=4 pcie_width=8", 1, "PCIe runs at 8 of 16 lanes"),
        ("set pcie_width=16 pcie_generation=2", 1, "PCIe runs at 5 of 8 GT/s"),
        ("link init", 2, "Init, waiting for a subnet manager"),
        ("link down", 2, "no Active port (hfi1_0 port 1: Down, Polling)"),
        ("cable absent", 2, "Down, no cable"),
    ] {
        expect(&node, &format!("hfi-chip {change}; {CHECK}"), status, part);
    }
}

#[test]
fn a_limited_slurmd_is_a_warning() {
    let node = node_with_one_card();
    node.start_slurmd("64K");
    expect(&node, CHECK, 1, "slurmd may lock only 64 KiB");
    node.start_slurmd("infinity");
    expect(&node, CHECK, 0, "OK");
}

#[test]
fn cards_and_ports_are_counted() {
    let node = Node::new();
    node.run("hfi-chip load 2; hfi-chip -d 1 cable absent");
    expect(&node, CHECK, 1, "hfi1_1 port 1: Down, no cable");
    expect(&node, &format!("{CHECK} --expect-ports 2"), 2, "1 of 2 ports Active (hfi1_1 port 1");
    node.chip("-d 1 unplug");
    expect(&node, CHECK, 2, "card at 0000:86:00.0 has no driver");
    node.run(&format!("hfi-chip unload; {PULL_UNUSED_CARDS}"));
    expect(&node, CHECK, 0, "OK: no adapter");
    expect(&node, &format!("{CHECK} --expect-ports 1"), 2, "no Active port");
}

#[test]
fn unknown_outranks_a_warning_and_yields_to_a_failure() {
    let node = node_with_one_card();
    let unprivileged = format!("{AS_NOBODY} {CHECK}");
    expect(&node, &unprivileged, 3, "link quality is unknown");
    expect(&node, &format!("{unprivileged} --source=sysfs"), 0, "OK");
    expect(&node, &format!("{CHECK} --expect-prots 1"), 3, "--expect-ports");
    node.chip("set pcie_width=8");
    expect(&node, &unprivileged, 3, "PCIe runs at 8");
    expect(&node, &format!("{unprivileged} --expect-ports 2"), 2, "link quality is unknown");
}

#[test]
fn a_reader_stuck_in_the_kernel_holds_neither_the_command_nor_its_pipes() {
    let node = node_with_one_card();
    node.chip("set mad_delay_ms=20000");
    // `cat` ends only when every holder of the pipe has let go.
    let piped = format!("set -o pipefail; {CHECK} 2>&1 3>&1 | cat");
    expect(&node, &piped, 3, "link quality is unknown");
    expect(&node, &piped.replace("check", "check --expect-ports 2"), 2, "1 of 2 ports Active");
    let stuck = || node.attempt("ps -eL -o stat=,comm= | grep '^D.* tokio'").status == 0;
    assert!(stuck(), "the commands waited for the driver");
    node.chip("set mad_delay_ms=0");
    eventually("the readers to end", PATIENCE, || (!stuck()).then_some(()));
}

#[test]
fn three_link_downs_fail_a_link_that_is_up_until_it_has_been_quiet_for_an_hour() {
    let node = node_with_one_card();
    let flap = "hfi-chip link down; hfi-chip link active";
    node.run(&[flap; 3].join("; "));
    expect(&node, CHECK, 0, "OK");

    let exporter = node.start(&[]);
    exporter.wait_for("port_link_downed_total", 3.0);
    for (count, status, part) in [(4.0, 0, "OK"), (5.0, 0, "OK"), (6.0, 2, "went down 3 times")] {
        node.run(flap);
        exporter.wait_for("port_link_downed_total", count);
        expect(&node, CHECK, status, part);
    }
    exporter.restart();
    expect(&node, &format!("{AS_NOBODY} {CHECK} --source=sysfs"), 2, "went down 3 times");
    for (minutes, status, part) in [(50, 2, "went down 3 times"), (61, 0, "OK")] {
        let shift = |sign| format!("date -s '{sign}{minutes} minutes' >/dev/null");
        let later = format!("trap \"{}\" EXIT; {}; {CHECK}", shift('-'), shift('+'));
        expect(&node, &later, status, part);
    }
}

#[test]
fn it_sends_only_gets_and_nothing_leaves_the_node() {
    let node = node_with_one_card();
    let tally = Tally::parse(&node.run(&format!("hfi-chip cost {CHECK}")));
    tally.assert_only_gets();
    assert_eq!(["refreshes", "packets_sent"].map(|row| tally.count(row) > 0), [true, false]);
}

#[test]
fn the_drivers_own_errors_and_psm2s_file_are_judged() {
    let node = node_with_one_card();
    let exporter = node.start(&["REFRESH_INTERVAL=1s"]);
    node.run("hfi-chip link down; hfi-chip link active");
    exporter.wait_for("device_sdma_halts_total", 16.0);
    expect(
        &node,
        &format!("{CHECK} --expect-psm2 --expect-pkey=0x8001 --expect-rate=100"),
        0,
        "OK",
    );
    node.chip("add DCC_ERR_PORTRCV_ERR_CNT=1000");
    expect(&node, CHECK, 1, "1000 new PortRcvErrors");
    node.run("chmod 600 /dev/hfi1_0");
    expect(&node, &format!("{CHECK} --expect-psm2"), 2, "has mode 600");
    exporter.wait_for(r#"finding{finding="psm2-unusable",severity="info"}"#, 1.0);
}
