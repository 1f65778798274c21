//! Every switch's ports, from the master Fabric Manager on this very host.

mod cabling;
mod metrics;
mod survey;
mod topology_file;

use std::sync::Arc;
use std::time::Duration;

use survey::Surveyor;

use crate::model::{FabricMap, Snapshot, Sweep};
use crate::schedule::{Blocking, Collector, Outcome, Pace, Part, Round, Settings, part};
use crate::source::DevicePort;

pub const COLLECTOR: Collector = Collector {
    name: "fabric",
    description: "The ports and links of all switches, on the host of the master Fabric Manager",
    is_on_by_default: false,
    is_steady: true,
    parts: &[part::<Fabric>()],
    sections: metrics::sections,
    ..Collector::DEFAULT
};

/// Until a sweep says otherwise. It is the manager's default.
const USUAL_INTERVAL: Duration = Duration::from_secs(10);
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// However rare the sweeps, a failover shows within this time.
const LONGEST_PAUSE: Duration = Duration::from_mins(1);
const TIMEOUT: Duration = Duration::from_mins(2);

/// Empty on a port that is not the master's.
#[derive(Debug, Default)]
pub struct Fabric {
    /// The latest, even if it is too old to show or could not be read whole.
    pub sweep: Option<Sweep>,
    pub map: Option<Arc<FabricMap>>,
    pause: Duration,
}

impl Part for Fabric {
    type Subject = DevicePort;
    type Reader = Blocking<Surveyor>;

    fn reader(port: &DevicePort, settings: &Settings) -> Option<Self::Reader> {
        Some(Blocking::within(TIMEOUT, Surveyor::new(port, &settings.topology_files)))
    }

    /// A failure also gives a value, as without one each scrape would start another reading.
    async fn read(surveyor: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        let mut outcome = Outcome::default();
        let read = outcome.include(round.run(surveyor, Surveyor::read).await);
        let fabric = outcome.faults.required(read).unwrap_or_default();
        let interval = fabric.sweep.map_or(USUAL_INTERVAL, |it| it.interval).min(LONGEST_PAUSE);
        // The manager gets at least as long to itself as it has spent on us.
        let pause = interval.saturating_sub(outcome.took).max(outcome.took).max(SHORTEST_PAUSE);
        outcome.result = Ok(Some(Self { pause, ..fabric }));
        outcome
    }

    fn pace(_: &Settings) -> Pace {
        Pace::Own
    }

    fn shelf_life(&self) -> Duration {
        self.pause
    }
}

impl Snapshot {
    /// Each fabric once, even at the moment when its master moves from one of our ports to another.
    pub fn fabrics(&self) -> Vec<&FabricMap> {
        let mut maps: Vec<&FabricMap> = Vec::new();
        for map in self.ports().filter_map(|(_, port)| port.values.get::<Fabric>()?.map.as_ref()) {
            let mut switches = map.nodes.iter().filter(|node| node.is_switch);
            if !switches.any(|switch| maps.iter().any(|it| it.node(switch.guid).is_some())) {
                maps.push(map);
            }
        }
        maps
    }
}
