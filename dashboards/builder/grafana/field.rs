//! How a value is shown: its unit, colours and words.

use serde::Serialize;
use serde_json::{Map, Value, json};

/// Grafana's schema accepts any text as a unit, so only these are offered.
#[derive(Clone, Copy, Serialize)]
pub enum Unit {
    #[serde(rename = "locale")]
    Count,
    #[serde(rename = "bps")]
    BitsPerSecond,
    #[serde(rename = "bytes")]
    Bytes,
    #[serde(rename = "suffix:/s")]
    PerSecond,
    #[serde(rename = "percentunit")]
    Ratio,
    #[serde(rename = "s")]
    Seconds,
    #[serde(rename = "celsius")]
    Celsius,
    #[serde(rename = "watt")]
    Watts,
    #[serde(rename = "lengthm")]
    Meters,
    #[serde(rename = "suffix: GT/s")]
    Gigatransfers,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Color {
    Green,
    Orange,
    Red,
    Blue,
    /// That of ordinary text.
    Text,
}

/// Options by their path in Grafana's field configuration, such as `custom.width`.
#[derive(Clone, Default)]
pub struct Field(Map<String, Value>);

impl Field {
    pub fn of(unit: Unit) -> Self {
        Self::default().set("unit", json!(unit))
    }

    pub fn set(mut self, path: &str, value: impl Into<Value>) -> Self {
        self.0.insert(path.to_owned(), value.into());
        self
    }

    /// A colour for the lowest values, then each further one with the value where it begins.
    pub fn colors(self, lowest: Color, steps: &[(f64, Color)]) -> Self {
        let mut all = vec![json!({"color": lowest, "value": null})];
        all.extend(steps.iter().map(|(from, color)| json!({"color": color, "value": from})));
        self.set("color", json!({"mode": "thresholds"}))
            .set("thresholds", json!({"mode": "absolute", "steps": all}))
    }

    /// Words in place of the numbers from and to.
    pub fn words(self, ranges: &[(u8, u8, &str)]) -> Self {
        let mapping = |(from, to, text): &(u8, u8, &str)| {
            let options = json!({"from": from, "to": to, "result": {"text": text}});
            json!({"type": "range", "options": options})
        };
        self.set("mappings", ranges.iter().map(mapping).collect::<Value>())
    }

    pub fn width(self, pixels: u32) -> Self {
        self.set("custom.width", pixels)
    }

    /// Fills a table's cell with the value's colour.
    pub fn filled(self) -> Self {
        self.set("custom.cellOptions", json!({"type": "color-background", "mode": "basic"}))
    }

    /// Piles up a graph's series, which would otherwise hide each other at equal counts.
    pub fn stacked(self) -> Self {
        self.set("custom.stacking", json!({"mode": "normal", "group": "A"}))
            .set("custom.lineInterpolation", "stepAfter")
            .set("custom.lineWidth", 1)
            .set("custom.fillOpacity", 60)
    }

    pub fn dashed(self) -> Self {
        self.set("custom.lineStyle", json!({"fill": "dash", "dash": [8, 6]}))
    }

    pub(super) fn over(self, mut base: Self) -> Self {
        base.0.extend(self.0);
        base
    }

    pub(super) fn as_defaults(&self) -> Value {
        let mut defaults = json!({});
        for (path, value) in &self.0 {
            *path.split('.').fold(&mut defaults, |parent, key| &mut parent[key]) = value.clone();
        }
        defaults
    }

    pub(super) fn as_override(&self, matcher: &str, subject: &str) -> Value {
        let properties = self.0.iter().map(|(id, value)| json!({"id": id, "value": value}));
        json!({
            "matcher": {"id": matcher, "options": subject},
            "properties": properties.collect::<Value>(),
        })
    }
}
