//! Turns a [`Snapshot`](crate::model::Snapshot) into Prometheus's text format.

mod encode;
mod exporter;
mod findings;
mod reference;
mod steady;

use std::sync::OnceLock;

pub use encode::{CONTENT_TYPE, encode, encode_half};
pub use reference::reference;
pub use steady::Steady;

use crate::collectors;
use crate::schedule::Collector;
use crate::schema::{MetricFamily, Section};

/// The metrics of each wanted collector, and with `None` those that belong to none. They are
/// declared when they are first wanted, so a collector that is off takes no memory.
fn sections(
    is_wanted: impl Fn(Option<&Collector>) -> bool,
) -> impl Iterator<Item = (Option<&'static Collector>, &'static Section)> {
    const GROUPS: usize = collectors::ALL.len() + 2;
    static DECLARED: [OnceLock<Vec<Section>>; GROUPS] = [const { OnceLock::new() }; GROUPS];
    let first: fn() -> Vec<Section> = || vec![findings::section()];
    let last: fn() -> Vec<Section> = || vec![exporter::section()];
    let of_collectors = collectors::ALL.iter().map(|it| (Some(it), it.sections));
    let groups = [(None, first)].into_iter().chain(of_collectors).chain([(None, last)]);
    let wanted = groups.zip(&DECLARED).filter(move |((collector, _), _)| is_wanted(*collector));
    wanted.flat_map(|((collector, declare), declared)| {
        declared.get_or_init(declare).iter().map(move |section| (collector, section))
    })
}

pub fn families() -> impl Iterator<Item = &'static MetricFamily> {
    sections(|_| true).flat_map(|(_, section)| &section.families)
}
