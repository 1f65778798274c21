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
    let own = adapters
        .flat_map(|it| it.ports.iter().map(|port| Some((&it.device, port.port, details(port)))));
    let mut ports: Vec<_> = own.collect();
    for it in report.infiniband_ports.iter().flatten() {
        let (state, rate) =
            (it.state.map(String::from), it.nominal_rate_bytes_per_second.map(gigabits));
        ports.push(Some((&it.device, it.port, [state, None, rate, None, None])));
    }
    // A node that has lost its adapters must not drop out of the list.
    ports.resize(ports.len().max(1), None);
    let header = has_header.then(|| COLUMNS.map(|(title, _)| Some(title.to_owned())));
    header.into_iter().chain(ports.into_iter().map(|port| cells(report, port))).map(line).collect()
}

/// From the state to the cable.
type Details = [Option<String>; 5];

fn details(port: &PortReport) -> Details {
    [
        port.state.map(String::from),
        port.link_quality.map(|quality| quality.to_string()),
        port.rate.map(gigabits),
        port.neighbor.as_ref().map(|it| format!("{}/{:02}", it.guid, it.port)),
        port.cable.as_ref().map(|cable| cable.serial_number.clone()),
    ]
}

fn gigabits(bytes_per_second: u64) -> String {
    (bytes_per_second as f64 * 8.0 / 1e9).to_string()
}

fn cells(report: &Report, subject: Option<(&String, u8, Details)>) -> [Option<String>; 10] {
    let concerns = |finding: &&Finding| {
        let labels = &finding.labels;
        subject.as_ref().is_none_or(|(device, port, _)| {
            labels.device.as_ref().is_none_or(|it| it == *device)
                && labels.port.is_none_or(|it| it == *port)
        })
    };
    let findings = report.findings.iter().filter(concerns);
    let mut names: Vec<&str> = findings.clone().map(|finding| finding.kind.into()).collect();
    names.dedup();
    let (health, names) = (Some(health(findings).to_owned()), Some(names.join(",")));
    let (device, port, [state, quality, rate, neighbor, cable]) =
        subject.map_or_default(|(device, port, rest)| {
            (Some(device.clone()), Some(port.to_string()), rest)
        });
    [report.host.clone(), device, port, health, state, quality, rate, neighbor, cable, names]
}

fn line(cells: [Option<String>; 10]) -> String {
    let padded = cells.into_iter().zip(COLUMNS).map(|(cell, (_, width))| {
        let cell = cell.filter(|cell| !cell.is_empty());
        format!("{:width$}", cell.map_or("-".to_owned(), |cell| word(&cell)))
    });
    Vec::from_iter(padded).join(" ") + "\n"
}
