//! The rules and dashboards on a real Prometheus and Alertmanager, over a simulated fleet.
//! See docs/monitoring.md.

mod agreement;
#[path = "../support/mod.rs"]
mod support;
mod tools;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use support::alertmanager::Alertmanager;
use support::pace::Pace;
use support::shipped::{list, panel_queries, text};
use support::{Prometheus, eventually};
use tools::{Fleet, LINK_FAULTS, Monitor, NODE_FAULTS};

const PACE: Pace = Pace(30);
const PATIENCE: Duration = Duration::from_secs(240);

#[test]
fn each_fault_raises_its_alert_alone_and_every_panel_has_data() {
    let fleet = Fleet::start(40, PACE);
    let monitor = Monitor::start(&fleet, PACE);
    let faults: Vec<_> = LINK_FAULTS.iter().chain(NODE_FAULTS).collect();
    let planted = fleet.plant(&faults);
    let mut expected = Monitor::expected(&planted);
    let blind = fleet.members.last().unwrap();
    blind.simulator.change(|node| (node.denies_umad, node.has_opapmaquery) = (true, false));
    expected.insert((String::new(), "OmniPathLinkQualityUnavailable".to_owned()));

    let deadline = Instant::now() + PATIENCE;
    while !monitor.ever_fired().is_superset(&expected) && Instant::now() < deadline {
        std::thread::sleep(PACE.scrape_interval());
    }
    let fired = monitor.ever_fired();
    assert!(
        fired == expected,
        "differ in {:?}",
        fired.symmetric_difference(&expected).collect::<Vec<_>>()
    );
    monitor.assert_no_rule_failed();

    for alert in list(&monitor.prometheus.api("alerts", &[]), "/alerts") {
        let description = text(alert, "/annotations/description");
        println!("{description}");
        assert!(!description.contains('<') && !description.contains("  "), "{alert}");
        let node = text(alert, "/labels/instance");
        assert!(description.contains(node), "{alert}");
        let is_about_a_link = alert["labels"]["switch_port"].is_string();
        for member in fleet.members.iter().filter(|it| is_about_a_link && it.name == node) {
            let cabling = format!("Switch {}, cable {}.", member.switch_port, member.cable_serial);
            assert!(description.ends_with(&cabling), "{alert}");
        }
    }

    let on_links = planted[..LINK_FAULTS.len()].iter().map(|(member, _)| &member.name);
    let worklist = monitor.worklist();
    assert_eq!(BTreeSet::from_iter(&worklist[..LINK_FAULTS.len()]), on_links.collect());

    for query in panel_queries() {
        let has_data = planted.iter().any(|(member, _)| monitor.run(&query, &member.name) > 0);
        assert!(has_data, "{} has no data from {}", query.title, query.expression);
    }
}

#[test]
fn a_dead_switch_notifies_once_and_hides_no_other_port() {
    // Slower, so that a busy machine cannot use up the switch alert's head start.
    let pace = Pace(10);
    let fleet = Fleet::start(40, pace);
    let alertmanager = Alertmanager::start(pace);
    let prometheus = Prometheus::with_rules(fleet.targets(), pace, Some(&alertmanager));
    prometheus.wait_for(r#"count(omnipath:port_link:info{neighbor_guid!=""}) == 40"#);
    // The second switch has the last eight nodes.
    for member in &fleet.members[31..] {
        member.simulator.change(|node| node.port().go_down(36));
    }

    eventually("eight ports to be inhibited", PATIENCE, || {
        (alertmanager.inhibited() == 8).then_some(())
    });
    alertmanager.wait_for("OmniPathSwitchOutage");
    alertmanager.wait_for("OmniPathPortDown");
    let notified = alertmanager.notified();
    let nodes: BTreeSet<_> = notified.iter().map(|alert| text(alert, "/labels/instance")).collect();
    assert_eq!(nodes, BTreeSet::from(["", "node0032"]), "{notified:?}");
}
