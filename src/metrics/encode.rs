//! Writes the catalogue's samples with prometheus-client.

use std::fmt;
use std::sync::Arc;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{
    DescriptorEncoder, EncodeLabelKey, EncodeLabelSet, LabelSetEncoder, MetricEncoder, NoLabelSet,
    prometheus_text,
};
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;

use super::catalogue::SECTIONS;
use crate::model::Snapshot;
use crate::schema::{Family, Label, Section, Value};

/// Always text format 0.0.4. OpenMetrics would add nothing, and node_exporter cannot read it.
pub const CONTENT_TYPE: &str = prometheus_text::CONTENT_TYPE;

pub fn encode(snapshot: Snapshot, is_wanted: fn(&Family) -> bool) -> String {
    Part { snapshot: Arc::new(snapshot), sections: |_| true, families: is_wanted }.into_text()
}

/// About half of an exposition comes from background values, which most scrapes find unchanged.
/// This keeps that half, with the values that it was written from.
#[derive(Default)]
pub struct Encoder(Option<(Arc<Snapshot>, Arc<str>)>);

impl Encoder {
    /// Gives the fresh half and the steady half.
    pub fn encode(&mut self, snapshot: Snapshot) -> (String, Arc<str>) {
        let snapshot = Arc::new(snapshot);
        let fresh = encode_half(&snapshot, |section| !is_steady(section));
        let values = Arc::unwrap_or_clone(snapshot).into_background_values();
        self.0.take_if(|(known, _)| **known != values);
        let (_, steady) = self.0.get_or_insert_with(|| {
            let values = Arc::new(values);
            let text = encode_half(&values, is_steady).into();
            (values, text)
        });
        (fresh, Arc::clone(steady))
    }
}

fn encode_half(snapshot: &Arc<Snapshot>, sections: fn(&Section) -> bool) -> String {
    Part { snapshot: Arc::clone(snapshot), sections, families: |_| true }.into_text()
}

fn is_steady(section: &Section) -> bool {
    section.collector.is_some_and(|collector| collector.runs_in_background)
}

/// The chosen metrics of a snapshot.
#[derive(Debug)]
struct Part {
    snapshot: Arc<Snapshot>,
    sections: fn(&Section) -> bool,
    families: fn(&Family) -> bool,
}

impl Part {
    fn into_text(self) -> String {
        let mut registry = Registry::default();
        registry.register_collector(Box::new(self));
        let mut text = String::new();
        prometheus_text::encode(&mut text, &registry).expect("writing to a string cannot fail");
        text
    }
}

impl Collector for Part {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let snapshot = &self.snapshot;
        let is_on = |collector| snapshot.status_of(collector).is_some();
        let sections =
            SECTIONS.iter().filter(|it| (self.sections)(it) && it.collector.is_none_or(is_on));
        let mut families = sections.flat_map(|it| &it.families).filter(|it| (self.families)(it));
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
