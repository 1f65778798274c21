//! Runs the shipped rules faster than real time.

use std::time::Duration;

use regex_lite::{Captures, Regex};

/// Divides every interval, window and hold time, so a window holds as many samples as in service.
#[derive(Debug, Clone, Copy)]
pub struct Pace(pub u32);

impl Pace {
    pub fn shorten(self, duration: Duration) -> Duration {
        duration / self.0
    }

    /// That of the example configuration.
    pub fn scrape_interval(self) -> Duration {
        self.shorten(Duration::from_secs(30))
    }

    /// Shortens each duration in YAML or PromQL, such as the `5m` of `for: 5m` or `[5m]`.
    pub fn shorten_all(self, text: &str) -> String {
        let shorten = |found: &Captures| {
            let duration = self.shorten(humantime::parse_duration(&found[2]).unwrap());
            format!("{}{}ms", &found[1], duration.as_millis())
        };
        Regex::new(r"(\[|: |offset )(\d+[smh])\b").unwrap().replace_all(text, shorten).into_owned()
    }
}
