//! The files of `systemd/`: the sandbox, and who may open umad.

use crate::harness::Node;

const UMAD: &str = "/dev/infiniband/umad0";

/// The owner, group and access list of a device node.
fn access(node: &Node, path: &str) -> String {
    let listing = node.run(&format!("getfacl -p {path}"));
    let entries: Vec<_> = listing.trim().lines().skip(1).collect();
    entries.join(" ").replace("# ", "")
}

fn can_open_umad(node: &Node, user: &str, group: &str) -> bool {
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
    assert!(can_open_umad(
        &node,
        "omnipath-exporter",
        "omnipath-exporter"
    ));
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
    for (mode, group, other) in [
        ("0660", "rw-", "---"),
        ("0640", "r--", "---"),
        ("0666", "rw-", "rw-"),
    ] {
        node.add_udev_rule(&format!(
            r#"KERNEL=="umad*", OWNER="daemon", GROUP="adm", MODE="{mode}""#
        ));
        let expected = format!(
            "owner: daemon group: adm user::rw- group::{group} \
             group:omnipath-exporter:rw- mask::rw- other::{other}"
        );
        node.sim("reset");
        assert_eq!(access(&node, UMAD), expected);
        node.run("udevadm trigger --settle --subsystem-match=infiniband_mad");
        assert_eq!(access(&node, UMAD), expected, "after a change event");
    }
}
