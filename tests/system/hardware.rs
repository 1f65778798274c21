//! The link, the cable, the adapter and the host.

use std::time::Duration;

use crate::harness::{Expected, Node};
use crate::support::get;
use crate::vendor;

/// Takes one running exporter through named states, each reached from the one before.
fn assert_agreement(tools: &[fn(&Node, &mut Expected)], states: &[(&str, &str)]) {
    let node = Node::new();
    let exporter = node.start(&["REFRESH_INTERVAL=1s"]);
    for (state, commands) in states {
        node.run(commands);
        let mut expected = Expected::default();
        tools.iter().for_each(|tool| tool(&node, &mut expected));
        exporter.wait_for_all(state, &expected);
    }
}

#[test]
fn the_link_and_the_cable_agree_with_the_vendors_tools() {
    let retrain = |knobs| format!("hfi-chip link down; hfi-chip set {knobs}; hfi-chip link active");
    let copper = "hfi-chip set trained_lanes=4; hfi-chip cable copper; hfi-chip link init";
    let back_to_back =
        "hfi-chip write DC_DC8051_STS_REMOTE_{NODE_TYPE=0,PORT_NO=1,GUID=0x11750101aabbcc}\n"
            .to_owned()
            + &retrain("lid=0x1234 sm_lid=7 subnet_prefix=0xfe80000000001002 vls=8");
    let states = [
        ("healthy, optical", "true"),
        ("one lane lost outbound", "hfi-chip set tx_lanes=3 lqi=3"),
        ("one lane lost inbound", "hfi-chip set tx_lanes=4 rx_lanes=3"),
        ("trained at three lanes", &retrain("trained_lanes=3 lqi=5")),
        ("down", "hfi-chip link down"),
        ("no cable", "hfi-chip cable absent"),
        ("copper, with no subnet manager", copper),
        ("back to back, on eight VLs", &back_to_back),
        ("disabled", "hfi-chip link disabled"),
    ];
    assert_agreement(&[vendor::link::expect, vendor::cable::expect], &states);
}

#[test]
fn the_adapter_agrees_with_the_vendors_tools() {
    let connected = "echo connected >/sys/class/net/ib0/mode; ip link set ib0 mtu 65520";
    let states = [
        ("healthy", "true"),
        ("5 GT/s x8", "hfi-chip set pcie_generation=2 pcie_width=8"),
        ("IPoIB in connected mode", connected),
    ];
    assert_agreement(&[vendor::adapter::expect], &states);
}

#[test]
fn temperature_contexts_and_pcie_errors_are_the_drivers() {
    let node = Node::new();
    // From 52 degrees, in quarters.
    node.run("hfi-chip add ASIC_STS_THERM=$((79 << 2)); hfi-chip poke nfreectxts=1; hfi-chip aer");
    let contexts = node.run("cat /sys/class/infiniband/hfi1_0/nctxts");
    let expected = Expected::from([
        ("device_temperature_celsius", 71.75),
        ("device_contexts", contexts.trim().parse().unwrap()),
        ("device_free_contexts", 1.0),
        ("pcie_correctable_errors_total", pcie_errors(&node)),
        ("pcie_fatal_errors_total", 0.0),
    ]);
    node.start(&[]).wait_for_all("the adapter's values", &expected);
}

/// The kernel keeps this count for as long as the guest is up.
fn pcie_errors(node: &Node) -> f64 {
    let file = "/sys/class/infiniband/hfi1_0/device/aer_dev_correctable";
    let total = node.run(&format!("awk '/^TOTAL/ && $2 > 0 {{ print $2 }}' {file}"));
    total.trim().parse().unwrap()
}

#[test]
fn each_diagnostic_comes_from_its_own_counter() {
    let diagnostics = [
        ("DC_LCB_ERR_INFO_TOTAL_CRC_ERR", "port_crc_errors_total", 1),
        ("DC_LCB_ERR_INFO_CRC_ERR_LN0", r#"port_lane_crc_errors_total{lane="0"}"#, 1),
        ("DC_LCB_ERR_INFO_CRC_ERR_LN3", r#"port_lane_crc_errors_total{lane="3"}"#, 1),
        ("DC_LCB_ERR_INFO_CRC_ERR_MULTI_LN", "port_multi_lane_crc_errors_total", 1),
        ("DC_LCB_ERR_INFO_TX_REPLAY_CNT", "port_transmit_replays_total", 1),
        ("DC_LCB_ERR_INFO_SEQ_CRC_CNT", "port_local_recoveries_total", 1),
        ("DC_LCB_ERR_INFO_REINIT_FROM_PEER_CNT", "port_neighbor_recoveries_total", 1),
        ("DC_LCB_PRF_GOOD_LTP_CNT", "port_good_link_transfer_packets_total", 1),
        ("DCC_ERR_DROPPED_PKT_CNT", "port_link_dropped_packets_total", 1),
        ("RCV_COUNTER_ARRAY32+RCV_ICRC_ERR_CNT", "port_receive_icrc_errors_total", 1),
        ("SEND_COUNTER_ARRAY32+SEND_DROPPED_PKT_CNT", "port_engine_dropped_packets_total", 1),
        ("SEND_COUNTER_ARRAY64+SEND_DATA_PKT_CNT", "port_engine_transmit_packets_total", 1),
        ("RCV_COUNTER_ARRAY64+RCV_DATA_PKT_CNT", "port_engine_receive_packets_total", 1),
        ("SEND_COUNTER_ARRAY64+SEND_DWORD_CNT", "port_engine_transmit_bytes_total", 4),
        ("RCV_COUNTER_ARRAY64+RCV_DWORD_CNT", "port_engine_receive_bytes_total", 4),
        ("RcResend", "port_verbs_retransmits_total", 1),
        ("RcTimeOut", "port_verbs_timeouts_total", 1),
        ("RnrNak", "port_verbs_rnr_naks_total", 1),
        ("SeqNak", "port_verbs_sequence_naks_total", 1),
        ("OtherNak", "port_verbs_fatal_naks_total", 1),
        ("PktDrop", "port_verbs_dropped_packets_total", 1),
        ("DmaWait", "port_verbs_dma_waits_total", 1),
        ("CCE_INT_COUNTER_ARRAY32+CCE_ERR_INT_CNT", "device_error_interrupts_total", 1),
        ("CceErrStatusAggregatedCnt", "device_chip_errors_total", 1),
        ("PioWait", "device_pio_waits_total", 1),
    ];
    let node = Node::new();
    let (mut commands, mut expected) = (String::new(), Expected::default());
    for (value, (counter, series, scale)) in (100..).zip(diagnostics) {
        let is_register = counter.contains('_');
        // The driver takes a register that falls for one that has overflowed.
        let (verb, value) =
            if is_register { ("write", value + 2_000_000) } else { ("poke", value) };
        commands += &format!("hfi-chip {verb} {counter}={value}\n");
        expected.set(series, f64::from(value * scale));
    }
    node.run(&commands);
    node.start(&[]).wait_for_all("the diagnostics", &expected);
}

#[test]
fn a_scrape_costs_three_firmware_commands_and_no_i2c_read_or_packet() {
    let node = Node::new();
    let exporter = node.start(&["POLL_INTERVAL=0", "REFRESH_INTERVAL=1h"]);
    let background = [("cable_temperature_celsius", 38.5), ("port_crc_errors_total", 0.0)];
    exporter.wait_for_all("the first background reads", &background.into());
    let before = node.tally();
    for _ in 0..20 {
        // Long enough that no two scrapes share a reading.
        std::thread::sleep(Duration::from_millis(150));
        assert_eq!(exporter.scrape().value("cable_temperature_celsius"), Some(38.5));
    }
    let after = node.tally();
    let calls = |part| after.count(part) - before.count(part);
    assert_eq!(calls("method=0x01 attribute=0x0040"), 20);
    assert_eq!(calls("i2c_bytes"), 0);
    assert_eq!(calls("firmware_commands"), 3 * 20);
    assert_eq!(calls("packets_sent"), 0);
}

#[test]
fn passive_copper_is_never_read_over_i2c() {
    let node = Node::new();
    node.run("hfi-chip cable absent; hfi-chip cable copper; hfi-chip await ACTIVE");
    let by_the_driver = node.tally().count("i2c_bytes");
    let exporter = node.start(&["CABLE_INTERVAL=1s", "POLL_INTERVAL=1s"]);
    exporter.wait_for("cable_length_meters", 2.0);
    node.wait_for_queries(3);
    assert_eq!(node.tally().count("i2c_bytes"), by_the_driver);
}

#[test]
fn a_swapped_cable_shows_long_before_the_next_read_of_its_monitors() {
    let node = Node::new();
    let exporter = node.start(&["CABLE_INTERVAL=1h", "REFRESH_INTERVAL=1h"]);
    exporter.wait_for("cable_temperature_celsius", 38.5);
    for cable in ["copper", "optical"] {
        node.run(&format!(
            "hfi-chip cable absent; hfi-chip cable {cable}; hfi-chip eeprom 22=30 23=64
            hfi-chip await ACTIVE"
        ));
        let mut expected = Expected::default();
        vendor::cable::expect(&node, &mut expected);
        exporter.wait_for_all(cable, &expected);
    }
}

#[test]
fn the_m_key_appears_in_no_metric_page_log_or_note() {
    const KEY: u64 = 0x5ec2_e7c0_ffee_1234;
    let node = Node::new();
    node.chip(&format!("sweep mkey={KEY}"));
    let reply = node.run("opasmaquery -o portinfo");
    assert!(reply.contains(&format!("{KEY:x}")), "PortInfo holds the key");

    let exporter = node.start(&["LOG_LEVEL=debug"]);
    let mut shown = exporter.wait_for("cable_temperature_celsius", 38.5).text;
    node.chip("link down");
    shown += &exporter.wait_for("port_trained_lanes", 0.0).text;
    shown += &get(&format!("http://{}/", exporter.address)).unwrap();
    shown += &exporter.journal();
    shown += &node.run("grep -ra '' /run/omnipath-exporter || true");

    // Without separators, so that a dump of bytes matches too.
    let shown = shown.to_lowercase().replace("0x", "").replace([' ', ',', ':', '\n'], "");
    for key in [KEY, KEY.swap_bytes()] {
        let bytes = key.to_be_bytes().map(|byte| byte.to_string()).concat();
        for form in [format!("{key:x}"), key.to_string(), bytes] {
            assert!(!shown.contains(&form[..12]), "found {form}");
        }
    }
}

#[test]
fn a_default_node_has_at_most_200_series() {
    let node = Node::new();
    node.run(
        "hfi-chip cable absent; hfi-chip set vls=1; hfi-chip cable copper; hfi-chip await ACTIVE
        hfi-chip traffic 0 1000000 1000000",
    );
    node.start_slurmd("infinity");
    let slowest = Expected::from([
        ("cable_length_meters", 2.0),
        ("port_crc_errors_total", 0.0),
        ("device_info", 1.0),
        ("ipoib_info", 1.0),
        (r#"vl_shared_buffer_bytes{vl="15"}"#, 0.0),
        (r#"process_memlock_limit_bytes{process="slurmd"}"#, f64::INFINITY),
    ]);
    let scrape = node.start(&[]).wait_for_all("a whole scrape", &slowest);
    println!("{} series", scrape.samples.len());
    assert!(scrape.samples.len() <= 200, "{}", scrape.text);
}

#[test]
fn the_sandbox_leaves_slurmds_memlock_limit_visible() {
    let limit = |process| format!(r#"process_memlock_limit_bytes{{process="{process}"}}"#);
    let node = Node::new();
    let exporter = node.start(&["REFRESH_INTERVAL=1s"]);
    let scrape = exporter.wait_for(&limit("omnipath-exporter"), f64::INFINITY);
    assert_eq!(scrape.value(&limit("slurmd")), None);
    for (setting, bytes) in [("64K:infinity", 65536.0), ("infinity", f64::INFINITY)] {
        node.start_slurmd(setting);
        exporter.wait_for(&limit("slurmd"), bytes);
    }
}
