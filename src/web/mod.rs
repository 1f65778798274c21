//! Serves a page of metrics over HTTP or HTTPS, within limits. It knows nothing of what they measure.

mod connections;
mod guard;
mod gzip;
mod listener;
mod routes;
mod server;

use std::sync::Arc;
use std::time::Duration;

pub use guard::Guard;
pub use listener::{ListenAddress, bind};
pub use routes::{TelemetryPath, router};
pub use server::{serve, serve_guarded};

/// Whatever has metrics to serve.
pub trait Exporter: Send + Sync + 'static {
    const CONTENT_TYPE: &str;

    /// Must answer within `patience`.
    fn scrape(&self, patience: Duration) -> impl Future<Output = Page> + Send;
}

/// The text of a scrape, in two parts.
pub struct Page {
    pub fresh: String,
    /// Mostly the very same as in the last scrape, which spares compressing it again.
    pub steady: Arc<str>,
}
