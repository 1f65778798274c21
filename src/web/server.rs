//! Accepts connections. `axum::serve` has no timeouts and no cap, so we drive hyper ourselves.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::Request;
use futures_util::future::join_all;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tracing::debug;

use super::Guard;
use super::connections::{Connection, Connections};

/// A request whose line and headers are longer gets status 431.
const LARGEST_REQUEST: usize = 16 << 10;
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

struct Server {
    router: TowerToHyperService<Router>,
    guard: Guard,
    connections: Connections,
}

/// Serves those whom `guard` lets in until it is dropped, which closes the listeners.
pub async fn serve(listeners: Vec<TcpListener>, router: Router, guard: Option<Guard>) {
    let (router, guard) = (TowerToHyperService::new(router), guard.unwrap_or_default());
    let server = Arc::new(Server { router, guard, connections: Connections::default() });
    join_all(listeners.iter().map(|listener| server.accept(listener))).await;
}

impl Server {
    async fn accept(self: &Arc<Self>, listener: &TcpListener) {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => {
                    let (server, connection) = (Arc::clone(self), self.connections.admit().await);
                    tokio::spawn(async move {
                        connection.supervise(server.converse(stream, &connection)).await;
                    });
                }
                // Out of descriptors, most likely. Trying again at once would spin.
                Err(error) => {
                    debug!("cannot accept a connection: {error}");
                    tokio::time::sleep(PAUSE_AFTER_ERROR).await;
                }
            }
        }
    }

    async fn converse(&self, stream: TcpStream, connection: &Connection) {
        stream.set_nodelay(true).ok();
        let Some((stream, client)) = self.guard.admit(stream).await else { return };
        let service = service_fn(async |request: Request<Incoming>| {
            // Unlike one that is being answered, a client in the queue for bcrypt can be evicted.
            connection.start_waiting();
            let headers = request.headers().clone();
            let page = async {
                let Ok(response) = connection.answering(self.router.call(request)).await;
                response
            };
            Ok::<_, Infallible>(self.guard.answer(&client, &headers, page).await)
        });
        let mut http = http1::Builder::new();
        // `nc` closes its half once it has sent a request. That looks the same as a client that has
        // left, for whom no password may be checked.
        http.max_buf_size(LARGEST_REQUEST).half_close(!client.needs_password());
        http.serve_connection(TokioIo::new(stream), service).await.ok();
    }
}
