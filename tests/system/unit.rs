//! The files of `systemd/`: the sandbox, who may open umad, starting and stopping.

use crate::harness::{Exporter, Node, PATIENCE};
use crate::support::eventually;

const UMAD: &str = "/dev/infiniband/umad0";

/// The owner, group and access list of a device node.
fn access(node: &Node, path: &str) -> String {
    let listing = node.run(&format!("getfacl -p {path}"));
    let entries: Vec<_> = listing.trim().lines().skip(1).collect();
    entries.join(" ").replace("# ", "")
}

pub fn can_open_umad(node: &Node, user: &str, group: &str) -> bool {
    let become_user = format!("setpriv --reuid {user} --regid {group} --clear-groups");
    let outcome = node.attempt(&format!("{become_user} sh -c ': <>{UMAD}'"));
    let refused = outcome.stderr.contains("Permission denied");
    assert!(outcome.status == 0 || refused, "{outcome:?}");
    !refused
}

#[test]
fn systemd_accepts_the_unit_and_rates_its_exposure_at_two_or_less() {
    let node = Node::new();
    let complaints = node.run("systemd-analyze verify omnipath-exporter.service 2>&1");
    assert_eq!(complaints, "");
    let report = node.run("systemd-analyze security --threshold=20 omnipath-exporter.service");
    println!("{}", report.lines().last().unwrap());
}

#[test]
fn only_the_service_gains_umad_and_nobody_gains_issm() {
    let node = Node::new();
    assert!(can_open_umad(&node, "omnipath-exporter", "omnipath-exporter"));
    assert!(!can_open_umad(&node, "nobody", "nogroup"));
    assert!(!can_open_umad(&node, "nobody", "root"));
    assert_eq!(
        access(&node, "/dev/infiniband/issm0"),
        "owner: root group: root user::rw- group::--- other::---"
    );
}

#[test]
fn a_sites_own_owner_group_and_mode_stay() {
    let node = Node::new();
    for (mode, group, other) in
        [("0660", "rw-", "---"), ("0640", "r--", "---"), ("0666", "rw-", "rw-")]
    {
        node.add_udev_rule(&format!(
            r#"KERNEL=="umad*", OWNER="daemon", GROUP="adm", MODE="{mode}""#
        ));
        let expected = format!(
            "owner: daemon group: adm user::rw- group::{group} \
             group:omnipath-exporter:rw- mask::rw- other::{other}"
        );
        node.chip("load");
        assert_eq!(access(&node, UMAD), expected);
        node.run("udevadm trigger --settle --subsystem-match=infiniband_mad");
        assert_eq!(access(&node, UMAD), expected, "after a change event");
    }
}

#[test]
fn it_runs_without_privileges_and_leaves_notes_that_all_can_read() {
    let node = Node::new();
    let exporter = node.start(&["POLL_INTERVAL=1s"]);
    exporter.wait_for("port_link_quality", 5.0);
    let pid = exporter.property("MainPID");
    assert_ne!(node.run(&format!("ps -o uid= {pid}")).trim(), "0");
    let status = node.run(&format!("cat /proc/{pid}/status"));
    for line in ["CapBnd:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2"] {
        assert!(status.contains(line), "{status}");
    }

    node.chip("link down");
    exporter.wait_for(r#"port_link_down_events_total{reason="neighbor_lost"}"#, 1.0);
    exporter.stop();
    assert_eq!(exporter.property("Result"), "success");
    let as_nobody = "setpriv --reuid nobody --regid nogroup --clear-groups";
    let notes = node.run(&format!("{as_nobody} grep -r . /run/omnipath-exporter"));
    assert!(notes.contains(r#""link_downs":{"count":1,"#), "{notes}");
}

#[test]
fn it_works_when_it_starts_before_the_driver() {
    let node = Node::new();
    node.run("hfi-chip unload; modprobe -ra rdma_ucm rdmavt ib_umad ib_uverbs");
    assert!(!node.run("cat /proc/devices").contains("infiniband"));
    let exporters = [node.start(&[]), node.start_on(9101, &["SOURCE=opapmaquery"])];
    for exporter in &exporters {
        assert_eq!(exporter.scrape().value("devices"), Some(0.0));
    }
    node.chip("load");
    for (exporter, source) in exporters.iter().zip(["mad", "opapmaquery"]) {
        let scrape = exporter.wait_for(&format!(r#"port_source_info{{source="{source}"}}"#), 1.0);
        assert_eq!(scrape.value("port_link_quality"), Some(5.0));
        assert_eq!(exporter.property("NRestarts"), "0");
    }
}

#[test]
fn it_answers_the_watchdog_over_a_hung_driver_and_is_restarted_after_a_crash() {
    let node = Node::new();
    node.override_unit("[Service]\nWatchdogSec=4s\nRestartSec=0\n");
    node.chip("set hang_hw_counters=1");
    let exporter = node.start(&["SOURCE=sysfs"]);
    let microseconds = |property| exporter.property(property).parse::<u64>().unwrap();
    let past_the_timeout = microseconds("ActiveEnterTimestampMonotonic") + 5_000_000;
    eventually("pings", PATIENCE, || {
        (microseconds("WatchdogTimestampMonotonic") > past_the_timeout).then_some(())
    });
    assert_eq!(exporter.property("NRestarts"), "0");

    node.run("hfi-chip set hang_hw_counters=0; systemctl kill --signal=KILL omnipath-exporter");
    eventually("a restart", PATIENCE, || {
        let restarted = exporter.property("NRestarts") == "1";
        (restarted && exporter.property("ActiveState") == "active").then_some(())
    });
    exporter.wait_for("devices", 1.0);
}

#[test]
fn a_typo_in_the_settings_file_stops_the_service() {
    let node = Node::new();
    let file = "/etc/default/omnipath-exporter";
    node.write(file, "OMNIPATH_EXPORTER_SOURCE=mda\n");
    assert_ne!(node.attempt("systemctl start omnipath-exporter").status, 0);
    let exporter = Exporter::new(&node, "omnipath-exporter", 19315);
    assert_eq!(exporter.property("SubState"), "failed");
    assert!(exporter.journal().contains("mda"));
}

#[test]
fn stopping_ends_although_a_read_is_stuck_in_the_driver() {
    let node = Node::new();
    node.chip("set hang_hw_counters=1");
    let exporter = node.start(&["SOURCE=sysfs"]);
    exporter.wait_for(r#"port_source_unavailable_info{reason="timeout"}"#, 1.0);
    // By default systemd would wait 90 s at each of its steps.
    node.run("timeout 60 systemctl stop omnipath-exporter");
    assert_eq!(exporter.property("MainPID"), "0");
}
