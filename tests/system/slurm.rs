//! The packaged health check under Debian's real slurmctld and slurmd.

use crate::check::PULL_UNUSED_CARDS;
use crate::harness::{Exporter, Node, PATIENCE};
use crate::packages::{DEB, node_with_the_package_at_hand};
use crate::support::eventually;

const HOOKS: &str = "/usr/share/omnipath-exporter/slurm";
const SETTINGS: &str = "
ClusterName=lab
SlurmctldHost=node001(127.0.0.1)
SlurmUser=root
StateSaveLocation=/run/test/controller
SlurmdSpoolDir=/run/test/spool
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MessageTimeout=60
HealthCheckProgram=/usr/share/omnipath-exporter/slurm/health-check
HealthCheckInterval=15
NodeName=node001 NodeAddr=127.0.0.1
PartitionName=all Nodes=node001 Default=YES
";

fn cluster_of_one() -> Node {
    let node = node_with_the_package_at_hand();
    node.write("/etc/slurm/slurm.conf", SETTINGS);
    node.run(&format!(
        "{PULL_UNUSED_CARDS}
        rm -rf /var/lib/omnipath-drain
        dpkg -i {DEB}
        systemctl start omnipath-exporter munge slurmctld"
    ));
    node
}

fn reason(node: &Node) -> String {
    node.run("sinfo --noheader --format=%E").trim().to_owned()
}

fn wait_for_reason(node: &Node, start: &str) -> String {
    eventually(start, 3 * PATIENCE, || {
        // As if the link had been sound for long enough, whenever it is.
        node.attempt("touch --no-create --date='7 minutes ago' /var/lib/omnipath-drain/sound");
        Some(reason(node)).filter(|reason| reason.starts_with(start))
    })
}

#[test]
fn a_fault_drains_the_node_and_a_new_cable_resumes_it() {
    let node = cluster_of_one();
    let exporter = Exporter::new(&node, "omnipath-exporter", 19315);
    node.run("hfi-chip link init; systemctl start slurmd");
    eventually("slurmd", PATIENCE, || {
        node.run("sinfo -ho %T").starts_with("drained").then_some(())
    });
    assert!(reason(&node).starts_with("OPA "));
    assert_ne!(node.attempt("srun --immediate=3 true").status, 0);
    node.chip("link active");
    wait_for_reason(&node, "none");

    node.run(&["hfi-chip link down; hfi-chip link active"; 3].join("; "));
    let drained = wait_for_reason(&node, "OPA link flapping, switch 0x");
    assert!(drained.contains(" port ") && drained.contains(", cable MOD00000: "), "{drained}");
    assert!(node.run("journalctl -t omnipath-drain").contains("OPA link flapping"));
    node.run("hfi-chip cable absent; hfi-chip cable copper; hfi-chip eeprom 196=79 197=77; hfi-chip await ACTIVE");
    wait_for_reason(&node, "none");
    assert!(exporter.journal().contains("has replaced MOD00000"));
    assert_eq!(node.run("srun hostname"), "node001\n");

    let check = format!("env -i PATH= SLURMD_NODENAME=node001 {HOOKS}/health-check");
    node.run("scontrol update NodeName=node001 State=DRAIN Reason='a fan, says Kim'");
    node.run(&format!("hfi-chip set lqi=1; {check}; hfi-chip set lqi=5; {check}"));
    assert_eq!(reason(&node), "a fan, says Kim");
}

#[test]
fn slurmd_can_wait_for_the_link_and_the_advice_on_locked_memory_lifts_a_jobs_limit() {
    let node = cluster_of_one();
    node.run(&format!(
        "install -D -t /run/systemd/system/slurmd.service.d {HOOKS}/wait-for-link.conf
        systemctl daemon-reload
        hfi-chip link init
        systemctl start --no-block slurmd
        sleep 10
        test $(systemctl show --value -p SubState slurmd) = start-pre
        hfi-chip link active
        systemctl start slurmd"
    ));
    let limit_of_a_job = || node.run("ulimit -l 64; srun sh -c 'ulimit -l'");
    let findings = || node.run("ulimit -l 64; omnipath-exporter status --brief --no-header");
    assert_eq!(limit_of_a_job(), "64\n");
    assert!(findings().contains("healthy") && findings().ends_with(" memlock-propagated\n"));

    node.run("echo PropagateResourceLimitsExcept=MEMLOCK >>/etc/slurm/slurm.conf; systemctl restart slurmd");
    assert_eq!(limit_of_a_job(), "unlimited\n");
    assert!(findings().ends_with(" -\n"));
}
