//! Accepts connections. `axum::serve` has no timeouts and no cap, so we drive hyper ourselves.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::Request;
use axum::response::Response;
use futures_util::future::join_all;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tracing::debug;

use super::Guard;
use super::connections::{Connection, Connections};

/// A request whose line and headers are longer gets status 431.
const LARGEST_REQUEST: usize = 16 << 10;
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

/// Serves everyone until it is dropped, which closes the listeners.
pub async fn serve(listeners: Vec<TcpListener>, router: Router) {
    accept_all(listeners, |stream, connection| {
        let router = TowerToHyperService::new(router.clone());
        async move {
            let service = service_fn(|request| connection.answering(router.call(request)));
            connection.supervise(speak_http(stream, service)).await;
        }
    })
    .await;
}

/// Like [`serve`], but only those whom `guard` lets in.
pub async fn serve_guarded(listeners: Vec<TcpListener>, router: Router, guard: Guard) {
    let guard = Arc::new(guard);
    accept_all(listeners, |stream, connection| {
        let (guard, router) = (Arc::clone(&guard), router.clone());
        async move { connection.supervise(guard.converse(stream, &connection, router)).await }
    })
    .await;
}

async fn accept_all<F: Future<Output = ()> + Send + 'static>(
    listeners: Vec<TcpListener>,
    converse: impl Fn(TcpStream, Arc<Connection>) -> F,
) {
    let connections = Connections::default();
    join_all(listeners.iter().map(|listener| accept(listener, &connections, &converse))).await;
}

async fn accept<F: Future<Output = ()> + Send + 'static>(
    listener: &TcpListener,
    connections: &Connections,
    converse: impl Fn(TcpStream, Arc<Connection>) -> F,
) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                stream.set_nodelay(true).ok();
                let connection = connections.admit().await;
                tokio::spawn(converse(stream, connection));
            }
            // Out of descriptors, most likely. Trying again at once would spin.
            Err(error) => {
                debug!("cannot accept a connection: {error}");
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            }
        }
    }
}

pub fn speak_http<T, S>(stream: T, service: S) -> http1::Connection<TokioIo<T>, S>
where
    T: AsyncRead + AsyncWrite + Unpin,
    S: Service<Request<Incoming>, Response = Response, Error = Infallible>,
{
    let mut http = http1::Builder::new();
    // A client may close its half once it has sent its request, as `nc` does.
    http.max_buf_size(LARGEST_REQUEST).half_close(true);
    http.serve_connection(TokioIo::new(stream), service)
}
