//! Writes the samples with prometheus-client.

use std::fmt;
use std::sync::Arc;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{
    DescriptorEncoder, EncodeLabelKey, EncodeLabelSet, LabelSetEncoder, MetricEncoder, NoLabelSet,
    prometheus_text,
};
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;

use crate::model::Snapshot;
use crate::schema::{Label, MetricFamily, Value};

/// Always text format 0.0.4. OpenMetrics would add nothing, and node_exporter cannot read it.
pub const CONTENT_TYPE: &str = prometheus_text::CONTENT_TYPE;

pub fn encode(snapshot: Snapshot, is_wanted: fn(&MetricFamily) -> bool) -> String {
    Chosen { snapshot: snapshot.into(), is_steady: None, is_wanted }.text()
}

/// The metrics that follow from [`Steady`](super::Steady) alone, or all the others.
pub fn encode_half(snapshot: &Arc<Snapshot>, is_steady: bool) -> String {
    Chosen { snapshot: Arc::clone(snapshot), is_steady: Some(is_steady), is_wanted: |_| true }
        .text()
}

#[derive(Debug)]
struct Chosen {
    snapshot: Arc<Snapshot>,
    is_steady: Option<bool>,
    is_wanted: fn(&MetricFamily) -> bool,
}

impl Chosen {
    fn text(self) -> String {
        let mut text = String::with_capacity((self.snapshot.adapters.len() + 2) * 7000);
        let mut registry = Registry::default();
        registry.register_collector(Box::new(self));
        prometheus_text::encode(&mut text, &registry).expect("writing to a string cannot fail");
        text
    }
}

impl Collector for Chosen {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let sections = super::sections(|collector| {
            self.is_steady.is_none_or(|half| half == collector.is_some_and(|it| it.is_steady))
                && collector.is_none_or(|it| self.snapshot.status_of(it.name).is_some())
        });
        let mut families =
            sections.flat_map(|(_, it)| &it.families).filter(|it| (self.is_wanted)(it));
        families.try_for_each(|family| encode_family(family, &self.snapshot, &mut encoder))
    }
}

fn encode_family(
    family: &MetricFamily,
    snapshot: &Snapshot,
    encoder: &mut DescriptorEncoder,
) -> fmt::Result {
    // The library puts `_total` back.
    let (name, kind) = match family.name.strip_suffix("_total") {
        Some(stem) => (stem, MetricType::Counter),
        None => (family.name.as_str(), MetricType::Gauge),
    };
    // A metric without samples gets no heading either.
    let (mut unused, mut headed, mut result) = (Some(encoder), None, Ok(()));
    (family.samples)(snapshot, &mut |scope, own, value| {
        let labels = Labels { names: &family.labels, scope, own };
        if let Some(encoder) = unused.take() {
            headed = Some(encoder.encode_descriptor(name, &family.help, None, kind));
        }
        result = match &mut headed {
            Some(Ok(encoder)) => {
                result.and_then(|()| encode_value(encoder.encode_family(&labels)?, kind, value))
            }
            _ => Err(fmt::Error),
        };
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
