//! Jobs from the cgroup layouts of Slurm's two plugins.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::program::Tree;
use crate::support::Exposition;

const SCOPE: &str = "system.slice/slurmstepd.scope";
const SUCCESS: &str = r#"collector_success{collector="slurm"}"#;

fn add(tree: &Tree, cgroup: &str) {
    fs::create_dir_all(tree.path("sys/fs/cgroup").join(cgroup)).unwrap();
}

fn write(tree: &Tree, path: &str, content: &str) {
    fs::create_dir_all(tree.path(path).parent().unwrap()).unwrap();
    fs::write(tree.path(path), content).unwrap();
}

fn jobs(scrape: &Exposition) -> Vec<&str> {
    assert_eq!(scrape.value(SUCCESS), Some(1.0));
    let samples = scrape.select("slurm_job_info").into_iter();
    samples.map(|job| job.labels["job_id"].as_str()).collect()
}

#[test]
fn each_job_shows_once_in_every_layout_and_nothing_else_does() {
    let tree = Tree::empty();
    for cgroup in [
        "freezer/slurm/uid_1000/job_11/step_batch",
        "cpuset/slurm/uid_1000/job_11/step_0",
        "cpu,cpuacct/slurm_node1/uid_1001/job_12",
        "system.slice/slurmstepd.scope/job_11",
        "system.slice/slurmstepd.scope/job_13/step_0/user/task_0",
        "hpc.slice/node1_slurmstepd.scope/job_14",
        "memory/slurm/system",
        "system.slice/slurmstepd.scope/system",
        "system.slice/slurmstepd.scope/job_x",
        "system.slice/other.service/job_15",
        "user.slice/user-1000.slice/slurmstepd.scope/job_16",
    ] {
        add(&tree, cgroup);
    }
    write(&tree, &format!("sys/fs/cgroup/{SCOPE}/job_17/cgroup.events"), "populated 0\nfrozen 0\n");
    assert_eq!(jobs(&tree.serve(&["--collector.slurm"]).scrape()), ["11", "12", "13", "14"]);
    assert!(tree.serve(&[]).scrape().select("slurm_job_info").is_empty());
}

#[test]
fn a_sluid_gives_way_to_the_job_id_in_its_slurmstepds_title() {
    let tree = Tree::empty();
    let processes = format!("sys/fs/cgroup/{SCOPE}/s5K1KKYAYG5D00/step_batch/slurm/cgroup.procs");
    write(&tree, &processes, "77\n");
    let daemon = tree.serve(&["--collector.slurm"]);
    assert_eq!(jobs(&daemon.scrape()), ["s5K1KKYAYG5D00"]);
    write(&tree, "proc/77/cmdline", "slurmstepd: [3385.batch]\0\0");
    assert_eq!(jobs(&daemon.scrape()), ["3385"]);
    fs::remove_dir_all(tree.path("proc/77")).unwrap();
    assert_eq!(jobs(&daemon.scrape()), ["3385"]);
}

#[test]
fn jobs_that_end_during_a_read_break_nothing() {
    let tree = Tree::empty();
    add(&tree, &format!("{SCOPE}/job_1"));
    let daemon = tree.serve(&["--collector.slurm"]);
    let is_done = AtomicBool::new(false);
    let scrapes: Vec<_> = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                add(&tree, "freezer/slurm/uid_1000/job_2/step_0");
                fs::remove_dir_all(tree.path("sys/fs/cgroup/freezer")).unwrap();
            }
        });
        let scrapes = (0..100).map(|_| crate::support::get(&daemon.url("/metrics"))).collect();
        is_done.store(true, Ordering::Relaxed);
        scrapes
    });
    for text in scrapes {
        let scrape = Exposition::parse(&text.unwrap());
        assert!(matches!(jobs(&scrape)[..], ["1"] | ["1", "2"]));
    }
}
