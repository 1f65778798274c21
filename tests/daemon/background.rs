//! Values that are read between scrapes.

use omnipath_exporter::collectors::memlock::Limit;
use omnipath_exporter::simulator::{MadFault, SimulatedCable, SimulatedNode};

use crate::program::Tree;
use crate::rig::{Rig, node_where};

const I2C: &str = "umad0/Cable(Monitors)";

#[tokio::test(start_paused = true)]
async fn the_first_scrape_has_them_all() {
    let scrape = Rig::healthy().scrape_within(std::time::Duration::from_secs(5)).await;
    let expected = [
        ("cable_temperature_celsius", 38.5),
        (r#"cable_receive_power_watts{lane="2"}"#, 805e-6),
        (r#"cable_temperature_threshold_celsius{threshold="high_warning"}"#, 70.0),
        (r#"vl_dedicated_buffer_bytes{vl="1"}"#, 224.0 * 64.0),
        (r#"vl_info{vl="2",service_levels="2"}"#, 1.0),
        (r#"device_info{silicon_revision="B1",pci_address="0000:18:00.0"}"#, 1.0),
        ("device_temperature_celsius", 52.25),
        ("pcie_transfers_per_second", 8e9),
        ("ipoib_mtu_bytes", 65520.0),
        ("driverless_devices", 0.0),
        (r#"process_memlock_limit_bytes{process="slurmd"}"#, f64::INFINITY),
    ];
    for (selector, value) in expected {
        assert_eq!(scrape.value(selector), Some(value), "{selector}");
    }
}

#[tokio::test(start_paused = true)]
async fn changes_show_within_the_refresh_interval() {
    let rig = Rig::healthy();
    rig.scrape().await;
    rig.simulator.change(|node| {
        node.adapters[0].pcie_lanes = 8;
        node.driverless.push("0000:86:00.0".to_owned());
        node.slurmd_memlock = Some(Limit::Bytes(65536));
        node.port().diagnostics.extend([("DcCrcLn2", 7), ("TxWords", 10)]);
    });
    let scrape = rig.scrape_after(60).await;
    assert_eq!(scrape.value("pcie_lanes"), Some(8.0));
    assert_eq!(scrape.label("driverless_device_info", "pci_address"), Some("0000:86:00.0"));
    assert_eq!(scrape.value(r#"process_memlock_limit_bytes{process="slurmd"}"#), Some(65536.0));
    assert_eq!(scrape.value(r#"port_lane_crc_errors_total{lane="2"}"#), Some(7.0));
    assert_eq!(scrape.value("port_engine_transmit_bytes_total"), Some(40.0));
}

#[tokio::test(start_paused = true)]
async fn monitors_are_read_every_five_minutes_whatever_scrapes_and_flaps_do() {
    let rig = Rig::healthy();
    for _ in 0..20 {
        rig.scrape().await;
        rig.port(|port| port.go_down(36));
        rig.scrape().await;
        rig.port(|port| port.come_up());
    }
    assert_eq!(rig.queries(I2C), 1);
    rig.scrape_after(600).await;
    assert_eq!(rig.queries(I2C), 3);
}

#[tokio::test(start_paused = true)]
async fn a_swapped_cable_shows_at_once_and_copper_is_never_monitored() {
    let rig = Rig::healthy();
    rig.scrape().await;
    rig.port(|port| {
        port.go_down(36);
        port.cable = Some(SimulatedCable::copper("NEW"));
        port.come_up();
    });
    let scrape = rig.scrape().await;
    assert_eq!(scrape.label("cable_info", "serial_number"), Some("NEW"));
    assert_eq!(scrape.value("cable_temperature_celsius"), None);
    rig.scrape_after(900).await;
    assert_eq!(rig.queries(I2C), 1);

    rig.port(|port| {
        port.go_down(36);
        port.cable = None;
    });
    let scrape = rig.scrape().await;
    assert_eq!((scrape.value("cable_present"), scrape.value("cable_info")), (Some(0.0), None));
    assert_eq!(scrape.value(r#"collector_success{collector="cable"}"#), Some(1.0));
}

#[tokio::test(start_paused = true)]
async fn polls_ask_for_the_cable_only_while_the_link_is_down() {
    let rig = Rig::healthy();
    rig.scrape_after(50).await;
    assert_eq!(rig.queries("umad0/Cable(Serial)"), 1);

    rig.port(|port| port.go_down(36));
    rig.scrape().await;
    for serial in ["SECOND", "THIRD"] {
        rig.port(|port| port.cable = Some(SimulatedCable::copper(serial)));
        assert_eq!(rig.scrape_after(6).await.label("cable_info", "serial_number"), Some(serial));
    }
}

#[tokio::test(start_paused = true)]
async fn the_m_key_appears_nowhere() {
    let rig = Rig::new(node_where(|node| node.port().m_key = 0x1234_5678_9abc_def0));
    let info = rig.snapshot().await.adapters[0].ports[0].info().copied();
    let everything = format!("{info:?} {info:x?} {}", rig.scrape().await.text);
    assert!(everything.contains("operational_vls"));
    assert!(
        !everything.contains("123456789abcdef0")
            && !everything.contains(&0x1234_5678_9abc_def0_u64.to_string())
    );
}

#[test]
fn an_ordinary_users_process_cannot_pass_for_slurmd() {
    let tree = Tree::of(SimulatedNode {
        slurmd_memlock: Some(Limit::Bytes(1)),
        ..SimulatedNode::default()
    });
    let limit = || {
        let scrape = tree
            .serve(&[])
            .scrape_until("limits", |it| !it.select("process_memlock_limit_bytes").is_empty());
        scrape.value(r#"process_memlock_limit_bytes{process="slurmd"}"#)
    };
    assert_eq!(limit(), Some(1.0));
    // An old site's user, a set-user-ID program, and one that has made all its user IDs root's.
    for (users, group) in [("500 500 500 500", 500), ("1000 0 0 0", 0), ("0 0 0 0", 100)] {
        let status = format!("Name:\tslurmd\nUid:\t{users}\nGid:\t{group} 0 0 0\n");
        std::fs::write(tree.path("proc/1234/status"), status).unwrap();
        assert_eq!(limit(), None, "{users}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_reading_that_fails_is_no_change_of_the_link() {
    let rig = Rig::healthy();
    rig.scrape().await;
    rig.port(|port| port.diagnostics.insert("RcResend", 9));
    for fault in [Some(MadFault::Status(1)), None] {
        rig.port(|port| (port.subnet_fault, port.performance_fault) = (fault, fault));
        let scrape = rig.scrape_after(10).await;
        assert_eq!(scrape.value("cable_temperature_celsius").is_some(), fault.is_none());
        assert_eq!(scrape.value("port_verbs_retransmits_total"), Some(0.0), "read again");
    }
    let reads = [I2C, "umad0/Cable(Serial)", "umad0/BufferControlTable"].map(|it| rig.queries(it));
    assert_eq!(reads, [1; 3]);
}

#[tokio::test(start_paused = true)]
async fn monitors_that_fail_are_tried_ever_more_rarely_whatever_the_link_does() {
    let rig = Rig::new(node_where(|node| node.port().cable.as_mut().unwrap().is_mute = true));
    for _ in 0..119 {
        rig.port(|port| port.go_down(36));
        crate::rig::pass(30).await;
        rig.port(|port| port.come_up());
        crate::rig::pass(30).await;
    }
    // At 0, 5, 15, 35, 75 and 115 minutes.
    assert_eq!(rig.queries(I2C), 6);
    assert_eq!(rig.scrape().await.value(r#"collector_success{collector="cable"}"#), Some(0.0));
}

#[tokio::test(start_paused = true)]
async fn a_cable_that_is_put_back_has_its_monitors_read_again() {
    let rig = Rig::healthy();
    rig.scrape().await;
    let mut cable = rig.port(|port| (port.go_down(50), port.cable.take()).1);
    rig.scrape().await;
    cable.as_mut().unwrap().celsius = 30.0;
    rig.port(|port| (port.cable = cable, port.come_up()));
    assert_eq!(rig.scrape().await.value("cable_temperature_celsius"), Some(30.0));
}
