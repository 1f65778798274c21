//! The verdict on the node.

use crate::health::{Finding, Labels};
use crate::model::Snapshot;
use crate::schema::{Section, Series, name, per};

const LABELS: [&str; 13] = [
    "finding",
    "severity",
    "device",
    "port",
    "neighbor_guid",
    "neighbor_port",
    "cable_serial",
    "counter",
    "vl",
    "pci_address",
    "process",
    "collector",
    "shortfall",
];

pub fn section() -> Section {
    let help = "What check would exit with: 0 healthy, 1 warning, 2 failed, 3 unknown.";
    let health = per::<Snapshot>("health", help).value(|node| Some(node.verdict()?.status() as u8));
    let finding = per::<Snapshot>("finding", "1 for each thing that is wrong.").labelled(
        LABELS,
        |node, series| {
            let findings = node.verdict().map_or_default(|verdict| &verdict.0[..]);
            for (index, finding) in findings.iter().enumerate() {
                // Several things about one adapter may be unreadable.
                let is_same = |it: &Finding| it.kind == finding.kind && it.labels == finding.labels;
                if !findings[..index].iter().any(is_same) {
                    describe(finding, series);
                }
            }
        },
    );
    Section {
        title: "Findings",
        about: "See [findings](findings.md). Labels that do not apply are empty. A scrape that \
            `collect[]` narrows has these only if it names `findings`.",
        families: vec![health, finding],
    }
}

fn describe(finding: &Finding, series: &mut Series<{ LABELS.len() }>) {
    let Labels { device, port, neighbor_guid, neighbor_port, cable_serial, case } = &finding.labels;
    let case = |label| case.as_ref().filter(|(of, _)| *of == label).map(|(_, it)| it.as_str());
    series.info([
        &name(finding.kind),
        &finding.severity.label(),
        device,
        port,
        neighbor_guid,
        neighbor_port,
        cable_serial,
        &case("counter"),
        &case("vl"),
        &case("pci_address"),
        &case("process"),
        &case("collector"),
        &case("shortfall"),
    ]);
}
