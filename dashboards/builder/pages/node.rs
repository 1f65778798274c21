//! All about one node.

use super::{capacity, with_ports};
use crate::files::grafana::Color::{Green, Orange, Red};
use crate::files::grafana::{Dashboard, Field, Panel, Unit};

const PORT_NAME: &str = "{{device}}/{{port}}";

pub fn dashboard() -> Dashboard {
    Dashboard::new("node", "Node")
        .for_one_node()
        .row(5, [(4, health()), (12, findings()), (8, alerts())])
        .row(3, present_state().map(|panel| (3, panel)))
        .row(4, [(17, links()), (7, reasons())])
        .row(8, [(12, throughput()), (6, quality()), (6, lanes())])
        .row(8, [(12, errors()), (6, crc_errors()), (6, link_downs())])
        .row(8, [(6, replays()), (6, optical_power()), (6, temperatures()), (6, contexts())])
        .row(6, [(12, infiniband_signal()), (12, verbs_refusals())])
        .row(4, [(24, cables())])
        .row(4, [(24, adapters())])
}

fn health() -> Panel {
    let words = [(0, 0, "Healthy"), (1, 1, "Warning"), (2, 2, "Failed"), (3, 3, "Unknown")];
    let field =
        Field::default().words(&words).colors(Green, &[(1.0, Orange), (2.0, Red), (3.0, Orange)]);
    Panel::stat("Health", field).query("", "max(omnipath_health{NODE})")
}

fn findings() -> Panel {
    let table = Panel::table("Findings").rows("omnipath:finding:info{NODE}").labels(&[
        ("finding", "Finding"),
        ("severity", "Severity"),
        ("counter", "Counter"),
    ]);
    with_ports(table).labels(&[("cable_serial", "Cable serial")])
}

fn present_state() -> [Panel; 8] {
    let state = Field::default()
        .words(&[(1, 1, "Down"), (2, 2, "Init"), (3, 3, "Armed"), (4, 4, "Active")])
        .colors(Red, &[(4.0, Green)]);
    let words = ["Down", "1 Bad", "2 Poor", "3 Good", "4 Very good", "5 Excellent"];
    let words: Vec<_> = (0..).zip(words).map(|(level, word)| (level, level, word)).collect();
    let quality = Field::default().words(&words).colors(Red, &[(3.0, Orange), (4.0, Green)]);
    let lanes = Field::of(Unit::Count).colors(Red, &[(1.0, Orange), (4.0, Green)]);
    let fewest_lanes = "omnipath_port_transmit_lanes{NODE} < omnipath_port_receive_lanes{NODE} \
        or omnipath_port_receive_lanes{NODE}";
    let pcie_lanes = Field::of(Unit::Count).colors(Orange, &[(16.0, Green)]);
    let of_port = |title, field, query| Panel::stat(title, field).query(PORT_NAME, query);
    let of_adapter = |title, field, query| Panel::stat(title, field).query("{{device}}", query);
    let capacity = &format!("8 * {}", capacity("NODE"));
    let pcie_speed = "omnipath_pcie_transfers_per_second{NODE} / 1e9";
    [
        of_port("State", state, "omnipath_port_state{NODE}"),
        of_port("Link quality", quality, "omnipath_port_link_quality{NODE}"),
        of_port("Lanes in use", lanes, fewest_lanes),
        of_port("Capacity", Field::of(Unit::BitsPerSecond), capacity),
        of_adapter("PCIe lanes", pcie_lanes, "omnipath_pcie_lanes{NODE}"),
        of_adapter("PCIe speed", Field::of(Unit::Gigatransfers), pcie_speed),
        of_adapter(
            "Temperature",
            Field::of(Unit::Celsius),
            "omnipath_device_temperature_celsius{NODE}",
        ),
        of_adapter("Free contexts", Field::of(Unit::Count), "omnipath_device_free_contexts{NODE}"),
    ]
}

/// Adds a query for each legend and expression, with the port before the legend.
fn per_port(panel: Panel, queries: &[(&str, &str)]) -> Panel {
    let add = |panel: Panel, (legend, query): &(&str, &str)| {
        panel.query(format!("{PORT_NAME} {legend}").trim_end(), query)
    };
    queries.iter().fold(panel, add)
}

fn links() -> Panel {
    with_ports(Panel::table("Links"))
        .rows("group by (device, port, neighbor_guid, neighbor_port) (omnipath_port_neighbor_info{NODE})")
        .labels(&[("neighbor_guid", "Switch"), ("neighbor_port", "Its port")])
        .rows("group by (device, port, lid, sm_lid, subnet_prefix, link_layer) (omnipath_port_info{NODE})")
        .rows("group by (device, port, source) (omnipath_port_source_info{NODE})")
        .labels(&[
            ("lid", "LID"),
            ("sm_lid", "SM LID"),
            ("subnet_prefix", "Subnet prefix"),
        ])
        .labels(&[("source", "Source"), ("link_layer", "Link layer")])
}

fn throughput() -> Panel {
    let queries = [
        ("transmit", "8 * rate(omnipath_port_transmit_bytes_total{NODE}[RATE])"),
        ("receive", "8 * rate(omnipath_port_receive_bytes_total{NODE}[RATE])"),
        ("capacity", &format!("8 * {}", capacity("NODE"))),
    ];
    per_port(Panel::graph("Throughput and capacity", Field::of(Unit::BitsPerSecond)), &queries)
        .dashed_as_limit()
}

fn whole_numbers() -> Field {
    Field::of(Unit::Count).set("decimals", 0).set("custom.axisSoftMax", 5)
}

fn quality() -> Panel {
    Panel::graph("Link quality", whole_numbers())
        .about("5 is excellent, 3 is the least that is acceptable, and 0 is a link that is down.")
        .query(PORT_NAME, "min_over_time(omnipath_port_link_quality{NODE}[RATE])")
}

fn lanes() -> Panel {
    let queries = [
        ("transmit", "omnipath_port_transmit_lanes{NODE}"),
        ("receive", "omnipath_port_receive_lanes{NODE}"),
        ("enabled", "omnipath_port_enabled_lanes{NODE}"),
    ];
    per_port(Panel::graph("Lanes", whole_numbers()), &queries).dashed_as_limit()
}

fn errors() -> Panel {
    let increase = |counter: &str| format!("increase(omnipath_port_{counter}_total{{NODE}}[15m])");
    // The poller's sums survive link-up, which wipes the hardware's counters.
    let kept =
        |counter| format!("{} or {}", increase(&format!("polled_{counter}")), increase(counter));
    let queries = [
        ("receive", &*kept("receive_errors")),
        ("buffer overrun", &kept("excessive_buffer_overruns")),
        ("uncorrectable", &increase("uncorrectable_errors")),
        ("FM config", &increase("fm_config_errors")),
        ("receive constraint", &increase("receive_constraint_errors")),
        ("transmit constraint", &increase("transmit_constraint_errors")),
        ("discards", &increase("transmit_discards")),
    ];
    per_port(Panel::graph("Errors in 15 minutes", whole_numbers()), &queries)
}

fn rare_events() -> Field {
    Field::of(Unit::PerSecond).set("custom.axisSoftMax", 1)
}

fn crc_errors() -> Panel {
    let query = "rate(omnipath_port_lane_crc_errors_total{NODE}[5m])";
    per_port(Panel::graph("CRC errors per lane", rare_events()), &[("lane {{lane}}", query)])
        .about("Replays correct these. One lane far above the rest is a bad contact or fibre.")
}

fn link_downs() -> Panel {
    let by_reason = "round(increase(omnipath_port_link_down_events_total{NODE}[1h])) > 0";
    let queries = [
        ("{{reason}}", by_reason),
        ("all", "round(increase(omnipath_port_link_downed_total{NODE}[1h]))"),
    ];
    per_port(Panel::graph("Link-downs in an hour", whole_numbers()), &queries).dashed_as_limit()
}

fn replays() -> Panel {
    let queries = [
        ("replays asked for", "rate(omnipath_port_local_link_integrity_errors_total{NODE}[5m])"),
        ("replays sent", "rate(omnipath_port_transmit_replays_total{NODE}[5m])"),
        ("verbs retransmits", "rate(omnipath_port_verbs_retransmits_total{NODE}[5m])"),
        ("verbs timeouts", "rate(omnipath_port_verbs_timeouts_total{NODE}[5m])"),
    ];
    per_port(Panel::graph("Replays and retries", rare_events()), &queries)
}

fn infiniband_signal() -> Panel {
    let queries = [("", "increase(omnipath_port_symbol_errors_total{NODE}[15m])")];
    per_port(Panel::graph("InfiniBand symbol errors in 15 minutes", whole_numbers()), &queries)
        .about("Needs --collector.infiniband.")
}

fn verbs_refusals() -> Panel {
    let rate = |counter| format!("rate(omnipath_port_verbs_{counter}_naks_total{{NODE}}[5m])");
    let queries = [("packets missed", &*rate("sequence")), ("receiver not ready", &*rate("rnr"))];
    per_port(Panel::graph("Verbs retries that peers asked for", rare_events()), &queries)
}

fn optical_power() -> Panel {
    let limit = r#"omnipath_cable_receive_power_threshold_watts{NODE, threshold="low_warning"}"#;
    let queries = [("lane {{lane}}", "omnipath_cable_receive_power_watts{NODE}"), ("low", limit)];
    per_port(Panel::graph("Light received", Field::of(Unit::Watts)), &queries)
        .dashed_as_limit()
        .about("Optical cables only. A cable numbers its lanes from 1, and the adapter from 0.")
}

fn temperatures() -> Panel {
    let limit = r#"omnipath_cable_temperature_threshold_celsius{NODE, threshold="high_warning"}"#;
    let panel = Panel::graph("Temperature", Field::of(Unit::Celsius))
        .query("{{device}}", "omnipath_device_temperature_celsius{NODE}");
    let cable = [("cable", "omnipath_cable_temperature_celsius{NODE}"), ("cable's limit", limit)];
    per_port(panel, &cable).dashed_as_limit()
}

fn contexts() -> Panel {
    Panel::graph("PSM2 contexts", whole_numbers())
        .about("A job with one rank for each core uses them all, which is no fault.")
        .query(
            "{{device}} in use",
            "omnipath_device_contexts{NODE} - omnipath_device_free_contexts{NODE}",
        )
        .query("{{device}} all", "omnipath_device_contexts{NODE}")
        .dashed_as_limit()
}

fn cables() -> Panel {
    let length = "max by (device, port) (omnipath_cable_length_meters{NODE})";
    with_ports(Panel::table("Cables"))
        .rows("omnipath_cable_info{NODE}")
        .labels(&[("vendor", "Vendor"), ("part_number", "Part"), ("serial_number", "Serial")])
        .labels(&[("cable_type", "Type")])
        .value("Length", Field::of(Unit::Meters).width(80), length)
}

fn adapters() -> Panel {
    let best = |metric| format!("max by (device) (omnipath_pcie_max_{metric}{{NODE}})");
    let best_speed = best("transfers_per_second") + " / 1e9";
    Panel::table("Adapters")
        .rows("omnipath_device_info{NODE}")
        .styled_label("device", "Adapter", Field::default().width(100))
        .styled_label("board", "Board", Field::default().width(420))
        .labels(&[("firmware_version", "Firmware"), ("driver_version", "Driver")])
        .labels(&[("pci_address", "PCI address"), ("numa_node", "NUMA node")])
        .value("Best PCIe lanes", Field::of(Unit::Count), &best("lanes"))
        .value("Best PCIe speed", Field::of(Unit::Gigatransfers), &best_speed)
}

fn alerts() -> Panel {
    Panel::table("Alerts")
        .rows(r#"ALERTS{NODE, alertname=~"OmniPath.+"}"#)
        .styled_label("alertname", "Alert", Field::default().width(260))
        .labels(&[("severity", "Severity"), ("alertstate", "State"), ("device", "Adapter")])
}

fn reasons() -> Panel {
    with_ports(Panel::table("Why a port is offline or in Init"))
        .rows("omnipath_port_offline_reason_info{NODE} or omnipath_port_init_reason_info{NODE}")
        .labels(&[("reason", "Reason")])
}
