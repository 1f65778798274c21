//! A strict reader of the Prometheus text format.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    pub name: String,
    pub labels: BTreeMap<String, String>,
    pub value: f64,
}

/// One scrape. Selectors are written as in PromQL, and may leave out `omnipath_`.
#[derive(Debug, Clone)]
pub struct Exposition {
    pub text: String,
    pub samples: Vec<Sample>,
}

impl Exposition {
    /// Fails the test on a malformed line or a repeated series.
    pub fn parse(text: &str) -> Self {
        let mut seen = BTreeSet::new();
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        let samples = lines.map(|line| {
            let (series, value) = line.rsplit_once(' ').expect(line);
            assert!(seen.insert(series), "repeated series: {line}");
            let (name, labels) = parse_series(series);
            let value = value.parse().expect(line);
            Sample { name, labels, value }
        });
        Self { samples: samples.collect(), text: text.to_owned() }
    }

    pub fn select(&self, selector: &str) -> Vec<&Sample> {
        let (name, labels) = parse_series(selector);
        let matches = |sample: &&Sample| {
            (sample.name == name || sample.name.strip_prefix("omnipath_") == Some(&name))
                && labels.iter().all(|(key, value)| sample.labels.get(key) == Some(value))
        };
        self.samples.iter().filter(matches).collect()
    }

    /// The value of the one matching series, if there is one.
    pub fn value(&self, selector: &str) -> Option<f64> {
        self.single(selector).map(|sample| sample.value)
    }

    /// A label of the one matching series, if there is one.
    pub fn label(&self, selector: &str, label: &str) -> Option<&str> {
        self.single(selector)?.labels.get(label).map(String::as_str)
    }

    /// Where the counters of each port came from.
    pub fn sources(&self) -> Vec<&str> {
        self.select("port_source_info").iter().map(|it| &*it.labels["source"]).collect()
    }

    /// The reasons that have been counted, and how often.
    pub fn link_downs(&self) -> Vec<(&str, f64)> {
        let events = self.select("port_link_down_events_total").into_iter();
        events.filter(|it| it.value > 0.0).map(|it| (&*it.labels["reason"], it.value)).collect()
    }

    fn single(&self, selector: &str) -> Option<&Sample> {
        let matching = self.select(selector);
        assert!(matching.len() <= 1, "{selector} is ambiguous: {matching:?}");
        matching.first().copied()
    }
}

fn parse_series(series: &str) -> (String, BTreeMap<String, String>) {
    let (name, mut rest) = series.split_once('{').unwrap_or((series, "}"));
    let mut labels = BTreeMap::new();
    while rest != "}" {
        let (key, quoted) = rest.split_once("=\"").expect(series);
        let mut characters = quoted.chars();
        let mut value = String::new();
        loop {
            match characters.next().expect(series) {
                '"' => break,
                '\\' => value.push(match characters.next() {
                    Some('n') => '\n',
                    Some(escaped @ ('\\' | '"')) => escaped,
                    _ => panic!("bad escape in {series}"),
                }),
                other => value.push(other),
            }
        }
        labels.insert(key.to_owned(), value);
        rest = characters.as_str().trim_start_matches(',');
    }
    (name.to_owned(), labels)
}
