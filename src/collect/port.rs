//! One fresh reading of a port: its link, its counters and its history.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;
use tracing::{info, warn};

use super::continuity::Continuity;
use super::history::Historian;
use super::ledger::Tracker;
use super::retry::Retry;
use super::selection::{QUERY_PATIENCE, Selection};
use super::workers::Guard;
use super::{Context, Purpose};
use crate::model::counter_table::Unit;
use crate::model::{
    Collector, Failure, Generation, PhysicalState, PortInfo, Reading, Reason, Source,
};
use crate::source::agent::Agent;
use crate::source::link::LinkFiles;
use crate::source::wait::WaitFiles;
use crate::source::{Depth, DevicePort};

pub struct PortReader {
    context: Arc<Context>,
    port: DevicePort,
    link: Guard<LinkFiles>,
    link_tracker: Tracker,
    /// A site that names another source than `mad` wants none of our own queries.
    inquirer: Option<Inquirer>,
    selection: Selection,
    /// Only the 100 Series has a clock that we know.
    waits: Option<(Guard<WaitFiles>, Tracker)>,
    /// A named source never changes.
    continuity: Option<Continuity>,
    historian: Option<Historian>,
    /// The source, and whether PortInfo was failing, when we last logged them.
    announced: Option<(Option<Source>, bool)>,
}

impl PortReader {
    pub fn new(context: &Arc<Context>, port: &DevicePort) -> Self {
        let settings = &context.settings;
        let inquirer = || Inquirer {
            agent: Guard::new(Agent::new(port)),
            retry: Retry::default(),
            tracker: context.ledger.tracker(Collector::LINK, port),
        };
        let reads_waits = port.device.generation == Generation::Opa100
            && settings.collects(Collector::COUNTERS)
            && settings.purpose != Purpose::Verdict;
        let waits = || {
            (Guard::new(WaitFiles::new(port)), context.ledger.tracker(Collector::COUNTERS, port))
        };
        Self {
            context: Arc::clone(context),
            port: port.clone(),
            link: Guard::new(LinkFiles::new(port)),
            link_tracker: context.ledger.tracker(Collector::LINK, port),
            inquirer: matches!(settings.source, None | Some(Source::Mad)).then(inquirer),
            selection: Selection::new(context, port),
            waits: reads_waits.then(waits),
            continuity: Continuity::new(port, settings.purpose)
                .filter(|_| settings.source.is_none()),
            historian: settings.poll_interval.map(|interval| Historian::new(port, interval)),
            announced: None,
        }
    }

    pub async fn read(&mut self, depth: Depth, deadline: Instant) -> Reading {
        let began = Instant::now();
        let (context, patience) = (&self.context, QUERY_PATIENCE.min(deadline - began));
        let (info, mut selected, link, waits) = tokio::join!(
            biased;
            async { Some(self.inquirer.as_mut()?.port_info(context, began, patience).await) },
            self.selection.read(depth, began, deadline),
            context.workers.run(&self.link, patience, LinkFiles::read),
            async {
                let (Some((files, tracker)), Depth::Scrape(vls)) = (&mut self.waits, depth) else {
                    return None;
                };
                let read = move |files: &mut WaitFiles, faults: &mut _| files.read(vls, faults);
                let outcome = context.workers.run(files, patience, read).await;
                tracker.record(&outcome);
                outcome.result.ok()
            },
        );
        self.link_tracker.record(&link);
        if let Some(continuity) = &mut self.continuity {
            continuity.apply(&mut selected, depth, &self.selection, deadline).await;
        }
        let mut reading = Reading {
            link: link.result.unwrap_or_default(),
            info: info.clone().and_then(Result::ok),
            info_failure: info.and_then(Result::err),
            counters: selected.counters,
            waits: waits.unwrap_or_default(),
            counted_at: selected.counted_at,
            source: selected.source,
            unavailable: selected.unavailable,
            history: None,
        };
        // The counters were read between these two.
        let states = [reading.info.map(|info| info.physical_state), reading.link.physical_state];
        if let Some(info) = &reading.info {
            reading.link.follow(info);
        }
        self.withhold_untrusted(&mut reading, states);
        reading.history =
            self.historian.as_mut().map(|historian| historian.observe(&reading).clone());
        self.announce(&reading);
        reading
    }

    fn withhold_untrusted(&self, reading: &mut Reading, states: [Option<PhysicalState>; 2]) {
        let units_are_unconfirmed = self.port.device.generation == Generation::Cn5000;
        let is_unsteady = states.iter().flatten().any(|state| !state.is_steady());
        reading.counters.withhold(|id| {
            units_are_unconfirmed && id.unit != Unit::Events || is_unsteady && id.needs_link
        });
        // The next link-up clears these, so one that is stuck on a dead link hides nothing.
        if states.contains(&Some(PhysicalState::POLLING)) {
            let stuck = reading.counters.saturated;
            reading.counters.withhold(|id| id.needs_link && stuck[id]);
        }
        // On a link that is up, 0 means that the driver could not ask the firmware.
        let is_up = reading.link.is_up() == Some(true);
        reading.counters.link_quality.take_if(|quality| is_up && *quality == 0);
    }

    /// Says in one line what has been lost and how to get it back, or that all is back.
    fn announce(&mut self, reading: &Reading) {
        let condition = (reading.source, reading.info_failure.is_some());
        let before = self.announced.replace(condition);
        if before == Some(condition) {
            return;
        }
        let port = &self.port;
        let origin = reading
            .source
            .map_or("no counters".to_owned(), |source| format!("counters from {source}"));
        let Some((source, failure)) = reading.first_failure() else {
            return info!("{port}: {origin}{}", if before.is_some() { " again" } else { "" });
        };
        let lost = match condition {
            (None | Some(Source::Sysfs), true) => ", no link quality, lanes, neighbour or cable",
            (None | Some(Source::Sysfs), false) => ", no link quality",
            (_, true) => ", no lanes, neighbour or cable",
            (_, false) => "",
        };
        warn!(
            "{port}: {origin}{lost}, because {source} failed: {failure}. To fix this, {}",
            failure.remedy(source)
        );
    }
}

/// Asks for PortInfo, and leaves a port alone for a while that does not give it.
struct Inquirer {
    agent: Guard<Agent>,
    retry: Retry,
    tracker: Tracker,
}

impl Inquirer {
    async fn port_info(
        &mut self,
        context: &Context,
        began: Instant,
        patience: Duration,
    ) -> Result<PortInfo, Failure> {
        if let Some(failure) = self.retry.too_early(began) {
            return Err(failure.clone());
        }
        let outcome =
            context.workers.run(&self.agent, patience, |agent, _| agent.port_info()).await;
        let went_wrong = outcome.result.as_ref().is_err_and(|failure| !failure.is_lack_of_access());
        self.tracker.account(went_wrong.into(), outcome.took);
        // A protected port has a schedule of its own, and nothing is sent until that is due.
        if !outcome.result.as_ref().is_err_and(|failure| failure.reason == Reason::Protected) {
            self.retry.record(&outcome.result, began, patience < QUERY_PATIENCE);
        }
        outcome.result
    }
}
