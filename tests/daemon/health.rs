//! Findings, from a simulated node through the collectors.

use std::fs;
use std::os::unix::fs::symlink;

use omnipath_exporter::collectors::memlock::Limit;
use omnipath_exporter::health::{Finding, Kind, Severity};
use omnipath_exporter::model::{PortState, Source};
use omnipath_exporter::simulator::{SimulatedAdapter, SimulatedNode, SimulatedPort};
use strum::VariantArray;

use crate::program::Tree;
use crate::rig::{Change, Rig, node_where, set};
use crate::support::{assert_current, shipped};

async fn found(change: impl FnOnce(&mut SimulatedNode)) -> Vec<Finding> {
    Rig::new(node_where(change)).findings().await
}

async fn kinds(change: impl FnOnce(&mut SimulatedNode)) -> Vec<Kind> {
    found(change).await.iter().map(|finding| finding.kind).collect()
}

fn with_second_rail(node: &mut SimulatedNode, port: SimulatedPort) {
    node.adapters.push(SimulatedAdapter { ports: vec![port], ..SimulatedAdapter::new(1) });
}

#[tokio::test(start_paused = true)]
async fn what_is_no_fault_gives_no_finding() {
    let cases: [Change; 8] = [
        |_| {},
        |node| with_second_rail(node, SimulatedPort::uncabled(1)),
        |node| node.adapters.clear(),
        |node| node.port().quality = 4,
        |node| set(node.port(), "link_downed", 500),
        |node| node.adapters[0] = SimulatedAdapter::cn5000(0),
        |node| set(node.port(), "local_link_integrity_errors", 5000),
        |node| node.slurmd_memlock = None,
    ];
    for (index, change) in cases.into_iter().enumerate() {
        assert_eq!(kinds(change).await, [], "case {index}");
    }
}

#[tokio::test(start_paused = true)]
async fn each_fault_gives_its_finding_and_no_other() {
    let cases: [(Kind, Change); 23] = [
        (Kind::CollectorFailing, |node| {
            _ = node.broken_files.insert("board_id".to_owned(), Err(22))
        }),
        (Kind::Psm2Unusable, |node| node.adapters[0].file_mode = None),
        (Kind::Psm2Unusable, |node| node.adapters[0].file_mode = Some(0o600)),
        (Kind::Psm2Unusable, |node| node.adapters[0].name = "opap24s0".to_owned()),
        (Kind::CounterSaturated, |node| set(node.port(), "link_error_recoveries", 1 << 32)),
        (Kind::PortDown, |node| {
            with_second_rail(
                node,
                SimulatedPort { state: PortState::INIT, lid: 0, ..SimulatedPort::new(1) },
            )
        }),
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
        (Kind::OldErrors, |node| set(node.port(), "fm_config_errors", 2)),
        (Kind::NodeDescription, |node| {
            node.adapters[0].node_description = "localhost hfi1_0".to_owned()
        }),
    ];
    for (kind, change) in cases {
        assert_eq!(kinds(change).await, [kind]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_port_that_cannot_be_read_is_unknown_and_not_a_failure() {
    let unreadable: Change = |node| {
        node.denies_umad = true;
        node.broken_files.insert("ports/1/state".to_owned(), Err(5));
    };
    assert_eq!(kinds(unreadable).await, [Kind::Unreadable, Kind::CollectorFailing]);
}

#[tokio::test(start_paused = true)]
async fn the_worst_comes_first_and_names_the_cable_and_the_switch_port() {
    let change: Change = |node| {
        node.adapters[0].pcie_lanes = 8;
        node.port().quality = 1;
    };
    let found = found(change).await;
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
        let found = kinds(|node| _ = node.broken_files.insert(file.into(), Ok(text.into()))).await;
        assert_eq!(found[0], Kind::Unreadable, "{file}");
    }
    let no_description: Change = |node| _ = node.broken_files.insert("node_desc".into(), Err(5));
    assert_eq!(kinds(no_description).await[0], Kind::Unreadable);
    let no_lanes: Change = |node| node.port().receive_lanes = 0;
    assert_eq!(kinds(no_lanes).await, [Kind::Unreadable]);
}

#[tokio::test(start_paused = true)]
async fn a_description_without_a_host_name_is_found_however_it_is_spelt() {
    let unnamed = [
        "",
        " hfi1_0",
        "hfi1_0",
        "(none)",
        "(none) hfi1_0",
        "LOCALHOST.localdomain",
        "localhost4 HFI-1",
    ];
    let named = ["n1", "42 hfi1_0", "localhost-rack7 hfi1_0", "nonet hfi1_0"];
    for description in unnamed.into_iter().chain(named) {
        let found = kinds(|node| node.adapters[0].node_description = description.to_owned()).await;
        assert_eq!(
            found == [Kind::NodeDescription],
            unnamed.contains(&description),
            "{description}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn sysfs_alone_shows_a_link_that_trained_narrow_or_slow() {
    let cases: [(Kind, Change); 2] = [
        (Kind::LinkNarrow, |node| node.port().trained_lanes = 3),
        (Kind::LinkSlow, |node| node.port().speed_mask = 1),
    ];
    for (kind, change) in cases {
        let found = Rig::reading(Source::Sysfs, node_where(change)).findings().await;
        assert!(matches!(&found[..], [it] if it.kind == kind), "{found:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_port_in_init_may_be_in_quarantine_and_the_advice_finds_its_cable() {
    let advice = &found(|node| node.port().state = PortState::INIT).await[0].advice;
    for part in ["quarantine", "0x0011750102de0000 port 1", "`opaportconfig -h 1 -p 1 ledon`"] {
        assert!(advice.contains(part), "{advice}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_dead_link_keeps_its_neighbour_and_cable_and_a_lost_card_drains_nothing() {
    let rig = Rig::new(SimulatedNode::with_adapters(2));
    rig.scrape().await;
    rig.port(|port| (port.go_down(36), port.cable = None));
    let finding = r#"finding{finding="port-down",severity="warning",device="hfi1_0",port="1",
        neighbor_guid="0x0011750102de0000",neighbor_port="1",cable_serial="SIM00000"}"#;
    let scrape = rig.scrape().await;
    assert_eq!(scrape.value(&finding.replace(char::is_whitespace, "")), Some(1.0));
    assert_eq!(scrape.value("health"), Some(1.0));

    rig.simulator.change(|node| node.adapters.remove(0));
    let found = rig.findings().await;
    assert!(
        matches!(&found[..], [it] if (it.kind, it.severity) == (Kind::AdapterGone, Severity::Warning))
    );
}

fn line(tree: &Tree, flags: &[&str]) -> String {
    String::from_utf8(tree.run(&[&["check", "--source=sysfs"], flags].concat()).stdout).unwrap()
}

#[test]
fn a_virtual_function_needs_no_driver() {
    let tree = Tree::of(node_where(|node| node.driverless.push("0000:18:00.1".to_owned())));
    assert!(line(&tree, &[]).contains("FAILED"));
    symlink("../0000:18:00.0", tree.path("sys/bus/pci/devices/0000:18:00.1/physfn")).unwrap();
    assert!(line(&tree, &[]).contains("OK"));
}

#[test]
fn a_pcie_link_above_the_card_counts_if_it_carries_less_and_a_capture_has_it() {
    for (speed, lanes, is_slow) in [("2.5", 16, true), ("8.0", 8, true), ("16.0", 8, false)] {
        let tree = Tree::of(SimulatedNode::with_adapters(1));
        let (bus, way) =
            (tree.path("sys/bus/pci/devices"), "0000:00:03.0/0000:17:00.0/0000:18:00.0");
        let place = tree.path("sys/devices/pci0000:00").join(way);
        fs::create_dir_all(place.parent().unwrap()).unwrap();
        fs::rename(bus.join("0000:18:00.0"), &place).unwrap();
        for function in place.ancestors().take(3) {
            symlink(function, bus.join(function.file_name().unwrap())).unwrap();
        }
        fs::write(bus.join("0000:00:03.0/current_link_speed"), format!("{speed} GT/s PCIe"))
            .unwrap();
        fs::write(bus.join("0000:00:03.0/current_link_width"), lanes.to_string()).unwrap();
        let verdict = line(&tree, &[]);
        assert_eq!(
            verdict.contains("WARNING: hfi1_0: the PCIe link above it, at 0000:00:03.0"),
            is_slow
        );
        tree.run(&["capture", "--output=node.tar"]);
        assert_eq!(line(&tree, &["--replay=node.tar"]), verdict);
    }
}

#[test]
fn slurm_passing_on_a_users_limit_is_a_notice_that_no_capture_shows() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    let conf = tree.path("slurm.conf");
    fs::write(tree.path("proc/1234/cmdline"), format!("slurmd\0-f\0{}\0", conf.display())).unwrap();
    fs::write(&conf, format!("{}Include more.conf\n", "# A long file of secrets\n".repeat(500)))
        .unwrap();
    for (more, expected) in [("", "FAILED"), ("PropagateResourceLimitsExcept=MEMLOCK", "OK")] {
        fs::write(tree.path("more.conf"), more).unwrap();
        assert!(line(&tree, &[]).contains("OK"));
        assert!(line(&tree, &["--fail-on=memlock-propagated"]).contains(expected), "{more}");
    }
    assert!(!String::from_utf8_lossy(&tree.run(&["capture"]).stdout).contains("secrets"));
}

#[test]
fn the_manual_has_the_table() {
    let page = shipped::read("docs/findings.md");
    let (text, _) = page.split_once("| Finding |").unwrap();
    assert_current(
        "docs/findings.md",
        &(text.to_owned() + &omnipath_exporter::health::reference()),
    );
}

#[test]
fn every_alert_that_one_node_can_decide_has_a_finding() {
    let of_several = ["Outage", "Manager", "Skew", "IPoIB", "Exporter", "Textfile", "RulesMissing"];
    let alerts = shipped::alerts();
    let names = alerts.iter().map(|rule| shipped::text(rule, "/alert").trim_prefix("OmniPath"));
    for name in names.filter(|name| !of_several.iter().any(|part| name.contains(part))) {
        assert!(Kind::VARIANTS.iter().any(|kind| kind.row().alerts.contains(&name)), "{name}");
    }
}
