//! Findings that take a history: what counts, for how long, and whose it is.

use omnipath_exporter::commands::{check, dump};
use omnipath_exporter::health::{Kind, Policy, Status};
use omnipath_exporter::model::{CounterId, PhysicalState};
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{SimulatedCable, SimulatedNode, SimulatedPort, Simulator};

use crate::program::Tree;
use crate::rig::{Change, Rig, SOURCES, node_where, pass, set};
use crate::support::Exposition;

async fn kinds(rig: &Rig) -> Vec<Kind> {
    rig.findings().await.iter().map(|finding| finding.kind).collect()
}

async fn status(rig: &Rig) -> Status {
    check::run(rig.environment.clone(), Settings::default(), &Policy::default()).await.status
}

fn count(node: &mut SimulatedNode, counter: &str, per_second: f64) {
    node.port().rates.push((CounterId::named(counter), None, per_second));
}

fn diagnose(node: &mut SimulatedNode, register: &'static str, per_second: f64) {
    node.port().diagnostic_rates.insert(register, per_second);
}

fn flap(port: &mut SimulatedPort) {
    port.go_down(1);
    port.come_up();
}

#[tokio::test(start_paused = true)]
async fn each_kind_of_growth_gives_its_finding_and_that_ends_with_its_window() {
    let cases: [(Kind, Change); 12] = [
        (Kind::LinkErrors, |node| count(node, "receive_errors", 0.01)),
        (Kind::ConstraintErrors, |node| count(node, "receive_constraint_errors", 1.0)),
        (Kind::ReplaysHigh, |node| count(node, "local_link_integrity_errors", 100_000.0)),
        (Kind::ReplaysHigh, |node| diagnose(node, "DcTxReplay", 100_000.0)),
        (Kind::ReplaysRising, |node| count(node, "local_link_integrity_errors", 900.0)),
        (Kind::VlStalled, |node| node.port().set_traffic(1, 0.0, 0.0, 1e7)),
        (Kind::Congestion, |node| node.port().set_traffic(1, 1e9, 1e9, 9e8)),
        (Kind::VerbsTimeouts, |node| diagnose(node, "RcTimeOut", 0.1)),
        (Kind::VerbsRetries, |node| diagnose(node, "SeqNak", 50.0)),
        (Kind::ChipErrors, |node| diagnose(node, "CceErrStatusAggregatedCnt", 0.1)),
        (Kind::SdmaHalts, |node| diagnose(node, "SDmaHaltErr", 0.1)),
        (Kind::PcieErrors, |node| {
            node.broken_files.insert("aer_dev_fatal".into(), Ok("TOTAL_ERR_FATAL 1".into()));
        }),
    ];
    for (kind, change) in cases {
        let rig = Rig::healthy();
        rig.scrape().await;
        rig.simulator.change(change);
        pass(130).await;
        assert_eq!(kinds(&rig).await, [kind]);
        assert_eq!(status(&rig).await, kind.row().severity.status(), "{kind}");
        rig.port(|port| (port.rates.clear(), port.diagnostic_rates.clear()));
        pass(kind.row().window.as_secs() + 70).await;
        assert_eq!(kinds(&rig).await, [], "{kind}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_total_alone_is_only_a_notice_with_each_source() {
    for source in SOURCES {
        let rig = Rig::reading(source, node_where(|node| set(node.port(), "receive_errors", 5000)));
        pass(30).await;
        assert_eq!(kinds(&rig).await, [Kind::OldErrors], "{source}");
        rig.port(|port| set(port, "receive_errors", 6000));
        let found = rig.findings().await;
        assert_eq!(found[0].cause, "hfi1_0 port 1: 1000 new PortRcvErrors in 15 minutes");
    }
}

#[tokio::test(start_paused = true)]
async fn the_halts_of_a_link_up_are_no_fault() {
    let rig = Rig::healthy();
    for halts in [16, 32] {
        pass(70).await;
        rig.port(|port| (flap(port), port.diagnostics.insert("SDmaHaltErr", halts)));
    }
    pass(130).await;
    assert_eq!(kinds(&rig).await, []);
}

#[tokio::test(start_paused = true)]
async fn a_link_that_wavers_is_a_warning_even_while_it_is_good() {
    let rig = Rig::healthy();
    for quality in [3, 5].repeat(6) {
        rig.port(|port| port.quality = quality);
        pass(30).await;
    }
    assert_eq!(
        (kinds(&rig).await, status(&rig).await),
        (vec![Kind::LinkQualityDips], Status::Warning)
    );
}

#[tokio::test(start_paused = true)]
async fn link_downs_count_for_an_hour_and_a_site_can_allow_more() {
    for (limits, expected) in
        [(vec![], vec![Kind::Flapping]), (vec![(Kind::Flapping, 4.0)], vec![])]
    {
        let policy = Policy { limits, ..Policy::default() };
        let rig = Rig::judging(SimulatedNode::with_adapters(1), Settings::default(), policy);
        for _ in 0..3 {
            pass(29 * 60).await;
            rig.port(flap);
        }
        assert_eq!(kinds(&rig).await, expected);
        pass(150).await;
        assert_eq!(kinds(&rig).await, []);
    }
}

#[tokio::test(start_paused = true)]
async fn a_new_cable_inherits_nothing_and_the_old_one_put_back_in_keeps_all() {
    for (serial, expected) in [("NEW", Status::Ok), ("SIM00000", Status::Failed)] {
        let rig = Rig::healthy();
        for errors in 1..=3 {
            pass(10).await;
            rig.port(|port| (flap(port), set(port, "fm_config_errors", 10 * errors)));
        }
        pass(10).await;
        rig.port(|port| (port.go_down(50), port.cable = None));
        pass(10).await;
        rig.port(|port| (port.cable = Some(SimulatedCable::optical(serial)), port.come_up()));
        assert_eq!(status(&rig).await, expected, "before the daemon has seen it");
        assert_eq!(kinds(&rig).await.is_empty(), expected == Status::Ok);
        rig.port(|port| set(port, "fm_config_errors", 31));
        assert!(kinds(&rig).await.contains(&Kind::LinkErrors));
    }
}

#[tokio::test(start_paused = true)]
async fn dump_keeps_history_between_runs_and_check_takes_it() {
    let disable: fn(&mut SimulatedPort) = |port| {
        port.come_up();
        port.go_down(0);
        (port.physical_state, port.offline_code) = (PhysicalState::DISABLED, 13);
    };
    for (fall, health) in [(flap as fn(&mut _), 2.0), (disable, 0.0)] {
        let simulator = Simulator::new(SimulatedNode::with_adapters(1));
        let (environment, policy) = (simulator.environment(), Policy::default());
        let run = async || {
            pass(60).await;
            Exposition::parse(&dump::run(environment.clone(), Settings::default(), &policy).await)
        };
        for _ in 0..3 {
            run().await;
            simulator.change(|node| fall(node.port()));
        }
        run().await;
        simulator.change(|node| node.port().come_up());
        assert_eq!(run().await.value("health"), Some(health));
        let strict = Policy { fail_on: vec![Kind::Flapping], ..Policy::default() };
        let line = check::run(environment.clone(), Settings::default(), &strict).await;
        assert_eq!(f64::from(line.status as u8), health);
    }
}

#[test]
fn a_restart_keeps_the_history_and_a_damaged_note_costs_only_that() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    let daemon = tree.serve(&["--source=sysfs"]);
    daemon.wait_for("health", 0.0);
    tree.write("hfi1_0/hw_counters/DcRecvErr", "7");
    daemon.wait_for(r#"finding{finding="link-errors",counter="receive_errors"}"#, 1.0);
    drop(daemon);
    assert_eq!(tree.serve(&["--source=sysfs"]).scrape().value("health"), Some(1.0));
    std::fs::write(tree.path("run/history-0"), "{\"cards\":").unwrap();
    assert_eq!(tree.serve(&["--source=sysfs"]).scrape().value("health"), Some(0.0));
}
