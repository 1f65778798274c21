//! The adapters that are present, as they come and go.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;
use tracing::info;

use super::adapter::AdapterWatch;
use super::{Context, infiniband};
use crate::model::Failure;
use crate::source::{Device, Directory, discovery};
use crate::system::Entry;

/// A device is listed before its ports are, so a new one is probed again for this long.
const WHILE_APPEARING: Duration = Duration::from_secs(1);

pub struct Roster {
    /// What InfiniBand adapters are watched under, if at all.
    pub infiniband: Option<Arc<Context>>,
    pub adapters: Vec<Arc<AdapterWatch>>,
    class: Directory,
    entries: Option<Vec<Entry>>,
    listed: Option<Instant>,
    /// Until then, the same entries are taken to be the same adapters.
    trusted_until: Option<Instant>,
}

impl Roster {
    pub fn new(context: &Context) -> Self {
        Self {
            infiniband: infiniband::context(context),
            adapters: Vec::new(),
            class: discovery::rdma_devices(&context.environment),
            entries: None,
            listed: None,
            trusted_until: None,
        }
    }

    /// Returns whether anything changed.
    pub fn update(&mut self, context: &Arc<Context>) -> Result<bool, Failure> {
        let (environment, now) = (&context.environment, Instant::now());
        let entries = self.class.list()?;
        if self.entries.as_ref() != Some(&entries) {
            self.listed = Some(now);
        } else if self.trusted_until > Some(now) {
            return Ok(false);
        }
        let devices = discovery::adapters(environment, &entries, self.infiniband.is_some());
        let is_first = self.entries.replace(entries).is_none();
        let is_complete = self.listed.is_some_and(|listed| now - listed > WHILE_APPEARING)
            && devices.iter().all(|device| !device.ports.is_empty());
        self.trusted_until = is_complete.then(|| now + context.settings.refresh_interval);

        if is_first && devices.iter().all(Device::is_infiniband) {
            info!("no Omni-Path adapter yet; one that appears will be picked up");
        }
        let has_changed = !devices.iter().eq(self.adapters.iter().map(|adapter| &*adapter.device));
        if has_changed {
            self.replace(context, devices);
        }
        Ok(has_changed || is_first)
    }

    fn replace(&mut self, context: &Arc<Context>, devices: Vec<Device>) {
        let mut before = std::mem::take(&mut self.adapters);
        for gone in before.extract_if(.., |adapter| !devices.contains(&adapter.device)) {
            info!("{}: the adapter has gone", gone.device.name);
        }
        let watch = |device: Device| {
            let known = before.iter().find(|adapter| *adapter.device == device);
            let context =
                self.infiniband.as_ref().filter(|_| device.is_infiniband()).unwrap_or(context);
            known.cloned().unwrap_or_else(|| Arc::new(AdapterWatch::new(context, device)))
        };
        self.adapters = devices.into_iter().map(watch).collect();
    }
}
