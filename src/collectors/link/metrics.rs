//! The metrics of a link and of its history.

use strum::VariantArray;

use super::History;
use crate::model::{CounterId, DownReason, Port};
use crate::schema::{MetricFamily, Section, name, per};

pub fn sections() -> Vec<Section> {
    let link = Section {
        title: "Link",
        about: "Read at each scrape. The first four need only sysfs, and the rest a PortInfo query. \
            `lid` is `0x0` until a subnet manager gives one, and keeps its value when the link falls.",
        families: basics().into_iter().chain(width_and_speed()).chain(details()).collect(),
    };
    vec![link, history()]
}

fn basics() -> [MetricFamily; 4] {
    [
        per::<Port>("port_state", "1 Down, 2 Init, 3 Armed, 4 Active.")
            .value(|port| Some(port.link().state?.0)),
        per::<Port>(
            "port_physical_state",
            "2 Polling, 3 Disabled, 4 Training, 5 LinkUp, 9 Offline.",
        )
        .value(|port| Some(port.link().physical_state?.0)),
        per::<Port>("port_info", "The port's addresses.").labelled(
            ["port_guid", "lid", "sm_lid", "subnet_prefix", "link_layer"],
            |port, series| {
                let link = port.link();
                if link.state.is_some() {
                    series.info([
                        &link.port_guid,
                        &link.lid,
                        &link.sm_lid,
                        &link.subnet_prefix,
                        &name(port.family.link_layer),
                    ]);
                }
            },
        ),
        per::<Port>(
            "port_nominal_rate_bytes_per_second",
            "The kernel's rate at link-up; blind to lanes lost since.",
        )
        .value(|port| port.link().nominal_rate),
    ]
}

fn width_and_speed() -> [MetricFamily; 7] {
    [
        per::<Port>("port_capacity_bytes_per_second", "What the narrower direction can carry now.")
            .value(|port| port.info()?.capacity()),
        per::<Port>("port_enabled_lanes", "Most lanes that the port may train to.")
            .value(|port| port.info()?.enabled_lanes),
        per::<Port>("port_trained_lanes", "Lanes at link-up.")
            .value(|port| port.info()?.trained_lanes),
        per::<Port>("port_transmit_lanes", "Lanes sending now.")
            .value(|port| port.info()?.transmit_lanes),
        per::<Port>("port_receive_lanes", "Lanes receiving now.")
            .value(|port| port.info()?.receive_lanes),
        per::<Port>("port_lane_speed_bytes_per_second", "Speed of one lane.")
            .value(|port| port.info()?.lane_speed),
        per::<Port>(
            "port_enabled_lane_speed_bytes_per_second",
            "Best speed that a lane may train to.",
        )
        .value(|port| port.info()?.enabled_lane_speed),
    ]
}

fn details() -> [MetricFamily; 7] {
    [
        per::<Port>("port_neighbor_info", "The other end of the cable, while the link is up.")
            .labelled(["neighbor_guid", "neighbor_port", "neighbor_type"], |port, series| {
                if let Some(neighbor) = port.info().and_then(|info| info.neighbor) {
                    series.info([&neighbor.guid, &neighbor.port, &name(neighbor.kind)]);
                }
            }),
        per::<Port>(
            "port_offline_reason_info",
            "Why the port is Offline or Disabled, such as no_cable.",
        )
        .labelled(["reason"], |port, series| {
            if let Some(reason) = port.info().and_then(|info| info.offline_reason) {
                series.info([&name(reason)]);
            }
        }),
        per::<Port>(
            "port_init_reason_info",
            "Why the port is in Init, such as quarantined, flapping or outside_policy.",
        )
        .labelled(["reason"], |port, series| {
            if let Some(reason) = port.info().and_then(|info| info.init_reason) {
                series.info([&name(reason)]);
            }
        }),
        per::<Port>(
            "port_management_key_violations_total",
            "Queries refused for their management key.",
        )
        .value(|port| Some(port.info()?.m_key_violations)),
        per::<Port>(
            "port_partition_key_violations_total",
            "Packets refused for their partition key.",
        )
        .value(|port| Some(port.info()?.p_key_violations)),
        per::<Port>("port_queue_key_violations_total", "Packets refused for their queue key.")
            .value(|port| Some(port.info()?.q_key_violations)),
        per::<Port>(
            "port_management_key_protected",
            "1 if key protection hides PortInfo and the cable.",
        )
        .value(|port| port.is_m_key_protected().then_some(true)),
    ]
}

fn history() -> Section {
    let mut families = vec![
        per::<History>("port_link_quality_seconds_total", "Time spent at each link quality.")
            .labelled(["quality"], |history, series| {
                for (quality, time) in history.time_at_quality.iter().flatten().enumerate() {
                    series.add([&quality], time.as_millis() as f64 / 1e3);
                }
            }),
        per::<History>("port_link_down_events_total", "Times the link went down, by cause.")
            .labelled(["reason"], |history, series| {
                for (reason, count) in DownReason::VARIANTS.iter().zip(history.link_downs) {
                    series.add([&name(reason)], count);
                }
            }),
    ];
    families.extend(CounterId::all().filter(|id| id.wiped_at_link_up).map(|id| {
        let help = format!("Growth of {}, kept across link-up.", id.vendor_name);
        per::<History>(&format!("port_polled_{}_total", id.name), help)
            .value(move |history| history.errors[id])
    }));
    Section {
        title: "Link history",
        about: "From the poller, so absent with `--poll.interval=0`. Every series starts at 0 with the \
            process. `reason` is `link_error`, `disconnected`, `width_policy`, `speed_policy`, `reboot`, \
            `administrative`, `neighbor_lost`, `local_bounce` or `unknown`, which is what a link gets that is \
            Active again by the next poll. `local_bounce` is a link that this end took down and left no \
            other sign: the driver does so for lost lanes, and so does `opaportconfig bounce`. The log has \
            the exact codes.",
        families,
    }
}
