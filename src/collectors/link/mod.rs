//! The state of a link, from sysfs and PortInfo, and its history.

mod history;
mod link_downs;
mod link_up;
mod metrics;
mod p_keys;

use std::time::Duration;

pub use history::History;
pub use link_up::LinkUp;
use tokio::time::Instant;

use super::{READ_TIMEOUT, SHARED_FOR};
use crate::decode::sysfs;
use crate::model::{Failure, Faults, Lid, Link, Port, PortInfo, Reason};
use crate::schedule::{
    Backoff, Blocking, Collector, Listed, Outcome, Pace, Part, Round, Settings, part,
};
use crate::source::agent::Agent;
use crate::source::{DevicePort, Directory};

pub const COLLECTOR: Collector = Collector {
    name: "link",
    description: "Link state, lanes, addresses and the neighbour",
    parts: &[part::<LinkState>(), part::<History>(), part::<p_keys::PKeys>()],
    needs: FOLLOWED,
    sections: metrics::sections,
    ..Collector::DEFAULT
};

/// What a collector needs whose values hold for one link-up.
pub const FOLLOWED: &[Listed] = &[part::<LinkState>(), part::<LinkUp>()];

#[derive(Debug, Default)]
pub struct LinkState {
    pub link: Link,
    pub info: Option<PortInfo>,
    /// Why `info` is unknown, if it was asked for.
    pub info_failure: Option<Failure>,
    pub read_at: Option<Instant>,
}

pub struct Reader {
    /// The port's directory, and that of its GIDs.
    files: Blocking<[Directory; 2]>,
    agent: Option<Blocking<Agent>>,
    backoff: Backoff,
    is_omni_path: bool,
}

impl Part for LinkState {
    type Subject = DevicePort;
    type Reader = Reader;

    fn reader(port: &DevicePort, settings: &Settings) -> Option<Reader> {
        let asks = settings.sends_queries()
            && settings.collects(COLLECTOR.name)
            && port.family().is_omni_path;
        Some(Reader {
            files: Blocking::within(READ_TIMEOUT, [port.directory(""), port.directory("gids")]),
            agent: asks.then(|| Blocking::within(READ_TIMEOUT, Agent::new(port))),
            backoff: Backoff::default(),
            is_omni_path: port.family().is_omni_path,
        })
    }

    async fn read(reader: &mut Reader, round: &Round) -> Outcome<Option<Self>> {
        let is_omni_path = reader.is_omni_path;
        let from_files = async {
            let outcome = round
                .run(&reader.files, move |it, faults| read_files(it, is_omni_path, faults))
                .await;
            if let Ok(link) = outcome.result {
                round.meanwhile(Self { link, ..Self::default() });
            }
            outcome
        };
        let asked = ask(reader.agent.as_ref(), &mut reader.backoff, round);
        let (asked, from_files) = tokio::join!(biased; asked, from_files);

        let mut outcome = Outcome::default();
        let link = outcome.include(from_files);
        let mut link = outcome.faults.required(link).unwrap_or_default();
        let answer = asked.map(|asked| outcome.include(asked));
        let (info, info_failure) =
            (answer.clone().and_then(Result::ok), answer.and_then(Result::err));
        outcome.faults.0.extend(info_failure.clone().filter(|it| !it.is_lack_of_access()));
        info.inspect(|info| link.follow(info));
        outcome.result = Ok(Some(Self { link, info, info_failure, read_at: Some(round.began) }));
        outcome
    }

    fn pace(_: &Settings) -> Pace {
        Pace::Poll
    }

    fn shelf_life(&self) -> Duration {
        SHARED_FOR
    }
}

async fn ask(
    agent: Option<&Blocking<Agent>>,
    backoff: &mut Backoff,
    round: &Round,
) -> Option<Outcome<PortInfo>> {
    if let Some(failure) = backoff.too_early(round.began) {
        return Some(Outcome::of(|_| Err(failure.clone())));
    }
    let outcome = round.run(agent?, |agent, _| agent.port_info()).await;
    // A protected port has a schedule of its own, and nothing is sent until that is due.
    if !outcome.result.as_ref().is_err_and(|failure| failure.reason == Reason::Protected) {
        backoff.record(&outcome.result, round.began);
    }
    Some(outcome)
}

fn read_files(
    [port, gids]: &mut [Directory; 2],
    is_omni_path: bool,
    faults: &mut Faults,
) -> Result<Link, Failure> {
    let files = port.visit()?;
    let gid = gids.visit().and_then(|gids| gids.read_short("0", sysfs::gid));
    let (subnet_prefix, port_guid) = faults.optional(gid).flatten().unzip();
    let mut link = Link {
        state: faults.required(files.read_short("state", sysfs::port_state)),
        physical_state: faults.required(files.read_short("phys_state", sysfs::physical_state)),
        lid: faults.optional(files.read_short("lid", sysfs::hexadecimal)).map(Lid),
        sm_lid: faults.optional(files.read_short("sm_lid", sysfs::hexadecimal)).map(Lid),
        subnet_prefix,
        port_guid,
        ..Link::default()
    };
    // A dead link still says 100 Gb/s.
    if link.is_up() == Some(true) {
        // An older kernel calls a speed that it does not know SDR, which Omni-Path does not have.
        let parse =
            |text: &str| sysfs::rate(text).map(|it| (it, is_omni_path && text.contains("SDR")));
        if let Some(((rate, lanes), is_unknown)) = faults.optional(files.read_short("rate", parse))
        {
            (link.nominal_rate, link.nominal_lanes) = ((!is_unknown).then_some(rate), lanes);
        }
    }
    Ok(link)
}

impl Port {
    pub fn link(&self) -> Link {
        self.values.get::<LinkState>().map_or_default(|state| state.link)
    }

    pub fn info(&self) -> Option<&PortInfo> {
        self.values.get::<LinkState>()?.info.as_ref()
    }

    /// Bytes a second, of a link that is up, as well as the source knows it.
    pub fn rate(&self) -> Option<u64> {
        self.info().map_or(self.link().nominal_rate, PortInfo::capacity).filter(|&rate| rate > 0)
    }

    pub fn info_failure(&self) -> Option<&Failure> {
        self.values.get::<LinkState>()?.info_failure.as_ref()
    }
}
