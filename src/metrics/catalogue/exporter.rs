use crate::model::{Collector, CollectorStatus, Snapshot};
use crate::schema::{Family, Section, Value, per, unprefixed};

pub fn section() -> Section {
    let families = vec![
        per::<Snapshot>("devices", "Omni-Path adapters found.")
            .value(|node| node.discovery_failure.is_none().then_some(node.adapters.len())),
        per_collector(
            "success",
            "Whether the collector's latest reads went without a fault.",
            |it| it.success.into(),
        ),
        per_collector("duration_seconds", "Time that those reads took.", |it| {
            (it.duration.as_micros() as f64 / 1e6).into()
        }),
        per_collector("errors_total", "Files and queries that gave no value.", |it| {
            it.errors.into()
        }),
        per::<Snapshot>("exporter_build_info", "The exporter's version.")
            .labelled(["version"], |_, series| series.info([&env!("CARGO_PKG_VERSION")])),
        per::<Snapshot>("exporter_demo", "1 with --demo: every other value is simulated.")
            .value(|node| node.is_demo.then_some(true)),
    ];
    Section {
        title: "The exporter",
        collector: None,
        about: "Lack of access to umad is no collector's fault: \
            `omnipath_port_source_unavailable_info` shows it.",
        families,
    }
}

fn per_collector(suffix: &str, help: &str, value: fn(&CollectorStatus) -> Value) -> Family {
    per::<Snapshot>(&format!("collector_{suffix}"), help).labelled(
        ["collector"],
        move |node, series| {
            for status in &node.collectors {
                series.add([&status.collector.name], value(status));
            }
        },
    )
}

pub fn process() -> Section {
    let metric = |name, help: &str| unprefixed::<Snapshot>(name, help);
    let families = vec![
        metric("process_cpu_seconds_total", "CPU time used.")
            .value(|node| Some(node.usage?.cpu_seconds)),
        metric("process_resident_memory_bytes", "Resident memory.")
            .value(|node| Some(node.usage?.resident_bytes)),
        metric("process_virtual_memory_bytes", "Virtual memory.")
            .value(|node| Some(node.usage?.virtual_bytes)),
        metric("process_threads", "Threads.").value(|node| Some(node.usage?.threads)),
        metric("process_open_fds", "Open files.").value(|node| Some(node.usage?.open_files)),
        metric("process_max_fds", "Limit on open files.").value(|node| node.usage?.max_open_files),
        metric("process_start_time_seconds", "When the process started, in Unix time.")
            .value(|node| Some(node.usage?.start_time_seconds)),
    ];
    Section {
        title: "The exporter's process",
        collector: Some(Collector::PROCESS),
        about: "The standard series.",
        families,
    }
}
