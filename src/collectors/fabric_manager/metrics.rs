//! The metrics of the Fabric Manager's answers.

use super::Managers;
use crate::model::{Manager, Port};
use crate::schema::{MetricFamily, Section, per};

pub fn sections() -> Vec<Section> {
    vec![Section {
        title: "Fabric Manager",
        about: "Off by default: see [the collectors](collectors.md). Names are asked for every \
            `--fabric-manager.interval`, and Fabric Managers every minute on a port that runs one.",
        families: names().into_iter().chain(managers()).chain(inquiries()).collect(),
    }]
}

fn names() -> [MetricFamily; 2] {
    [
        per::<Port>("vl_vfabric_info", "A virtual fabric on the VL; several can share one.")
            .labelled(["vl", "vfabric", "pkey", "bandwidth_percent"], |port, series| {
                for vl in port.vls().iter() {
                    for it in port.vfabrics_on(vl) {
                        let p_key = format!("{:#x}", it.p_key);
                        series.info([&vl, &it.name, &p_key, &it.bandwidth_percent]);
                    }
                }
            }),
        per::<Port>("port_neighbor_name_info", "The name of the switch at the other end.")
            .labelled(["neighbor_guid", "neighbor_name"], |port, series| {
                let neighbor = port.info().and_then(|info| info.neighbor);
                if let Some((neighbor, name)) = neighbor.zip(port.neighbor_name()) {
                    series.info([&neighbor.guid, name]);
                }
            }),
    ]
}

fn managers() -> [MetricFamily; 3] {
    let per_manager = |name, help: &str, value: fn(&Manager) -> u8| {
        per::<Managers>(name, help).labelled(["manager_guid"], move |managers, series| {
            for manager in managers.all() {
                series.add([&manager.port_guid], value(manager));
            }
        })
    };
    [
        per::<Managers>("fabric_manager_running", "Whether a Fabric Manager runs on this port.")
            .value(|managers| managers.runs_here),
        per_manager(
            "fabric_manager_state",
            "0 Inactive, 1 Discovering, 2 Standby, 3 Master, as the master sees it.",
            |manager| manager.state as u8,
        ),
        per_manager("fabric_manager_priority", "0 to 15; the highest becomes master.", |manager| {
            manager.priority
        }),
    ]
}

fn inquiries() -> [MetricFamily; 2] {
    [
        per::<Port>(
            "fabric_manager_query_success",
            "Whether the master answered the latest query for vfabrics, neighbor or managers.",
        )
        .labelled(["query"], |port, series| {
            for (topic, _, latest) in port.inquiries() {
                series.add_known([&topic], latest.map(Result::is_ok));
            }
        }),
        per::<Port>("fabric_manager_queries_total", "Queries sent to the master.")
            .value(|port| port.inquiries().map(|(_, sent, _)| sent).reduce(u64::saturating_add)),
    ]
}
