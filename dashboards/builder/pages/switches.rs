//! The switches and their links, as the master Fabric Manager sees them.

use crate::files::grafana::{Color, Dashboard, Field, Panel, Unit};

/// What tells one port from another, on whichever host the master runs.
const KEY: &str = "cluster, fabric, switch_guid, port";
const NAMES: &str = "switch_name, neighbor_name, neighbor_port";
const ALL: &str = "FABRIC";
const UPLINKS: &str = r#"FABRIC, neighbor_type="switch""#;
const CHOSEN: &str = r#"FABRIC, switch_name="$switch""#;

pub fn dashboard() -> Dashboard {
    Dashboard::new("switches", "Switches")
        .for_one_switch()
        .row(3, manager().map(|panel| (4, panel)))
        .row(9, [(24, findings())])
        .row(12, [(10, imbalance()), (14, congestion())])
        .row(16, [(24, links())])
}

fn manager() -> [Panel; 6] {
    let latest = |metric| {
        format!("max by (cluster, fabric, device, port) (omnipath_fabric_{metric}{{FABRIC}})")
    };
    let total = |title, field, metric| {
        Panel::stat(title, field).query("", &format!("sum({})", latest(metric)))
    };
    let problems = || Field::of(Unit::Count).colors(Color::Green, &[(1.0, Color::Orange)]);
    let between = format!("count(group by ({KEY}) (omnipath_fabric_port_info{{{UPLINKS}}})) / 2");
    [
        total("Switches", Field::of(Unit::Count), "switches")
            .about("Needs --collector.fabric on the Fabric Managers' hosts."),
        Panel::stat("Links between switches", Field::of(Unit::Count)).query("", &between),
        total("Nodes that did not answer", problems(), "silent_nodes"),
        total("Quarantined ports", problems(), "quarantined_ports"),
        Panel::stat("Age of the sweep", Field::of(Unit::Seconds))
            .query("", &format!("time() - min({})", latest("sweep_timestamp_seconds"))),
        Panel::stat("Duration of the sweep", Field::of(Unit::Seconds))
            .query("", &format!("max({})", latest("sweep_duration_seconds"))),
    ]
}

fn findings() -> Panel {
    Panel::table("Findings on links")
        .about("What the switches' ends show, before any alert's hold time.")
        .rows("topk(500, omnipath:link_finding:info{FABRIC})")
        .labels(&[
            ("finding", "Finding"),
            ("severity", "Severity"),
            ("counter", "Counter"),
            ("neighbor_name", "Switch"),
            ("neighbor_port", "Port"),
            ("node_name", "Other end"),
            ("node_port", "Its port"),
            ("cable_label", "Cable label"),
        ])
}

fn rate(counter: &str) -> String {
    format!("rate(omnipath_fabric_port_{counter}_total{{FABRIC}}[5m])")
}

/// For the ports whose info series fits `selector`, with their names.
fn named(values: &str, selector: &str) -> String {
    format!(
        "max by ({KEY}) ({values}) * on ({KEY}) group_left ({NAMES}) \
        topk by ({KEY}) (1, omnipath_fabric_port_info{{{selector}}})"
    )
}

fn with_ends(table: Panel) -> Panel {
    let narrow = || Field::default().width(80);
    table
        .labels(&[("switch_name", "Switch")])
        .styled_label("port", "Port", narrow())
        .labels(&[("neighbor_name", "Other end")])
        .styled_label("neighbor_port", "Its port", narrow())
}

fn share() -> Field {
    Field::of(Unit::Ratio).set("decimals", 1).width(100)
}

fn imbalance() -> Panel {
    let sent = named(&rate("transmit_bytes"), UPLINKS);
    let over = |how| format!("{how} by (cluster, fabric, switch_guid, switch_name) ({sent})");
    // An idle switch would top the list with the few packets of management.
    let excess = format!("topk(10, ({} > 1e6) / {} - 1)", over("max"), over("avg"));
    Panel::table("Uplink imbalance")
        .about("How much more a switch's busiest link to another switch sends than their average.")
        .labels(&[("switch_name", "Switch"), ("switch_guid", "GUID")])
        .value("Excess", share(), &excess)
        .highest_first("Excess")
}

fn waiting() -> String {
    let wait = rate("transmit_wait_flits");
    format!("{wait} / ({wait} + {} / 8 > 0)", rate("transmit_bytes"))
}

fn congestion() -> Panel {
    with_ends(Panel::table("Most congested switch ports"))
        .about("The share of the time with data to send in which the port had to wait.")
        .value("Waiting", share(), &format!("topk(10, {})", named(&waiting(), ALL)))
        .highest_first("Waiting")
}

fn links() -> Panel {
    let of_switch = |values: &str| named(values, CHOSEN);
    let gauge = |name| of_switch(&format!("omnipath_fabric_port_{name}{{FABRIC}}"));
    let bits = |counter| of_switch(&format!("8 * {}", rate(counter)));
    let hourly = |counter| {
        let increase = format!("increase(omnipath_fabric_port_{counter}_total{{FABRIC}}[1h])");
        of_switch(&format!("round(sum by ({KEY}) ({increase}))"))
    };
    let state = Field::default().words(&[(2, 2, "Init"), (3, 3, "Armed"), (4, 4, "Active")]);
    let count = || Field::of(Unit::Count);
    with_ends(Panel::table("Links of the chosen switch"))
        .about("Rates are over five minutes, and counts over an hour.")
        .value("State", state, &gauge("state"))
        .value("Quality", count(), &gauge("link_quality"))
        .value("Lanes", count(), &gauge("lanes"))
        .value("Sent", Field::of(Unit::BitsPerSecond), &bits("transmit_bytes"))
        .value("Received", Field::of(Unit::BitsPerSecond), &bits("receive_bytes"))
        .value("Waiting", share(), &of_switch(&waiting()))
        .value("Discards", count(), &hourly("transmit_discards"))
        .value("Errors", count(), &hourly("errors"))
        .value("Link-downs", count(), &hourly("link_downed"))
}
