//! Every metric that the exporter serves. Those of [`facts`] are declared beside their reads.

mod cable;
mod counters;
mod diagnostics;
mod exporter;
mod fabric;
mod history;
mod link;
mod vl;

use std::sync::LazyLock;

use crate::facts;
use crate::schema::{Family, Section};

pub static SECTIONS: LazyLock<Vec<Section>> = LazyLock::new(|| {
    let of_ports = [
        counters::of_ports(),
        counters::of_vls(),
        link::section(),
        history::section(),
        vl::section(),
        cable::section(),
        diagnostics::section(),
    ];
    let others =
        [fabric::section(), diagnostics::of_infiniband(), exporter::section(), exporter::process()];
    of_ports.into_iter().chain(facts::sections()).chain(others).collect()
});

pub fn families() -> impl Iterator<Item = &'static Family> {
    SECTIONS.iter().flat_map(|section| &section.families)
}
