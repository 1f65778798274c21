//! One line for each port, with no space inside a column, for `clush` and `sort`.

use super::report::{PortReport, Report, health};
use crate::commands::word;
use crate::health::Finding;

const COLUMNS: [(&str, usize); 10] = [
    ("HOST", 12),
    ("DEVICE", 7),
    ("PORT", 4),
    ("HEALTH", 7),
    ("STATE", 6),
    ("QUALITY", 7),
    ("GB/S", 4),
    ("NEIGHBOR", 21),
    ("CABLE", 16),
    ("FINDINGS", 0),
];

pub fn draw(report: &Report, has_header: bool) -> String {
    let adapters = report.adapters.iter().flatten();
    let ports = adapters.flat_map(|it| it.ports.iter().map(|port| Some((&it.device, port))));
    let mut ports: Vec<_> = ports.collect();
    // A node that has lost its adapters must not drop out of the list.
    ports.resize(ports.len().max(1), None);
    let header = has_header.then(|| COLUMNS.map(|(title, _)| Some(title.to_owned())));
    header.into_iter().chain(ports.into_iter().map(|port| cells(report, port))).map(line).collect()
}

fn cells(report: &Report, subject: Option<(&String, &PortReport)>) -> [Option<String>; 10] {
    let (device, port) = subject.unzip();
    let concerns = |finding: &&Finding| {
        let labels = &finding.labels;
        subject.is_none_or(|(device, port)| {
            labels.device.as_ref().is_none_or(|it| it == device)
                && labels.port.is_none_or(|it| it == port.port)
        })
    };
    let findings = report.findings.iter().filter(concerns);
    let mut names: Vec<&str> = findings.clone().map(|finding| finding.kind.into()).collect();
    names.dedup();
    let of_port = |cell: fn(&PortReport) -> Option<String>| port.and_then(cell);
    [
        report.host.clone(),
        device.cloned(),
        of_port(|port| Some(port.port.to_string())),
        Some(health(findings).to_owned()),
        of_port(|port| port.state.map(String::from)),
        of_port(|port| Some(port.link_quality?.to_string())),
        of_port(|port| Some((port.rate? as f64 * 8.0 / 1e9).to_string())),
        of_port(|port| port.neighbor.as_ref().map(|it| format!("{}/{:02}", it.guid, it.port))),
        of_port(|port| Some(port.cable.as_ref()?.serial_number.clone())),
        Some(names.join(",")),
    ]
}

fn line(cells: [Option<String>; 10]) -> String {
    let padded = cells.into_iter().zip(COLUMNS).map(|(cell, (_, width))| {
        let cell = cell.filter(|cell| !cell.is_empty());
        format!("{:width$}", cell.map_or("-".to_owned(), |cell| word(&cell)))
    });
    Vec::from_iter(padded).join(" ") + "\n"
}
