//! Serves until a signal says to stop.

use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use sd_notify::NotifyState;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tracing::info;

use super::cli::Cli;
use crate::health::Judge;
use crate::metrics::{self, Steady};
use crate::schedule::until_next;
use crate::system::{Host, Machine};
use crate::web::{self, Exporter, Filter, Guard, ListenAddress, Piece};

/// What the daemon serves.
pub struct Pages {
    node: Arc<Judge>,
    /// Half of a scrape changes only at a refresh, and is kept until then.
    steady: Mutex<(Steady, Arc<Piece>)>,
}

impl Pages {
    pub fn new(node: Arc<Judge>) -> Self {
        Self { node, steady: Mutex::default() }
    }
}

impl Exporter for Pages {
    const CONTENT_TYPE: &str = metrics::CONTENT_TYPE;

    async fn scrape(&self, timeout: Duration, filter: Filter) -> Result<Vec<Arc<Piece>>, String> {
        let collectors = filter.apply(self.node.collectors())?;
        let snapshot = Arc::new(self.node.snapshot_of(&collectors, timeout).await);
        let piece = |is_steady| Piece::new(metrics::encode_half(&snapshot, is_steady));
        let (now, mut kept) = (Steady::of(&snapshot), self.steady.lock().unwrap());
        if kept.0 != now {
            // The text of a whole fabric is too large to hold twice.
            kept.1 = Arc::default();
            *kept = (now, piece(true));
        }
        Ok(vec![piece(false), Arc::clone(&kept.1)])
    }
}

pub async fn serve(cli: &Cli, guard: Option<Guard>) -> Result<(), String> {
    let catch = |kind| signal(kind).map_err(|error| format!("cannot catch signals: {error}"));
    let (mut terminate, mut interrupt) =
        (catch(SignalKind::terminate())?, catch(SignalKind::interrupt())?);
    // Other daemons reload on it. We follow the web configuration unasked, and so only survive it.
    let _hangup = catch(SignalKind::hangup())?;
    let listeners = cli.web.listen_addresses.iter().map(listen).collect::<Result<Vec<_>, _>>()?;
    for address in listeners.iter().flat_map(TcpListener::local_addr) {
        info!(version = env!("CARGO_PKG_VERSION"), "listening on {address}");
    }
    let node = Arc::new(Judge::new(cli.environment(), cli.settings(), cli.judging.policy()));
    let router = web::router(&cli.web.telemetry_path, Pages::new(Arc::clone(&node)));

    // These do nothing unless systemd is listening.
    sd_notify::notify(&[NotifyState::Ready]).ok();
    tokio::spawn(feed_watchdog());
    tokio::spawn(async move { node.watch(sleep).await });
    tokio::select! {
        () = web::serve(listeners, router, guard) => {}
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    sd_notify::notify(&[NotifyState::Stopping]).ok();
    info!("stopping");
    Ok(())
}

fn listen(address: &ListenAddress) -> Result<TcpListener, String> {
    web::bind(address).map_err(|error: io::Error| {
        let fix = match error.kind() {
            ErrorKind::AddrInUse => "stop what listens there, or give another --web.listen-address",
            ErrorKind::PermissionDenied => "give a --web.listen-address with a port above 1023",
            _ => "give a --web.listen-address that this node has",
        };
        format!("cannot listen on {address}: {error}; {fix}")
    })
}

/// Vouches for the event loop alone. A hung driver does not stop it, as a restart would not help.
async fn feed_watchdog() {
    let Some(timeout) = sd_notify::watchdog_enabled() else { return };
    loop {
        sd_notify::notify(&[NotifyState::Watchdog]).ok();
        sleep(until_next(timeout / 2, Host::default().time())).await;
    }
}

/// Tokio's own sleep also wakes the process on the way, at moments that differ from node to node.
async fn sleep(time: Duration) {
    tokio::task::spawn_blocking(move || std::thread::sleep(time)).await.ok();
}
