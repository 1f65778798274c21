//! The metrics of the whole fabric.

use super::Fabric;
use crate::model::{CounterId, FabricMap, Family, LINK_ERRORS, Snapshot, SwitchPort};
use crate::schema::{Label, MetricFamily, Scope, Section, name, per};

/// In bytes a second. What a faster switch counts data in is not confirmed.
const LANE_OF_100_SERIES: u64 = 25_000_000_000 / 8;

pub fn sections() -> Vec<Section> {
    vec![Section {
        title: "The whole fabric",
        about: "Off by default: see [the collectors](collectors.md#the-whole-fabric). Only the \
            master Fabric Manager's host has these. A port's values are those of the latest sweep.",
        families: manager().into_iter().chain(links()).chain(counters()).collect(),
    }]
}

/// Without the adapter through which we asked, as a switch is in one fabric only.
impl Scope for SwitchPort {
    const LABELS: &[&str] = &["switch_guid", "port"];

    fn each(snapshot: &Snapshot, visit: &mut dyn FnMut(&[Label], &Self)) {
        for map in snapshot.fabrics() {
            for ports in map.ports.chunk_by(|a, b| a.end.guid == b.end.guid) {
                let guid = ports[0].end.guid.to_string();
                ports.iter().for_each(|port| visit(&[&guid, &port.end.port], port));
            }
        }
    }
}

fn manager() -> [MetricFamily; 6] {
    let count = |name, help: &str, count: fn(&FabricMap) -> usize| {
        per::<Fabric>(name, help).value(move |it| it.map.as_deref().map(count))
    };
    [
        per::<Fabric>("fabric_sweep_timestamp_seconds", "When the latest sweep of counters began.")
            .value(|it| Some(it.sweep?.start.as_secs())),
        per::<Fabric>("fabric_sweep_duration_seconds", "How long it took.")
            .value(|it| Some(it.sweep?.took.as_micros() as f64 / 1e6)),
        per::<Fabric>("fabric_silent_nodes", "Switches and adapters that did not answer it.")
            .value(|it| Some(it.sweep?.silent_nodes)),
        count("fabric_switches", "Switches in the fabric; a director has many.", |map| {
            map.nodes.iter().filter(|node| node.is_switch).count()
        }),
        count("fabric_quarantined_ports", "Ports that lead to a quarantined node.", |map| {
            map.quarantined.len()
        }),
        per::<Snapshot>(
            "fabric_quarantined_info",
            "One of those. The reason is spoofing, topology, capability or unknown.",
        )
        .labelled(
            ["switch_guid", "port", "neighbor_name", "reason"],
            |snapshot, series| {
                for it in snapshot.fabrics().into_iter().flat_map(|map| &map.quarantined) {
                    series.info([&it.at.guid, &it.at.port, &it.name, &name(it.reason)]);
                }
            },
        ),
    ]
}

fn links() -> [MetricFamily; 4] {
    let labels = [
        "switch_guid",
        "port",
        "switch_name",
        "neighbor_guid",
        "neighbor_port",
        "neighbor_name",
        "neighbor_type",
        "cable_label",
    ];
    [
        per::<Snapshot>("fabric_port_info", "A switch's port with a link, and its other end.")
            .labelled(labels, |snapshot, series| {
                for map in snapshot.fabrics() {
                    for SwitchPort { end, peer, info, .. } in &map.ports {
                        series.info([
                            &end.guid,
                            &end.port,
                            &map.name(end.guid),
                            &peer.guid,
                            &peer.port,
                            &map.name(peer.guid),
                            &info.neighbor.map(|it| name(it.kind)),
                            &map.cable_labels.get(end).map(String::as_str),
                        ]);
                    }
                }
            }),
        per::<SwitchPort>("fabric_port_state", "2 Init, 3 Armed, 4 Active.")
            .value(|port| Some(port.info.state.0)),
        per::<SwitchPort>("fabric_port_link_quality", "From 1 to 5, as this end receives.")
            .value(SwitchPort::link_quality),
        per::<SwitchPort>("fabric_port_lanes", "Lanes in use, in the narrower direction.")
            .value(|port| port.info.transmit_lanes.min(port.info.receive_lanes)),
    ]
}

fn counters() -> impl Iterator<Item = MetricFamily> {
    let plain = [
        "transmit_bytes",
        "receive_bytes",
        "transmit_wait_flits",
        "transmit_discards",
        "link_downed",
    ];
    let plain = plain.map(CounterId::named).map(|id| {
        let help = id.full_help();
        per::<SwitchPort>(&format!("fabric_port_{}_total", id.name), help).value(move |port| {
            let is_100_series = port.info.lane_speed? <= LANE_OF_100_SERIES;
            id.in_base_unit(
                port.count(id)?,
                if is_100_series { Family::OPA100 } else { Family::LATER },
            )
        })
    });
    // Their sum would leap when the manager clears just one.
    let help = "Receive, uncorrectable, overrun and FM config errors.";
    let errors = per::<SwitchPort>("fabric_port_errors_total", help).labelled(
        ["counter"],
        |port, series| {
            LINK_ERRORS.iter().for_each(|&id| series.add_known([&id.name], port.count(id)));
        },
    );
    plain.into_iter().chain([errors])
}
