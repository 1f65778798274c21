use crate::model::{Collector, Manager, Port};
use crate::schema::{Family, Section, name, per};

pub fn section() -> Section {
    Section {
        title: "Fabric Manager",
        collector: Some(Collector::FABRIC_MANAGER),
        about: "Off by default: see [the collectors](collectors.md). Names are asked for every \
            `--fabric-manager.interval`, and Fabric Managers every minute on a port that runs one.",
        families: names().into_iter().chain(managers()).chain(inquiries()).collect(),
    }
}

fn names() -> [Family; 2] {
    [
        per::<Port>("vl_vfabric_info", "A virtual fabric on the VL; several can share one.")
            .labelled(["vl", "vfabric", "pkey", "bandwidth_percent"], |port, series| {
                for vl in &port.vls {
                    for it in port.fabric.vfabrics_on(vl) {
                        let p_key = format!("{:#x}", it.p_key);
                        series.info([&vl.number, &it.name, &p_key, &it.bandwidth_percent]);
                    }
                }
            }),
        per::<Port>("port_neighbor_name_info", "The name of the switch at the other end.")
            .labelled(["neighbor_guid", "neighbor_name"], |port, series| {
                let neighbor = port.reading.info.and_then(|info| info.neighbor);
                if let Some((neighbor, name)) = neighbor.zip(port.fabric.neighbor_name.as_ref()) {
                    series.info([&neighbor.guid, name]);
                }
            }),
    ]
}

fn managers() -> [Family; 3] {
    let per_manager = |name, help: &str, value: fn(&Manager) -> u8| {
        per::<Port>(name, help).labelled(["manager_guid"], move |port, series| {
            for manager in &port.fabric.managers {
                series.add([&manager.port_guid], value(manager));
            }
        })
    };
    [
        per::<Port>("fabric_manager_running", "Whether a Fabric Manager runs on this port.")
            .value(|port| port.fabric.runs_manager),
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

fn inquiries() -> [Family; 2] {
    [
        per::<Port>(
            "fabric_manager_query_success",
            "Whether the master answered the latest query for vfabrics, neighbor or managers.",
        )
        .labelled(["query"], |port, series| {
            for inquiry in &port.fabric.inquiries {
                if let Some(latest) = &inquiry.latest {
                    series.add([&name(inquiry.topic)], latest.is_ok());
                }
            }
        }),
        per::<Port>("fabric_manager_queries_total", "Queries sent to the master.").value(|port| {
            port.fabric.inquiries.iter().map(|inquiry| inquiry.sent).reduce(u64::saturating_add)
        }),
    ]
}
