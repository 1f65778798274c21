//! What a scrape should hold, and should not.

use std::collections::BTreeMap;

use crate::support::Exposition;

/// Values by selector. `None` stands for a series that must be absent.
#[derive(Debug, Clone, Default)]
pub struct Expected(BTreeMap<String, Option<f64>>);

impl Expected {
    pub fn set(&mut self, selector: impl Into<String>, value: impl Into<Option<f64>>) {
        self.0.insert(selector.into(), value.into());
    }

    /// An `_info` series with at least these labels.
    pub fn info(&mut self, name: &str, labels: &[(&str, &str)]) {
        let pair = |(label, value): &(&str, &str)| format!("{label}=\"{value}\"");
        let labels: Vec<_> = labels.iter().map(pair).collect();
        self.set(format!("{name}{{{}}}", labels.join(",")), 1.0);
    }

    pub fn get(&self, selector: &str) -> Option<f64> {
        self.0[selector]
    }

    /// One line for each series that differs by more than the rounding of a float.
    pub fn differences(&self, scrape: &Exposition) -> Vec<String> {
        let differs = |(selector, expected): (&String, &Option<f64>)| {
            let found: Vec<_> = scrape.select(selector).iter().map(|s| s.value).collect();
            let same = match (expected, &found[..]) {
                (Some(a), [b]) => a == b || ((a - b) / a).abs() < 1e-14,
                (None, []) => true,
                _ => false,
            };
            (!same).then(|| format!("{selector}: expected {expected:?}, found {found:?}"))
        };
        self.0.iter().filter_map(differs).collect()
    }
}

impl<const N: usize> From<[(&str, f64); N]> for Expected {
    fn from(values: [(&str, f64); N]) -> Self {
        let entry = |(selector, value): (&str, f64)| (selector.to_owned(), Some(value));
        Self(values.map(entry).into())
    }
}
