//! The cable in a port, through CableInfo queries and the card's sensors.

use std::time::Duration;

use super::link::{self, LinkState, LinkUp};
use crate::decode::cable::Memory;
use crate::decode::mad::{CableBlock, Query, STATUS_INVALID_FIELD, STATUS_UNSUPPORTED};
use crate::decode::sysfs;
use crate::model::{
    CABLE_LANES, Cable, Cage, Failure, Faults, Layout, Monitor, Monitors, Port, Reason,
};
use crate::schedule::{
    Blocking, Collector, Outcome, Pace, Part, Purpose, Round, Settings, key_of, part,
};
use crate::schema::{MetricFamily, Section, name, per};
use crate::source::DevicePort;
use crate::source::agent::Agent;

pub const COLLECTOR: Collector = Collector {
    name: "cable",
    description: "The cable's identity, temperature and optical power",
    parts: &[part::<Cage>(), part::<Monitors>(), part::<Sensor>()],
    needs: link::FOLLOWED,
    sections,
    is_steady: true,
    ..Collector::DEFAULT
};

const NOTE: &str = "cable-monitors";
/// PCI subsystem IDs of the CN5000.
const ONE_SWAPPED_PORT: u16 = 3;
const TWO_SWAPPED_PORTS: u16 = 4;

/// Comes from the driver's copy of the cable's memory, so it costs no I2C time.
impl Part for Cage {
    type Subject = DevicePort;
    /// With the number of times that it held no active cable.
    type Reader = Blocking<(Agent, u64)>;

    fn reader(port: &DevicePort, settings: &Settings) -> Option<Self::Reader> {
        settings.sends_queries().then(|| Blocking::new((Agent::new(port), 0)))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        let is_up = round.get::<LinkUp>().is_some_and(|link| link.is_up());
        let read = move |(agent, seating): &mut (Agent, u64), _: &mut Faults| {
            let mut cage = match memory(agent, &[CableBlock::Product, CableBlock::Serial]) {
                Ok(memory) => Ok(Some(memory.cage())),
                Err(failure) => match failure.reason {
                    Reason::Refused(STATUS_UNSUPPORTED) if !is_up => Ok(Some(Cage::Empty)),
                    // The driver makes its copy when it starts the link.
                    Reason::Refused(STATUS_INVALID_FIELD) if !is_up => Ok(None),
                    Reason::Refused(_) if agent.port().family().firmware_answers => Ok(None),
                    _ if failure.is_lack_of_access() => Ok(None),
                    _ => Err(failure),
                },
            };
            match &mut cage {
                Ok(Some(Cage::Holds(cable))) if cable.kind.has_monitors() => {
                    cable.seating = *seating
                }
                Ok(Some(_)) => *seating += 1,
                _ => {}
            }
            cage
        };
        round.run(reader, read).await
    }

    fn key(round: &Round) -> Option<u64> {
        let link = round.get::<LinkState>()?;
        // A port that does not answer PortInfo is asked nothing else.
        if link.info_failure.is_some() || link.info.is_some_and(|info| !info.takes_qsfp_cable) {
            return None;
        }
        // No cable is swapped under a link that stays up. Under a dead one, only asking tells.
        let link_up = round.get::<LinkUp>()?;
        Some(key_of((link_up.number, (!link_up.is_up()).then_some(link.read_at))))
    }
}

/// The driver bit-bangs I2C for these, and may first wait 20 s for the bus.
impl Part for Monitors {
    type Subject = DevicePort;
    type Reader = Blocking<Agent>;

    fn reader(port: &DevicePort, _: &Settings) -> Option<Self::Reader> {
        Some(Blocking::new(Agent::new(port)))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        let Some(cable) = monitored(round) else { return Outcome::default() };
        let Settings { purpose, cable_interval, .. } = *round.settings();
        let read = move |agent: &mut Agent, _: &mut Faults| match purpose {
            Purpose::Dump => recall_monitors(agent, &cable, cable_interval).map(Some),
            _ => read_monitors(agent, &cable).map(Some),
        };
        round.run(reader, read).await
    }

    fn pace(settings: &Settings) -> Pace {
        Pace::Every(settings.cable_interval)
    }

    /// One cable's readings must not appear beside another's serial number, nor outlast a reseating.
    fn key(round: &Round) -> Option<u64> {
        monitored(round).map(|it| key_of((it.vendor, it.part_number, it.serial_number, it.seating)))
    }
}

fn monitored(round: &Round) -> Option<Cable> {
    round.get::<Cage>()?.cable().filter(|cable| cable.kind.has_monitors()).cloned()
}

fn read_monitors(agent: &mut Agent, cable: &Cable) -> Result<Monitors, Failure> {
    use CableBlock::*;
    if cable.layout == Layout::Sff8636 {
        return Ok(memory(agent, &[Monitors, Thresholds, MoreThresholds])?.monitors(cable));
    }
    let mut memory = memory(agent, &[CmisMonitors])?;
    for block in [CmisThresholds, CmisMoreThresholds, CmisAbilities, CmisLanes] {
        match agent.ask(Query::Cable(block)) {
            // The firmware, or a module with a flat memory, may not have these pages.
            Err(Failure { reason: Reason::Refused(_), .. }) => break,
            data => memory.insert(block, &data?)?,
        }
        if !memory.has_cmis_pages() {
            break;
        }
    }
    Ok(memory.monitors(cable))
}

/// For a program that runs more often than `interval`. A failure is remembered too.
fn recall_monitors(
    agent: &mut Agent,
    cable: &Cable,
    interval: Duration,
) -> Result<Monitors, Failure> {
    let port = agent.port().clone();
    let now = port.environment.machine.uptime();
    let noted = port.read_note(NOTE).and_then(|note| serde_json::from_str(&note).ok());
    // A little early, so that a timer's fifth run does not just miss it.
    let is_current = |(serial, read_at, _): &(String, Duration, Result<Monitors, String>)| {
        *serial == cable.serial_number
            && (*read_at..*read_at + interval.mul_f64(0.95)).contains(&now)
    };
    let (.., monitors) = noted.filter(is_current).unwrap_or_else(|| {
        let monitors = read_monitors(agent, cable).map_err(|failure| failure.message);
        let note = (cable.serial_number.clone(), now, monitors);
        port.write_note(NOTE, &serde_json::to_string(&note).expect("it has no map"));
        note
    });
    monitors.map_err(|message| Failure::new(Reason::Failed, message))
}

fn memory(agent: &mut Agent, blocks: &[CableBlock]) -> Result<Memory, Failure> {
    let mut memory = Memory::default();
    for &block in blocks {
        memory.insert(block, &agent.ask(Query::Cable(block))?)?;
    }
    Ok(memory)
}

/// The cable's temperature as the card's firmware shows it to any user.
pub struct Sensor(f64);

impl Part for Sensor {
    type Subject = DevicePort;
    type Reader = Blocking<DevicePort>;

    fn reader(port: &DevicePort, _: &Settings) -> Option<Self::Reader> {
        port.family().senses_cables.then(|| Blocking::new(port.clone()))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        round.run(reader, read_sensor).await
    }

    fn key(round: &Round) -> Option<u64> {
        LinkUp::of(round).filter(|_| round.get::<LinkUp>().is_some_and(|link| link.is_up()))
    }
}

fn read_sensor(port: &mut DevicePort, faults: &mut Faults) -> Result<Option<Sensor>, Failure> {
    let mut files = port.environment.visit(port.device.path.clone())?;
    // Two boards swap their ports, and whether the sensors follow is not known.
    let cages: &[u8] = match files.read("device/subsystem_device", sysfs::hexadecimal::<u16>) {
        Ok(ONE_SWAPPED_PORT) => &[1, 2],
        Ok(TWO_SWAPPED_PORTS) => &[],
        _ => &[port.number],
    };
    let find = |text: &str| {
        Some(cages.iter().find_map(|cage| sysfs::sensor(text, &format!("QSFP{cage}"))?))
    };
    Ok(faults.optional(files.read("tempsense", find)).flatten().map(Sensor))
}

impl Port {
    pub fn cable(&self) -> Option<&Cable> {
        self.values.get::<Cage>()?.cable()
    }

    pub fn monitors(&self) -> Monitors {
        let mut monitors: Monitors = self.values.get().cloned().unwrap_or_default();
        let sensed = self.values.get().map(|&Sensor(celsius)| celsius);
        monitors.temperature.value = sensed.or(monitors.temperature.value);
        monitors
    }
}

fn sections() -> Vec<Section> {
    let identity = [
        per::<Cage>("cable_present", "Whether a cable is plugged in.")
            .value(|cage| Some(*cage != Cage::Empty)),
        per::<Port>("cable_info", "The cable's make.").labelled(
            ["vendor", "part_number", "revision", "serial_number", "cable_type"],
            |port, series| {
                if let Some(cable) = port.cable() {
                    series.info([
                        &cable.vendor,
                        &cable.part_number,
                        &cable.revision,
                        &cable.serial_number,
                        &name(cable.kind),
                    ]);
                }
            },
        ),
        per::<Port>("cable_length_meters", "The cable's length.")
            .value(|port| port.cable()?.length_meters),
    ];
    let monitors = [
        single("temperature", "celsius", "Temperature", |it| &it.temperature),
        single("supply", "volts", "Supply voltage", |it| &it.supply),
        per_lane("receive_power", "watts", "Light received", |it| &it.receive_power),
        per_lane("transmit_power", "watts", "Light sent", |it| &it.transmit_power),
        per_lane("transmit_bias", "amperes", "Laser bias current", |it| &it.transmit_bias),
    ];
    vec![Section {
        title: "Cable",
        about: "The identity is read every `--refresh.interval`, when the link changes, and at each \
            poll while it is down. Monitors cost I2C time, so they are read every \
            `--cable.interval`, and never for passive copper. `cable_type` is `passive_copper`, \
            `active_copper`, `active_optical`, `optical_transceiver` or `other`. `lane` runs from 1 \
            to 4, and `threshold` is `high_alarm`, `low_alarm`, `high_warning` or `low_warning`.",
        families: identity.into_iter().chain(monitors.into_iter().flatten()).collect(),
    }]
}

type Select<T> = fn(&Monitors) -> &Monitor<T>;

fn single(stem: &str, unit: &str, what: &str, select: Select<f64>) -> [MetricFamily; 2] {
    let help = format!("{what} at this end of the cable.");
    let reading = per::<Port>(&format!("cable_{stem}_{unit}"), help)
        .value(move |port| select(&port.monitors()).value);
    [reading, thresholds(stem, unit, what, select)]
}

fn per_lane(
    stem: &str,
    unit: &str,
    what: &str,
    select: Select<[f64; CABLE_LANES]>,
) -> [MetricFamily; 2] {
    let reading = per::<Monitors>(
        &format!("cable_{stem}_{unit}"),
        format!(
            "{what} on one lane, numbered from 1 by the cable, unlike the lanes of CRC errors."
        ),
    )
    .labelled(["lane"], move |monitors, series| {
        for (lane, value) in (1_u8..).zip(select(monitors).value.into_iter().flatten()) {
            series.add([&lane], value);
        }
    });
    [reading, thresholds(stem, unit, what, select)]
}

fn thresholds<T: 'static>(stem: &str, unit: &str, what: &str, select: Select<T>) -> MetricFamily {
    per::<Monitors>(
        &format!("cable_{stem}_threshold_{unit}"),
        format!("{what}: the maker's limits."),
    )
    .labelled(["threshold"], move |monitors, series| {
        if let Some(limits) = select(monitors).thresholds {
            series.add([&"high_alarm"], limits.high_alarm);
            series.add([&"low_alarm"], limits.low_alarm);
            series.add([&"high_warning"], limits.high_warning);
            series.add([&"low_warning"], limits.low_warning);
        }
    })
}
