//! The PCIe link of an adapter.

use crate::decode::sysfs::{aer_total, pcie_lanes, pcie_speed};
use crate::model::{Failure, Faults};
use crate::schedule::{Blocking, Collector, Outcome, Part, Round, Settings, part};
use crate::schema::{Section, per};
use crate::source::{Device, Environment};

pub const COLLECTOR: Collector = Collector {
    name: "pcie",
    description: "PCIe speed, width and errors",
    parts: &[part::<Pcie>()],
    sections,
    is_steady: true,
    ..Collector::DEFAULT
};

#[derive(Debug, Clone, Default, PartialEq, serde::Serialize)]
pub struct Pcie {
    pub lanes: Option<u64>,
    pub max_lanes: Option<u64>,
    pub transfers_per_second: Option<u64>,
    pub max_transfers_per_second: Option<u64>,
    pub correctable_errors: Option<u64>,
    pub nonfatal_errors: Option<u64>,
    pub fatal_errors: Option<u64>,
    /// The slowest link above the card's own, if it carries less than the card can: its bridge's
    /// address, its transfers a second and its lanes.
    #[serde(skip)]
    pub bottleneck: Option<(String, u64, u64)>,
}

impl Pcie {
    /// Whether there is enough to judge the link by.
    pub fn is_known(&self) -> bool {
        ![self.lanes, self.max_lanes, self.transfers_per_second, self.max_transfers_per_second]
            .contains(&None)
    }
}

impl Part for Pcie {
    type Subject = Device;
    type Reader = Blocking<(Device, Option<Vec<String>>)>;

    fn reader(device: &Device, _: &Settings) -> Option<Self::Reader> {
        Some(Blocking::new((device.clone(), None)))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        round.run(reader, read).await
    }
}

fn read(
    (device, way): &mut (Device, Option<Vec<String>>),
    faults: &mut Faults,
) -> Result<Option<Pcie>, Failure> {
    let Some(mut files) = faults.optional(device.environment.visit(device.path.join("device")))
    else {
        return Ok(None);
    };
    // A virtual function has no link of its own.
    if device.environment.link_name(&device.path.join("device/physfn")).is_some() {
        return Ok(None);
    }
    let mut read = |name, parse: fn(&str) -> _| faults.optional(files.read(name, parse));
    let pcie = Pcie {
        bottleneck: None,
        lanes: read("current_link_width", pcie_lanes),
        max_lanes: read("max_link_width", pcie_lanes),
        transfers_per_second: read("current_link_speed", pcie_speed),
        max_transfers_per_second: read("max_link_speed", pcie_speed),
        correctable_errors: read("aer_dev_correctable", aer_total),
        nonfatal_errors: read("aer_dev_nonfatal", aer_total),
        fatal_errors: read("aer_dev_fatal", aer_total),
    };
    let find_way = || device.environment.machine.pci_path(&device.path.join("device"));
    let way = way.get_or_insert_with(|| find_way().unwrap_or_default());
    Ok(Some(Pcie { bottleneck: bottleneck(&device.environment, way, &pcie), ..pcie }))
}

fn bottleneck(
    environment: &Environment,
    way: &[String],
    card: &Pcie,
) -> Option<(String, u64, u64)> {
    // The card's own link is also that of the bridge next to it.
    let [above @ .., _, _] = way else { return None };
    let link = |address: &String| {
        let bridge = environment.sysfs.join("bus/pci/devices").join(address);
        let transfers = environment.read(&bridge, "current_link_speed", pcie_speed)?;
        Some((
            address.clone(),
            transfers,
            environment.read(&bridge, "current_link_width", pcie_lanes)?,
        ))
    };
    let needed = bandwidth(card.max_transfers_per_second?, card.max_lanes?);
    let too_slow = above.iter().filter_map(link).filter(|it| bandwidth(it.1, it.2) < needed);
    too_slow.min_by_key(|it| bandwidth(it.1, it.2))
}

/// Bits a second. The first two generations spend a fifth on their coding.
fn bandwidth(transfers: u64, lanes: u64) -> u64 {
    lanes * if transfers <= 5_000_000_000 { transfers * 8 / 10 } else { transfers * 128 / 130 }
}

fn sections() -> Vec<Section> {
    let families = vec![
        per::<Pcie>("pcie_lanes", "PCIe lanes in use.").value(|pcie| pcie.lanes),
        per::<Pcie>("pcie_max_lanes", "PCIe lanes that the adapter has.")
            .value(|pcie| pcie.max_lanes),
        per::<Pcie>("pcie_transfers_per_second", "Speed of a PCIe lane.")
            .value(|pcie| pcie.transfers_per_second),
        per::<Pcie>("pcie_max_transfers_per_second", "Best PCIe speed of the adapter.")
            .value(|pcie| pcie.max_transfers_per_second),
        per::<Pcie>("pcie_correctable_errors_total", "PCIe errors that were corrected.")
            .value(|pcie| pcie.correctable_errors),
        per::<Pcie>("pcie_nonfatal_errors_total", "PCIe errors that lost a transaction.")
            .value(|pcie| pcie.nonfatal_errors),
        per::<Pcie>("pcie_fatal_errors_total", "PCIe errors that broke the link.")
            .value(|pcie| pcie.fatal_errors),
    ];
    vec![Section {
        title: "PCIe",
        about: "Read every `--refresh.interval`. Errors are counted only where the kernel, not \
                the firmware, handles Advanced Error Reporting.",
        families,
    }]
}
