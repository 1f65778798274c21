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
    parts: &[part::<Driverless>()],
    sections,
    ..Collector::DEFAULT
};

/// Their PCI addresses.
pub struct Driverless(pub Vec<String>);

pub struct Bus {
    environment: WholeNode,
    /// The functions that are something else, of which a server has hundreds.
    others: BTreeSet<Entry>,
}

impl Part for Driverless {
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

fn read(
    Bus { environment, others }: &mut Bus,
    _: &mut Faults,
) -> Result<Option<Driverless>, Failure> {
    let bus = environment.sysfs.join("bus/pci/devices");
    let functions = environment.list(&bus)?;
    others.retain(|other| functions.binary_search(other).is_ok());
    let adapters = discovery::omni_path_adapters(environment)?;
    let cards: Vec<_> = adapters.iter().map(|adapter| adapter.pci_address()).collect();
    let mut addresses = Vec::new();
    for entry in &functions {
        if others.contains(entry) {
            continue;
        }
        let (function, address) = (bus.join(&entry.name), entry.name.to_string_lossy());
        // A trimmed tree does not say which card an adapter is.
        let is_adapter = cards.iter().any(|it| it.as_ref().is_none_or(|it| *it == address));
        // Another driver, such as vfio-pci, may have it. Ours must have made an adapter of it.
        let is_taken = |driver: String| is_adapter || !DRIVERS.contains(&driver.as_str());
        match PciId::read(environment, &function) {
            Some(id) if !id.is_omni_path() => _ = others.insert(entry.clone()),
            Some(_) if !environment.link_name(&function.join("driver")).is_some_and(is_taken) => {
                addresses.push(printable(&address));
            }
            _ => {}
        }
    }
    Ok((!functions.is_empty()).then_some(Driverless(addresses)))
}

fn sections() -> Vec<Section> {
    let count = per::<Driverless>(
        "driverless_devices",
        "Omni-Path cards on the PCI bus that have no driver.",
    )
    .value(|cards| Some(cards.0.len()));
    let each = per::<Driverless>("driverless_device_info", "One such card.").labelled(
        ["pci_address"],
        |cards, series| {
            cards.0.iter().for_each(|address| series.info([address]));
        },
    );
    vec![Section {
        title: "Cards without a driver",
        about: "Read every `--refresh.interval`, and when an adapter comes or goes.",
        families: vec![count, each],
    }]
}
