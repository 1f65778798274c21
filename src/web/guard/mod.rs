//! TLS, client certificates and passwords, set up by the file that node_exporter reads.

mod algorithms;
mod config;
mod files;
mod format;
mod passwords;
mod policy;
mod tls;

use std::fmt::Display;
use std::io;
use std::net::IpAddr;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, timeout};
use tracing::{debug, warn};

pub use self::config::ConfigError;
use self::config::ConfigFile;
use self::passwords::{Credentials, Passwords};
use self::policy::Policy;

/// Refusals in between are logged at level debug, so that no client can flood the log.
const WARNING_INTERVAL: Duration = Duration::from_mins(10);
/// The files may be on a mount that hangs.
const RELOAD_TIMEOUT: Duration = Duration::from_millis(500);

/// Decides who may scrape. By default, everyone may.
#[derive(Default)]
pub struct Guard {
    file: Option<Arc<tokio::sync::Mutex<ConfigFile>>>,
    latest: Arc<Mutex<Latest>>,
    passwords: Passwords,
    last_warning: Mutex<Option<Instant>>,
}

#[derive(Default)]
struct Latest {
    policy: Arc<Policy>,
    is_stuck: bool,
}

impl Latest {
    fn of(file: &ConfigFile) -> Self {
        Self { policy: Arc::clone(&file.policy), is_stuck: false }
    }
}

pub struct Client {
    address: IpAddr,
    admitted_under: Arc<Policy>,
}

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

impl Client {
    pub fn needs_password(&self) -> bool {
        !self.admitted_under.users.is_empty()
    }
}

impl Guard {
    pub fn from_file(path: &Path) -> Result<Self, ConfigError> {
        let file = ConfigFile::open(path)?;
        let latest = Arc::new(Latest::of(&file).into());
        Ok(Self { file: Some(Arc::new(file.into())), latest, ..Self::default() })
    }

    /// Makes the handshake, if there is to be one.
    pub(super) async fn admit(&self, stream: TcpStream) -> Option<(Box<dyn Stream>, Client)> {
        let address = stream.peer_addr().ok()?.ip().to_canonical();
        let client = Client { address, admitted_under: self.policy().await };
        let Some(tls) = &client.admitted_under.tls else { return Some((Box::new(stream), client)) };
        match tls.accept(stream).await {
            Ok(stream) => Some((Box::new(stream), client)),
            Err(error) => {
                // With any other error the client has left, as a port check does.
                if error.kind() == io::ErrorKind::InvalidData {
                    self.log_refusal(&client, format_args!("TLS failed: {error}"));
                }
                None
            }
        }
    }

    /// Gives `page` if the request may have it.
    pub(super) async fn answer(
        &self,
        client: &Client,
        request: &HeaderMap,
        page: impl Future<Output = Response>,
    ) -> Response {
        let policy = self.policy().await;
        let mut response = if policy.refuses_all || policy.adds_to(&client.admitted_under) {
            (StatusCode::SERVICE_UNAVAILABLE, "The web configuration is changing\n").into_response()
        } else if self.has_password(client, Credentials::of(request), &policy).await {
            page.await
        } else {
            let challenge = [(header::WWW_AUTHENTICATE, "Basic")];
            (StatusCode::UNAUTHORIZED, challenge, "Unauthorized\n").into_response()
        };
        // A stranger keeps no place, and a changed file calls for a new handshake.
        let is_last = response.status() == StatusCode::UNAUTHORIZED
            || !Arc::ptr_eq(&policy, &client.admitted_under);
        let headers = response.headers_mut();
        headers.extend(policy.headers.iter().cloned());
        if is_last {
            headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        response
    }

    /// That of the files as they are now, or the last one while they cannot be read in time.
    async fn policy(&self) -> Arc<Policy> {
        let is_free = |file: &&Arc<tokio::sync::Mutex<_>>| file.try_lock().is_ok();
        let is_stuck = self.latest.lock().unwrap().is_stuck;
        if let Some(file) = self.file.as_ref().filter(|file| !is_stuck || is_free(file)) {
            let reload = async {
                let (mut file, latest) = (Arc::clone(file).lock_owned().await, self.latest.clone());
                // Stored by the thread, so that a read that outlasts its request still applies.
                spawn_blocking(move || {
                    file.reload();
                    *latest.lock().unwrap() = Latest::of(&file);
                })
                .await
            };
            if timeout(RELOAD_TIMEOUT, reload).await.is_err()
                && !std::mem::replace(&mut self.latest.lock().unwrap().is_stuck, true)
            {
                warn!("reading the web configuration hangs; keeping the last one");
            }
        }
        Arc::clone(&self.latest.lock().unwrap().policy)
    }

    async fn has_password(
        &self,
        client: &Client,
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
        let mut last_warning = self.last_warning.lock().unwrap();
        if last_warning.is_some_and(|time| time.elapsed() < WARNING_INTERVAL) {
            debug!("refused {}: {reason}", client.address);
        } else {
            *last_warning = Some(Instant::now());
            warn!("refused {}: {reason}", client.address);
        }
    }
}
