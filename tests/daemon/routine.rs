//! Routine work is no fault, and what `check` could not see is not healthy.

use std::fs;
use std::time::Duration;

use omnipath_exporter::collectors::link::History;
use omnipath_exporter::commands::check;
use omnipath_exporter::health::{Kind, Policy, Status};
use omnipath_exporter::model::{PhysicalState, Source};
use omnipath_exporter::schedule::{Node, Settings};
use omnipath_exporter::simulator::{SimulatedCable, SimulatedNode, SimulatedPort, Simulator};
use omnipath_exporter::source::Environment;
use omnipath_exporter::system::Notes;
use tempfile::TempDir;

use crate::program::{Tree, program};
use crate::rig::{Change, Rig, node_where, pass};

async fn status_after_three(source: Source, fall: fn(&mut SimulatedPort)) -> Status {
    let (run, simulator) =
        (TempDir::new().unwrap(), Simulator::new(SimulatedNode::with_adapters(1)));
    let rig = Rig::restarted(&simulator, &run, Some(source));
    for _ in 0..3 {
        pass(30).await;
        rig.port(fall);
        pass(30).await;
        rig.port(|port| (port.come_up(), port.offline_code = 0));
    }
    let notes = Notes::in_directory(run.path().to_owned());
    let environment = Environment { notes, ..simulator.environment() };
    check::run(environment, Settings::default(), &Policy::default()).await.status
}

#[tokio::test(start_paused = true)]
async fn only_link_downs_that_are_not_known_to_be_routine_are_flapping() {
    let pulled: fn(&mut SimulatedPort) = |port| {
        port.go_down(36);
        (port.physical_state, port.offline_code) = (PhysicalState::OFFLINE, 2);
    };
    let disabled: fn(&mut SimulatedPort) = |port| {
        port.go_down(0);
        (port.physical_state, port.offline_code) = (PhysicalState::DISABLED, 13);
    };
    let rebooted: fn(&mut SimulatedPort) =
        |port| (port.go_down(0), port.down_codes.neighbor = 35).0;
    for (source, fall, status) in [
        (Source::Mad, pulled, Status::Ok),
        (Source::Mad, disabled, Status::Ok),
        (Source::Mad, rebooted, Status::Ok),
        (Source::Sysfs, pulled, Status::Ok),
        (Source::Sysfs, disabled, Status::Ok),
        (Source::Sysfs, rebooted, Status::Failed),
        (Source::Mad, |port| port.go_down(36), Status::Failed),
        (Source::Mad, |port| port.go_down(0), Status::Failed),
    ] {
        assert_eq!(status_after_three(source, fall).await, status, "{source}");
    }
}

fn check(tree: &Tree, flags: &[&str]) -> i32 {
    tree.run(&[&["check", "--source=sysfs"], flags].concat()).status.code().unwrap()
}

#[test]
fn two_daemons_count_each_link_down_once_and_without_one_flapping_is_unknown() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    let statuses = || [check(&tree, &[]), check(&tree, &["--fail-on=flapping"])];
    let daemons = [tree.serve(&[]), tree.serve(&[])];
    let fall = |count: u32| {
        tree.write("hfi1_0/ports/1/hw_counters/SwLinkDown,32", count.to_string());
        daemons.iter().for_each(|it| _ = it.wait_for("port_link_downed_total", f64::from(count)));
    };
    (0..=2).for_each(fall);
    assert_eq!(statuses(), [0, 0]);
    fall(3);
    assert_eq!(statuses(), [2, 2]);

    drop(daemons);
    assert_eq!(statuses(), [2, 2]);
    let unwatched = Tree::of(SimulatedNode::with_adapters(1));
    drop(unwatched.serve(&[]));
    assert_eq!([check(&unwatched, &[]), check(&unwatched, &["--fail-on=flapping"])], [0, 3]);
}

#[test]
fn a_daemon_that_does_not_poll_finds_link_downs_at_its_scrapes() {
    for flag in ["--poll.interval=0", "--no-collector.link"] {
        let tree = Tree::of(SimulatedNode::with_adapters(1));
        let daemon = tree.serve(&[flag]);
        daemon.wait_for("port_link_downed_total", 0.0);
        tree.write("hfi1_0/ports/1/hw_counters/SwLinkDown,32", "3");
        daemon.wait_for("health", 2.0);
        assert_eq!(check(&tree, &[]), 2, "{flag}");
    }
}

#[tokio::test(start_paused = true)]
async fn scrapes_of_the_link_alone_do_not_count_a_link_down_twice() {
    let simulator = Simulator::new(SimulatedNode::with_adapters(1));
    let node = Node::new(simulator.environment(), Settings::default());
    node.snapshot(Duration::from_secs(5)).await;
    simulator.change(|node| node.port().go_down(0));
    let mut link_downs = Vec::new();
    for collectors in [vec!["link"], vec!["link"], node.collectors()] {
        pass(1).await;
        let snapshot = node.snapshot_of(&collectors, Duration::from_secs(5)).await;
        let history = snapshot.adapters[0].ports[0].values.get::<History>().unwrap();
        link_downs.push(history.link_downs.iter().sum::<u64>());
    }
    assert_eq!(link_downs, [1, 1, 1]);
}

#[tokio::test]
async fn what_a_site_fails_on_must_have_been_seen() {
    let run = async |kind, source, change: Change| {
        let simulator = Simulator::new(node_where(change));
        let settings = Settings { source: Some(source), ..Settings::default() };
        let policy = Policy { fail_on: vec![kind], ..Policy::default() };
        let verdict = check::run(simulator.environment(), settings, &policy).await;
        simulator.change(|node| node.hung.clear());
        verdict.status
    };
    let unseen: [(Kind, Source, Change); 7] = [
        (Kind::LinkQualityLow, Source::Sysfs, |_| {}),
        (Kind::LaneLost, Source::Opapmaquery, |_| {}),
        (Kind::CableHot, Source::Sysfs, |_| {}),
        (Kind::CableHot, Source::Mad, |node| node.hung.push("Cable(Monitors)".into())),
        (Kind::OpticalPowerLow, Source::Mad, |node| node.hung.push("Cable(Serial)".into())),
        (Kind::AdapterHot, Source::Mad, |node| node.hung.push("tempsense".into())),
        (Kind::OldErrors, Source::Sysfs, |node| node.adapters[0].has_hw_counters = false),
    ];
    let statuses = unseen.map(|(kind, source, change)| run(kind, source, change));
    assert_eq!(futures_util::future::join_all(statuses).await, [Status::Unknown; 7]);
    let copper: Change = |node| node.port().cable = Some(SimulatedCable::copper("1"));
    assert_eq!(run(Kind::CableHot, Source::Mad, copper).await, Status::Ok);
}

#[test]
fn some_other_folder_is_neither_sysfs_nor_procfs_but_a_captures_is() {
    let tree = Tree::of(SimulatedNode { slurmd_memlock: None, ..SimulatedNode::with_adapters(1) });
    fs::create_dir_all(tree.path("other/7")).unwrap();
    fs::write(tree.path("node.tar"), tree.run(&["capture"]).stdout).unwrap();
    tar::Archive::new(fs::File::open(tree.path("node.tar")).unwrap())
        .unpack(tree.path("node"))
        .unwrap();
    for (sysfs, procfs, status) in [
        ("sys", "proc", 0),
        ("node/sys", "node/proc", 0),
        ("other", "proc", 3),
        ("sys/class", "proc", 3),
        ("sys", "other", 3),
        ("sys", "absent", 3),
    ] {
        let mut command = program();
        command.args(["check", "--source=sysfs", "--path.sysfs", sysfs, "--path.procfs", procfs]);
        let output = command.current_dir(tree.path("")).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{sysfs} {procfs}: {output:?}");
    }
}

#[test]
fn ignoring_no_active_port_does_not_defeat_the_expected_number() {
    let tree = Tree::of(node_where(|node| node.port().go_down(36)));
    assert_eq!(check(&tree, &["--ignore=no-active-port"]), 0);
    assert_eq!(check(&tree, &["--ignore=no-active-port", "--expect-ports=1"]), 2);
}
