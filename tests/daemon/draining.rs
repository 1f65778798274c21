//! The shipped NHC check, and the decisions that it shares with Slurm's. A real Slurm and a real
//! change of cable are in `tests/system/slurm.rs`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

use omnipath_exporter::simulator::SimulatedNode;

use crate::program::{Tree, program};
use crate::support::in_repository;

struct Node(Tree);

impl Node {
    fn new() -> Self {
        let tree = Tree::of(SimulatedNode::with_adapters(1));
        // The uptime is the only thing that the script gives to `cut`.
        tree.set_tool("cat uptime");
        symlink("opapmaquery", tree.path("cut")).unwrap();
        symlink(in_repository("packaging/slurm/omnipath.nhc"), tree.path("omnipath.nhc")).unwrap();
        let flags = tree.flags().join(" ");
        fs::write(tree.path("settings"), format!("ARGS='--source=sysfs {flags}'")).unwrap();
        Self(tree)
    }

    fn set_state(&self, state: &str) {
        self.0.write("hfi1_0/ports/1/state", state);
    }

    /// Lets `dump` see this many link-downs in all.
    fn fall(&self, times: u32) {
        self.0.write("hfi1_0/ports/1/hw_counters/SwLinkDown,32", times.to_string());
        assert!(self.0.run(&["dump", "--source=sysfs"]).status.success());
    }

    fn forget_link_downs(&self) {
        fs::remove_file(self.0.path("run/history-dump")).unwrap();
        assert!(self.0.run(&["dump", "--source=sysfs"]).status.success());
    }

    /// What NHC is told to die of, up to the first colon.
    fn reason(&self, uptime: u32) -> String {
        fs::write(self.0.path("uptime"), uptime.to_string()).unwrap();
        let programs = Path::new(program().get_program()).parent().unwrap().to_owned();
        let output = Command::new("/bin/bash")
            .args(["-c", "die() { echo -n \"${2%%:*}\"; }; . ./omnipath.nhc; check_omnipath"])
            .current_dir(self.0.path(""))
            .env(
                "PATH",
                format!("{}:{}:/usr/bin:/bin", self.0.path("").display(), programs.display()),
            )
            .env("OMNIPATH_DRAIN_STATE", self.0.path("state"))
            .env("OMNIPATH_EXPORTER_CONFIG_FILE", self.0.path("settings"))
            .output()
            .unwrap();
        assert!(
            output.stderr.is_empty() && output.status.success() == output.stdout.is_empty(),
            "{output:?}"
        );
        String::from_utf8(output.stdout).unwrap()
    }

    fn reason_a_while_later(&self, uptime: u32) -> String {
        self.reason(uptime);
        if let Ok(sound) = fs::File::open(self.0.path("state/sound")) {
            sound.set_modified(SystemTime::now() - Duration::from_mins(7)).unwrap();
        }
        self.reason(uptime)
    }
}

#[test]
fn only_a_failure_drains_and_only_a_while_of_health_resumes() {
    let node = Node::new();
    node.0.write("hfi1_0/device/current_link_width", "8");
    assert_eq!(node.reason(9000), "");
    node.set_state("nonsense");
    assert_eq!(node.reason(9000), "");
    node.set_state("1: DOWN");
    assert_eq!(node.reason(9000), "OPA no Active port");
    node.set_state("nonsense");
    assert_eq!(node.reason_a_while_later(9000), "OPA no Active port");
    node.set_state("4: ACTIVE");
    assert_eq!([node.reason(9000), node.reason(9000)], ["OPA no Active port"; 2]);
    assert_eq!(node.reason_a_while_later(9000), "");
}

#[test]
fn a_link_that_is_late_at_the_boot_keeps_jobs_off_only_until_it_is_up() {
    let node = Node::new();
    node.set_state("2: INIT");
    assert_eq!(node.reason(20), "OPA link not up yet");
    node.set_state("4: ACTIVE");
    assert_eq!(node.reason(80), "");
    node.set_state("2: INIT");
    assert_eq!([node.reason(90), node.reason(600)], ["OPA link not up yet", "OPA no Active port"]);
}

#[test]
fn a_cable_that_flaps_gets_one_more_chance_after_a_quiet_hour() {
    let node = Node::new();
    node.fall(0);
    node.fall(3);
    node.set_state("2: INIT");
    assert_eq!(node.reason_a_while_later(9000), "OPA link flapping");
    node.set_state("4: ACTIVE");
    node.forget_link_downs();
    assert_eq!(node.reason_a_while_later(900), "OPA link flapping", "a reboot is no quiet hour");
    node.fall(4);
    assert_eq!(node.reason_a_while_later(9000), "OPA link flapping");
    node.forget_link_downs();
    assert_eq!(node.reason_a_while_later(9000), "");

    node.fall(7);
    assert_eq!(node.reason(9000), "OPA flapping again");
    node.forget_link_downs();
    assert_eq!(node.reason_a_while_later(9000), "OPA flapping again");

    fs::remove_file(node.0.path("state/reason")).unwrap();
    node.fall(10);
    assert_eq!(node.reason(9000), "OPA link flapping", "it may be another cable by now");
}
