use crate::model::{Collector, Port};
use crate::schema::{Family, Section, name, per};

pub fn section() -> Section {
    Section {
        title: "Link",
        collector: Some(Collector::LINK),
        about: "Read at each scrape. The first four need only sysfs, and the rest a PortInfo query. \
            `lid` is `0x0` until a subnet manager gives one, and keeps its value when the link falls.",
        families: basics().into_iter().chain(width_and_speed()).chain(details()).collect(),
    }
}

fn basics() -> [Family; 4] {
    [
        per::<Port>("port_state", "1 Down, 2 Init, 3 Armed, 4 Active.")
            .value(|port| Some(port.reading.link.state?.0)),
        per::<Port>(
            "port_physical_state",
            "2 Polling, 3 Disabled, 4 Training, 5 LinkUp, 9 Offline.",
        )
        .value(|port| Some(port.reading.link.physical_state?.0)),
        per::<Port>("port_info", "The port's addresses.").labelled(
            ["port_guid", "lid", "sm_lid", "subnet_prefix", "link_layer"],
            |port, series| {
                let link = &port.reading.link;
                if link.state.is_some() {
                    series.info([
                        &link.port_guid,
                        &link.lid,
                        &link.sm_lid,
                        &link.subnet_prefix,
                        &if port.is_infiniband { "infiniband" } else { "omnipath" },
                    ]);
                }
            },
        ),
        per::<Port>(
            "port_nominal_rate_bytes_per_second",
            "The kernel's rate at link-up; blind to lanes lost since.",
        )
        .value(|port| port.reading.link.nominal_rate),
    ]
}

fn width_and_speed() -> [Family; 7] {
    [
        per::<Port>("port_capacity_bytes_per_second", "What the narrower direction can carry now.")
            .value(|port| port.reading.info?.capacity()),
        per::<Port>("port_enabled_lanes", "Most lanes that the port may train to.")
            .value(|port| port.reading.info?.enabled_lanes),
        per::<Port>("port_trained_lanes", "Lanes at link-up.")
            .value(|port| port.reading.info?.trained_lanes),
        per::<Port>("port_transmit_lanes", "Lanes sending now.")
            .value(|port| port.reading.info?.transmit_lanes),
        per::<Port>("port_receive_lanes", "Lanes receiving now.")
            .value(|port| port.reading.info?.receive_lanes),
        per::<Port>("port_lane_speed_bytes_per_second", "Speed of one lane.")
            .value(|port| port.reading.info?.lane_speed),
        per::<Port>(
            "port_enabled_lane_speed_bytes_per_second",
            "Best speed that a lane may train to.",
        )
        .value(|port| port.reading.info?.enabled_lane_speed),
    ]
}

fn details() -> [Family; 7] {
    [
        per::<Port>("port_neighbor_info", "The other end of the cable, while the link is up.")
            .labelled(["neighbor_guid", "neighbor_port", "neighbor_type"], |port, series| {
                if let Some(neighbor) = port.reading.info.and_then(|info| info.neighbor) {
                    series.info([&neighbor.guid, &neighbor.port, &name(neighbor.kind)]);
                }
            }),
        per::<Port>(
            "port_offline_reason_info",
            "Why the port is Offline or Disabled, such as no_cable.",
        )
        .labelled(["reason"], |port, series| {
            if let Some(reason) = port.reading.info.and_then(|info| info.offline_reason) {
                series.info([&name(reason)]);
            }
        }),
        per::<Port>(
            "port_init_reason_info",
            "Why the port is in Init, such as quarantined, flapping or outside_policy.",
        )
        .labelled(["reason"], |port, series| {
            if let Some(reason) = port.reading.info.and_then(|info| info.init_reason) {
                series.info([&name(reason)]);
            }
        }),
        per::<Port>(
            "port_management_key_violations_total",
            "Queries refused for their management key.",
        )
        .value(|port| Some(port.reading.info?.m_key_violations)),
        per::<Port>(
            "port_partition_key_violations_total",
            "Packets refused for their partition key.",
        )
        .value(|port| Some(port.reading.info?.p_key_violations)),
        per::<Port>("port_queue_key_violations_total", "Packets refused for their queue key.")
            .value(|port| Some(port.reading.info?.q_key_violations)),
        per::<Port>(
            "port_management_key_protected",
            "1 if key protection hides PortInfo and the cable.",
        )
        .value(|port| port.reading.is_m_key_protected().then_some(true)),
    ]
}
