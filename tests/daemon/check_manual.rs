//! What the manual says of `check`, and its snippets for NHC and Slurm.

use std::path::Path;
use std::process::Command;

use omnipath_exporter::health::Kind;
use strum::VariantArray;

use crate::program::{Tree, program};
use crate::rig::{Change, node_where};

const MANUAL: &str = include_str!("../../docs/commands.md");

#[test]
fn the_manual_explains_every_finding() {
    for kind in Kind::VARIANTS {
        assert!(MANUAL.contains(&format!("`{kind}`")), "{kind}");
    }
}

/// The first block of code under a heading of the manual.
fn snippet(heading: &str) -> &'static str {
    let (_, section) = MANUAL.split_once(&format!("# {heading}\n")).unwrap();
    section.split("```").nth(1).unwrap().split_once('\n').unwrap().1
}

/// Runs a script on a node of each status, and gives what it printed and how it ended.
fn for_each_status(shell: &str, script: &str) -> [(String, bool); 4] {
    let nodes: [(&str, Change); 4] = [
        ("sysfs", |_| {}),
        ("sysfs", |node| node.adapters[0].pcie_lanes = 8),
        ("sysfs", |node| node.port().go_down(36)),
        ("mistyped", |node| node.port().go_down(36)),
    ];
    nodes.map(|(source, change)| {
        let tree = Tree::of(node_where(change));
        let programs = Path::new(program().get_program()).parent().unwrap().to_owned();
        let output = Command::new(shell)
            .args(["-c", script])
            .env("PATH", format!("{}:/usr/bin:/bin", programs.display()))
            .env("SLURMD_NODENAME", "node042")
            .env("OMNIPATH_EXPORTER_CONFIG_FILE", "/dev/null")
            .env("OMNIPATH_EXPORTER_SOURCE", source)
            .env("OMNIPATH_EXPORTER_PATH_SYSFS", tree.path("sys"))
            .env("OMNIPATH_EXPORTER_PATH_PROCFS", tree.path("proc"))
            .env("OMNIPATH_EXPORTER_PATH_RUN", tree.path("run"))
            .output()
            .unwrap();
        assert!(output.stderr.is_empty(), "{output:?}");
        (String::from_utf8(output.stdout).unwrap(), output.status.success())
    })
}

const REASON: &str = "Omni-Path FAILED: no Active port (hfi1_0 port 1: Down, Polling)";

#[test]
fn the_nhc_snippet_fails_on_status_2_only() {
    let script = format!(
        "cut() {{ echo 600; }}; die() {{ printf '[%s]' \"$@\"; }}\n{}check_omnipath --expect-ports 1",
        snippet("NHC")
    );
    let passed = || (String::new(), true);
    let died = (format!("[1][{REASON}]"), false);
    assert_eq!(for_each_status("bash", &script), [passed(), passed(), died, passed()]);
}

#[test]
fn the_slurm_snippet_drains_on_status_2_only() {
    let script = format!(
        "cut() {{ echo 600; }}; scontrol() {{ printf '[%s]' \"$@\"; }}\n{}",
        snippet("Slurm")
    );
    let left_alone = || (String::new(), true);
    let drained = (format!("[update][NodeName=node042][State=DRAIN][Reason={REASON}]"), true);
    assert_eq!(for_each_status("sh", &script), [left_alone(), left_alone(), drained, left_alone()]);
}

#[test]
fn neither_snippet_drains_a_node_that_has_just_booted() {
    for (heading, call) in [("NHC", "check_omnipath"), ("Slurm", "")] {
        let script = format!("cut() {{ echo 599; }}\n{}{call}", snippet(heading));
        assert!(for_each_status("bash", &script).iter().all(|it| *it == (String::new(), true)));
    }
}
