//! TLS, client certificates and passwords, set up by the file that node_exporter reads.
//!
//! Nothing here runs without that file.

mod algorithms;
mod config;
mod passwords;
mod policy;
mod section;
mod tls;

use std::fmt::Display;
use std::io;
use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderValue, Request, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use hyper::body::Incoming;
use hyper::service::{Service, service_fn};
use hyper_util::service::TowerToHyperService;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::Instant;
use tracing::{debug, warn};

use self::config::ConfigFile;
use self::passwords::{Credentials, Passwords};
use self::policy::Policy;
use super::connections::Connection;
use super::server::speak_http;

/// Refusals in between are logged at level debug, so that no client can flood the log.
const WARNING_INTERVAL: Duration = Duration::from_mins(10);

/// Decides who may scrape.
pub struct Guard {
    config: Mutex<ConfigFile>,
    passwords: Passwords,
    last_warning: Mutex<Option<Instant>>,
}

struct Client<'a> {
    address: IpAddr,
    connection: &'a Connection,
    admitted_under: Arc<Policy>,
}

trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

impl Guard {
    /// The error is one line that names the file and the key, and holds no secret.
    pub fn from_file(path: &Path) -> Result<Self, String> {
        Ok(Self {
            config: Mutex::new(ConfigFile::open(path)?),
            passwords: Passwords::default(),
            last_warning: Mutex::default(),
        })
    }

    pub(super) async fn converse(
        &self,
        stream: TcpStream,
        connection: &Connection,
        router: Router,
    ) {
        let Ok(peer) = stream.peer_addr() else { return };
        let admitted_under = self.config.lock().current();
        let client = Client { address: peer.ip().to_canonical(), connection, admitted_under };
        let stream: Box<dyn Stream> = match &client.admitted_under.tls {
            None => Box::new(stream),
            Some(tls) => match tls.accept(stream).await {
                Ok(stream) => Box::new(stream),
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    return self.log_refusal(&client, format_args!("TLS failed: {error}"));
                }
                // The client has left, as a port check does.
                Err(_) => return,
            },
        };
        let router = TowerToHyperService::new(router);
        let service = service_fn(|request| self.answer(&client, request, &router).map(Ok));
        speak_http(stream, service).await.ok();
    }

    async fn answer(
        &self,
        client: &Client<'_>,
        request: Request<Incoming>,
        router: &TowerToHyperService<Router>,
    ) -> Response {
        let policy = self.config.lock().current();
        // Unlike one that is being answered, a client in the queue for bcrypt can be evicted.
        client.connection.start_waiting();
        let is_welcome = self.is_welcome(client, Credentials::of(request.headers()), &policy).await;
        let mut response = if is_welcome {
            let Ok(response) = client.connection.answering(router.call(request)).await;
            response
        } else {
            let challenge = [(header::WWW_AUTHENTICATE, "Basic")];
            (StatusCode::UNAUTHORIZED, challenge, "Unauthorized\n").into_response()
        };
        let headers = response.headers_mut();
        headers.extend(policy.headers.iter().cloned());
        // A stranger keeps no place, and a changed file calls for a new handshake.
        if !is_welcome || !Arc::ptr_eq(&policy, &client.admitted_under) {
            headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        response
    }

    async fn is_welcome(
        &self,
        client: &Client<'_>,
        credentials: Option<Credentials>,
        policy: &Policy,
    ) -> bool {
        if policy.users.is_empty() {
            return true;
        }
        let Some(credentials) = credentials else { return false };
        let is_right = self.passwords.check(client.address, credentials, &policy.users).await;
        if !is_right {
            // Without the name, which is sometimes a password in the wrong field.
            self.log_refusal(client, "wrong user or password");
        }
        is_right
    }

    fn log_refusal(&self, client: &Client, reason: impl Display) {
        let mut last_warning = self.last_warning.lock();
        if last_warning.is_some_and(|time| time.elapsed() < WARNING_INTERVAL) {
            debug!("refused {}: {reason}", client.address);
        } else {
            *last_warning = Some(Instant::now());
            warn!("refused {}: {reason}", client.address);
        }
    }
}
