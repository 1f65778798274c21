//! `dump`, to standard output and to a file.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::process::Output;

use omnipath_exporter::simulator::SimulatedNode;

use crate::program::{Daemon, Tree, program};
use crate::support::Exposition;

fn dump(tree: &Tree, flags: &[&str]) -> Output {
    let mut command = program();
    command.arg("dump").args(tree.flags()).args(flags).current_dir(tree.path(""));
    command.output().unwrap()
}

fn names(scrape: &Exposition) -> BTreeSet<&str> {
    scrape.samples.iter().map(|sample| sample.name.as_str()).collect()
}

#[test]
fn it_has_all_of_a_scrape_but_the_process_and_what_counts_from_its_start() {
    let daemon = Daemon::demo(&["--poll.interval=0"]);
    let served =
        daemon.scrape_until("the cable", |it| it.value("cable_temperature_celsius").is_some());
    let mut expected = names(&served);
    expected
        .retain(|name| !name.starts_with("process_") && !name.ends_with("collector_errors_total"));

    let output = program().args(["dump", "--demo"]).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert_eq!(names(&Exposition::parse(&String::from_utf8(output.stdout).unwrap())), expected);
}

#[test]
fn a_file_is_replaced_whole_by_one_that_all_may_read() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    fs::write(tree.path("omnipath.prom"), "old").unwrap();
    fs::hard_link(tree.path("omnipath.prom"), tree.path("being-read")).unwrap();
    let files = || fs::read_dir(tree.path("")).unwrap().count();
    fs::create_dir(tree.path("run")).unwrap();
    let before = files();

    let output = dump(&tree, &["--output", "omnipath.prom"]);
    assert!(output.status.success() && output.stdout.is_empty() && output.stderr.is_empty());
    let scrape = Exposition::parse(&fs::read_to_string(tree.path("omnipath.prom")).unwrap());
    assert_eq!(scrape.value("port_state"), Some(4.0));
    assert_eq!(fs::read_to_string(tree.path("being-read")).unwrap(), "old");
    assert_eq!(tree.path("omnipath.prom").metadata().unwrap().mode() & 0o777, 0o644);
    assert_eq!(files(), before);
}

#[test]
fn a_file_that_cannot_be_written_is_an_error_that_names_it() {
    let tree = Tree::empty();
    symlink("elsewhere", tree.path("link")).unwrap();
    for (file, complaint) in [
        ("absent/omnipath.prom", "cannot write absent/omnipath.prom: No such file or directory"),
        ("link", "will not replace link"),
        ("sys", "will not replace sys"),
    ] {
        let output = dump(&tree, &["--output", file]);
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && stderr.contains(complaint), "{stderr}");
    }
}

#[test]
fn it_logs_when_asked_to() {
    let output = dump(&Tree::of(SimulatedNode::with_adapters(1)), &["--log.level=info"]);
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(log.contains("hfi1_0 port 1: counters from sysfs"), "{log}");
}

#[test]
fn its_service_has_the_sandbox_and_the_runtime_directory_of_the_daemons() {
    let shared = |unit: &'static str| {
        let lines = unit.lines().skip_while(|line| !line.starts_with("LimitMEMLOCK"));
        let settings = lines.take_while(|&line| line != "[Install]");
        settings.filter(|line| !line.is_empty() && !line.starts_with('#')).collect::<Vec<_>>()
    };
    let of_dump = shared(include_str!("../../systemd/omnipath-exporter-dump.service"));
    assert_eq!(of_dump, shared(include_str!("../../systemd/omnipath-exporter.service")));
    assert!(of_dump.contains(&"RuntimeDirectoryPreserve=yes"));
}

#[tokio::test(start_paused = true)]
async fn run_each_minute_it_reads_the_cable_every_five_and_a_new_one_at_once() {
    use omnipath_exporter::simulator::{SimulatedCable, Simulator};

    let simulator = Simulator::new(SimulatedNode::with_adapters(1));
    let environment = simulator.environment();
    let celsius_and_reads = async || {
        let text = omnipath_exporter::commands::dump::run(
            environment.clone(),
            Default::default(),
            &Default::default(),
        )
        .await;
        crate::rig::pass(60).await;
        let reads = simulator.change(|node| node.queries["umad0/Cable(Monitors)"]);
        (Exposition::parse(&text).value("cable_temperature_celsius").unwrap(), reads)
    };
    for reads in [1, 1, 1, 1, 1, 2] {
        assert_eq!(celsius_and_reads().await, (38.5, reads));
    }
    let cable = SimulatedCable { celsius: 44.0, ..SimulatedCable::optical("NEW") };
    simulator.change(|node| node.port().cable = Some(cable));
    assert_eq!(celsius_and_reads().await, (44.0, 3));
}
