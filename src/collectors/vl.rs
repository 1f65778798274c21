//! How the subnet manager has set up the virtual lanes.

use std::collections::BTreeMap;

use super::counters::Tally;
use super::link::{self, LinkState, LinkUp};
use crate::decode::mad::Query;
use crate::decode::{port_info, sysfs};
use crate::model::{Failure, Faults, MANAGEMENT_VL, Port, Reason, VlBuffer, VlSet};
use crate::schedule::{Blocking, Collector, Outcome, Part, Round, Settings, part};
use crate::schema::{MetricFamily, Section, Value, per};
use crate::source::DevicePort;
use crate::source::agent::Agent;

pub const COLLECTOR: Collector = Collector {
    name: "vl",
    description: "Service levels, MTU and buffers of each virtual lane",
    parts: &[part::<Setup>(), part::<Buffers>()],
    needs: link::FOLLOWED,
    sections,
    is_steady: true,
    ..Collector::DEFAULT
};

const SERVICE_LEVELS: u8 = 32;
const MANAGEMENT_SERVICE_CHANNEL: u8 = 15;

pub struct Setup {
    /// Each service level that has a data VL, with that VL.
    levels: Option<Vec<(u8, u8)>>,
    mtu_bytes: BTreeMap<u8, u64>,
}

impl Setup {
    pub fn configured(&self) -> VlSet {
        self.levels
            .iter()
            .flatten()
            .map(|&(_, vl)| vl)
            .filter(|&vl| VlSet::ALL.contains(vl))
            .collect()
    }
}

impl Part for Setup {
    type Subject = DevicePort;
    type Reader = Blocking<DevicePort>;

    fn reader(port: &DevicePort, _: &Settings) -> Option<Self::Reader> {
        Some(Blocking::new(port.clone()))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        // Without a LID the maps are still those of power-on, which carry no traffic.
        let has_lid = round.get::<LinkUp>().is_some_and(|it| it.has_lid());
        let read = move |port: &mut DevicePort, faults: &mut Faults| {
            let levels = has_lid.then(|| faults.optional(service_levels(port))).flatten();
            let mut mtus = port.directory("vl2mtu");
            let vls = faults.optional(mtus.visit()).map_or(VlSet::NONE, |_| VlSet::ALL);
            let mtu =
                |vl: u8| Some((vl, faults.optional(mtus.read(&vl.to_string(), sysfs::count))?));
            Ok(Some(Self { levels, mtu_bytes: vls.iter().filter_map(mtu).collect() }))
        };
        round.run(reader, read).await
    }

    fn key(round: &Round) -> Option<u64> {
        LinkUp::of(round)
    }
}

/// The way from a service level to its VL leads through a service channel.
fn service_levels(port: &DevicePort) -> Result<Vec<(u8, u8)>, Failure> {
    let (mut channels, mut lanes) = (port.directory("sl2sc"), port.directory("sc2vl"));
    let (channels, lanes) = (channels.visit()?, lanes.visit()?);
    let mut map = Vec::new();
    for level in 0..SERVICE_LEVELS {
        let channel: u8 = channels.read(&level.to_string(), sysfs::decimal)?;
        if channel != MANAGEMENT_SERVICE_CHANNEL {
            map.push((level, lanes.read(&channel.to_string(), sysfs::decimal)?));
        }
    }
    map.retain(|&(_, vl)| vl != MANAGEMENT_VL);
    Ok(map)
}

pub struct Buffers(BTreeMap<u8, VlBuffer>);

impl Part for Buffers {
    type Subject = DevicePort;
    type Reader = Blocking<Agent>;

    fn reader(port: &DevicePort, _: &Settings) -> Option<Self::Reader> {
        Some(Blocking::new(Agent::new(port)))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        let info = round.get::<LinkState>().and_then(|link| link.info);
        let Some(unit) = info.map(|info| info.buffer_unit_bytes) else { return Outcome::default() };
        let read = move |agent: &mut Agent, _: &mut Faults| match agent.ask(Query::BufferControl) {
            Err(Failure { reason: Reason::Refused(_), .. })
                if agent.port().family().firmware_answers =>
            {
                Ok(None)
            }
            data => Ok(Some(Self(port_info::decode_buffers(&data?, unit)?))),
        };
        round.run(reader, read).await
    }

    /// Only PortInfo has their unit.
    fn key(round: &Round) -> Option<u64> {
        round.get::<LinkState>()?.info?;
        LinkUp::of(round)
    }
}

impl Port {
    /// Those that are configured, or have ever counted.
    pub fn vls(&self) -> VlSet {
        let configured = self.values.get().map_or_default(Setup::configured);
        let known = self.values.get::<Tally>().map_or(VlSet::BASIC, |tally| tally.vls);
        if self.family.is_omni_path { known.union(configured) } else { VlSet::NONE }
    }

    pub fn service_levels(&self, vl: u8) -> Option<Vec<u8>> {
        let levels = self.values.get::<Setup>()?.levels.as_ref()?;
        Some(levels.iter().filter(|(_, to)| *to == vl).map(|(level, _)| *level).collect())
    }
}

/// A metric with a series for each VL that has a value.
pub(super) fn per_vl<V: Into<Value>>(
    name: &str,
    help: impl Into<String>,
    value: impl Fn(&Port, u8) -> Option<V> + Send + Sync + 'static,
) -> MetricFamily {
    per::<Port>(name, help).labelled(["vl"], move |port, series| {
        port.vls().iter().for_each(|vl| series.add_known([&vl], value(port, vl)));
    })
}

fn sections() -> Vec<Section> {
    let buffer = |port: &Port, vl| port.values.get::<Buffers>()?.0.get(&vl).copied();
    let families = vec![
        per::<Port>("vl_info", "The service levels that map to the VL.").labelled(
            ["vl", "service_levels"],
            |port, series| {
                for (vl, levels) in
                    port.vls().iter().filter_map(|it| Some((it, port.service_levels(it)?)))
                {
                    series.info([&vl, &Vec::from_iter(levels.iter().map(u8::to_string)).join(",")]);
                }
            },
        ),
        per_vl("vl_mtu_bytes", "Largest packet on the VL.", |port, vl| {
            port.values.get::<Setup>()?.mtu_bytes.get(&vl).copied()
        }),
        per_vl("vl_dedicated_buffer_bytes", "Buffer reserved for the VL.", move |port, vl| {
            Some(buffer(port, vl)?.dedicated_bytes)
        }),
        per_vl(
            "vl_shared_buffer_bytes",
            "Most that the VL may take of the shared buffer.",
            move |port, vl| Some(buffer(port, vl)?.shared_bytes),
        ),
    ];
    vec![Section {
        title: "Virtual lane configuration",
        about: "Read every `--refresh.interval`, and when the link changes. Buffers are limits, \
            not occupancy.",
        families,
    }]
}
