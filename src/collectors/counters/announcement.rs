//! Logs in one line what a port has lost with its best source and how to get it back, or that all is back.

use tracing::{info, warn};

use super::Tally;
use crate::collectors::link::LinkState;
use crate::model::Source;
use crate::schedule::{Outcome, Pace, Part, Round, Settings};
use crate::source::DevicePort;

/// The source, and whether PortInfo is failing.
#[derive(Clone, Copy, PartialEq)]
pub struct Announcement(Option<Source>, bool);

impl Part for Announcement {
    type Subject = DevicePort;
    type Reader = DevicePort;

    fn reader(port: &DevicePort, _: &Settings) -> Option<DevicePort> {
        Some(port.clone())
    }

    async fn read(port: &mut DevicePort, round: &Round) -> Outcome<Option<Self>> {
        let tally = round.get::<Tally>().unwrap_or_default();
        let link = round.get::<LinkState>().unwrap_or_default();
        let (before, now) =
            (round.get::<Self>(), Self(tally.source.map(|it| it.0), link.info_failure.is_some()));
        // With no source at all the collector is failing, which is logged as for any other.
        let Some(source) = now.0.filter(|_| before.as_deref() != Some(&now)) else {
            return now.into();
        };
        let of_info = link.info_failure.clone().map(|failure| (Source::Mad, failure));
        let lost = match now {
            Self(Some(Source::Sysfs), true) => ", no link quality, lanes, neighbour or cable",
            Self(Some(Source::Sysfs), false) => ", no link quality",
            Self(_, true) => ", no lanes, neighbour or cable",
            Self(_, false) => "",
        };
        match tally.unavailable.first().or(of_info.as_ref()) {
            Some((better, failure)) => {
                warn!("{port}: counters from {source}{lost}, {}", failure.explained(*better))
            }
            None if before.is_some() => info!("{port}: counters from {source} again"),
            None => info!("{port}: counters from {source}"),
        }
        now.into()
    }

    fn pace(_: &Settings) -> Pace {
        Pace::Derived
    }
}
