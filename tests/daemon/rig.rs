//! The exporter's core on a simulated node, in this process.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use omnipath_exporter::health::{Finding, Judge, Policy};
use omnipath_exporter::metrics;
use omnipath_exporter::model::{CounterId, Snapshot, Source};
use omnipath_exporter::schedule::{Collector, Settings};
use omnipath_exporter::simulator::{SimulatedNode, SimulatedPort, Simulator};
use omnipath_exporter::source::Environment;
use omnipath_exporter::system::Notes;
use tempfile::TempDir;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::program::PATIENCE;
use crate::support::Exposition;

pub const SOURCES: [Source; 3] = [Source::Mad, Source::Opapmaquery, Source::Sysfs];

pub type Change = fn(&mut SimulatedNode);

pub struct Rig {
    pub simulator: Simulator,
    /// A command that is given this shares the daemon's notes.
    pub environment: Environment,
    pub node: Arc<Judge>,
    watcher: JoinHandle<()>,
    steady: RefCell<(metrics::Steady, String)>,
}

impl Rig {
    pub fn healthy() -> Self {
        Self::new(SimulatedNode::with_adapters(1))
    }

    pub fn new(node: SimulatedNode) -> Self {
        Self::with(node, Settings::default())
    }

    pub fn reading(source: Source, node: SimulatedNode) -> Self {
        Self::with(node, Settings { source: Some(source), ..Settings::default() })
    }

    pub fn with(node: SimulatedNode, settings: Settings) -> Self {
        Self::judging(node, settings, Policy::default())
    }

    pub fn judging(node: SimulatedNode, settings: Settings, policy: Policy) -> Self {
        let simulator = Simulator::new(node);
        Self::on(&simulator, simulator.environment(), settings, policy)
    }

    /// Each call with the same `run` is another start of the daemon in one boot.
    pub fn restarted(simulator: &Simulator, run: &TempDir, source: Option<Source>) -> Self {
        let notes = Notes::in_directory(run.path().to_owned());
        let settings = Settings { source, ..Settings::default() };
        Self::on(
            simulator,
            Environment { notes, ..simulator.environment() },
            settings,
            Policy::default(),
        )
    }

    fn on(
        simulator: &Simulator,
        environment: Environment,
        settings: Settings,
        policy: Policy,
    ) -> Self {
        let node = Arc::new(Judge::new(environment.clone(), settings, policy));
        let watched = Arc::clone(&node);
        let watcher = tokio::spawn(async move { watched.watch(tokio::time::sleep).await });
        Self {
            simulator: simulator.clone(),
            environment,
            node,
            watcher,
            steady: RefCell::default(),
        }
    }

    pub fn port<T>(&self, change: impl FnOnce(&mut SimulatedPort) -> T) -> T {
        self.simulator.change(|node| change(node.port()))
    }

    pub fn queries(&self, kind: &str) -> u64 {
        self.simulator.change(|node| node.queries.get(kind).copied().unwrap_or(0))
    }

    /// First lets the time pass in which scrapes share a reading. Use it with a paused clock.
    pub async fn snapshot(&self) -> Snapshot {
        sleep(Duration::from_millis(1001)).await;
        self.node.snapshot(Duration::from_secs(8)).await
    }

    pub async fn findings(&self) -> Vec<Finding> {
        self.snapshot().await.verdict().unwrap().0.clone()
    }

    pub async fn scrape(&self) -> Exposition {
        let snapshot = Arc::new(self.snapshot().await);
        // The daemon keeps this half for as long as its key is the same.
        let now = (metrics::Steady::of(&snapshot), metrics::encode_half(&snapshot, true));
        let (key, text) = self.steady.replace(now);
        assert!(key != self.steady.borrow().0 || text == self.steady.borrow().1);
        expose(Arc::unwrap_or_clone(snapshot))
    }

    pub async fn scrape_after(&self, seconds: u64) -> Exposition {
        pass(seconds).await;
        self.scrape().await
    }

    pub async fn scrape_within(&self, patience: Duration) -> Exposition {
        expose(self.node.snapshot(patience).await)
    }

    /// On the real clock. Each scrape must return, even if a read that it started does not.
    pub async fn scrape_until(&self, holds: impl Fn(&Exposition) -> bool) -> Exposition {
        let attempts = async {
            loop {
                sleep(Duration::from_millis(110)).await;
                let scrape = self.scrape_within(Duration::from_secs(1)).await;
                if holds(&scrape) {
                    return scrape;
                }
            }
        };
        timeout(PATIENCE, attempts).await.unwrap()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.watcher.abort();
        // The runtime waits for its threads.
        self.simulator.change(|node| node.hung.clear());
    }
}

fn expose(snapshot: Snapshot) -> Exposition {
    Exposition::parse(&metrics::encode(snapshot, |_| true))
}

/// The defaults, and one collector that is off in them.
pub fn settings_with(collector: Collector) -> Settings {
    let mut settings = Settings::default();
    settings.collectors.push(collector);
    settings
}

pub async fn pass(seconds: u64) {
    sleep(Duration::from_secs(seconds)).await;
}

/// One adapter, changed from healthy.
pub fn node_where(change: impl FnOnce(&mut SimulatedNode)) -> SimulatedNode {
    let mut node = SimulatedNode::with_adapters(1);
    change(&mut node);
    node
}

pub fn set(port: &mut SimulatedPort, counter: &str, count: u64) {
    port.counts[CounterId::named(counter)] = count;
}

pub fn source_of(scrape: &Exposition) -> Option<&str> {
    scrape.label("port_source_info", "source")
}
