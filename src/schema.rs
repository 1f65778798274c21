//! The means to declare a metric: its name, its help, its labels and where its values are.

use std::fmt::{self, Write};
use std::marker::PhantomData;

use prometheus_client::encoding::{EncodeLabelValue, LabelValueEncoder};

use crate::model::{Adapter, Guid, Lid, Port, Snapshot};

pub type Label<'a> = &'a dyn EncodeLabelValue;

/// Takes the labels of a sample's scope, its own labels and its value.
pub type Sink<'a> = &'a mut dyn FnMut(&[Label], &[Label], Value);

/// The metrics that belong together.
pub struct Section {
    pub title: &'static str,
    /// What holds for all its metrics, for the reference page.
    pub about: &'static str,
    pub families: Vec<MetricFamily>,
}

pub struct MetricFamily {
    /// In full. Its ending tells its type.
    pub name: String,
    pub help: String,
    /// Those of its scope, then its own.
    pub labels: Vec<&'static str>,
    pub(crate) samples: Box<Samples>,
}

type Samples = dyn Fn(&Snapshot, Sink) + Send + Sync;

#[derive(Debug, Clone, Copy)]
pub enum Value {
    Whole(u64),
    Real(f64),
}

/// What a metric has one series for each of.
pub trait Scope: 'static {
    const LABELS: &[&str];

    fn each(snapshot: &Snapshot, visit: &mut dyn FnMut(&[Label], &Self));
}

impl Scope for Snapshot {
    const LABELS: &[&str] = &[];

    fn each(snapshot: &Snapshot, visit: &mut dyn FnMut(&[Label], &Self)) {
        visit(&[], snapshot);
    }
}

impl Scope for Adapter {
    const LABELS: &[&str] = &["device"];

    fn each(snapshot: &Snapshot, visit: &mut dyn FnMut(&[Label], &Self)) {
        for adapter in &snapshot.adapters {
            visit(&[&adapter.name], adapter);
        }
    }
}

impl Scope for Port {
    const LABELS: &[&str] = &["device", "port"];

    fn each(snapshot: &Snapshot, visit: &mut dyn FnMut(&[Label], &Self)) {
        for (adapter, port) in snapshot.ports() {
            visit(&[&adapter.name, &port.number], port);
        }
    }
}

/// A metric that lacks only its samples.
pub struct Metric<S> {
    name: String,
    help: String,
    scope: PhantomData<S>,
}

/// Begins a metric with a series for each `S`. The name gets `omnipath_` put before it.
pub fn per<S: Scope>(name: &str, help: impl Into<String>) -> Metric<S> {
    unprefixed(&format!("omnipath_{name}"), help)
}

pub fn unprefixed<S: Scope>(name: &str, help: impl Into<String>) -> Metric<S> {
    Metric { name: name.to_owned(), help: help.into(), scope: PhantomData }
}

/// Where the samples of a metric with `N` labels of its own go.
pub struct Series<'a, const N: usize> {
    scope: &'a [Label<'a>],
    sink: Sink<'a>,
}

impl<const N: usize> Series<'_, N> {
    pub fn add(&mut self, labels: [Label; N], value: impl Into<Value>) {
        (self.sink)(self.scope, &labels, value.into());
    }

    /// `None` gives no sample.
    pub fn add_known(&mut self, labels: [Label; N], value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.add(labels, value);
        }
    }

    /// For a series whose labels are all that it has to say.
    pub fn info(&mut self, labels: [Label; N]) {
        self.add(labels, true);
    }

    /// The same with only the first few labels, where the others would all be empty.
    pub fn short_info(&mut self, labels: &[Label]) {
        (self.sink)(self.scope, labels, true.into());
    }
}

impl<S: Scope> Metric<S> {
    /// `None` gives no sample.
    pub fn value<V: Into<Value>>(
        self,
        value: impl Fn(&S) -> Option<V> + Send + Sync + 'static,
    ) -> MetricFamily {
        self.labelled([], move |item, series| series.add_known([], value(item)))
    }

    pub fn labelled<const N: usize>(
        self,
        labels: [&'static str; N],
        samples: impl Fn(&S, &mut Series<N>) + Send + Sync + 'static,
    ) -> MetricFamily {
        MetricFamily {
            name: self.name,
            help: self.help,
            labels: [S::LABELS, &labels].concat(),
            samples: Box::new(move |snapshot, sink| {
                S::each(snapshot, &mut |scope, item| {
                    samples(item, &mut Series { scope, sink: &mut *sink })
                });
            }),
        }
    }
}

macro_rules! whole_values {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            fn from(number: $type) -> Self {
                Self::Whole(number as u64)
            }
        }
    )*};
}

whole_values!(bool, u8, u16, u64, usize);

impl From<u128> for Value {
    fn from(number: u128) -> Self {
        number.try_into().map_or(Self::Real(number as f64), Self::Whole)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Real(number)
    }
}

/// The label value for a variant of an enum.
pub fn name(variant: impl Into<&'static str>) -> &'static str {
    variant.into()
}

impl EncodeLabelValue for Guid {
    fn encode(&self, encoder: &mut LabelValueEncoder) -> fmt::Result {
        write!(encoder, "{self}")
    }
}

impl EncodeLabelValue for Lid {
    fn encode(&self, encoder: &mut LabelValueEncoder) -> fmt::Result {
        write!(encoder, "{self}")
    }
}
