//! The adapters that are present, as they come and go.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;
use tracing::info;

use super::ledger::Tracker;
use super::round::Slots;
use super::{Context, Outcome};
use crate::model::{Failure, Family};
use crate::source::{Device, Directory, discovery};
use crate::system::Entry;

/// A device is listed before its ports are, so a new one is probed again for this long.
const WHILE_APPEARING: Duration = Duration::from_secs(1);

pub struct Member {
    pub device: Arc<Device>,
    /// Its own, then those of each port.
    pub slots: Vec<Slots>,
}

pub struct Roster {
    pub changes: u64,
    members: Vec<Arc<Member>>,
    class: Directory,
    /// With the time at which they first looked like this.
    entries: Option<(Vec<Entry>, Instant)>,
    /// Until then, the same entries are taken to be the same adapters.
    trusted_until: Option<Instant>,
    tracker: Tracker,
}

impl Roster {
    pub fn new(context: &Context) -> Self {
        let first = context.settings.collectors.first().map_or("", |collector| collector.name);
        Self {
            changes: 0,
            members: Vec::new(),
            class: discovery::rdma_devices(&context.environment),
            entries: None,
            trusted_until: None,
            tracker: context.ledger.tracker(first, "this node"),
        }
    }

    pub fn update(&mut self, context: &Context) -> Result<Vec<Arc<Member>>, Failure> {
        let listing = Outcome::of(|_| self.class.list());
        self.tracker.record(&listing);
        let (entries, now, is_first) = (listing.result?, Instant::now(), self.entries.is_none());
        let since = self.entries.as_ref().filter(|(known, _)| *known == entries).map(|it| it.1);
        if since.is_none() || self.trusted_until <= Some(now) {
            let is_on = |family: &Family, name: &str| context.settings.reads(family, name);
            let devices = discovery::adapters(&context.environment, &entries, is_on);
            if is_first && !devices.iter().any(|device| device.family.is_omni_path) {
                info!("no Omni-Path adapter yet; one that appears will be picked up");
            }
            let is_complete = since.is_some_and(|since| now - since > WHILE_APPEARING)
                && devices.iter().all(|device| !device.ports.is_empty());
            // Until a refresh, so that all nodes look again at the same moment.
            let time = context.environment.machine.time();
            let refresh = super::until_next(context.settings.refresh_interval, time);
            self.trusted_until = is_complete.then(|| now + refresh - super::clock::SLACK);
            self.entries = Some((entries, since.unwrap_or(now)));
            self.replace(context, devices);
        }
        Ok(self.members.clone())
    }

    fn replace(&mut self, context: &Context, devices: Vec<Arc<Device>>) {
        let mut before = std::mem::take(&mut self.members);
        for gone in before.extract_if(.., |old| !devices.iter().any(|it| it.is(&old.device))) {
            info!("{}: the adapter has gone", gone.device.name);
            self.changes += 1;
        }
        self.changes += (devices.len() - before.len()) as u64;
        let member = |device: Arc<Device>| {
            let known = before.iter().find(|member| member.device.is(&device));
            known.cloned().unwrap_or_else(|| Arc::new(Member::new(context, device)))
        };
        self.members = devices.into_iter().map(member).collect();
    }
}

impl Member {
    fn new(context: &Context, device: Arc<Device>) -> Self {
        let family = Some(device.family);
        let own = Slots::new(context, &*device, &device.name, family);
        let of_ports =
            device.ports().map(|port| Slots::new(context, &port, &port.to_string(), family));
        Self { slots: [own].into_iter().chain(of_ports).collect(), device }
    }
}
