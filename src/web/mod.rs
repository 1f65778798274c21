//! Serves a page of metrics over HTTP or HTTPS, within limits. It knows nothing of what they measure.

mod connections;
mod filter;
mod guard;
mod gzip;
mod listener;
mod routes;
mod server;

use std::sync::Arc;
use std::time::Duration;

pub use filter::Filter;
pub use guard::{ConfigError, Guard};
pub use gzip::Piece;
pub use listener::{ListenAddress, bind};
pub use routes::{TelemetryPath, router};
pub use server::serve;

/// Whatever has metrics to serve.
pub trait Exporter: Send + Sync + 'static {
    const CONTENT_TYPE: &str;

    /// Must answer within `timeout`. An error says what is wrong with the filter.
    fn scrape(
        &self,
        timeout: Duration,
        filter: Filter,
    ) -> impl Future<Output = Result<Vec<Arc<Piece>>, String>> + Send;
}
