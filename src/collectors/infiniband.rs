//! Turns on the InfiniBand [`Family`](crate::model::Family), which other collectors then read.

use super::diagnostics::{Diagnostic, metric, row};
use crate::model::Port;
use crate::schedule::Collector;
use crate::schema::Section;

pub const COLLECTOR: Collector = Collector {
    name: "infiniband",
    description: "The InfiniBand ports of mlx4 and mlx5 adapters",
    is_on_by_default: false,
    sections,
    ..Collector::DEFAULT
};

pub const SYMBOL_ERRORS: &str = "symbol_error";

#[rustfmt::skip]
const ONLY_HERE: &[Diagnostic] = &[
    row("port_symbol_errors_total", &[SYMBOL_ERRORS],
        "Minor errors on the lanes; stops at 65535"),
    row("port_transmit_wait_ticks_total", &["port_xmit_wait"],
        "Ticks of the adapter's clock with data queued but not sent; stops at 2^32-1"),
];

/// Waiting reaches its cap on any busy port, and hides no error.
pub fn saturated(port: &Port) -> Option<(&'static str, &'static str)> {
    let is_stuck = port.diagnostic(SYMBOL_ERRORS) == Some(u16::MAX.into());
    is_stuck.then_some(("symbol_errors", "SymbolErrorCounter"))
}

fn sections() -> Vec<Section> {
    vec![Section {
        title: "InfiniBand",
        about: "Off by default. InfiniBand ports also get the port series that \
            [adapters](adapters.md) lists. These two are theirs alone, read every \
            `--refresh.interval`.",
        families: ONLY_HERE.iter().map(metric).collect(),
    }]
}
