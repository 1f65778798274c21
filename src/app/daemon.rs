//! Serves until a signal says to stop.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sd_notify::NotifyState;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::Instant;
use tracing::info;

use super::alarm::Alarm;
use super::cli::Cli;
use crate::collect::Node;
use crate::metrics::{self, Encoder};
use crate::web::{self, Exporter, Filter, Guard, ListenAddress, Page};

pub struct NodeExporter {
    node: Arc<Node>,
    encoder: Mutex<Encoder>,
}

impl NodeExporter {
    pub fn new(node: Arc<Node>) -> Self {
        Self { node, encoder: Mutex::default() }
    }
}

impl Exporter for NodeExporter {
    const CONTENT_TYPE: &str = metrics::CONTENT_TYPE;

    async fn scrape(&self, patience: Duration, filter: Filter) -> Result<Page, String> {
        let mut snapshot = self.node.snapshot(patience).await;
        filter.check(&Vec::from_iter(snapshot.collectors.iter().map(|it| it.collector.name)))?;
        snapshot.collectors.retain(|status| filter.admits(status.collector.name));
        let (fresh, steady) = self.encoder.lock().encode(snapshot);
        Ok(Page { fresh, steady })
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
    let alarm = || Alarm::new().map_err(|error| format!("cannot make a timer: {error}"));
    let (node_alarm, watchdog_alarm) = (alarm()?, alarm()?);
    let mut environment = cli.environment();
    environment.notes.take_seat();
    let node = Arc::new(Node::new(environment, cli.settings()));
    let router = web::router(&cli.web.telemetry_path, NodeExporter::new(Arc::clone(&node)));

    // These do nothing unless systemd is listening.
    sd_notify::notify(&[NotifyState::Ready]).ok();
    tokio::spawn(feed_watchdog(watchdog_alarm));
    tokio::spawn(async move { node.watch(|at| node_alarm.sleep_until(at)).await });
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
async fn feed_watchdog(alarm: Alarm) {
    let Some(timeout) = sd_notify::watchdog_enabled() else { return };
    loop {
        sd_notify::notify(&[NotifyState::Watchdog]).ok();
        alarm.sleep_until(Instant::now() + timeout / 2).await;
    }
}
