//! Helpers that every test program shares.
#![allow(dead_code, unused_imports, reason = "each test program uses a part")]

pub mod alertmanager;
pub mod capture;
mod exposition;
pub mod pace;
mod prometheus;
mod server;
pub mod shipped;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use exposition::{Exposition, Sample};
pub use prometheus::{Prometheus, prometheus_api};

/// Fetches a page, or says why it could not.
pub fn get(url: &str) -> Result<String, ureq::Error> {
    let config =
        ureq::Agent::config_builder().proxy(None).timeout_global(Some(Duration::from_secs(30)));
    let mut response = ureq::Agent::from(config.build()).get(url).call()?;
    let body = response.body_mut().with_config().limit(1 << 30);
    body.read_to_string()
}

/// Repeats `attempt` until it gives a value, and fails the test after `patience`.
pub fn eventually<T>(what: &str, patience: Duration, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + patience;
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(Instant::now() < deadline, "timed out waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// A path in the repository; an absolute one stays as it is.
pub fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Checks a committed file against what generates it. `UPDATE=1` rewrites the file instead.
pub fn assert_current(path: &str, generated: &str) {
    let file = in_repository(path);
    if std::env::var_os("UPDATE").is_some_and(|value| value == "1") {
        std::fs::write(&file, generated).unwrap();
    }
    let committed = std::fs::read_to_string(&file).unwrap_or_default();
    assert!(
        committed == generated,
        "{path} is out of date: run `UPDATE=1 cargo test` and review the change"
    );
}
