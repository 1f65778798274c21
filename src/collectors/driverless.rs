//! Omni-Path cards on the PCI bus that no driver has taken.

use std::collections::BTreeSet;

use crate::decode::printable;
use crate::model::{Failure, Faults};
use crate::schedule::{Blocking, Collector, Outcome, Part, Round, Settings, WholeNode, part};
use crate::schema::{Section, per};
use crate::source::discovery::{self, DRIVERS, PciId};
use crate::system::Entry;

pub const COLLECTOR: Collector = Collector {
    name: "driverless",
    description: "Omni-Path cards that have no driver",
    parts: &[part::<Cards>()],
    sections,
    is_steady: true,
    ..Collector::DEFAULT
};

/// By PCI address.
#[derive(Default)]
pub struct Cards {
    pub all: Vec<String>,
    pub driverless: Vec<String>,
}

pub struct Bus {
    environment: WholeNode,
    /// The functions that are something else, of which a server has hundreds.
    others: BTreeSet<Entry>,
}

impl Part for Cards {
    type Subject = WholeNode;
    type Reader = Blocking<Bus>;

    fn reader(node: &WholeNode, _: &Settings) -> Option<Self::Reader> {
        Some(Blocking::new(Bus { environment: node.clone(), others: BTreeSet::new() }))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        round.run(reader, read).await
    }

    fn key(round: &Round) -> Option<u64> {
        Some(round.roster)
    }
}

fn read(Bus { environment, others }: &mut Bus, _: &mut Faults) -> Result<Option<Cards>, Failure> {
    let bus = environment.sysfs.join("bus/pci/devices");
    let functions = environment.list(&bus)?;
    others.retain(|other| functions.binary_search(other).is_ok());
    let adapters = discovery::omni_path_adapters(environment)?;
    let mut cards = Cards::default();
    for entry in &functions {
        if others.contains(entry) {
            continue;
        }
        let (function, address) = (bus.join(&entry.name), entry.name.to_string_lossy());
        // A trimmed tree does not say which card an adapter is.
        let is_adapter =
            adapters.iter().any(|it| it.pci_address.as_ref().is_none_or(|it| *it == address));
        // Another driver, such as vfio-pci, may have it. Ours must have made an adapter of it.
        let is_taken = |driver: String| is_adapter || !DRIVERS.contains(&driver.as_str());
        let Some(id) = PciId::read(environment, &function) else { continue };
        // A virtual function waits for a guest, and needs no driver here.
        if !id.is_omni_path() || environment.machine.read_link(&function.join("physfn")).is_ok() {
            others.insert(entry.clone());
            continue;
        }
        cards.all.push(printable(&address));
        if !environment.link_name(&function.join("driver")).is_some_and(is_taken) {
            cards.driverless.push(printable(&address));
        }
    }
    Ok((!functions.is_empty()).then_some(cards))
}

fn sections() -> Vec<Section> {
    let count =
        per::<Cards>("driverless_devices", "Omni-Path cards on the PCI bus that have no driver.")
            .value(|cards| Some(cards.driverless.len()));
    let each = per::<Cards>("driverless_device_info", "One such card.").labelled(
        ["pci_address"],
        |cards, series| {
            cards.driverless.iter().for_each(|address| series.info([address]));
        },
    );
    vec![Section {
        title: "Cards without a driver",
        about: "Read every `--refresh.interval`, and when an adapter comes or goes.",
        families: vec![count, each],
    }]
}
