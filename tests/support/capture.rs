//! Plays back what `omnipath-exporter capture` wrote, which turns a user's node into a test.

use std::collections::BTreeMap;
use std::path::PathBuf;

use omnipath_exporter::commands::{capture, dump};
use omnipath_exporter::model::Source;
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::source::Environment;
use tempfile::TempDir;

use super::Exposition;

/// The labels whose values a capture replaces.
const IDENTIFYING: [&str; 6] = [
    "cable_serial",
    "node_guid",
    "port_guid",
    "neighbor_guid",
    "serial_number",
    "node_description",
];

pub struct Capture(TempDir, Environment);

impl Capture {
    pub fn unpack(tar: &[u8]) -> Self {
        let root = TempDir::new().unwrap();
        tar::Archive::new(tar).unpack(&root).unwrap();
        Self(root, capture::replay(tar).unwrap())
    }

    pub fn path(&self, below: &str) -> PathBuf {
        self.0.path().join(below)
    }

    pub async fn scrape(&self, source: Source) -> Exposition {
        let settings = Settings { source: Some(source), ..Settings::default() };
        Exposition::parse(
            &dump::run(Environment::new(self.1.machine.clone()), settings, &Default::default())
                .await,
        )
    }
}

/// Every series that a node and its capture must share, with the identifying labels blanked.
pub fn anonymous_values(scrape: &Exposition) -> BTreeMap<String, f64> {
    let is_of_the_reader = |name: &str, process: Option<&String>| {
        name.ends_with("duration_seconds") || process.is_some_and(|it| it == "omnipath-exporter")
    };
    let mut values = BTreeMap::new();
    for mut sample in scrape.samples.clone() {
        if !is_of_the_reader(&sample.name, sample.labels.get("process")) {
            let identifying =
                sample.labels.iter_mut().filter(|(key, _)| IDENTIFYING.contains(&key.as_str()));
            identifying.for_each(|(_, value)| value.clear());
            values.insert(format!("{}{:?}", sample.name, sample.labels), sample.value);
        }
    }
    values
}

#[track_caller]
pub fn assert_same_values(original: &Exposition, replayed: &Exposition) {
    let (original, replayed) = (anonymous_values(original), anonymous_values(replayed));
    let series = original.keys().chain(replayed.keys());
    let differing: Vec<_> = series
        .map(|series| (series, original.get(series), replayed.get(series)))
        .filter(|(_, original, replayed)| original != replayed)
        .collect();
    assert!(original.len() > 100 && differing.is_empty(), "{differing:#?}");
}

/// The ways in which a GUID or key could be written.
pub fn spellings(number: u64) -> Vec<Vec<u8>> {
    let groups = [48, 32, 16, 0].map(|shift| format!("{:04x}", (number >> shift) as u16));
    let texts =
        [format!("{number:x}"), format!("{number:X}"), groups.join(":"), number.to_string()];
    let raw = [number.to_be_bytes(), number.to_le_bytes()].map(Vec::from);
    texts.map(String::into_bytes).into_iter().chain(raw).collect()
}

#[track_caller]
pub fn assert_holds_none_of(tar: &[u8], secrets: impl IntoIterator<Item = Vec<u8>>) {
    for secret in secrets {
        let found = tar.windows(secret.len()).position(|window| window == secret);
        assert_eq!(found, None, "it holds {}", secret.escape_ascii());
    }
}
