//! The rules and dashboards on a real Prometheus and Alertmanager, over a simulated fleet.
//! See docs/monitoring.md.

mod agreement;
mod days;
mod promtool;
#[path = "../support/mod.rs"]
mod support;
mod tools;
mod victoria_metrics;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use support::Prometheus;
use support::alertmanager::Alertmanager;
use support::pace::Pace;
use support::shipped::{PanelQuery, list, panel_queries, text};
use tools::{Fleet, LINK_FAULTS, Monitor, NODE_FAULTS};

const PACE: Pace = Pace(30);
const PATIENCE: Duration = Duration::from_secs(240);

#[test]
fn each_fault_raises_its_alert_alone_and_every_panel_has_data() {
    let fleet = Fleet::start(40, PACE);
    let monitor = Monitor::start(&fleet, PACE, None);
    let faults: Vec<_> = LINK_FAULTS.iter().chain(NODE_FAULTS).collect();
    let planted = fleet.plant(&faults);
    let mut expected = Monitor::expected(&planted);
    let blind = fleet.members.last().unwrap();
    blind.simulator.change(|node| (node.denies_umad, node.has_opapmaquery) = (true, false));
    expected.insert((String::new(), "OmniPathLinkQualityUnavailable".to_owned()));
    fleet.members[0].simulator.change(|node| {
        let switches = &mut node.port().fabric.switches;
        // Between two switches; at the switch's end alone; and on the link whose node has lost a lane.
        switches.port("edge02", 48).lanes = 3;
        switches.port("edge02", 4).quality = 2;
        switches.port("edge01", 6).lanes = 3;
    });
    let seen_by_switches =
        [("spine01", "OmniPathLaneLost"), ("node0036", "OmniPathLinkQualityBad")];
    expected.extend(seen_by_switches.map(|(end, alert)| (end.to_owned(), alert.to_owned())));

    assert_fires_exactly(&monitor, &expected);
    let lost_lanes = monitor.prometheus.query(r#"ALERTS{alertname="OmniPathLaneLost"}"#);
    assert_eq!(lost_lanes.len(), 2, "{lost_lanes:?}");

    for alert in list(&monitor.prometheus.api("alerts", &[]), "/alerts") {
        let description = text(alert, "/annotations/description");
        println!("{description}");
        assert!(!description.contains('<') && !description.contains("  "), "{alert}");
        let node = text(alert, "/labels/instance");
        assert!(description.contains(node), "{alert}");
        let is_about_a_link = alert["labels"]["neighbor_guid"].is_string();
        for member in fleet.members.iter().filter(|it| is_about_a_link && it.name == node) {
            let cabling = format!("Switch {}, cable {}.", member.switch_port, member.cable_serial);
            assert!(description.ends_with(&cabling), "{alert}");
        }
    }

    let on_links = planted[..LINK_FAULTS.len()].iter().map(|(member, _)| &*member.name);
    let on_links = BTreeSet::from_iter(on_links.chain(seen_by_switches.map(|(end, _)| end)));
    let worklist = monitor.worklist();
    assert_eq!(
        BTreeSet::from_iter(worklist[..on_links.len()].iter().map(String::as_str)),
        on_links
    );

    for query in panel_queries() {
        let has_data = planted.iter().any(|(member, _)| monitor.run(&query, &member.name) > 0);
        assert!(has_data, "{} has no data from {}", query.title, query.expression);
    }
}

fn assert_fires_exactly(monitor: &Monitor, expected: &BTreeSet<(String, String)>) {
    let deadline = Instant::now() + PATIENCE;
    while !monitor.ever_fired().is_superset(expected) && Instant::now() < deadline {
        std::thread::sleep(PACE.scrape_interval());
    }
    let fired = monitor.ever_fired();
    assert!(
        fired == *expected,
        "differ in {:?}",
        Vec::from_iter(fired.symmetric_difference(expected))
    );
    monitor.assert_no_rule_failed();
}

#[test]
fn a_fleet_of_all_three_families_fills_the_panels_and_raises_just_its_faults() {
    let fleet = Fleet::mixed(33, PACE);
    let monitor = Monitor::start(&fleet, PACE, None);
    let on_omni_path = [
        "LinkQualityBad",
        "LinkFlapping",
        "LaneLost",
        "LinkErrors",
        "OpticalPowerLow",
        "CableHot",
        "PortDown",
        "DriverSkew",
    ];
    let on_infiniband = ["LinkFlapping", "LinkErrors", "PCIeNarrow", "PortDown"];
    let mut planted = Vec::new();
    for (family, alerts) in
        [&on_omni_path[..], &on_omni_path, &on_infiniband].into_iter().enumerate()
    {
        // The first of each family stays healthy.
        for (member, alert) in fleet.members[3 + family..].iter().step_by(3).zip(alerts) {
            let fault =
                LINK_FAULTS.iter().chain(NODE_FAULTS).find(|it| it.alert == *alert).unwrap();
            member.simulator.change(fault.apply);
            planted.push((member, fault));
        }
    }
    assert_fires_exactly(&monitor, &Monitor::expected(&planted));

    let lacking = |member: usize| {
        let queries = panel_queries().into_iter();
        let (full, empty): (Vec<_>, Vec<_>) =
            queries.partition(|it| monitor.run(it, &fleet.members[member].name) > 0);
        let titles =
            |queries: Vec<PanelQuery>| BTreeSet::from_iter(queries.into_iter().map(|it| it.title));
        &titles(empty) - &titles(full)
    };
    // A healthy CN5000 leaves out the counters that it has not been seen to fill.
    let unproven = [
        "CRC errors",
        "Errors in 15",
        "Link-downs",
        "ECN received",
        "Discards",
        "waiting",
        "InfiniBand",
    ];
    let blank = &lacking(1) - &lacking(0);
    assert!(blank.iter().all(|title| unproven.iter().any(|it| title.contains(it))), "{blank:?}");
    let blank = lacking(2);
    for panel in
        ["State", "Capacity", "Throughput", "PCIe", "Errors in 15", "symbol errors", "Link-downs"]
    {
        assert!(!blank.iter().any(|title| title.contains(panel)), "{panel}");
    }
    let share = "rate(omnipath_port_transmit_bytes_total{instance=\"node0002\",port=\"2\"}[10s]) / omnipath_port_capacity_bytes_per_second";
    let share = monitor.prometheus.query(share)[0].value;
    assert!((0.02..0.2).contains(&share), "{share} of 400 Gb/s");
}

#[test]
fn a_bad_cable_and_a_dead_switch_each_send_one_message() {
    // Slower, so that a busy machine cannot part what happens together.
    let pace = Pace(15);
    let fleet = Fleet::start(40, pace);
    let alertmanager = Alertmanager::start(pace);
    let prometheus = Prometheus::with_rules(fleet.targets(), pace, Some(&alertmanager));
    prometheus.wait_for("omnipath:fabric_nodes:count == 40");
    // With all that a rule or a panel does not read left out.
    assert!(prometheus.query("omnipath_port_engine_receive_bytes_total").is_empty());
    // The second switch has the last eight nodes.
    for member in &fleet.members[32..] {
        member.simulator.change(|node| node.port().go_down(36));
    }
    let signs = ["LinkQualityBad", "LaneLost", "LinkErrors", "OpticalPowerLow"];
    for fault in LINK_FAULTS.iter().filter(|fault| signs.contains(&fault.alert)) {
        fleet.members[6].simulator.change(fault.apply);
    }

    prometheus
        .wait_up_to(PATIENCE, r#"ALERTS{alertname="OmniPathOpticalPowerLow",alertstate="firing"}"#);
    std::thread::sleep(pace.shorten(Duration::from_mins(7)));
    let mut messages = alertmanager.messages();
    messages.sort();
    let manual = "Runbook: file:///usr/share/doc/omnipath-exporter/docs/runbook.md";
    assert_eq!(
        messages,
        [
            format!(
                "Many Omni-Path ports are down on one switch.\n\
            8 ports on switch edge02 are down, flapping or stuck in Init.\n\
            Do: Check the switch before any cable.\n{manual}#omnipathswitchoutage"
            ),
            format!(
                "Omni-Path link of node0007\nNode: node0007, hfi1_0 port 1\nRack: r1\nSwitch: edge01 port 7\n\
            Cable: SIM4100222, 10 m\nFault: Omni-Path: bad link quality.\n\
            Do: Fix it soon. Reseat the cable at both ends, and replace it if that does not help.\n\
            {manual}#omnipathlinkqualitybad"
            ),
        ]
    );
}
