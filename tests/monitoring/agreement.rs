//! One table of faults, judged by `check` and by the alert rules.
//!
//! Each plays on a simulated node with a daemon. promtool gets that daemon's scrapes, and `check`
//! looks at the same node at the end.

use std::io::{Seek, Write};
use std::process::Command;
use std::time::Duration;

use omnipath_exporter::collectors::memlock::Limit;
use omnipath_exporter::commands::check;
use omnipath_exporter::health::{Judge, Policy, Status};
use omnipath_exporter::metrics;
use omnipath_exporter::model::{CounterId, PortState};
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{SimulatedAdapter, SimulatedNode, SimulatedPort, Simulator};
use serde_json::{Value, json};

use crate::promtool::{self, Series};
use crate::support::Exposition;

const FAULT_BEGINS: u64 = 10;
/// The fault has then outlasted the hold time of every alert above `info`.
const LAST_MINUTE: u64 = 40;

struct Scenario {
    name: &'static str,
    /// Changes one healthy adapter into the node as it has always been.
    node: fn(&mut SimulatedNode),
    /// Runs once a minute, with the minutes since the fault began.
    fault: fn(&mut SimulatedNode, u64),
    expect_ports: Option<usize>,
    status: Status,
    /// Without `OmniPath`, and without those of severity `info`.
    alerts: &'static [&'static str],
}

const HEALTHY: Scenario = Scenario {
    name: "healthy",
    node: |_| {},
    fault: |_, _| {},
    expect_ports: None,
    status: Status::Ok,
    alerts: &[],
};

const fn fault(
    name: &'static str,
    status: Status,
    alerts: &'static [&'static str],
    fault: fn(&mut SimulatedNode, u64),
) -> Scenario {
    Scenario { name, fault, status, alerts, ..HEALTHY }
}

impl Scenario {
    const fn on(self, node: fn(&mut SimulatedNode)) -> Self {
        Self { node, ..self }
    }

    const fn expecting(self, ports: usize) -> Self {
        Self { expect_ports: Some(ports), ..self }
    }
}

#[rustfmt::skip]
const SCENARIOS: &[Scenario] = &[
    HEALTHY,
    Scenario { name: "no card", ..HEALTHY }.on(|node| node.adapters.clear()),
    Scenario { name: "a second port never cabled", ..HEALTHY }.on(uncabled_second_adapter),
    fault("quality 4", Status::Ok, &[], |node, _| node.port().quality = 4),
    fault("all contexts in use", Status::Ok, &[], |node, _| node.adapters[0].free_contexts = 0),
    fault("a few replays", Status::Ok, &[], |node, _| count(node, "local_link_integrity_errors", 2)),
    fault("two link-downs", Status::Ok, &[], |node, minute| flap(node, minute, 2)),

    fault("quality 3", Status::Warning, &["LinkQualityMarginal"], |node, _| node.port().quality = 3),
    fault("a lost lane", Status::Warning, &["LaneLost"], |node, _| node.port().receive_lanes = 3),
    fault("trained narrow", Status::Warning, &["LinkNarrow"], |node, _| train_narrow(node.port())),
    fault("trained slow", Status::Warning, &["LinkSlow"], |node, _| node.port().speed_mask = 1),
    fault("narrow PCIe", Status::Warning, &["PCIeNarrow"], |node, _| node.adapters[0].pcie_lanes = 8),
    fault("slow PCIe", Status::Warning, &["PCIeSlow"], |node, _| node.adapters[0].pcie_gigatransfers = 5.0),
    fault("limited memlock", Status::Warning, &["MemlockLimited"], |node, _| node.slurmd_memlock = Some(Limit::Bytes(65536))),

    fault("link down", Status::Failed, &["PortDown"], |node, _| node.port().go_down(36)),
    fault("stuck in Init", Status::Failed, &["PortDown"], |node, _| node.port().state = PortState::INIT),
    fault("the only port never cabled", Status::Failed, &["PortDown"], |_, _| {})
        .on(|node| *node.port() = SimulatedPort::uncabled(0)),
    fault("quality 2", Status::Failed, &["LinkQualityBad"], |node, _| node.port().quality = 2),
    fault("quality 1", Status::Failed, &["LinkQualityBad"], |node, _| node.port().quality = 1),
    fault("three link-downs", Status::Failed, &["LinkFlapping"], |node, minute| flap(node, minute, 3)),
    fault("no driver", Status::Failed, &["DriverMissing"], |node, _| unload_driver(node)),
    fault("one of two expected rails down", Status::Failed, &["PortDown"], |node, _| node.port().go_down(36))
        .on(second_adapter).expecting(2),
    fault("an expected adapter gone", Status::Failed, &["AdapterGone"], |node, _| node.adapters.clear())
        .expecting(1),

    fault("no access to umad", Status::Unknown, &["LinkQualityUnavailable"], |node, _| node.denies_umad = true),

    fault("one of two rails down", Status::Warning, &["PortDown"], |node, _| node.port().go_down(36))
        .on(second_adapter),
    fault("an adapter gone", Status::Warning, &["AdapterGone"], |node, _| node.adapters.clear()),
    fault("a hot adapter", Status::Warning, &["AdapterHot"], |node, _| node.adapters[0].celsius = 106.0),
    fault("a hot cable", Status::Warning, &["CableHot"], |node, _| node.port().cable.as_mut().unwrap().celsius = 72.0),
    fault("little light", Status::Warning, &["OpticalPowerLow"], |node, _| node.port().cable.as_mut().unwrap().receive_microwatts[2] = 20),
    fault("new receive errors", Status::Warning, &["LinkErrors"], |node, _| count(node, "receive_errors", 50)),
    fault("new constraint errors", Status::Warning, &["ConstraintErrors"], |node, _| count(node, "receive_constraint_errors", 50)),
];

fn second_adapter(node: &mut SimulatedNode) {
    node.adapters.push(SimulatedAdapter::new(1));
}

fn uncabled_second_adapter(node: &mut SimulatedNode) {
    second_adapter(node);
    node.adapters[1].ports[0] = SimulatedPort::uncabled(1);
}

fn count(node: &mut SimulatedNode, counter: &str, more: u64) {
    node.port().counts[CounterId::named(counter)] += more;
}

fn flap(node: &mut SimulatedNode, minute: u64, times: u64) {
    if minute < times {
        node.port().go_down(1);
        node.port().come_up();
    }
}

fn train_narrow(port: &mut SimulatedPort) {
    (port.trained_lanes, port.transmit_lanes, port.receive_lanes) = (2, 2, 2);
}

fn unload_driver(node: &mut SimulatedNode) {
    node.driverless.extend(node.adapters.drain(..).map(|adapter| adapter.pci_address));
}

/// Gives a scrape for each minute, and the status of `check` after the last.
async fn play(scenario: &Scenario) -> (Vec<Exposition>, Status) {
    let simulator = Simulator::new(SimulatedNode::with_adapters(1));
    simulator.change(scenario.node);
    // Clones share their notes, as a daemon and a command share a directory.
    let environment = simulator.environment();
    let settings = Settings { poll_interval: Some(Duration::from_secs(20)), ..Settings::default() };
    let policy = Policy { expect_ports: scenario.expect_ports, ..Policy::default() };
    let daemon = Judge::new(environment.clone(), settings, policy.clone());
    let scrape_each_minute = async {
        let mut scrapes = Vec::new();
        for minute in 0..=LAST_MINUTE {
            if let Some(minute) = minute.checked_sub(FAULT_BEGINS) {
                simulator.change(|node| (scenario.fault)(node, minute));
            }
            tokio::time::sleep(Duration::from_mins(1)).await;
            let snapshot = daemon.snapshot(Duration::from_secs(8)).await;
            scrapes.push(Exposition::parse(&metrics::encode(snapshot, |_| true)));
        }
        scrapes
    };
    let scrapes = tokio::select! {
        scrapes = scrape_each_minute => scrapes,
        never = daemon.watch(tokio::time::sleep) => never,
    };
    (scrapes, check::run(environment, Settings::default(), &policy).await.status)
}

fn rule_test(scenario: &Scenario, scrapes: &[Exposition]) -> Value {
    let mut series = Series::new(scrapes.len() - 1);
    for (minute, scrape) in scrapes.iter().enumerate() {
        series.add(scrape, r#"instance="node1""#, minute);
    }
    let severity = if scenario.status == Status::Failed { "critical" } else { "warning" };
    let firing = |name| json!({"labels": format!(r#"{{alertname="OmniPath{name}",severity="{severity}"}}"#), "value": 1});
    // promtool quotes the expression when it fails, but not the name.
    let alerts = format!(
        r#"count by (alertname, severity) (ALERTS{{alertstate="firing",severity!="info"}}) # {}"#,
        scenario.name
    );
    let expected: Vec<_> = scenario.alerts.iter().map(firing).collect();
    series.with_tests(vec![promtool::test(&alerts, LAST_MINUTE as usize, &expected)])
}

#[tokio::test(start_paused = true)]
async fn check_and_the_rules_each_do_what_the_table_says() {
    let mut tests = Vec::new();
    for scenario in SCENARIOS {
        let (scrapes, status) = play(scenario).await;
        assert_eq!(status, scenario.status, "{}", scenario.name);
        tests.push(rule_test(scenario, &scrapes));
    }
    promtool::run(tests);
}

#[tokio::test(start_paused = true)]
async fn promtool_accepts_the_scrape_of_each_faulty_node() {
    let stuck = fault("a stuck counter", Status::Warning, &[], |node, _| {
        count(node, "uncorrectable_errors", 300)
    });
    for scenario in SCENARIOS.iter().chain([&stuck]) {
        let mut file = tempfile::tempfile().unwrap();
        let (scrapes, status) = play(scenario).await;
        let scrape = scrapes.last().unwrap();
        assert_eq!(scrape.value("health"), Some(f64::from(status as u8)), "{}", scenario.name);
        file.write_all(scrape.text.as_bytes()).and_then(|()| file.rewind()).unwrap();
        let promtool = Command::new("promtool").args(["check", "metrics"]).stdin(file).status();
        assert!(promtool.unwrap().success(), "{}", scenario.name);
    }
}
