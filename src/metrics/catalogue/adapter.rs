use super::Section;
use crate::metrics::family::per;
use crate::model::{Adapter, Collector};

pub fn identity() -> Section {
    let labels = [
        "board",
        "firmware_version",
        "driver",
        "driver_version",
        "silicon_revision",
        "serial_number",
        "node_guid",
        "node_description",
        "numa_node",
        "pci_address",
    ];
    let families = vec![
        per::<Adapter>("device_info", "The adapter's make and place.").labelled(
            labels,
            |adapter, series| {
                if let Some(it) = &adapter.identity {
                    series.info([
                        &it.board,
                        &it.firmware_version,
                        &it.driver,
                        &it.driver_version,
                        &it.silicon_revision,
                        &it.serial_number,
                        &it.node_guid,
                        &it.node_description,
                        &it.numa_node,
                        &it.pci_address,
                    ]);
                }
            },
        ),
        per::<Adapter>("device_contexts", "Contexts for PSM2 and OPX processes.")
            .value(|adapter| adapter.contexts.total),
        per::<Adapter>("device_free_contexts", "Contexts not in use; 0 is normal on a full node.")
            .value(|adapter| adapter.contexts.free),
    ];
    Section {
        title: "Adapter",
        collector: Some(Collector::Device),
        about: "Read every `--refresh.interval`. The driver that comes with the kernel has no version \
            of its own, so `driver_version` is then the kernel's.",
        families,
    }
}

pub fn temperature() -> Section {
    let families = vec![
        per::<Adapter>("device_temperature_celsius", "Temperature of the chip.")
            .value(|adapter| Some(adapter.temperature?.current)),
        per::<Adapter>(
            "device_temperature_threshold_celsius",
            "The chip's own high and critical limits.",
        )
        .labelled(["threshold"], |adapter, series| {
            let limits =
                adapter.temperature.map(|it| [("high", it.high), ("critical", it.critical)]);
            for (threshold, limit) in limits.into_iter().flatten() {
                if let Some(limit) = limit {
                    series.add([&threshold], limit);
                }
            }
        }),
    ];
    Section {
        title: "Temperature",
        collector: Some(Collector::Temperature),
        about: "Read every `--refresh.interval`.",
        families,
    }
}

pub fn pcie() -> Section {
    let families = vec![
        per::<Adapter>("pcie_lanes", "PCIe lanes in use.").value(|adapter| adapter.pcie.lanes),
        per::<Adapter>("pcie_max_lanes", "PCIe lanes that the adapter has.")
            .value(|adapter| adapter.pcie.max_lanes),
        per::<Adapter>("pcie_transfers_per_second", "Speed of a PCIe lane.")
            .value(|adapter| adapter.pcie.transfers_per_second),
        per::<Adapter>("pcie_max_transfers_per_second", "Best PCIe speed of the adapter.")
            .value(|adapter| adapter.pcie.max_transfers_per_second),
        per::<Adapter>("pcie_correctable_errors_total", "PCIe errors that were corrected.")
            .value(|adapter| adapter.pcie.correctable_errors),
        per::<Adapter>("pcie_nonfatal_errors_total", "PCIe errors that lost a transaction.")
            .value(|adapter| adapter.pcie.nonfatal_errors),
        per::<Adapter>("pcie_fatal_errors_total", "PCIe errors that broke the link.")
            .value(|adapter| adapter.pcie.fatal_errors),
    ];
    Section {
        title: "PCIe",
        collector: Some(Collector::Pcie),
        about: "Read every `--refresh.interval`. Errors are counted only where the kernel, not the \
            firmware, handles Advanced Error Reporting.",
        families,
    }
}
