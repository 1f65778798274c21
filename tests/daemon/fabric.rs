//! The whole fabric: what is read, when, and which findings its links get.

use std::path::Path;

use omnipath_exporter::collectors;
use omnipath_exporter::commands::{check, dump};
use omnipath_exporter::decode::mad::Query;
use omnipath_exporter::health::{Kind, Policy, Status};
use omnipath_exporter::model::{CounterId, Lid, PortState};
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{MadFault, SimulatedNode, SimulatedSwitches};

use crate::program::Daemon;
use crate::rig::{Rig, node_where, pass, settings_with};
use crate::support::{Exposition, Sample};

/// Longer than from one sweep to the reading of the next.
const SWEEP: u64 = 25;
const UPLINK: &str = r#"switch_guid="0x0011750102de0000",port="47""#;
const SUCCESS: &str = r#"collector_success{collector="fabric"}"#;
const NONE: [&str; 0] = [];

fn settings() -> Settings {
    settings_with(collectors::fabric::COLLECTOR)
}

fn master() -> SimulatedNode {
    node_where(|node| node.port().become_master(SimulatedSwitches::fat_tree(2, 2, 2)))
}

async fn started(settings: Settings) -> Rig {
    let rig = Rig::with(master(), settings);
    assert_eq!(findings(&rig.scrape_after(SWEEP).await), NONE);
    rig
}

async fn after(rig: &Rig, change: impl FnOnce(&mut SimulatedSwitches)) -> Exposition {
    rig.port(|port| change(&mut port.fabric.switches));
    rig.scrape_after(SWEEP).await
}

fn count(switches: &mut SimulatedSwitches, name: &str, port: u8, counter: &str, more: u64) {
    switches.port(name, port).counts.push((CounterId::named(counter), more, 0));
}

fn unlink(switches: &mut SimulatedSwitches, name: &str, port: u8) {
    let gone = switches.ports.remove(&switches.end(name, port)).unwrap();
    switches.ports.remove(&gone.peer);
}

fn findings(scrape: &Exposition) -> Vec<String> {
    let labels =
        ["finding", "severity", "neighbor_name", "neighbor_port", "node_name", "cable_label"];
    let words = |it: &Sample| labels.map(|key| it.labels[key].as_str()).join(" ").trim().to_owned();
    scrape.select(r#"finding{scope="fabric"}"#).into_iter().map(words).collect()
}

#[test]
fn the_demo_has_one_bad_link_between_two_switches() {
    let scrape = Daemon::demo(&["--collector.fabric"]).wait_for("fabric_switches", 4.0);
    let expected =
        ["link-quality-bad critical edge02 47 spine02", "lane-lost warning edge02 47 spine02"];
    assert_eq!(findings(&scrape)[..2], expected);
    assert_eq!(scrape.value("health"), Some(0.0));
}

#[tokio::test(start_paused = true)]
async fn each_port_has_thirteen_series_and_each_sweep_is_read_once_however_often_we_scrape() {
    let rig = started(settings()).await;
    let scrape = rig.scrape().await;
    assert_eq!(scrape.text.lines().filter(|line| line.contains(UPLINK)).count(), 13);
    assert_eq!(scrape.select("fabric_port_info").len(), 12);
    assert_eq!(
        scrape.label(&format!("fabric_port_info{{{UPLINK}}}"), "neighbor_name"),
        Some("spine02")
    );

    let before = rig.queries("umad0/PortCounters");
    for _ in 0..100 {
        rig.scrape().await;
    }
    let readings = (rig.queries("umad0/PortCounters") - before) / 12;
    assert!((9..=11).contains(&readings), "{readings}");
}

#[test]
fn the_counters_that_we_ask_for_are_not_those_that_administrators_clear() {
    use omnipath_exporter::decode::mad::{Destination, Request, Route};
    let route = Route { destination: Destination::Lid(1), service_level: 0, p_key_index: 2 };
    let query = Query::PortCounters { sweep: u64::MAX, lid: Lid(u32::MAX), port: u8::MAX };
    let mad = Request { query, route, port: 0, transaction: 1 }.to_bytes();
    assert_eq!((mad[3], &mad[56 + 8..][..4]), (0x01, &[0; 4][..]), "a Get, with no flags");
}

#[tokio::test(start_paused = true)]
async fn a_standby_an_ordinary_node_and_the_commands_ask_nothing() {
    let changes: [fn(&mut SimulatedNode); 2] =
        [|node| node.port().sm_lid += 1, |node| node.port().runs_manager = false];
    for change in changes {
        let rig = started(settings()).await;
        rig.simulator.change(change);
        pass(SWEEP).await;
        let asked = rig.queries("umad0/ImageInfo");
        let scrape = rig.scrape_after(SWEEP).await;
        assert!(!scrape.text.contains("omnipath_fabric_") && scrape.value(SUCCESS) == Some(1.0));
        assert_eq!(rig.queries("umad0/ImageInfo"), asked);
    }
    let rig = Rig::new(master());
    check::run(rig.environment.clone(), settings(), &Policy::default()).await;
    assert!(
        !dump::run(rig.environment.clone(), settings(), &Policy::default())
            .await
            .contains("fabric")
    );
    assert_eq!(rig.queries("umad0/ImageInfo"), 0);
}

#[tokio::test(start_paused = true)]
async fn a_link_has_each_finding_once_and_none_counts_against_this_host() {
    let policy = Policy {
        ignore: vec![Kind::LinkSlow],
        limits: vec![(Kind::LinkErrors, 5.0)],
        ..Policy::default()
    };
    let rig = Rig::judging(master(), settings(), policy.clone());
    pass(SWEEP).await;
    let scrape = after(&rig, |it| {
        for (name, port, quality) in [("edge01", 47, 3), ("spine02", 1, 2)] {
            (it.port(name, port).quality, it.port(name, port).lanes) = (quality, 3);
            count(it, name, port, "link_downed", 3);
        }
        count(it, "edge01", 1, "receive_errors", 6);
        count(it, "edge01", 2, "receive_errors", 5);
        it.port("edge01", 48).speed_mask = 1;
        it.port("edge02", 1).state = PortState::INIT;
        count(it, "spine01", 2, "local_link_integrity_errors", 1_000_000);
    });
    let scrape = scrape.await;
    assert_eq!(
        findings(&scrape),
        [
            "link-errors warning edge01 1 node0001 hfi1_0",
            "link-quality-bad critical edge01 47 spine02",
            "flapping critical edge01 47 spine02",
            "lane-lost warning edge01 47 spine02",
            "port-down warning edge02 1 node0003 hfi1_0",
            "replays-high warning edge02 48 spine01",
        ]
    );
    assert_eq!(scrape.value("health"), Some(0.0));
    assert_eq!(check::run(rig.environment.clone(), settings(), &policy).await.status, Status::Ok);
}

#[tokio::test(start_paused = true)]
async fn a_node_that_reboots_and_counters_that_are_cleared_are_no_fault() {
    let mut node = master();
    count(&mut node.port().fabric.switches, "edge01", 47, "receive_errors", 900);
    let rig = Rig::with(node, settings());
    for _ in 0..4 {
        let rebooted = after(&rig, |it| {
            count(it, "edge01", 1, "link_downed", 2);
            count(it, "edge01", 1, "receive_errors", 4);
        });
        assert_eq!(findings(&rebooted.await), NONE);
    }
    let scrape =
        after(&rig, |it| (it.port("edge01", 47).counts.clear(), unlink(it, "edge01", 1)).0);
    assert_eq!(findings(&scrape.await), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_link_between_switches_that_goes_is_down_until_a_port_has_another() {
    let rig = started(settings()).await;
    let scrape = after(&rig, |it| unlink(it, "edge01", 47)).await;
    assert_eq!(findings(&scrape), ["port-down warning edge01 47 spine02"]);
    let scrape = after(&rig, |it| it.link(it.end("edge01", 47), it.end("spine02", 9))).await;
    assert_eq!(findings(&scrape), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_reading_that_is_not_whole_or_is_old_shows_no_port() {
    let faults: [fn(&mut SimulatedNode); 5] = [
        |node| node.port().fabric.fault = Some(MadFault::Dropped),
        |node| node.port().fabric.fault = Some(MadFault::Truncated),
        // The sweep has left the manager's memory.
        |node| node.port().fabric.switches.port("spine02", 2).refusal = Some(0x0f00),
        |node| node.port().fabric.switches.stopped_at = Some(SWEEP),
        |node| node.denies_umad = true,
    ];
    for fault in faults {
        let rig = started(settings()).await;
        rig.simulator.change(fault);
        let scrape = rig.scrape_after(5 * SWEEP).await;
        assert!(
            !scrape.text.contains("omnipath_fabric_port") && scrape.value(SUCCESS) == Some(0.0)
        );
        assert!(scrape.select(r#"finding{collector="fabric"}"#).is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn a_port_that_the_sweep_missed_lacks_only_its_counters() {
    let rig = started(settings()).await;
    let scrape = after(&rig, |it| {
        it.port("edge01", 47).refusal = Some(0x1100);
        it.quarantined.push(it.end("edge02", 9));
        it.port("edge02", 47).speed_mask = 8;
    });
    let scrape = scrape.await;
    assert_eq!(scrape.text.lines().filter(|line| line.contains(UPLINK)).count(), 3);
    assert_eq!(scrape.select("fabric_port_link_quality").len(), 11);
    assert_eq!(scrape.select("fabric_port_receive_bytes_total").len(), 10, "one has no known unit");
    assert_eq!(scrape.value("fabric_silent_nodes"), Some(1.0));
    assert_eq!(scrape.label(r#"fabric_quarantined_info{port="9"}"#, "reason"), Some("spoofing"));
}

/// The first end of each link goes by its GUID, and the other by its name.
fn topology(summary: &str) -> String {
    let mut tree = SimulatedSwitches::fat_tree(2, 2, 2);
    tree.ports.retain(|end, port| !port.is_to_switch || *end < port.peer);
    let links = tree.ports.iter().enumerate().map(|(index, (end, port))| {
        let name = &tree.nodes.iter().find(|it| it.guid == port.peer.guid).unwrap().name;
        let number = port.is_to_switch.then(|| format!("<PortNum>{}</PortNum>", port.peer.port));
        format!(
            "<Link id=\"x\"><Port><NodeGUID>{}</NodeGUID><PortNum> {} </PortNum></Port>
            <Cable><CableLabel>L&amp;{index}</CableLabel></Cable>
            <Port><NodeDesc>{name}</NodeDesc>{}</Port></Link>\n",
            end.guid,
            end.port,
            number.unwrap_or_default(),
        )
    });
    format!(
        "<?xml version=\"1.0\"?>\n<Report><{summary}>\n{}</{summary}></Report>",
        String::from_iter(links)
    )
}

fn with_topology(file: &Path) -> Settings {
    Settings { topology_files: vec![file.to_owned()], ..settings() }
}

#[tokio::test(start_paused = true)]
async fn links_are_held_to_the_topology_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let as_windows_saves_it = format!("\u{feff}{}", topology("LinkSummary").replace('\n', "\r\n"));
    std::fs::write(&file, as_windows_saves_it).unwrap();
    let rig = started(with_topology(file.path())).await;
    let scrape = after(&rig, |it| {
        it.port("edge01", 47).quality = 3;
        unlink(it, "edge02", 47);
        unlink(it, "edge02", 1);
        it.link(it.end("edge02", 9), it.end("node0003 hfi1_0", 1));
        unlink(it, "edge02", 2);
        it.nodes.pop();
    });
    assert_eq!(
        findings(&scrape.await),
        [
            "link-quality-low warning edge01 47 spine02 L&2",
            "link-missing info edge02 2 node0004 hfi1_0 L&5",
            "link-miscabled warning edge02 9 node0003 hfi1_0 L&4",
            "link-missing warning edge02 47 spine02 L&6",
        ]
    );
}

#[tokio::test(start_paused = true)]
async fn a_file_of_external_links_need_not_have_those_inside_a_chassis() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, topology("ExternalLinkSummary")).unwrap();
    let rig = started(with_topology(file.path())).await;
    let scrape = after(&rig, |it| it.link(it.end("spine01", 9), it.end("spine02", 9))).await;
    assert_eq!(findings(&scrape), ["link-unexpected warning spine01 9 spine02"]);
    let scrape = after(&rig, |it| it.nodes[3].system_guid = it.nodes[2].system_guid).await;
    assert_eq!(findings(&scrape), NONE);
}

#[test]
fn a_bad_topology_file_is_named_with_its_fault_and_costs_only_its_own_findings() {
    let good = topology("LinkSummary");
    let cases = [
        (good.replace("</Cable>", ""), "line "),
        (good.replace(" 47 ", "470"), "Link number 3 has \"470\" for a PortNum"),
        (good.replace("NodeGUID>", "Guid>"), "has a Port without NodeGUID"),
        (good.replace("LinkSummary", "Links"), "it has no Link in a LinkSummary"),
        (good.replace("02de", "0bad").replace("spine", "core"), "no topology file names a switch"),
        (" ".repeat(65 << 20), "not a regular file of up to 64 MiB"),
    ];
    for (text, complaint) in cases {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let flag = format!("--fabric.topology={}", file.path().display());
        let daemon = Daemon::demo(&["--collector.fabric", &flag]);
        let scrape = daemon.wait_for("fabric_switches", 4.0);
        assert!(
            daemon.wait_for_log("collector fabric is failing").contains(complaint),
            "{complaint}"
        );
        assert_eq!(scrape.value(SUCCESS), Some(0.0));
        assert!(findings(&scrape).iter().all(|it| it.contains("edge02 47")), "{complaint}");
    }
}
