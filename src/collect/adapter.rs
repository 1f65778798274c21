//! Watches one adapter, with one collection at a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use super::Context;
use super::background::When;
use super::fabric::FabricWatch;
use super::fact_watch::FactWatch;
use super::port::PortReader;
use super::port_details::PortDetails;
use crate::facts;
use crate::model::{Adapter, Reading, Source};
use crate::source::{Depth, Device};

/// Scrapes that come this close together share one reading.
const SHARED_FOR: Duration = Duration::from_millis(100);
const SHARED_FOR_WITH_OPAPMAQUERY: Duration = Duration::from_secs(1);
const POLL_PATIENCE: Duration = Duration::from_secs(8);

pub struct AdapterWatch {
    pub device: Arc<Device>,
    readers: Mutex<Readers>,
    is_polling: AtomicBool,
    facts: FactWatch,
    details: Vec<PortDetails>,
}

struct Readers {
    ports: Vec<PortReader>,
    /// The last scrape's readings, and until when they may be shared.
    shared: Option<(Vec<Reading>, Instant)>,
}

impl AdapterWatch {
    pub fn new(context: &Arc<Context>, device: Device) -> Self {
        let device = Arc::new(device);
        let ports: Vec<_> = device.ports(&context.environment).collect();
        let readers = ports.iter().map(|port| PortReader::new(context, port)).collect();
        let facts = FactWatch::new(context, facts::OF_ADAPTER, &device, &device.name);
        facts.refresh(When::Now);
        Self {
            readers: Mutex::new(Readers { ports: readers, shared: None }),
            is_polling: AtomicBool::new(false),
            facts,
            details: ports.iter().map(|port| PortDetails::new(context, port)).collect(),
            device,
        }
    }

    /// Also tells whether the ports were read: another collection may hold them up for too long.
    pub async fn snapshot(self: Arc<Self>, deadline: Instant) -> (Adapter, bool) {
        self.facts.begin_snapshot();
        let readings = self.scrape(deadline).await;
        let was_read = readings.is_some();
        let mut readings = readings.into_iter().flatten();
        let mut ports = Vec::new();
        for details in &self.details {
            ports.push(details.complete(readings.next().unwrap_or_default(), deadline).await);
        }
        let (name, generation) = (self.device.name.clone(), self.device.generation);
        (Adapter { name, generation, ports, facts: self.facts.get(deadline).await }, was_read)
    }

    async fn scrape(&self, deadline: Instant) -> Option<Vec<Reading>> {
        let arrived = Instant::now();
        let mut readers = timeout_at(deadline, self.readers.lock()).await.ok()?;
        if let Some((readings, _)) = readers.shared.as_ref().filter(|(_, until)| arrived < *until) {
            return Some(readings.clone());
        }
        // With so little time left, a healthy source would be taken for a silent one.
        if deadline - Instant::now() < (deadline - arrived) / 4 {
            return None;
        }
        let readings =
            self.read(&mut readers.ports, |port| Depth::Scrape(port.vls_shown()), deadline).await;
        let ran_tool = readings.iter().any(|reading| reading.source == Some(Source::Opapmaquery));
        let lifetime = if ran_tool { SHARED_FOR_WITH_OPAPMAQUERY } else { SHARED_FOR };
        readers.shared = Some((readings.clone(), Instant::now() + lifetime));
        Some(readings)
    }

    /// Starts the background reads that are due, after a poll if asked.
    pub async fn tick(self: Arc<Self>, poll: bool) {
        let deadline = Instant::now() + POLL_PATIENCE;
        if poll && !self.is_polling.swap(true, Ordering::Relaxed) {
            let mut readers = self.readers.lock().await;
            self.read(&mut readers.ports, |_| Depth::Poll, Instant::now() + POLL_PATIENCE).await;
            self.is_polling.store(false, Ordering::Relaxed);
        }
        self.fabric().for_each(FabricWatch::start);
        self.facts.refresh(When::IfDue);
        for details in &self.details {
            details.refresh(When::IfDue);
            details.refresh_monitors(deadline).await;
        }
    }

    pub fn fabric(&self) -> impl Iterator<Item = &FabricWatch> {
        self.details.iter().flat_map(|details| &details.fabric)
    }

    async fn read(
        &self,
        ports: &mut [PortReader],
        depth: fn(&PortDetails) -> Depth,
        deadline: Instant,
    ) -> Vec<Reading> {
        let readings = join_all(
            ports
                .iter_mut()
                .zip(&self.details)
                .map(|(port, details)| port.read(depth(details), deadline)),
        )
        .await;
        for (details, reading) in self.details.iter().zip(&readings) {
            details.notice(reading);
        }
        readings
    }
}
