//! Writes `docs/metrics.md` from the declarations.

use crate::schedule::Collector;
use crate::schema::{MetricFamily, Section};

const INTRODUCTION: &str = "\
# Metrics

<!-- Generated from src/collectors by `UPDATE=1 cargo test`. -->

A value that could not be read has no sample, and a label that could not be read is empty.
Names that end in `_total` are counters; the rest are gauges, and those in `_info` are always 1.
`--no-collector.NAME` leaves a collector out. [sources.md](sources.md) says which source gives what.

The [findings](findings.md) are made from these values on the node. The series that no rule or panel reads are there to follow
one up, or to compare with the vendor's tools: [leave them out](monitoring.md#sizing) if Prometheus is short of memory.
";

pub fn reference() -> String {
    super::sections(|_| true)
        .map(section)
        .fold(INTRODUCTION.to_owned(), |page, section| page + &section)
}

fn section((collector, section): (Option<&Collector>, &Section)) -> String {
    let Section { title, about, families } = section;
    let collector = collector.map_or_default(|it| format!("Collector `{}`. ", it.name));
    let rows: String = families.iter().map(row).collect();
    format!(
        "\n## {title}\n\n{collector}{about}\n\n| Metric | Labels | Meaning |\n|---|---|---|\n{rows}"
    )
}

fn row(MetricFamily { name, labels, help, .. }: &MetricFamily) -> String {
    format!("| `{name}` | {} | {help} |\n", labels.join(", "))
}
