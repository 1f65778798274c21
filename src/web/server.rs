//! Accepts connections. `axum::serve` has no timeouts and no cap, so we drive hyper ourselves.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use futures_util::future::join_all;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tracing::debug;

use super::connections::{Connection, Connections};

/// A request whose line and headers are longer gets status 431.
const LARGEST_REQUEST: usize = 16 << 10;
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

/// Serves until it is dropped, which closes the listeners.
pub async fn serve(listeners: Vec<TcpListener>, router: Router) {
    let connections = Connections::default();
    join_all(listeners.iter().map(|listener| accept(listener, &connections, &router))).await;
}

async fn accept(listener: &TcpListener, connections: &Connections, router: &Router) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                _ = tokio::spawn(converse(stream, connections.admit().await, router.clone()))
            }
            // Out of descriptors, most likely. Trying again at once would spin.
            Err(error) => {
                debug!("cannot accept a connection: {error}");
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            }
        }
    }
}

async fn converse(stream: TcpStream, connection: Arc<Connection>, router: Router) {
    stream.set_nodelay(true).ok();
    let router = TowerToHyperService::new(router);
    let service = service_fn(|request| connection.answering(router.call(request)));
    let mut http = http1::Builder::new();
    // A client may close its half once it has sent its request, as `nc` does.
    http.max_buf_size(LARGEST_REQUEST).half_close(true);
    connection.supervise(http.serve_connection(TokioIo::new(stream), service)).await;
}
