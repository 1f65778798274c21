//! Turns a [`Snapshot`](crate::model::Snapshot) into Prometheus's text format.

mod encode;
mod exporter;
mod findings;
mod reference;
mod steady;

use std::sync::LazyLock;

pub use encode::{CONTENT_TYPE, encode, encode_half};
pub use reference::reference;
pub use steady::Steady;

use crate::collectors;
use crate::schedule::Collector;
use crate::schema::{MetricFamily, Section};

/// Every metric that we serve, with the collector that it goes with.
static SECTIONS: LazyLock<Vec<(Option<&Collector>, Section)>> = LazyLock::new(|| {
    let of_collectors = collectors::ALL
        .iter()
        .flat_map(|it| (it.sections)().into_iter().map(move |section| (Some(it), section)));
    let first = [(None, findings::section())].into_iter();
    first.chain(of_collectors).chain([(None, exporter::section())]).collect()
});

pub fn families() -> impl Iterator<Item = &'static MetricFamily> {
    SECTIONS.iter().flat_map(|(_, section)| &section.families)
}
