//! The three kinds of panel in use: stat, time series and table.

use serde_json::{Value, json};

use super::{Color, Field, data_source};

/// What a query may abbreviate.
const SHORTHANDS: [(&str, &str); 5] = [
    ("FABRIC", r#"cluster=~"$cluster", fabric=~"$fabric""#),
    ("NODE", r#"cluster=~"$cluster", fabric=~"$fabric", instance="$instance""#),
    ("MEMBERS", r#"cluster=~"$cluster", fabric=~"$fabric", instance=~"$nodes""#),
    ("PORT", "cluster, fabric, instance, device, port"),
    ("RATE", "$__rate_interval"),
];

pub struct Panel {
    kind: &'static str,
    title: &'static str,
    description: &'static str,
    options: Value,
    defaults: Field,
    overrides: Vec<Value>,
    targets: Vec<Value>,
    /// A table's fields in order, each with its heading.
    columns: Vec<(String, &'static str)>,
    sorted_by: Option<&'static str>,
}

impl Panel {
    fn new(kind: &'static str, title: &'static str, options: Value, defaults: Field) -> Self {
        let (overrides, targets, columns) = Default::default();
        let (description, sorted_by) = ("", None);
        Self { kind, title, description, options, defaults, overrides, targets, columns, sorted_by }
    }

    /// The present value of each series.
    pub fn stat(title: &'static str, field: Field) -> Self {
        let options = json!({
            "reduceOptions": {"calcs": ["lastNotNull"]}, "colorMode": "value", "graphMode": "none",
            "justifyMode": "center", "orientation": "horizontal", "textMode": "auto",
        });
        let plain = Field::default().colors(Color::Text, &[]).set("noValue", "Unknown");
        Self::new("stat", title, options, field.over(plain))
    }

    pub fn graph(title: &'static str, field: Field) -> Self {
        let options = json!({
            "legend": {"showLegend": true, "displayMode": "list", "placement": "bottom", "calcs": []},
            "tooltip": {"mode": "multi", "sort": "desc"},
        });
        let lines = Field::default()
            .set("min", 0)
            .set("color", json!({"mode": "palette-classic"}))
            .set("custom.drawStyle", "line")
            .set("custom.lineWidth", 2)
            .set("custom.fillOpacity", 0)
            .set("custom.showPoints", "never");
        Self::new("timeseries", title, options, field.over(lines))
    }

    /// The present values of its queries, joined on the labels that they share.
    pub fn table(title: &'static str) -> Self {
        Self::new("table", title, json!({"showHeader": true}), Field::default())
    }

    pub fn about(self, description: &'static str) -> Self {
        Self { description, ..self }
    }

    pub fn query(mut self, legend: &str, expression: &str) -> Self {
        let expand = |text: String, (short, long): &(&str, &str)| text.replace(short, long);
        let is_range = self.kind == "timeseries";
        self.targets.push(json!({
            "refId": char::from(b'A' + self.targets.len() as u8),
            "datasource": data_source(),
            "expr": SHORTHANDS.iter().fold(expression.to_owned(), expand),
            // Grafana makes its rate interval four of these, which scrapes a minute apart need.
            "interval": "1m",
            "legendFormat": legend,
            "format": if self.kind == "table" { "table" } else { "time_series" },
            "instant": !is_range,
            "range": is_range,
        }));
        self
    }

    /// Draws the last query as a limit to the others.
    pub fn dashed_as_limit(mut self) -> Self {
        let dashed = Field::default().dashed().as_override("byFrameRefID", self.last_query());
        self.overrides.push(dashed);
        self
    }

    /// Adds a query to a table, and a column for its value.
    pub fn value(self, heading: &'static str, field: Field, expression: &str) -> Self {
        let mut table = self.query("", expression);
        if table.targets.len() == 1 {
            // Grafana's name for it when no other query gives rows.
            table.columns.push(("Value".to_owned(), heading));
        }
        let name = format!("Value #{}", table.last_query());
        table.styled_label(&name, heading, field)
    }

    /// Adds a query to a table for the sake of its labels.
    pub fn rows(self, expression: &str) -> Self {
        self.query("", expression)
    }

    /// Adds columns for labels, each with its heading.
    pub fn labels(mut self, columns: &[(&str, &'static str)]) -> Self {
        self.columns.extend(columns.iter().map(|&(label, heading)| (label.to_owned(), heading)));
        self
    }

    pub fn styled_label(mut self, label: &str, heading: &'static str, field: Field) -> Self {
        self.overrides.push(field.as_override("byName", heading));
        self.labels(&[(label, heading)])
    }

    pub fn highest_first(self, heading: &'static str) -> Self {
        Self { sorted_by: Some(heading), ..self }
    }

    fn last_query(&self) -> &str {
        self.targets.last().and_then(|target| target["refId"].as_str()).unwrap()
    }

    fn transformations(&self) -> Vec<Value> {
        if self.columns.is_empty() {
            return Vec::new();
        }
        let names: Vec<_> = self.columns.iter().map(|(name, _)| name).collect();
        let order: Value = names.iter().copied().zip(0..).collect();
        let headings: Value = self.columns.iter().cloned().collect();
        let mut steps = vec![
            json!({"id": "merge", "options": {}}),
            json!({"id": "filterFieldsByName", "options": {"include": {"names": names}}}),
            json!({"id": "organize", "options": {"indexByName": order, "renameByName": headings}}),
        ];
        let sort = |by| json!({"id": "sortBy", "options": {"sort": [{"field": by, "desc": true}]}});
        steps.extend(self.sorted_by.map(sort));
        steps
    }

    pub(super) fn json(&self) -> Value {
        json!({
            "type": self.kind,
            "title": self.title,
            "description": self.description,
            "datasource": data_source(),
            "targets": self.targets,
            "transformations": self.transformations(),
            "fieldConfig": {"defaults": self.defaults.as_defaults(), "overrides": self.overrides},
            "options": self.options,
        })
    }
}
