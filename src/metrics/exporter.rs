//! What the exporter says of itself, whichever collectors are on.

use crate::model::{CollectorStatus, Snapshot};
use crate::schema::{MetricFamily, Section, Value, per};

pub fn section() -> Section {
    let families = vec![
        per::<Snapshot>("devices", "Omni-Path adapters found.").value(|node| {
            node.discovery_failure.is_none().then_some(node.omni_path_adapters().count())
        }),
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
        about: "Lack of access to umad is no collector's fault: \
            `omnipath_port_source_unavailable_info` shows it.",
        families,
    }
}

fn per_collector(suffix: &str, help: &str, value: fn(&CollectorStatus) -> Value) -> MetricFamily {
    per::<Snapshot>(&format!("collector_{suffix}"), help).labelled(
        ["collector"],
        move |node, series| {
            for status in &node.collectors {
                series.add([&status.name], value(status));
            }
        },
    )
}
