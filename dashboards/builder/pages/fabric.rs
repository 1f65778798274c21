//! Whether the fabric is healthy. No panel grows with the number of nodes.

use super::worklist::{WORST_SYMPTOMS, ranked};
use super::{capacity, with_nodes, with_ports};
use crate::files::grafana::{Color, Dashboard, Field, Panel, Unit};

const ALERTS: &str = r#"ALERTS{FABRIC, alertname=~"OmniPath.+", alertstate="firing""#;

pub fn dashboard() -> Dashboard {
    let worst = ranked("Worst links", &format!("topk(10, {WORST_SYMPTOMS})"));
    Dashboard::new("fabric", "Fabric")
        .row(3, counts().map(|panel| (3, panel)))
        .row(12, [(7, findings()), (17, worst)])
        .row(7, [(12, throughput()), (12, problems_over_time())])
        .row(12, [(8, alerts()), (8, problems_by_switch()), (8, silent_nodes())])
        .row(12, [(8, busiest()), (8, most_congested()), (8, managers())])
}

fn counts() -> [Panel; 8] {
    let total = |title, query| Panel::stat(title, Field::of(Unit::Count)).query("", query);
    // Shows 0 only while there are nodes to count, so that no data never looks healthy.
    let problems = |title, color, series: &str| {
        let nodes = "count(omnipath:fabric_nodes:count{FABRIC})";
        Panel::stat(title, Field::of(Unit::Count).colors(Color::Green, &[(1.0, color)]))
            .query("", &format!("count({series}) or 0 * {nodes}"))
    };
    let degraded = "30 <= max by (PORT) (omnipath:port_symptom:rank{FABRIC}) < 90";
    let silent = "omnipath:node_silent:info{FABRIC}";
    let blind = r#"omnipath:finding:info{FABRIC, finding="link-quality-unknown"}"#;
    let down =
        r#"omnipath:finding:info{FABRIC, finding=~"no-active-port|too-few-ports|port-down"}"#;
    [
        problems("Critical alerts", Color::Red, &format!(r#"{ALERTS}, severity="critical"}}"#)),
        problems("Warnings", Color::Orange, &format!(r#"{ALERTS}, severity="warning"}}"#)),
        problems("Ports down", Color::Red, down)
            .about("Ports in use that are not Active, even if only for a reboot."),
        problems("Degraded links", Color::Orange, degraded)
            .about("Links that are up, with a critical alert or a warning about the cable."),
        problems("Silent nodes", Color::Orange, silent)
            .about("Targets that should serve Omni-Path metrics and do not."),
        problems("Quality unknown", Color::Orange, blind)
            .about("Active ports without link quality, usually for lack of umad access."),
        total("Active ports", "count(group by (PORT) (omnipath_port_state{FABRIC} == 4))"),
        total("Nodes", "sum(omnipath:fabric_nodes:count{FABRIC})"),
    ]
}

fn findings() -> Panel {
    let count = "count by (finding, severity) (omnipath:finding:info{FABRIC})";
    Panel::table("Findings")
        .about("What the nodes find wrong with themselves now, before any alert's hold time.")
        .labels(&[("finding", "Finding")])
        .styled_label("severity", "Severity", Field::default().width(90))
        .value("Count", Field::of(Unit::Count).width(70), count)
        .highest_first("Count")
}

fn silent_nodes() -> Panel {
    with_nodes(Panel::table("Silent nodes"), "node")
        .rows("topk(100, omnipath:node_silent:info{FABRIC})")
}

fn throughput() -> Panel {
    Panel::graph("Throughput of all nodes", Field::of(Unit::BitsPerSecond))
        .about("Averaged over five minutes.")
        .query("Transmit", "8 * sum(omnipath:fabric_transmit_bytes:rate5m{FABRIC})")
        .query("Receive", "8 * sum(omnipath:fabric_receive_bytes:rate5m{FABRIC})")
}

fn problems_over_time() -> Panel {
    let steps = Field::of(Unit::Count).set("decimals", 0).set("noValue", "None").stacked();
    Panel::graph("Links with an alert, by symptom", steps)
        .query("{{symptom}}", "count by (symptom) (omnipath:port_symptom:rank{FABRIC} >= 30)")
}

fn problems_by_switch() -> Panel {
    let links = |rank| {
        let worst =
            r#"max by (PORT, neighbor_guid, neighbor_name) (omnipath:port_symptom:rank{FABRIC})"#;
        let links = format!("sum by (neighbor_guid, neighbor_name) (({worst} >= 30) {rank})");
        format!(r#"label_replace({links}, "neighbor_guid", "unknown", "neighbor_guid", "")"#)
    };
    let count = || Field::of(Unit::Count).width(80);
    Panel::table("Problems by switch")
        .about("Links with an alert. Many on one switch point at the switch, not at the cables.")
        .labels(&[("neighbor_name", "Name"), ("neighbor_guid", "Switch")])
        .value("Links", count(), &links("> bool 0"))
        .value("Down", count(), &links("== bool 90"))
        .highest_first("Links")
}

fn managers() -> Panel {
    let words = [(0, 0, "Inactive"), (1, 1, "Discovering"), (2, 2, "Standby"), (3, 3, "Master")];
    let state = Field::default().words(&words).colors(Color::Orange, &[(2.0, Color::Green)]);
    let each = |metric| {
        format!("max by (fabric, manager_guid) (omnipath_fabric_manager_{metric}{{FABRIC}})")
    };
    Panel::table("Fabric Managers")
        .about("Needs --collector.fabric-manager on their hosts. Empty while no master answers.")
        .labels(&[("manager_guid", "Port GUID")])
        .value("State", state.filled(), &each("state"))
        .value("Priority", Field::of(Unit::Count), &each("priority"))
        .highest_first("State")
}

fn alerts() -> Panel {
    let firing = format!("count by (alertname, severity) ({ALERTS}}})");
    Panel::table("Firing alerts")
        .labels(&[("alertname", "Alert")])
        .styled_label("severity", "Severity", Field::default().width(90))
        .value("Count", Field::of(Unit::Count).width(70), &firing)
        .highest_first("Count")
}

fn top_ports(title: &'static str, heading: &'static str, ratio: &str, dashboard: &str) -> Panel {
    let share = Field::of(Unit::Ratio).set("decimals", 1).width(90);
    with_ports(with_nodes(Panel::table(title), dashboard))
        .value(heading, share, &format!("topk(10, max by (PORT) ({ratio}))"))
        .highest_first(heading)
}

fn busiest() -> Panel {
    let sent = "rate(omnipath_port_transmit_bytes_total{FABRIC}[5m])";
    top_ports("Busiest ports", "Used", &format!("{sent} / ({} > 0)", capacity("FABRIC")), "node")
        .about("Bytes sent in the last five minutes, as a share of capacity.")
}

fn most_congested() -> Panel {
    let waiting = "rate(omnipath_port_transmit_wait_seconds_total{FABRIC}[5m])";
    top_ports("Most congested ports", "Waiting", waiting, "virtual-lanes")
        .about("The share of the last five minutes in which data was queued and could not be sent.")
}
