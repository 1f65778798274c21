//! Every metric that the exporter serves.

mod adapter;
mod cable;
mod counters;
mod diagnostics;
mod exporter;
mod fabric;
mod history;
mod host;
mod link;
mod vl;

use std::sync::LazyLock;

use super::Family;
use crate::model::Collector;

pub struct Section {
    pub title: &'static str,
    /// Switching it off leaves the section out.
    pub collector: Option<Collector>,
    /// What holds for all its metrics, for the reference page.
    pub about: &'static str,
    pub families: Vec<Family>,
}

pub static SECTIONS: LazyLock<Vec<Section>> = LazyLock::new(|| {
    vec![
        counters::of_ports(),
        counters::of_vls(),
        link::section(),
        history::section(),
        vl::section(),
        cable::section(),
        diagnostics::section(),
        adapter::identity(),
        adapter::temperature(),
        adapter::pcie(),
        host::ipoib(),
        host::driverless(),
        host::memlock(),
        fabric::section(),
        host::slurm(),
        diagnostics::of_infiniband(),
        exporter::section(),
        exporter::process(),
    ]
});

pub fn families() -> impl Iterator<Item = &'static Family> {
    SECTIONS.iter().flat_map(|section| &section.families)
}
