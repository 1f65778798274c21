//! Finds the link-downs in one reading after another, and what caused them.

use std::time::Duration;

use strum::EnumCount;
use tokio::time::Instant;
use tracing::warn;

use super::LinkState;
use crate::model::{DownReason, PhysicalState};
use crate::source::DevicePort;

/// The driver notes the cause only once the link is quiet, which can take 7 s.
const WAIT_FOR_CAUSE: Duration = Duration::from_secs(10);
/// The driver looks for overruns every 10 s, and we may see its bounce a poll later.
const FROM_ERROR_TO_BOUNCE: Duration = Duration::from_secs(20);

pub struct LinkDowns {
    port: DevicePort,
    /// Indexed by [`DownReason`].
    pub totals: [u64; DownReason::COUNT],
    was_up: Option<bool>,
    /// A link-down shows in two ways, which are read apart: the state falls, and a counter rises.
    /// These are the ones seen in one way so far, which must not count again in the other.
    falls_ahead: u64,
    counter_is_ahead: bool,
    /// Link-downs that wait for their cause, and since when.
    held: Option<(u64, Instant)>,
    /// From when the link was last up, as the driver resets it for the next.
    bounces_on_errors: bool,
    last_error: Option<Instant>,
}

impl LinkDowns {
    pub fn new(port: &DevicePort) -> Self {
        Self {
            port: port.clone(),
            totals: Default::default(),
            was_up: None,
            falls_ahead: 0,
            counter_is_ahead: false,
            held: None,
            bounces_on_errors: false,
            last_error: None,
        }
    }

    /// `counted` is the growth of LinkDowned, and `has_errors` that of any error that can bounce a link.
    pub fn observe(&mut self, reading: &LinkState, counted: Option<u64>, has_errors: bool) {
        let now = Instant::now();
        if has_errors && self.bounces_on_errors {
            self.last_error = Some(now);
        }
        if let Some(info) = reading.info.filter(|info| info.state.is_up()) {
            self.bounces_on_errors = info.bounces_on_errors;
        }
        let (held, since) = self.held.take().unwrap_or((0, now));
        let count = self.new_link_downs(reading, counted).saturating_add(held);
        if count == 0 {
            return;
        }
        let has_waited = now - since >= WAIT_FOR_CAUSE;
        let reason = self.reason(reading, has_waited);
        let is_going_offline = reading.link.physical_state == Some(PhysicalState::OFFLINE);
        if reason == DownReason::Unknown && is_going_offline && !has_waited {
            self.held = Some((count, since));
        } else {
            self.record(count, reason, reading);
        }
    }

    fn new_link_downs(&mut self, reading: &LinkState, counted: Option<u64>) -> u64 {
        let is_up = reading.link.is_up().or(self.was_up);
        let fell = std::mem::replace(&mut self.was_up, is_up) == Some(true) && is_up == Some(false);
        let counter_was_ahead = std::mem::take(&mut self.counter_is_ahead);
        let risen =
            counted.map_or(0, |count| count.saturating_sub(std::mem::take(&mut self.falls_ahead)));
        if fell && risen == 0 && !counter_was_ahead {
            self.falls_ahead += 1;
            return 1;
        }
        self.counter_is_ahead = risen > 0 && !fell;
        risen
    }

    fn reason(&self, reading: &LinkState, has_waited: bool) -> DownReason {
        let follows_error = self.last_error.is_some_and(|at| at.elapsed() < FROM_ERROR_TO_BOUNCE);
        match reading.down_reason(has_waited) {
            DownReason::LocalBounce if follows_error => DownReason::LinkError,
            reason => reason,
        }
    }

    fn record(&mut self, count: u64, reason: DownReason, reading: &LinkState) {
        // The port remembers one cause, however often it fell.
        for (reason, count) in [(reason, 1), (DownReason::Unknown, count - 1)] {
            let total = &mut self.totals[reason as usize];
            *total = total.saturating_add(count);
        }
        let codes =
            reading.info.filter(|_| reason != DownReason::Unknown).map(|info| info.down_codes);
        warn!(
            %reason,
            link_down_reason = codes.map(|codes| codes.local),
            neighbor_link_down_reason = codes.map(|codes| codes.neighbor),
            times = count,
            "{}: the link went down",
            self.port
        );
    }
}

impl LinkState {
    /// `has_waited` says that the driver has had time to note it.
    pub fn down_reason(&self, has_waited: bool) -> DownReason {
        match (&self.info, self.link.physical_state) {
            (Some(info), _) => DownReason::of(info),
            (None, Some(PhysicalState::DISABLED)) => DownReason::Administrative,
            // With a cable in, the driver soon goes on to Polling.
            (None, Some(PhysicalState::OFFLINE)) if has_waited => DownReason::Disconnected,
            (None, _) => DownReason::Unknown,
        }
    }
}
