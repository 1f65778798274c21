//! The table that a technician takes to the rack.

use super::{with_cabling, with_nodes, with_ports};
use crate::files::grafana::{Color, Dashboard, Field, Panel, Unit};

/// Each port's most urgent symptom.
pub const WORST_SYMPTOMS: &str = "topk by (PORT) (1, max by (PORT, neighbor_guid, switch_port, \
    cable_serial, cable_label, symptom) (omnipath:port_symptom:rank{FABRIC}))";

pub fn dashboard() -> Dashboard {
    let cables = "max by (PORT, part_number) (omnipath_cable_info{FABRIC} \
        * on (PORT) group_left () max by (PORT) (omnipath_cable_length_meters{FABRIC})) \
        and on (PORT) omnipath:port_symptom:rank";
    let table = ranked("Cables to look at, most urgent first", WORST_SYMPTOMS)
        .labels(&[("cable_label", "Label"), ("part_number", "Part")])
        .value("Length", Field::of(Unit::Meters).width(80), cables)
        .labels(&[("fabric", "Fabric")]);
    Dashboard::new("cable-worklist", "Cable worklist").row(24, [(24, table)])
}

pub fn ranked(title: &'static str, symptoms: &str) -> Panel {
    let urgency = Field::default()
        .words(&[(70, 100, "Now"), (30, 69, "Soon"), (0, 29, "Watch")])
        .colors(Color::Blue, &[(30.0, Color::Orange), (70.0, Color::Red)])
        .filled()
        .set("custom.align", "center")
        .width(80);
    let table = Panel::table(title)
        .about(
            "One row for each port, with its most urgent symptom. Now is a critical alert and Soon \
             a warning. The switch port and the cable are those last seen. For a link between \
             switches, the node is the switch at the other end.",
        )
        .value("Fix", urgency, symptoms)
        .styled_label("symptom", "Symptom", Field::default().width(200));
    with_cabling(with_ports(with_nodes(table, "node"))).highest_first("Fix")
}
