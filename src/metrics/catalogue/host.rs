use super::Section;
use crate::metrics::family::per;
use crate::model::{Collector, Port, Snapshot};

pub fn ipoib() -> Section {
    let families = vec![
        per::<Port>("ipoib_info", "An IPoIB interface: datagram or connected.").labelled(
            ["interface", "mode"],
            |port, series| {
                for it in &port.ipoib {
                    series.info([&it.interface, &it.mode]);
                }
            },
        ),
        per::<Port>("ipoib_up", "Whether the interface is up and has a carrier.").labelled(
            ["interface"],
            |port, series| {
                for (it, is_up) in port.ipoib.iter().filter_map(|it| Some((it, it.is_up?))) {
                    series.add([&it.interface], is_up);
                }
            },
        ),
        per::<Port>("ipoib_mtu_bytes", "The interface's MTU.").labelled(
            ["interface"],
            |port, series| {
                for (it, mtu) in port.ipoib.iter().filter_map(|it| Some((it, it.mtu_bytes?))) {
                    series.add([&it.interface], mtu);
                }
            },
        ),
    ];
    Section {
        title: "IPoIB",
        collector: Some(Collector::Ipoib),
        about: "Read every `--refresh.interval`.",
        families,
    }
}

pub fn driverless() -> Section {
    let families = vec![
        per::<Snapshot>(
            "driverless_devices",
            "Omni-Path cards on the PCI bus that have no driver.",
        )
        .value(|node| node.driverless.as_ref().map(Vec::len)),
        per::<Snapshot>("driverless_device_info", "One such card.").labelled(
            ["pci_address"],
            |node, series| {
                for address in node.driverless.iter().flatten() {
                    series.info([address]);
                }
            },
        ),
    ];
    Section {
        title: "Cards without a driver",
        collector: Some(Collector::Driverless),
        about: "Read every `--refresh.interval`, and when an adapter comes or goes.",
        families,
    }
}

pub fn memlock() -> Section {
    let limit = per::<Snapshot>(
        "process_memlock_limit_bytes",
        "Soft limit on locked memory; +Inf is unlimited.",
    )
    .labelled(["process"], |node, series| {
        for memlock in &node.memlock {
            series.add([&memlock.process], memlock.limit);
        }
    });
    Section {
        title: "Locked memory",
        collector: Some(Collector::Memlock),
        about: "Read every `--refresh.interval` for the exporter and each `--memlock.process`. Jobs inherit \
            slurmd's limit, and PSM2 fails unless it is unlimited. A daemon that is not running, or that \
            `hidepid` hides, has no series. Processes of ordinary users (UID 1000 and up) are ignored.",
        families: vec![limit],
    }
}

pub fn slurm() -> Section {
    let jobs = per::<Snapshot>("slurm_job_info", "A Slurm job on this node.").labelled(
        ["job_id"],
        |node, series| {
            for job in &node.jobs {
                series.info([job]);
            }
        },
    );
    Section {
        title: "Slurm jobs",
        collector: Some(Collector::Slurm),
        about: "Off by default: see [the collectors](collectors.md). Read from cgroups at each scrape.",
        families: vec![jobs],
    }
}
