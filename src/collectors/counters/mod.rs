//! A port's counters and link quality, from the best of three sources that works.

mod announcement;
mod continuity;
mod engines;
mod mad;
mod metrics;
mod opapmaquery;
mod selection;
mod sysfs;
mod wait;

use std::time::Duration;

use continuity::Continuity;
use engines::{EngineFiles, Proofs};
use selection::Selection;
use tokio::time::Instant;
use wait::{WaitFiles, Waits};

use super::link::LinkState;
use super::vl::{self, Setup};
use super::{READ_TIMEOUT, SHARED_FOR};
use crate::model::{CounterId, Counters, Failure, Family, Faults, Port, Reason, Source, VlSet};
use crate::schedule::{Blocking, Collector, Occasion, Outcome, Pace, Part, Round, Settings, part};
use crate::source::DevicePort;

pub const COLLECTOR: Collector = Collector {
    name: "counters",
    description: "Port and per-VL counters, and link quality",
    parts: &[part::<Tally>(), part::<announcement::Announcement>()],
    needs: &[part::<LinkState>()],
    sections: metrics::sections,
    ..Collector::DEFAULT
};

const SHARED_FOR_WITH_OPAPMAQUERY: Duration = Duration::from_secs(1);

/// One reading of the counters.
#[derive(Debug, Default)]
pub struct Tally {
    pub counters: Counters,
    pub waits: Waits,
    /// Those that are known to be in use.
    pub vls: VlSet,
    /// With the time at which it answered.
    pub source: Option<(Source, Instant)>,
    /// The sources that were preferred to it, and failed.
    pub unavailable: Vec<(Source, Failure)>,
}

/// How much of the counters is wanted, with the VLs that are known to be in use. A source for which
/// all costs no more may give all.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Depth {
    /// Link-downs and the errors that link-up wipes.
    Poll(VlSet),
    Scrape(VlSet),
}

trait CounterSource: Send {
    fn read(&mut self, depth: Depth, faults: &mut Faults) -> Result<Counters, Failure>;

    /// Whether it leaves out by itself what a link that is changing would spoil.
    fn minds_link_state(&self) -> bool {
        false
    }
}

pub struct Reader {
    selection: Selection,
    waits: Option<Blocking<WaitFiles>>,
    engines: Option<(Blocking<EngineFiles>, Proofs)>,
    /// A named source never changes.
    continuity: Option<Continuity>,
    counted_vls: VlSet,
    family: &'static Family,
}

impl Part for Tally {
    type Subject = DevicePort;
    type Reader = Reader;

    fn reader(port: &DevicePort, settings: &Settings) -> Option<Reader> {
        let source = if port.family().is_omni_path { settings.source } else { Some(Source::Sysfs) };
        Some(Reader {
            selection: Selection::new(port, source),
            waits: WaitFiles::new(port).map(|files| Blocking::within(READ_TIMEOUT, files)),
            engines: EngineFiles::new(port)
                .map(|it| (Blocking::within(READ_TIMEOUT, it), Proofs::default())),
            continuity: source.is_none().then(|| Continuity::new(port, settings.purpose)).flatten(),
            counted_vls: VlSet::BASIC,
            family: port.family(),
        })
    }

    async fn read(reader: &mut Reader, round: &Round) -> Outcome<Option<Self>> {
        let configured = round.get::<Setup>().map(|setup| setup.configured());
        let may_be_any = configured.is_none() && round.settings().collects(vl::COLLECTOR.name);
        let known = reader.counted_vls.union(configured.unwrap_or_default());
        let depth = match round.occasion {
            Occasion::Scrape => Depth::Scrape(if may_be_any { VlSet::ALL } else { known }),
            _ => Depth::Poll(known),
        };
        let waits = async || {
            let (Some(files), Depth::Scrape(vls)) = (&reader.waits, depth) else { return None };
            Some(round.run(files, move |files, faults| files.read(vls, faults)).await)
        };
        // sysfs reads those files itself. With any other source, both reads share one worker.
        let is_sysfs = |tally: &Self| matches!(tally.source, Some((Source::Sysfs, _)));
        let was_sysfs = round.get::<Self>().is_some_and(|it| is_sysfs(&it));
        let early = async { if was_sysfs { None } else { waits().await } };
        let mut outcome = Outcome::default();
        let (mut tally, early) =
            tokio::join!(biased; reader.selection.read(depth, round, &mut outcome), early);
        if is_sysfs(&tally) {
            tally.waits = Waits::of_sysfs(&tally.counters, reader.family);
        } else if let Some(waits) = if was_sysfs { waits().await } else { early } {
            let waits = outcome.include(waits);
            tally.waits = outcome.faults.required(waits).unwrap_or_default();
        }
        if let Some(continuity) = &mut reader.continuity {
            continuity.apply(&mut tally, depth, &reader.selection, round).await;
        }
        if reader.family.firmware_answers {
            tally.counters.withhold_zeros();
        }
        if let Some((files, proofs)) = &mut reader.engines {
            let mut engines = Counters::default();
            if round.occasion == Occasion::Scrape {
                let read = outcome.include(round.run(files, EngineFiles::read).await);
                engines = outcome.faults.required(read).unwrap_or_default();
            }
            proofs.apply(&mut tally.counters, &engines);
        }
        let counted = tally.counters.vls.iter().filter(|(_, counts)| counts.has_counted());
        reader.counted_vls = reader.counted_vls.union(counted.map(|(vl, _)| *vl).collect());
        outcome.result = Ok(Some(Self { vls: known.union(reader.counted_vls), ..tally }));
        outcome
    }

    fn pace(_: &Settings) -> Pace {
        Pace::Poll
    }

    fn shelf_life(&self) -> Duration {
        match self.source {
            Some((Source::Opapmaquery, _)) => SHARED_FOR_WITH_OPAPMAQUERY,
            _ => SHARED_FOR,
        }
    }
}

impl Port {
    pub fn counters(&self) -> Option<&Counters> {
        Some(&self.values.get::<Tally>()?.counters)
    }

    /// As the vendor's tools print it.
    pub fn count(&self, id: CounterId) -> Option<u64> {
        self.counters()?.port[id]
    }

    /// The counters that sit at their cap: our name, and the vendor's.
    pub fn saturated(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let is_stuck = |id: &CounterId| self.counters().is_some_and(|it| it.saturated[*id]);
        let own = CounterId::all().filter(is_stuck).map(|id| (id.name, id.vendor_name));
        own.chain(super::infiniband::saturated(self))
    }

    pub fn link_quality(&self) -> Option<u8> {
        self.counters()?.link_quality
    }

    pub fn source(&self) -> Option<Source> {
        Some(self.values.get::<Tally>()?.source?.0)
    }

    pub fn unavailable_sources(&self) -> &[(Source, Failure)] {
        self.values.get::<Tally>().map_or(&[], |tally| &tally.unavailable)
    }

    pub fn is_m_key_protected(&self) -> bool {
        let failures = self.unavailable_sources().iter().map(|(_, failure)| failure);
        failures.chain(self.info_failure()).any(|failure| failure.reason == Reason::Protected)
    }
}
