//! What has happened on a link since the exporter began to watch it.

use std::time::Duration;

use strum::{EnumCount, VariantArray};
use tokio::time::Instant;

use super::LinkState;
use super::link_downs::LinkDowns;
use crate::collectors::counters::Tally;
use crate::model::{
    CounterId, Counters, Counts, DownReason, PerCounter, QUALITY_LEVELS, Source, growth,
};
use crate::schedule::{Outcome, Pace, Part, Round, Settings};
use crate::source::DevicePort;

/// The errors on which the subnet manager can have a port bounce its link (PortErrorAction).
const BOUNCING_ERRORS: [CounterId; 3] = [
    CounterId::named("receive_errors"),
    CounterId::named("excessive_buffer_overruns"),
    CounterId::named("fm_config_errors"),
];

#[derive(Debug, Clone, Default)]
pub struct History {
    pub time_at_quality: Option<[Duration; QUALITY_LEVELS]>,
    /// Indexed by [`DownReason`].
    pub link_downs: [u64; DownReason::COUNT],
    /// The growth of the counters that link-up wipes.
    pub errors: Counts,
}

impl History {
    /// The link-downs that are not known to be routine.
    pub fn faults(&self) -> u64 {
        let all = DownReason::VARIANTS.iter().zip(self.link_downs);
        all.filter(|(reason, _)| !reason.is_routine())
            .fold(0, |sum, (_, it)| sum.saturating_add(it))
    }
}

pub struct Observer {
    /// Time between readings that are further apart is not put down to any quality.
    longest_gap: Duration,
    history: History,
    quality: Option<(u8, Instant)>,
    /// The last known value of each counter.
    counts: Counts,
    counted_at: Option<(Source, Instant)>,
    link_downs: LinkDowns,
}

impl Part for History {
    type Subject = DevicePort;
    type Reader = Observer;

    fn reader(port: &DevicePort, settings: &Settings) -> Option<Observer> {
        Some(Observer {
            longest_gap: 3 * settings.poll_interval? + Duration::from_secs(5),
            history: Self::default(),
            quality: None,
            counts: Counts::default(),
            counted_at: None,
            link_downs: LinkDowns::new(port),
        })
    }

    async fn read(observer: &mut Observer, round: &Round) -> Outcome<Option<Self>> {
        let state = round.get::<LinkState>().unwrap_or_default();
        observer.observe(&state, &round.get::<Tally>().unwrap_or_default());
        observer.history.clone().into()
    }

    fn pace(_: &Settings) -> Pace {
        Pace::Derived
    }
}

impl Observer {
    fn observe(&mut self, state: &LinkState, Tally { counters, source, .. }: &Tally) {
        self.time_quality(counters.link_quality);
        // Counters that are older than the state would deny a link-down that it shows.
        let is_new = std::mem::replace(&mut self.counted_at, *source) != *source;
        let mut grown = PerCounter::default();
        for id in CounterId::all().filter(|_| is_new) {
            grown[id] = self.growth_of(id, counters);
            if let Some(grown) = grown[id].filter(|_| id.wiped_at_link_up && !counters.unproven[id])
            {
                let total = self.history.errors[id].get_or_insert(0);
                *total = total.saturating_add(grown);
            }
        }
        let has_errors = BOUNCING_ERRORS.iter().any(|&id| grown[id] > Some(0));
        self.link_downs.observe(state, grown[CounterId::LINK_DOWNED], has_errors);
        self.history.link_downs = self.link_downs.totals;
    }

    fn time_quality(&mut self, quality: Option<u8>) {
        let now = Instant::now();
        let before = std::mem::replace(&mut self.quality, quality.map(|quality| (quality, now)));
        if quality.is_some() {
            let times = self.history.time_at_quality.get_or_insert_default();
            if let Some((quality, since)) =
                before.filter(|&(_, since)| now - since <= self.longest_gap)
            {
                times[usize::from(quality)] += now - since;
            }
        }
    }

    fn growth_of(&mut self, id: CounterId, counters: &Counters) -> Option<u64> {
        let now = counters.baseline(id)?;
        Some(self.counts[id].replace(now).map_or(0, |before| growth(before, now)))
    }
}
