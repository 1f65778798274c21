//! The dashboards, one to a file, and the parts that they share.

mod fabric;
mod job;
mod node;
mod switches;
mod virtual_lanes;
mod worklist;

use serde_json::json;

use crate::files::grafana::{Dashboard, Field, Panel};

pub fn all() -> [Dashboard; 6] {
    [
        fabric::dashboard(),
        worklist::dashboard(),
        switches::dashboard(),
        node::dashboard(),
        virtual_lanes::dashboard(),
        job::dashboard(),
    ]
}

/// Adds a column of node names that lead to the named dashboard.
fn with_nodes(table: Panel, dashboard: &str) -> Panel {
    let kept =
        "${datasource:queryparam}&${cluster:queryparam}&${fabric:queryparam}&${__url_time_range}";
    let url = format!("/d/omnipath-{dashboard}?var-instance=${{__value.raw}}&{kept}");
    let link = Field::default().set("links", json!([{"title": "Open this node", "url": url}]));
    table.styled_label("instance", "Node", link)
}

fn with_ports(table: Panel) -> Panel {
    table.styled_label("device", "Adapter", Field::default().width(100)).styled_label(
        "port",
        "Port",
        Field::default().width(60),
    )
}

fn with_cabling(table: Panel) -> Panel {
    table
        .styled_label("switch_port", "Switch port", Field::default().width(240))
        .labels(&[("cable_serial", "Cable serial")])
}

/// What a link could carry now. sysfs knows only the nominal rate.
fn capacity(scope: &str) -> String {
    format!(
        "(omnipath_port_capacity_bytes_per_second{{{scope}}} or omnipath_port_nominal_rate_bytes_per_second{{{scope}}})"
    )
}
