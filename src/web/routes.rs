//! The two pages: the metrics, and a landing page that links to them.

use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;

use super::{Exporter, Filter, gzip};

const TIMEOUT_HEADER: &str = "x-prometheus-scrape-timeout-seconds";
/// Leaves a fifth of the client's timeout for the response to reach it.
const SHARE_OF_TIMEOUT: f64 = 0.8;
const SHORTEST_TIMEOUT: Duration = Duration::from_millis(100);
/// Also for a client that names no timeout. Prometheus's default is 10 s.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(8);

/// A path that means the same to the router, in a URL and in HTML.
#[derive(Debug, Clone, PartialEq)]
pub struct TelemetryPath(String);

impl FromStr for TelemetryPath {
    type Err = &'static str;

    fn from_str(path: &str) -> Result<Self, Self::Err> {
        let is_plain =
            |character: char| character.is_ascii_alphanumeric() || "/-._~".contains(character);
        if path.starts_with('/') && path.chars().all(is_plain) {
            Ok(Self(path.to_owned()))
        } else {
            Err("start it with /, and use only letters, digits and /-._~")
        }
    }
}

pub fn router<E: Exporter>(TelemetryPath(path): &TelemetryPath, exporter: E) -> Router {
    let mut router = Router::new().route(path, get(metrics::<E>));
    if path != "/" {
        router = router.route("/", get(Html(landing_page(path))));
    }
    router.with_state(Arc::new(exporter))
}

async fn metrics<E: Exporter>(
    State(exporter): State<Arc<E>>,
    RawQuery(query): RawQuery,
    request: HeaderMap,
) -> Response {
    let filter = Filter::of_query(&query.unwrap_or_default());
    let page = match exporter.scrape(timeout(&request), filter).await {
        Ok(page) => page,
        Err(mistake) => return (StatusCode::BAD_REQUEST, mistake + "\n").into_response(),
    };
    let headers = [(header::CONTENT_TYPE, E::CONTENT_TYPE), (header::VARY, "accept-encoding")];
    if gzip::is_accepted(&request) {
        let body = gzip::compress(&page);
        (headers, [(header::CONTENT_ENCODING, "gzip")], body).into_response()
    } else {
        (headers, String::from_iter(page.iter().map(|piece| &*piece.text))).into_response()
    }
}

fn timeout(request: &HeaderMap) -> Duration {
    let seconds =
        request.get(TIMEOUT_HEADER).and_then(|value| value.to_str().ok()?.parse::<f64>().ok());
    let asked = seconds
        .filter(|&seconds| seconds > 0.0)
        .and_then(|seconds| Duration::try_from_secs_f64(seconds * SHARE_OF_TIMEOUT).ok());
    asked.unwrap_or(LONGEST_TIMEOUT).clamp(SHORTEST_TIMEOUT, LONGEST_TIMEOUT)
}

fn landing_page(path: &str) -> String {
    let (name, version) = (env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
    let description = env!("CARGO_PKG_DESCRIPTION");
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{name}</title>\n\
         <h1>{name} {version}</h1>\n<p>{description}.</p>\n<p><a href=\"{path}\">Metrics</a></p>\n</html>\n"
    )
}
