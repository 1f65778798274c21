//! Which traffic class is busy or congested.

use super::with_ports;
use crate::files::grafana::{Dashboard, Field, Panel, Unit};

const VL_NAME: &str = "{{device}}/{{port}} VL{{vl}} {{vfabric}}";

pub fn dashboard() -> Dashboard {
    let fabric = Panel::graph("Traffic of all nodes", Field::of(Unit::BitsPerSecond))
        .about("Sent, averaged over five minutes. VL15 carries fabric management.")
        .query("VL{{vl}}", "8 * sum by (vl) (omnipath:fabric_vl_transmit_bytes:rate5m{FABRIC})");
    let traffic = |title, counter| {
        Panel::graph(title, Field::of(Unit::BitsPerSecond))
            .query(VL_NAME, &named(&format!("8 * {}", rate(counter))))
    };
    let packets = |title, counter| {
        Panel::graph(title, Field::of(Unit::PerSecond).set("custom.axisSoftMax", 1))
            .query(VL_NAME, &named(&rate(counter)))
    };
    let sent = traffic("Sent by $instance", "transmit_bytes");
    let received = traffic("Received by $instance", "receive_bytes");
    let discards = packets("Discards", "transmit_discards");
    let fecn = packets("FECN received", "receive_fecn_packets")
        .about("Packets that met congestion on their way here. Needs congestion control.");
    let becn = packets("BECN received", "receive_becn_packets")
        .about("Notices that this node's packets met congestion. Needs congestion control.");
    Dashboard::new("virtual-lanes", "Virtual lanes")
        .for_one_node()
        .row(7, [(10, fabric), (14, configuration())])
        .row(8, [(8, sent), (8, received), (8, waiting())])
        .row(8, [(8, discards), (8, fecn), (8, becn)])
        .row(7, [(24, vfabrics())])
}

fn rate(counter: &str) -> String {
    format!("rate(omnipath_vl_{counter}_total{{NODE}}[RATE])")
}

/// Labels each VL with its vFabric, or as shared if it has several, so that it stays one series.
fn named(series: &str) -> String {
    let names = "omnipath_vl_vfabric_info{NODE}";
    let shared =
        format!(r#"label_replace(count by (PORT, vl) ({names}) > 1, "vfabric", "shared", "", "")"#);
    let one_each = format!("group by (PORT, vl, vfabric) ({shared} or on (PORT, vl) {names})");
    format!(
        "({series}) * on (PORT, vl) group_left (vfabric) {one_each} or on (PORT, vl) ({series})"
    )
}

fn vfabrics() -> Panel {
    with_ports(Panel::table("vFabrics of $instance"))
        .about("Needs --collector.fabric-manager. A VL's counters cannot be split between its vFabrics.")
        .rows("omnipath_vl_vfabric_info{NODE}")
        .styled_label("vl", "VL", Field::default().width(50))
        .labels(&[("vfabric", "vFabric"), ("pkey", "P_Key"), ("bandwidth_percent", "Bandwidth %")])
}

fn waiting() -> Panel {
    Panel::graph("Share of time waiting", Field::of(Unit::Ratio).set("custom.axisSoftMax", 0.1))
        .about("Data was queued on the VL, but it had no credits or lost arbitration.")
        .query(VL_NAME, &named(&rate("transmit_wait_seconds")))
}

fn configuration() -> Panel {
    let size = |table: Panel, (heading, metric)| {
        let query = format!("max by (device, port, vl) (omnipath_vl_{metric}_bytes{{NODE}})");
        table.value(heading, Field::of(Unit::Bytes).width(130), &query)
    };
    let table = with_ports(Panel::table("Virtual lanes of $instance"))
        .rows("group by (device, port, vl, service_levels) (omnipath_vl_info{NODE})")
        .styled_label("vl", "VL", Field::default().width(50))
        .labels(&[("service_levels", "Service levels")]);
    [("MTU", "mtu"), ("Own buffer", "dedicated_buffer"), ("Shared buffer", "shared_buffer")]
        .into_iter()
        .fold(table, size)
}
