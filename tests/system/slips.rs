//! An administrator's slips and routine work, under the real systemd.

use crate::harness::{Exporter, Node, PATIENCE};
use crate::support::eventually;

const SETTINGS: &str = "/etc/default/omnipath-exporter";
const TEXTFILE: &str = "/run/omnipath-exporter/omnipath.prom";

fn web_config() -> String {
    format!("basic_auth_users:\n  alice: {}\n", bcrypt::hash("one", 4).unwrap())
}

fn http_status(node: &Node) -> String {
    node.attempt("curl -so /dev/null -w '%{http_code}' localhost:19315/metrics").stdout
}

#[test]
fn debians_way_to_ask_for_a_password_holds_through_a_late_mount_and_a_hangup() {
    let node = Node::new();
    node.run(&format!(
        r#"printf '# J\374rgen\r\nexport ARGS="--web.config.file=/run/test/late/web.yml"\r\nTZ=UTC\n' >{SETTINGS}"#
    ));
    assert_ne!(node.attempt("systemctl start omnipath-exporter").status, 0);
    let exporter = Exporter::new(&node, "omnipath-exporter", 19315);
    // More tries than systemd allows in quick succession.
    let restarts = || exporter.property("NRestarts").parse::<u32>().unwrap();
    eventually("six tries", PATIENCE, || (restarts() > 5).then_some(()));
    node.write("/run/test/late/web.yml", &web_config());
    eventually("the service", PATIENCE, || (http_status(&node) == "401").then_some(()));

    let pid = exporter.property("MainPID");
    node.run("systemctl kill --signal=HUP omnipath-exporter");
    assert_eq!((http_status(&node), exporter.property("MainPID")), ("401".to_owned(), pid));
}

#[test]
fn runs_as_root_cost_a_service_without_umad_no_counter() {
    let node = Node::new();
    node.run(
        "umask 077
        omnipath-exporter dump >/dev/null
        timeout 5 omnipath-exporter --web.listen-address=127.0.0.1:9101 || [ $? = 124 ]
        setfacl -b /dev/infiniband/umad0",
    );
    let scrape = node.start(&[]).wait_for(r#"port_source_info{source="sysfs"}"#, 1.0);
    assert_eq!(scrape.value("port_transmit_wait_flits_total"), Some(0.0));
    assert_eq!(scrape.value("port_uncorrectable_errors_total"), Some(0.0));
}

#[test]
fn the_timer_loads_modules_and_reads_the_cable_once_and_leaves_no_file_when_it_fails() {
    let node = Node::new();
    let dump = || node.attempt("systemctl start omnipath-exporter-dump").status == 0;
    let exists = |file: &str| node.attempt(&format!("test -e {file}")).status == 0;
    let costs = || {
        let show = "systemctl show --value -p InvocationID omnipath-exporter-modules";
        let starts = "journalctl --sync; journalctl -u omnipath-exporter-modules | wc -l";
        (node.run(&format!("{show}; {starts}")), node.tally().count("i2c_bytes"))
    };
    node.run("systemctl start omnipath-exporter-dump.timer");
    assert!(dump());
    let before = costs();
    assert!(dump() && dump());
    assert_eq!(costs(), before);
    node.run(&format!("grep ^omnipath_cable_temperature_celsius {TEXTFILE}"));

    node.run("systemctl reset-failed 'omnipath-exporter*'");
    node.write(SETTINGS, "OMNIPATH_EXPORTER_SOURCE=mda\n");
    assert!(!dump() && !exists(TEXTFILE));
    node.write(SETTINGS, "OMNIPATH_EXPORTER_OUTPUT=/run/omnipath-exporter/other.prom\n");
    assert!(dump() && exists("/run/omnipath-exporter/other.prom") && !exists(TEXTFILE));
}

#[test]
fn pulling_the_cable_disabling_the_port_and_rebooting_the_switch_drain_nothing() {
    let node = Node::new();
    let exporter = node.start(&["POLL_INTERVAL=1s"]);
    exporter.wait_for("port_link_quality", 5.0);
    for (work, undo, reason) in [
        ("hfi-chip cable absent", "hfi-chip cable optical", "disconnected"),
        ("opaportconfig -h 1 -p 1 disable", "opaportconfig -h 1 -p 1 enable", "administrative"),
        ("hfi-chip set polling_ms=5000; hfi-chip drop 35", "hfi-chip await Polling", "reboot"),
    ] {
        for count in 1..=3 {
            node.run(work);
            let series = format!(r#"port_link_down_events_total{{reason="{reason}"}}"#);
            exporter.wait_for(&series, count.into());
            node.attempt(undo);
            exporter.wait_for("port_state", 4.0);
        }
        let verdict = node.run("omnipath-exporter check --ignore=no-driver --fail-on=flapping");
        assert!(verdict.starts_with("Omni-Path OK"), "{reason}: {verdict}");
    }
}
