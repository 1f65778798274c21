//! One Slurm job: its nodes, their traffic, and the link faults during its run.

use super::with_nodes;
use super::worklist::ranked;
use crate::files::grafana::{Color, Dashboard, Field, Panel, Unit};

const JOB: &str = r#"omnipath_slurm_job_info{FABRIC, job_id="$job_id"}"#;

pub fn dashboard() -> Dashboard {
    let symptoms = over_the_run("omnipath:port_symptom:rank{MEMBERS}");
    let worst = format!(
        "topk by (PORT) (1, max by (PORT, switch_port, cable_serial, symptom) ({symptoms}))"
    );
    let faults = ranked("Link faults during the run", &worst)
        .about("Each port's most urgent symptom while the job ran, within the time range.");
    Dashboard::new("job", "Job")
        .for_one_job()
        .row(3, [(6, node_count()), (18, shared_nodes())])
        .row(12, [(17, faults), (7, nodes())])
        .row(8, [(8, throughput()), (8, waiting()), (8, retries())])
}

/// Keeps the series of the job's nodes, for the time that it ran.
fn while_running(series: &str) -> String {
    format!("{series} and on (cluster, fabric, instance) {JOB}")
}

fn over_the_run(series: &str) -> String {
    format!("max_over_time(({})[$__range:])", while_running(series))
}

fn most_jobs() -> String {
    over_the_run("count by (cluster, fabric, instance) (omnipath_slurm_job_info{MEMBERS})")
}

fn node_count() -> Panel {
    Panel::stat("Nodes", Field::of(Unit::Count))
        .about("Needs --collector.slurm, and a time range that covers the run.")
        .query("", &format!("count(max_over_time({JOB}[$__range]))"))
}

fn shared_nodes() -> Panel {
    let title = "Nodes shared with other jobs: their counters cannot be split between jobs";
    let count = Field::of(Unit::Count).colors(Color::Green, &[(1.0, Color::Orange)]);
    Panel::stat(title, count).query("", &format!("sum({} > bool 1)", most_jobs()))
}

fn throughput() -> Panel {
    let total = |direction| {
        let rate = format!("rate(omnipath_port_{direction}_bytes_total{{MEMBERS}}[RATE])");
        format!("8 * sum({})", while_running(&rate))
    };
    Panel::graph("Throughput of the job's nodes", Field::of(Unit::BitsPerSecond))
        .about("All that the nodes send and receive, storage and other jobs included.")
        .query("Transmit", &total("transmit"))
        .query("Receive", &total("receive"))
}

fn waiting() -> Panel {
    let share = while_running("rate(omnipath_port_transmit_wait_seconds_total{MEMBERS}[5m])");
    Panel::graph("Share of time waiting to send", Field::of(Unit::Ratio))
        .query("Worst port", &format!("max({share})"))
        .query("Average", &format!("avg({share})"))
}

fn retries() -> Panel {
    let total = |counter| {
        let rate = format!("rate(omnipath_port_verbs_{counter}_total{{MEMBERS}}[5m])");
        format!("sum({})", while_running(&rate))
    };
    let rare = Field::of(Unit::PerSecond).set("custom.axisSoftMax", 1);
    Panel::graph("Verbs retries", rare)
        .about("On InfiniBand these include MPI's. On Omni-Path, PSM2 and OPX do not use verbs.")
        .query("Timeouts", &total("timeouts"))
        .query("Packets missed", &total("sequence_naks"))
        .query("Receiver not ready", &total("rnr_naks"))
}

fn nodes() -> Panel {
    let sent = "8 * sum by (cluster, fabric, instance) (rate(omnipath_port_transmit_bytes_total{MEMBERS}[5m]))";
    with_nodes(Panel::table("The job's nodes"), "node")
        .value("Peak sent", Field::of(Unit::BitsPerSecond), &over_the_run(sent))
        .value("Jobs", Field::of(Unit::Count).width(60), &most_jobs())
        .highest_first("Peak sent")
}
