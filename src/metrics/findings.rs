//! The verdict on the node, and what is wrong with the links of the whole fabric.

use crate::health::{Finding, Labels, LinkFindings};
use crate::model::{Connection, Snapshot};
use crate::schema::{Section, Series, name, per};

const LABELS: [&str; 19] = [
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
    // Only a link of the whole fabric has these.
    "scope",
    "neighbor_name",
    "node_guid",
    "node_port",
    "node_name",
    "cable_label",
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
            node.values.get().inspect(|links| describe_links(links, series));
        },
    );
    Section {
        title: "Findings",
        about: "See [findings](findings.md). Labels that do not apply are empty. Those from `scope` on \
            are only on the [links of the whole fabric](collectors.md#findings-on-links). A scrape that \
            `collect[]` narrows has these only if it names `findings`.",
        families: vec![health, finding],
    }
}

fn describe(finding: &Finding, series: &mut Series<{ LABELS.len() }>) {
    let Labels { device, port, neighbor_guid, neighbor_port, cable_serial, case } = &finding.labels;
    let case = |label| case.as_ref().filter(|(of, _)| *of == label).map(|(_, it)| it.as_str());
    series.short_info(&[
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

/// The switch is the neighbour, as it is in a finding of the node at the other end.
fn describe_links(links: &LinkFindings, series: &mut Series<{ LABELS.len() }>) {
    for ((Connection { ends: [switch, node], label }, kind, counter), severity) in &links.0 {
        series.info([
            &name(kind),
            &severity.label(),
            &"",
            &"",
            &switch.guid,
            &switch.port,
            &"",
            counter,
            &"",
            &"",
            &"",
            &"",
            &"",
            &"fabric",
            &switch.name,
            &node.guid,
            &node.port,
            &node.name,
            label,
        ]);
    }
}
