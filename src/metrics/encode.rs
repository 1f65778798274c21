//! Writes the catalogue's samples with prometheus-client.

use std::fmt;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{
    DescriptorEncoder, EncodeLabelKey, EncodeLabelSet, LabelSetEncoder, MetricEncoder, NoLabelSet,
    prometheus_text,
};
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;

use super::catalogue::SECTIONS;
use super::family::{Family, Label, Value};
use crate::model::Snapshot;

/// Always text format 0.0.4. OpenMetrics would add nothing, and node_exporter cannot read it.
pub const CONTENT_TYPE: &str = prometheus_text::CONTENT_TYPE;

pub fn encode(snapshot: Snapshot) -> String {
    encode_only(snapshot, |_| true)
}

pub fn encode_only(snapshot: Snapshot, is_wanted: fn(&Family) -> bool) -> String {
    let mut registry = Registry::default();
    registry.register_collector(Box::new(Exposition { snapshot, is_wanted }));
    let mut text = String::new();
    prometheus_text::encode(&mut text, &registry).expect("writing to a string cannot fail");
    text
}

#[derive(Debug)]
struct Exposition {
    snapshot: Snapshot,
    is_wanted: fn(&Family) -> bool,
}

impl Collector for Exposition {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let snapshot = &self.snapshot;
        let is_on =
            |collector| snapshot.collectors.iter().any(|status| status.collector == collector);
        let sections = SECTIONS.iter().filter(|section| section.collector.is_none_or(is_on));
        let families = sections.flat_map(|section| &section.families);
        let mut families = families.filter(|family| (self.is_wanted)(family));
        families.try_for_each(|family| encode_family(family, snapshot, &mut encoder))
    }
}

fn encode_family(
    family: &Family,
    snapshot: &Snapshot,
    encoder: &mut DescriptorEncoder,
) -> fmt::Result {
    let mut is_empty = true;
    (family.samples)(snapshot, &mut |_, _, _| is_empty = false);
    if is_empty {
        return Ok(());
    }
    // The library puts `_total` back.
    let (name, kind) = match family.name.strip_suffix("_total") {
        Some(stem) => (stem, MetricType::Counter),
        None => (family.name.as_str(), MetricType::Gauge),
    };
    let mut encoder = encoder.encode_descriptor(name, &family.help, None, kind)?;
    let mut result = Ok(());
    (family.samples)(snapshot, &mut |scope, own, value| {
        let labels = Labels { names: &family.labels, scope, own };
        result = result.and_then(|()| encode_value(encoder.encode_family(&labels)?, kind, value));
    });
    result
}

fn encode_value(mut encoder: MetricEncoder, kind: MetricType, value: Value) -> fmt::Result {
    match (kind, value) {
        (MetricType::Counter, Value::Whole(value)) => {
            encoder.encode_counter::<NoLabelSet, _, f64>(&value, None)
        }
        (MetricType::Counter, Value::Real(value)) => {
            encoder.encode_counter::<NoLabelSet, _, f64>(&value, None)
        }
        (_, Value::Whole(value)) => encoder.encode_gauge(&value),
        (_, Value::Real(value)) => encoder.encode_gauge(&value),
    }
}

struct Labels<'a> {
    names: &'a [&'static str],
    scope: &'a [Label<'a>],
    own: &'a [Label<'a>],
}

impl EncodeLabelSet for Labels<'_> {
    fn encode(&self, encoder: &mut LabelSetEncoder) -> fmt::Result {
        for (name, value) in self.names.iter().zip(self.scope.iter().chain(self.own)) {
            let mut label = encoder.encode_label();
            let mut key = label.encode_label_key()?;
            EncodeLabelKey::encode(name, &mut key)?;
            let mut text = key.encode_label_value()?;
            value.encode(&mut text)?;
            text.finish()?;
        }
        Ok(())
    }
}
