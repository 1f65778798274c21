//! A bad file costs its own value and no other.

use std::collections::BTreeSet;
use std::fs;

use omnipath_exporter::model::Source;
use omnipath_exporter::simulator::{SimulatedCable, SimulatedNode};
use rustix::io::Errno;

use crate::program::Tree;
use crate::rig::{Rig, node_where, set};
use crate::support::Exposition;

const NASTY: &[u8] = b"a\"b\\c\nd\xff\x1b<e>";
const TAMED: &str = "a\"b\\c d\u{fffd}\u{fffd}<e>";

fn series(scrape: &Exposition) -> BTreeSet<String> {
    let lines = scrape.text.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.rsplit_once(' ').unwrap().0.to_owned()).collect()
}

#[tokio::test(start_paused = true)]
async fn a_bad_file_removes_its_sample_counts_an_error_and_mends() {
    let files = [
        (
            "hw_counters/DcRcvFlits",
            "counters",
            r#"port_receive_bytes_total{device="hfi1_0",port="1"}"#,
        ),
        (
            "hw_counters/TxPktVL1",
            "counters",
            r#"vl_transmit_packets_total{device="hfi1_0",port="1",vl="1"}"#,
        ),
        (
            "hw_counters/RcTimeOut",
            "diagnostics",
            r#"port_verbs_timeouts_total{device="hfi1_0",port="1"}"#,
        ),
        ("nfreectxts", "device", r#"device_free_contexts{device="hfi1_0"}"#),
        ("current_link_speed", "pcie", r#"pcie_transfers_per_second{device="hfi1_0"}"#),
    ];
    let texts: [&[u8]; 6] =
        [b"", b"N/A (no PMA)\n", b"12 monkeys\n", b"-1\n", b"18446744073709551615\n", b"\xff\xfe"];
    let errors = [Errno::INVAL, Errno::IO, Errno::NODEV].map(|errno| Err(errno.raw_os_error()));
    let rig = Rig::reading(Source::Sysfs, SimulatedNode::with_adapters(1));
    let healthy = series(&rig.scrape().await);

    for (file, collector, lost) in files {
        let status = |scrape: &Exposition, what| {
            scrape.value(&format!(r#"collector_{what}{{collector="{collector}"}}"#))
        };
        for content in texts.map(|text| Ok(text.to_vec())).into_iter().chain(errors.clone()) {
            let errors_before = status(&rig.scrape().await, "errors_total");
            rig.simulator.change(|node| node.broken_files.insert(file.to_owned(), content.clone()));
            let scrape = rig.scrape_after(60).await;
            assert_eq!(
                BTreeSet::from_iter(
                    (&healthy ^ &series(&scrape))
                        .into_iter()
                        .filter(|it| !it.starts_with("omnipath_finding"))
                ),
                [format!("omnipath_{lost}")].into(),
                "{content:?}"
            );
            assert!(status(&scrape, "errors_total") > errors_before);
            assert_eq!(status(&scrape, "success"), Some(0.0));

            rig.simulator.change(|node| node.broken_files.clear());
            let scrape = rig.scrape_after(60).await;
            assert_eq!((series(&scrape), status(&scrape, "success")), (healthy.clone(), Some(1.0)));
        }
    }
}

#[test]
fn a_file_that_is_replaced_or_removed_gives_no_stale_value_and_is_logged_once() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    let (file, metric) = ("hfi1_0/hw_counters/DcRcvPkts", "port_receive_packets_total");
    let daemon = tree.serve(&["--poll.interval=100ms"]);
    daemon.wait_for(metric, 0.0);
    tree.write("hfi1_0/new", "7\n");
    fs::rename(tree.rdma("hfi1_0/new"), tree.rdma(file)).unwrap();
    daemon.wait_for(metric, 7.0);

    fs::remove_file(tree.rdma(file)).unwrap();
    let errors =
        |scrape: &Exposition| scrape.value(r#"collector_errors_total{collector="counters"}"#);
    let scrape = daemon.scrape_until("several failed reads", |scrape| errors(scrape) > Some(3.0));
    assert_eq!(
        (scrape.value(metric), scrape.value("port_transmit_packets_total")),
        (None, Some(0.0))
    );
    tree.write(file, "8\n");
    daemon.wait_for(metric, 8.0);
    daemon.wait_for_log("collector counters works again");
    assert_eq!(daemon.log_lines("collector counters").len(), 2);
    assert_eq!(daemon.log_lines("DcRcvPkts: No such file").len(), 1);
}

#[tokio::test(start_paused = true)]
async fn any_text_from_a_device_or_cable_stays_a_label() {
    let rig = Rig::new(node_where(|node| {
        node.broken_files = ["board_id", "node_desc", "fw_ver", "mode"]
            .map(|file| (file.to_owned(), Ok(NASTY.to_vec())))
            .into();
        node.port().cable =
            Some(SimulatedCable { vendor: NASTY.to_vec(), ..SimulatedCable::copper("1") });
    }));
    let scrape = rig.scrape().await;
    for (metric, label) in [
        ("device_info", "board"),
        ("device_info", "node_description"),
        ("ipoib_info", "mode"),
        ("cable_info", "vendor"),
    ] {
        assert_eq!(scrape.label(metric, label), Some(TAMED));
    }
}

#[test]
fn any_name_or_content_stays_one_log_line() {
    use std::os::unix::ffi::OsStrExt;

    let tree = Tree::of(SimulatedNode::with_adapters(1));
    tree.write("hfi1_0/hw_counters/DcRcvPkts", NASTY);
    fs::rename(tree.rdma("hfi1_0"), tree.rdma("").join(std::ffi::OsStr::from_bytes(NASTY)))
        .unwrap();
    for format in ["text", "json"] {
        let daemon = tree.serve(&["--log.format", format]);
        assert_eq!(daemon.scrape().label("port_state", "device"), Some(TAMED));
        daemon.wait_for_log("DcRcvPkts");
        for line in daemon.log_lines("") {
            assert!(
                !line.contains(char::is_control)
                    && (line.contains("INFO") || line.contains("WARN")),
                "{line}"
            );
            assert_eq!(serde_json::from_str::<serde_json::Value>(&line).is_ok(), format == "json");
        }
    }
}

#[test]
fn losing_the_adapters_hw_counters_does_not_switch_to_the_capped_files() {
    let tree = Tree::of(node_where(|node| set(node.port(), "local_link_integrity_errors", 5000)));
    let (daemon, metric) = (tree.serve(&[]), "port_local_link_integrity_errors_total");
    daemon.wait_for(metric, 5000.0);
    fs::rename(tree.rdma("hfi1_0/hw_counters"), tree.path("away")).unwrap();
    assert_eq!(
        daemon.scrape_until("a change", |it| it.value(metric) != Some(5000.0)).value(metric),
        None
    );
}
