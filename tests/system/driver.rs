//! Ways of the real driver that could make a healthy link look sick, or hide a sick one.

use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::harness::{Exporter, Node, PATIENCE, SOURCES};
use crate::support::{Exposition, eventually};

const REPLAYS: &str = "port_local_link_integrity_errors_total";
const CRC_ERRORS: &str = "port_crc_errors_total";
const WAITED: &str = "port_transmit_wait_seconds_total";

#[test]
fn lost_firmware_commands_make_no_counter_fall_and_a_real_clear_still_shows() {
    for (source, lost) in SOURCES.into_iter().flat_map(|source| [(source, 1), (source, 2)]) {
        println!("{source}, {lost} lost");
        let node = Node::new();
        node.chip("add DC_LCB_ERR_INFO_{TOTAL_CRC_ERR,RX_REPLAY_CNT,SEQ_CRC_CNT}=1481");
        let exporter = node.start(&[&format!("SOURCE={source}"), "REFRESH_INTERVAL=1s"]);
        let before = exporter.wait_for(CRC_ERRORS, 1481.0);
        assert_eq!(before.value(REPLAYS), Some(1481.0));

        node.chip(&format!("set lost_commands={lost}"));
        let began = Instant::now();
        while began.elapsed() < Duration::from_secs(7) {
            assert_eq!(fallen(&before, &exporter.scrape()), [""; 0]);
            sleep(Duration::from_millis(200));
        }
        assert!(node.chip("knobs").contains("lost_commands\t0\n"), "nothing was lost");

        // After two the driver sends no more, so only a link that restarts has its counters back.
        if lost == 1 {
            node.run("opapmaquery -h 1 -p 1 -o clearportstatus -n 0x2");
            exporter.wait_for(REPLAYS, 0.0);
        }
    }
}

fn fallen<'a>(before: &Exposition, now: &'a Exposition) -> Vec<&'a str> {
    let counters = now.samples.iter().filter(|it| it.name.ends_with("_total"));
    let fallen = counters.filter(|it| {
        let mut earlier = before.select(&it.name).into_iter();
        earlier.any(|old| old.labels == it.labels && old.value > it.value)
    });
    fallen.map(|it| &*it.name).collect()
}

#[test]
fn a_link_that_stays_in_training_leaves_the_kernel_log_quiet() {
    let node = Node::new();
    node.chip("packets 77");
    let start = |(port, source)| {
        let source = format!("SOURCE={source}");
        node.start_on(port, &[&source, "POLL_INTERVAL=1s", "REFRESH_INTERVAL=1s"])
    };
    node.chip("link training");
    let log = node.kernel_log(|| {
        for exporter in (9101..).zip(SOURCES).map(start).collect::<Vec<_>>() {
            for _ in 0..3 {
                let scrape = exporter.wait_for("port_physical_state", 4.0);
                assert_eq!(scrape.value("port_transmit_packets_total"), Some(77.0));
                assert_eq!((scrape.value(REPLAYS), scrape.value(CRC_ERRORS)), (None, None));
                sleep(Duration::from_secs(1));
            }
        }
    });
    // PortStatus reads the link block whatever its state, but the driver limits those messages.
    assert!(log.lines().filter(|line| line.contains("hfi1")).count() <= 2, "{log}");
}

fn wait_for_link_down(exporter: &Exporter, reason: &str) {
    let scrape = exporter.scrape_until(reason, |it| !it.link_downs().is_empty());
    assert_eq!(scrape.link_downs(), [(reason, 1.0)]);
}

#[test]
fn a_bounce_by_the_driver_has_the_reason_that_it_left_behind() {
    let node = Node::new();
    let overrun = "hfi-chip add RCV_COUNTER_ARRAY32+RCV_BUF_OVFL_CNT=1";
    for (setup, cause, reason) in [
        ("offline_ms=0", "hfi-chip set tx_lanes=2", "local_bounce"),
        ("offline_ms=3000", "hfi-chip set tx_lanes=2", "width_policy"),
        ("error_action=0x80000000", overrun, "link_error"),
    ] {
        node.run(&format!("hfi-chip load; hfi-chip sweep polling_ms=60000 {setup}"));
        let exporter = node.start(&["POLL_INTERVAL=1s"]);
        exporter.wait_for("port_transmit_lanes", 4.0);
        node.run(&format!("{cause}; hfi-chip await Polling"));
        wait_for_link_down(&exporter, reason);
    }
}

#[test]
fn the_sdma_halts_of_a_healthy_link_up_are_no_fault() {
    let node = Node::new();
    let scrape = node.start(&[]).wait_for("device_sdma_halts_total", 16.0);
    let help = scrape.text.lines().find(|it| it.starts_with("# HELP omnipath_device_sdma_halts"));
    assert!(help.unwrap().contains("no fault"), "{help:?}");
    let verdict = node.run("omnipath-exporter check --ignore=no-driver");
    assert!(verdict.starts_with("Omni-Path OK"), "{verdict}");
}

#[test]
fn with_a_long_lid_or_an_lmc_link_quality_is_there_and_nothing_is_sent() {
    let node = Node::new();
    for addressing in ["lid=0x12345", "lid=0x40 lmc=2"] {
        node.chip(&format!("sweep {addressing} lqi=4"));
        for (link, quality) in [("active", 4.0), ("down", 0.0)] {
            node.chip(&format!("link {link}"));
            // After each change the kernel itself sends a few queries to the subnet administrator.
            let sent = eventually("the kernel to fall silent", PATIENCE, || {
                let before = node.tally().count("packets_sent");
                sleep(Duration::from_secs(6));
                (node.tally().count("packets_sent") == before).then_some(before)
            });
            let dump = Exposition::parse(&node.run("omnipath-exporter dump"));
            assert_eq!(dump.sources(), ["mad"], "{addressing}, {link}");
            assert_eq!(dump.value("port_link_quality"), Some(quality));
            assert_eq!(node.tally().count("packets_sent"), sent, "{addressing}, {link}");
        }
        node.chip("link active");
    }
}

#[test]
fn a_port_with_no_cable_is_not_saturated() {
    let node = Node::new();
    let exporters = node.start_each_source();
    node.chip("add DC_LCB_ERR_INFO_{RX_REPLAY,SEQ_CRC}_CNT=5");
    for (_, exporter) in &exporters {
        exporter.wait_for(REPLAYS, 5.0);
    }
    node.run("hfi-chip set lcb_reset_clears=1; hfi-chip cable absent");
    for (source, exporter) in &exporters {
        exporter.wait_for("port_physical_state", 9.0);
        // The counters may still be a reading that scrapes share.
        let scrape = exporter.scrape_until(source, |it| it.value(REPLAYS) != Some(5.0));
        let saturated = scrape.select("port_saturated");
        assert!(saturated.iter().all(|it| it.value == 0.0), "{source}: {saturated:?}");
        assert_eq!(scrape.value(REPLAYS), None, "{source}");
    }
}

#[test]
fn time_spent_waiting_is_true_on_three_lanes_with_each_source() {
    let node = Node::new();
    let exporters = node.start_each_source();
    // The chip's clock runs at 805 MHz.
    for (lanes, seconds) in [(4, 2.0), (3, 4.0)] {
        node.run(&format!(
            "hfi-chip set tx_lanes={lanes}
            hfi-chip add SEND_COUNTER_ARRAY64+SEND_WAIT{{,_VL0}}_CNT=$((2 * 805000000))"
        ));
        for (_, exporter) in &exporters {
            let scrape = exporter.wait_for(WAITED, seconds);
            assert_eq!(scrape.value(r#"vl_transmit_wait_seconds_total{vl="0"}"#), Some(seconds));
        }
    }
}

#[test]
fn one_refusal_of_port_info_is_retried_after_60_to_90_seconds() {
    let node = Node::new();
    node.chip("set fault_scope=2 mad_failures=1");
    let began = Instant::now();
    let exporter = node.start(&[]);
    exporter.wait_for("port_management_key_protected", 1.0);
    let refused = began.elapsed();
    let whole = eventually("the retry", Duration::from_mins(2), || {
        sleep(Duration::from_secs(1));
        Some(exporter.scrape()).filter(|it| it.value("cable_info").is_some())
    });
    let seconds = (began.elapsed().as_secs(), (began.elapsed() - refused).as_secs());
    assert!(seconds.0 >= 60 && seconds.1 <= 90, "{seconds:?}");
    assert_eq!(whole.value("port_transmit_lanes"), Some(4.0));
    assert_eq!(whole.value("port_neighbor_info"), Some(1.0));
    assert_eq!(whole.value("port_management_key_protected"), None);
}
