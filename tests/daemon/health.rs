//! Findings, from a simulated node through the collectors.

use omnipath_exporter::collectors::memlock::Limit;
use omnipath_exporter::health::{Expectations, Finding, Kind, findings};
use omnipath_exporter::model::PortState;
use omnipath_exporter::simulator::{SimulatedAdapter, SimulatedPort};

use crate::rig::{Change, Rig, node_where, set};

async fn found(change: Change, expectations: Expectations) -> Vec<Finding> {
    findings(&Rig::new(node_where(change)).snapshot().await, expectations)
}

async fn kinds(change: Change, expectations: Expectations) -> Vec<Kind> {
    found(change, expectations).await.iter().map(|finding| finding.kind).collect()
}

#[tokio::test(start_paused = true)]
async fn what_is_no_fault_gives_no_finding() {
    let cases: [Change; 8] = [
        |_| {},
        |node| _ = node.broken_files.insert("board_id".to_owned(), Err(22)),
        |node| node.adapters.clear(),
        |node| node.port().quality = 4,
        |node| node.adapters[0].free_contexts = 0,
        |node| node.adapters[0] = SimulatedAdapter::cn5000(0),
        |node| set(node.port(), "local_link_integrity_errors", 5000),
        |node| node.slurmd_memlock = None,
    ];
    for (index, change) in cases.into_iter().enumerate() {
        assert_eq!(kinds(change, Expectations::default()).await, [], "case {index}");
    }
}

#[tokio::test(start_paused = true)]
async fn each_fault_gives_its_finding_and_no_other() {
    let cases: [(Kind, Change); 17] = [
        (Kind::NoActivePort, |node| node.port().go_down(36)),
        (Kind::NoActivePort, |node| node.port().state = PortState::INIT),
        (Kind::NoDriver, |node| node.driverless.push("0000:86:00.0".to_owned())),
        (Kind::LinkQualityBad, |node| node.port().quality = 2),
        (Kind::LinkQualityLow, |node| node.port().quality = 3),
        (Kind::LinkQualityUnknown, |node| node.denies_umad = true),
        (Kind::LinkQualityUnknown, |node| node.port().quality = 0),
        (Kind::LaneLost, |node| node.port().receive_lanes = 3),
        (Kind::LinkNarrow, |node| {
            let port = node.port();
            (port.trained_lanes, port.transmit_lanes, port.receive_lanes) = (2, 2, 2);
        }),
        (Kind::LinkSlow, |node| node.port().speed_mask = 1),
        (Kind::PcieSlow, |node| node.adapters[0].pcie_gigatransfers = 5.0),
        (Kind::MemlockLimited, |node| node.slurmd_memlock = Some(Limit::Bytes(65536))),
        (Kind::AdapterHot, |node| node.adapters[0].celsius = 106.0),
        (Kind::CableHot, |node| node.port().cable.as_mut().unwrap().celsius = 71.0),
        (Kind::OpticalPowerLow, |node| {
            node.port().cable.as_mut().unwrap().receive_microwatts[2] = 0
        }),
        (Kind::LinkErrors, |node| set(node.port(), "fm_config_errors", 2)),
        (Kind::NodeDescription, |node| {
            node.adapters[0].node_description = "localhost hfi1_0".to_owned()
        }),
    ];
    for (kind, change) in cases {
        assert_eq!(kinds(change, Expectations::default()).await, [kind]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_port_that_cannot_be_read_is_unknown_and_not_a_failure() {
    let unreadable: Change = |node| {
        node.denies_umad = true;
        node.broken_files.insert("ports/1/state".to_owned(), Err(5));
    };
    assert_eq!(kinds(unreadable, Expectations::default()).await, [Kind::Unreadable]);
}

#[tokio::test(start_paused = true)]
async fn expected_ports_are_counted() {
    let two = Expectations { active_ports: Some(2), ..Expectations::default() };
    let second_uncabled: Change = |node| {
        node.adapters.push(SimulatedAdapter {
            ports: vec![SimulatedPort::uncabled(1)],
            ..SimulatedAdapter::new(1)
        });
    };
    assert_eq!(kinds(second_uncabled, Expectations::default()).await, []);
    assert_eq!(kinds(second_uncabled, two).await, [Kind::TooFewPorts]);
    assert_eq!(kinds(|node| node.adapters.clear(), two).await, [Kind::NoActivePort]);
}

#[tokio::test(start_paused = true)]
async fn the_worst_comes_first_and_names_the_cable_and_the_switch_port() {
    let change: Change = |node| {
        node.adapters[0].pcie_lanes = 8;
        node.port().quality = 1;
    };
    let found = found(change, Expectations::default()).await;
    assert_eq!(found[0].cause, "hfi1_0 port 1: link quality is 1 of 5");
    assert!(
        found[0].advice.contains("SIM00000 (to switch 0x0011750102de0000 port 1)"),
        "{}",
        found[0].advice
    );
    assert_eq!(found[1].cause, "hfi1_0: PCIe runs at 8 of 16 lanes");
}

#[tokio::test(start_paused = true)]
async fn a_value_that_could_hide_a_fault_is_not_taken_for_healthy() {
    let files = [
        ("max_link_width", "N/A"),
        ("current_link_width", "255"),
        ("current_link_speed", "Unknown"),
        ("tempsense", "N/A"),
    ];
    for (file, text) in files {
        let node = node_where(|node| _ = node.broken_files.insert(file.into(), Ok(text.into())));
        let found = findings(&Rig::new(node).snapshot().await, Expectations::default());
        assert!(matches!(&found[..], [it] if it.kind == Kind::Unreadable), "{file}: {found:?}");
    }
    let no_description: Change = |node| _ = node.broken_files.insert("node_desc".into(), Err(5));
    assert_eq!(kinds(no_description, Expectations::default()).await, [Kind::Unreadable]);
    let no_lanes: Change = |node| node.port().receive_lanes = 0;
    assert_eq!(kinds(no_lanes, Expectations::default()).await, [Kind::Unreadable]);
}
