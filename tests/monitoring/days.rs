//! Days that a real site has. Simulated nodes play each, and promtool runs the rules on their scrapes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use omnipath_exporter::health::{Judge, Kind, Policy};
use omnipath_exporter::metrics;
use omnipath_exporter::model::CounterId;
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{SimulatedAdapter, SimulatedCable, SimulatedNode, Simulator};
use serde_json::{Value, json};
use strum::VariantArray;

use crate::promtool::{self, Series};
use crate::support::{Exposition, shipped};

const MINUTES: usize = 60;
const NODES_PER_SWITCH: usize = 6;

struct Member {
    simulator: Simulator,
    exporter: Arc<Judge>,
    /// The labels of each target that scrapes it.
    targets: Vec<String>,
    is_silent: bool,
    /// The names that its scrapes lack, by their beginnings.
    lacks: &'static [&'static str],
}

impl Member {
    fn new(index: usize) -> Self {
        let mut node = SimulatedNode::with_adapters(1);
        node.port().neighbor_guid = 0xa + (index / NODES_PER_SWITCH) as u64;
        node.port().neighbor_port = (index % NODES_PER_SWITCH) as u8 + 1;
        (node.port().runs_manager, node.port().p_keys[2]) = (index == 0, 0xffff);
        let simulator = Simulator::new(node);
        let exporter = Self::boot(&simulator, Policy::default(), false);
        let targets = vec![format!(r#"instance="n{index}",job="opa""#)];
        Self { simulator, exporter, targets, is_silent: false, lacks: &[] }
    }

    fn boot(simulator: &Simulator, policy: Policy, asks_manager: bool) -> Arc<Judge> {
        let mut settings = Settings::default();
        settings.collectors.extend(
            asks_manager.then_some(omnipath_exporter::collectors::fabric_manager::COLLECTOR),
        );
        settings.collectors.retain(|it| !["diagnostics", "vl", "process"].contains(&it.name));
        Arc::new(Judge::new(simulator.environment(), settings, policy))
    }

    fn change(&self, change: impl FnOnce(&mut SimulatedNode)) {
        self.simulator.change(change);
    }

    fn flap(&self) {
        self.change(|node| (node.port().go_down(1), node.port().come_up()).0);
    }
}

struct Day(Series);

impl Day {
    /// `events` runs before each minute's scrapes.
    async fn play(nodes: usize, mut events: impl FnMut(usize, &mut [Member])) -> Self {
        let mut members: Vec<_> = (0..nodes).map(Member::new).collect();
        let mut series = Series::new(MINUTES);
        for minute in 0..=MINUTES {
            events(minute, &mut members);
            for member in &members {
                let snapshot = member.exporter.snapshot(Duration::from_secs(8)).await;
                let mut scrape = Exposition::parse(&metrics::encode(snapshot, |_| true));
                scrape.samples.retain(|it| {
                    !member.is_silent && !member.lacks.iter().any(|name| it.name.starts_with(name))
                });
                for target in &member.targets {
                    series.set(
                        format!("up{{{target}}}"),
                        minute,
                        u8::from(!member.is_silent).into(),
                    );
                    series.add(&scrape, target, minute);
                }
            }
            tokio::time::sleep(Duration::from_mins(1)).await;
        }
        Self(series)
    }

    /// In each span of minutes, exactly these warnings and critical alerts fire. No other ever does.
    #[track_caller]
    fn fires(&self, spans: &[(Range<usize>, &[&str])]) -> &Self {
        let by = "by (alertname, severity, cluster, instance, neighbor_guid)";
        let firing = r#"ALERTS{alertstate="firing",severity!="info"}"#;
        let samples = |alerts: &mut dyn Iterator<Item = &&str>| {
            let sample = |alert: &&str| {
                let (name, labels) = alert.split_once(' ').unwrap();
                let labels = labels
                    .replace("switch=", "neighbor_guid=0x000000000000000")
                    .replace("node=", "instance=");
                let labels = format!("alertname=OmniPath{name} severity={labels}")
                    .replace('=', "=\"")
                    .replace(' ', "\",");
                (labels.clone(), json!({"labels": format!("{{{labels}\"}}"), "value": 1}))
            };
            Vec::from_iter(BTreeMap::from_iter(alerts.map(sample)).into_values())
        };
        let mut tests: Vec<Value> = Vec::new();
        for (span, alerts) in spans {
            let expected = samples(&mut alerts.iter());
            tests.extend(span.clone().map(|minute| {
                promtool::test(&format!("count {by} ({firing})"), minute, &expected)
            }));
        }
        let ever = samples(&mut spans.iter().flat_map(|(_, alerts)| alerts.iter()));
        tests.push(promtool::test(
            &format!("group {by} (count_over_time({firing}[2h]))"),
            MINUTES,
            &ever,
        ));
        promtool::run(vec![self.0.with_tests(tests)]);
        self
    }

    #[track_caller]
    fn lists(&self, minute: usize, cables: &[&str]) {
        let sample =
            |serial| json!({"labels": format!(r#"{{cable_serial="{serial}"}}"#), "value": 1});
        let expected: Vec<_> = cables.iter().map(sample).collect();
        let test = promtool::test(
            "group by (cable_serial) (omnipath:port_symptom:rank)",
            minute,
            &expected,
        );
        promtool::run(vec![self.0.with_tests(vec![test])]);
    }
}

#[tokio::test(start_paused = true)]
async fn the_only_fabric_managers_host_crashes() {
    let day = Day::play(2, |minute, nodes| {
        if minute == 0 {
            nodes[0].exporter = Member::boot(&nodes[0].simulator, Policy::default(), true);
        }
        nodes[0].is_silent = minute >= 10;
    });
    let (master, exporter) = ("NoMasterFabricManager critical", "ExporterDown warning node=n0");
    day.await.fires(&[(0..15, &[]), (17..24, &[master]), (28..60, &[master, exporter])]);
}

#[tokio::test(start_paused = true)]
async fn a_switch_dies_and_its_nodes_were_scraped_over_it() {
    for (reporting, alert) in [
        (0, "SwitchOutage warning switch=b"),
        (1, "SwitchOutage critical switch=b"),
        (6, "SwitchOutage critical switch=b"),
    ] {
        let day = Day::play(12, |minute, nodes| {
            for (index, member) in nodes[6..].iter_mut().enumerate().filter(|_| minute == 10) {
                member.change(|node| node.port().go_down(36));
                member.is_silent = index >= reporting;
            }
        });
        day.await.fires(&[(22..60, &[alert])]).lists(40, &[]);
    }
}

#[tokio::test(start_paused = true)]
async fn sleepers_neither_hide_a_dead_switch_nor_make_one_of_a_bad_cable() {
    let day = Day::play(18, |minute, nodes| {
        for (index, member) in nodes.iter_mut().enumerate() {
            member.is_silent = if index < 12 { minute >= 3 && index % 6 > 0 } else { minute >= 35 };
        }
        if minute == 25 {
            nodes[0].change(|node| node.port().go_down(36));
        }
    });
    let cable = "PortDown critical node=n0 switch=a";
    day.await.fires(&[
        (32..35, &["ExporterDown warning", cable]),
        (47..60, &["SwitchOutage warning switch=c", cable]),
    ]);
}

#[tokio::test(start_paused = true)]
async fn nodes_reboot_on_a_dead_switch() {
    let day = Day::play(8, |minute, nodes| {
        for member in &mut nodes[..6] {
            match minute {
                10 => member.change(|node| node.port().go_down(36)),
                30 => member.exporter = Member::boot(&member.simulator, Policy::default(), false),
                _ => {}
            }
        }
    });
    day.await.fires(&[(16..60, &["SwitchOutage critical switch=a"])]);
}

#[tokio::test(start_paused = true)]
async fn the_fabric_manager_changes_the_subnet_prefix() {
    let day = Day::play(1, |minute, nodes| match minute {
        0 => nodes[0].exporter = Member::boot(&nodes[0].simulator, Policy::default(), true),
        10 => nodes[0].change(|node| node.port().subnet_prefix += 1),
        _ => {}
    });
    day.await.fires(&[]);
}

#[tokio::test(start_paused = true)]
async fn a_switch_restarts_three_times() {
    let day = Day::play(8, |minute, nodes| {
        for member in &nodes[..6] {
            match minute {
                10 | 13 | 16 => member.change(|node| node.port().go_down(36)),
                11 | 14 | 17 => member.change(|node| node.port().come_up()),
                _ => {}
            }
        }
    });
    day.await.fires(&[(22..60, &["SwitchOutage critical switch=a"])]).lists(40, &[]);
}

#[tokio::test(start_paused = true)]
async fn the_fabric_goes_down_and_three_ports_of_one_switch_are_no_outage() {
    let down = |count: usize| {
        Day::play(18, move |minute, nodes| {
            nodes[..count]
                .iter()
                .filter(|_| minute == 10)
                .for_each(|it| it.change(|node| node.port().go_down(36)));
        })
    };
    down(18).await.fires(&[(16..60, &["FabricOutage critical"])]);
    let ports = ["n0", "n1", "n2"].map(|node| format!("PortDown critical node={node} switch=a"));
    down(3).await.fires(&[(17..60, &ports.each_ref().map(String::as_str))]);
}

#[tokio::test(start_paused = true)]
async fn a_cable_flaps_with_errors_and_is_replaced() {
    let day = Day::play(1, |minute, nodes| match minute {
        5..=7 => {
            nodes[0].flap();
            nodes[0].change(|node| node.port().counts[CounterId::named("fm_config_errors")] += 9);
        }
        25 => nodes[0].change(|node| {
            node.port().go_down(50);
            node.port().cable = Some(SimulatedCable::optical("NEW"));
            node.port().come_up();
        }),
        _ => {}
    });
    let day = day.await;
    day.fires(&[(14..25, &["LinkFlapping critical node=n0 switch=a"]), (32..60, &[])]);
    day.lists(20, &["SIM00000"]);
    day.lists(35, &[]);
}

#[tokio::test(start_paused = true)]
async fn slurm_powers_down_half_the_nodes_and_one_boots_without_its_adapter() {
    let day = Day::play(12, |minute, nodes| {
        nodes.iter_mut().step_by(2).for_each(|member| member.is_silent = minute >= 5);
        if minute == 30 {
            nodes[2].change(|node| node.adapters.clear());
            let policy = Policy { expect_ports: Some(1), ..Policy::default() };
            nodes[2].exporter = Member::boot(&nodes[2].simulator, policy, false);
        }
        nodes[2].is_silent &= minute < 30;
    });
    let sleepers = "ExporterDown warning";
    day.await
        .fires(&[(23..40, &[sleepers]), (42..60, &[sleepers, "AdapterGone critical node=n2"])]);
}

#[tokio::test(start_paused = true)]
async fn every_fourth_scrape_of_a_bad_link_fails() {
    let day = Day::play(2, |minute, nodes| {
        nodes[0].change(|node| node.port().quality = 2);
        nodes[0].is_silent = minute % 4 == 3;
    });
    day.await.fires(&[(7..60, &["LinkQualityBad critical node=n0 switch=a"])]);
}

#[tokio::test(start_paused = true)]
async fn nodes_are_scraped_by_two_jobs_or_move_from_the_textfile_to_the_daemon() {
    let mut day = Day::play(3, |minute, nodes| {
        nodes[0].change(|node| node.port().receive_lanes = 3);
        nodes[1].change(|node| node.port().quality = 2);
        let target = |instance, job| format!(r#"instance="{instance}",job="{job}""#);
        let (job, port) = if minute < 20 { ("node", 9100) } else { ("opa", 19315) };
        nodes[0].targets = vec![target("n0", "opa"), target("n0", "other")];
        nodes[1].targets = vec![target("n1", job)];
        nodes[2].targets = vec![target(&format!("n2:{port}"), job)];
    })
    .await;
    for (minute, node) in (20..=MINUTES).flat_map(|minute| [(minute, "n1"), (minute, "n2:9100")]) {
        day.0.set(format!(r#"up{{instance="{node}",job="node"}}"#), minute, 1.0);
    }
    day.fires(&[(
        7..60,
        &["LaneLost warning node=n0 switch=a", "LinkQualityBad critical node=n1 switch=a"],
    )]);
}

#[tokio::test(start_paused = true)]
async fn two_clusters_share_node_names() {
    let day = Day::play(12, |minute, nodes| {
        for (index, member) in nodes.iter_mut().enumerate() {
            member.targets =
                vec![format!(r#"cluster="c{}",instance="n{}",job="opa""#, index / 6, index % 6)];
            member.change(|node| {
                (node.port().neighbor_guid, node.port().sm_lid) = (0xa, 1 + index as u32 / 6)
            });
        }
        nodes[0].is_silent = minute >= 5;
        [1, 2, 7, 8]
            .into_iter()
            .filter(|_| minute == 5)
            .for_each(|it| nodes[it].change(|node| node.port().go_down(36)));
    });
    let down = [(0, 1), (0, 2), (1, 1), (1, 2)].map(|(cluster, node)| {
        format!("PortDown critical cluster=c{cluster} node=n{node} switch=a")
    });
    let alerts: Vec<_> = down
        .iter()
        .map(String::as_str)
        .chain(["ExporterDown warning cluster=c0 node=n0"])
        .collect();
    day.await.fires(&[(23..60, &alerts)]);
}

#[tokio::test(start_paused = true)]
async fn the_textfile_stops_changing_or_an_exporter_never_started() {
    let mut day = Day::play(3, |_, nodes| {
        nodes[0].targets = vec![r#"instance="n0",job="node""#.to_owned()];
        nodes[1].is_silent = true;
    })
    .await;
    for minute in 0..=MINUTES {
        let file =
            r#"node_textfile_mtime_seconds{instance="n0",job="node",file="/x/omnipath.prom"}"#;
        day.0.set(file.to_owned(), minute, 60.0 * minute.min(10) as f64);
        day.0.set(r#"up{instance="a-login-node",job="node"}"#.to_owned(), minute, 0.0);
    }
    day.fires(&[(28..60, &["TextfileStale warning node=n0", "ExporterDown warning node=n1"])]);
}

#[tokio::test(start_paused = true)]
async fn nodes_on_version_0_2_raise_one_alert() {
    let day = Day::play(3, |_, nodes| {
        nodes[1..].iter_mut().for_each(|it| it.lacks = &["omnipath_health", "omnipath_finding"])
    });
    day.await.fires(&[(16..60, &["ExporterOutdated warning"])]);
}

#[tokio::test(start_paused = true)]
async fn a_reboot_and_a_spare_port_raise_nothing_and_infiniband_is_watched_too() {
    let day = Day::play(2, |minute, nodes| {
        nodes[0].is_silent = (10..20).contains(&minute);
        match minute {
            0 => nodes[1].change(|node| {
                node.adapters = vec![SimulatedAdapter::cn5000(0), SimulatedAdapter::infiniband(0)]
            }),
            9 => nodes[0].change(|node| node.port().go_down(35)),
            23 => nodes[0].change(|node| node.port().come_up()),
            40 => nodes[1].change(|node| node.adapters[1].ports[0].go_down(0)),
            _ => {}
        }
        if minute == 0 {
            let mut settings = Settings::default();
            settings.collectors.push(omnipath_exporter::collectors::infiniband::COLLECTOR);
            nodes[1].exporter =
                Judge::new(nodes[1].simulator.environment(), settings, Policy::default()).into();
        }
    });
    day.await.fires(&[(0..45, &[]), (47..60, &["PortDown critical node=n1"])]);
}

#[test]
fn each_finding_raises_its_alert_with_its_severity() {
    let rules = shipped::alerts();
    let mut cases = Vec::new();
    for kind in Kind::VARIANTS.iter().filter(|kind| !kind.row().alerts.is_empty()) {
        let (row, mut series) = (kind.row(), Series::new(35));
        let severity = row.severity.label();
        let labels =
            format!(r#"instance="n",finding="{kind}",severity="{severity}",device="d",port="1""#);
        (0..=35)
            .for_each(|minute| series.set(format!("omnipath_finding{{{labels}}}"), minute, 1.0));
        let name = format!("OmniPath{}", row.alerts[0]);
        let rule = rules.iter().find(|rule| rule["alert"] == name).unwrap();
        let severity = rule["labels"]["severity"].as_str().unwrap_or(severity);
        let expected = json!({"labels": format!(r#"{{alertname="{name}",severity="{severity}"}}"#), "value": 1});
        let firing = r#"count by (alertname, severity) (ALERTS{alertstate="firing"})"#;
        cases.push(series.with_tests(vec![
            promtool::test(firing, 4, &[]),
            promtool::test(firing, 35, &[expected]),
        ]));
    }
    promtool::run(cases);
}
