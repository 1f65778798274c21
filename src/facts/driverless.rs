//! Omni-Path cards on the PCI bus that no driver has taken.

use std::collections::BTreeSet;

use super::{Fact, WholeNode};
use crate::decode::printable;
use crate::model::{Collector, Failure, Faults};
use crate::schema::{Section, per};
use crate::source::Environment;
use crate::source::discovery::{self, DRIVERS, PciId};
use crate::system::Entry;

/// Their PCI addresses.
#[derive(PartialEq)]
pub struct Driverless(pub Vec<String>);

impl Fact for Driverless {
    const COLLECTOR: Collector =
        Collector::background("driverless", "Omni-Path cards that have no driver");

    type Subject = WholeNode;
    /// The functions that are something else, of which a server has hundreds.
    type Memory = BTreeSet<Entry>;

    fn read(
        _: &WholeNode,
        environment: &Environment,
        others: &mut BTreeSet<Entry>,
        _: &mut Faults,
    ) -> Result<Option<Self>, Failure> {
        let bus = environment.sysfs.join("bus/pci/devices");
        let functions = environment.list(&bus)?;
        others.retain(|other| functions.binary_search(other).is_ok());
        let entries = discovery::rdma_devices(environment).list()?;
        let adapters = discovery::adapters(environment, &entries, false);
        let cards: Vec<_> = adapters.iter().map(|it| it.pci_address(environment)).collect();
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
                Some(_)
                    if !environment.link_name(&function.join("driver")).is_some_and(is_taken) =>
                {
                    addresses.push(printable(&address));
                }
                _ => {}
            }
        }
        Ok((!functions.is_empty()).then_some(Self(addresses)))
    }

    fn section() -> Section {
        let count = per::<Self>(
            "driverless_devices",
            "Omni-Path cards on the PCI bus that have no driver.",
        )
        .value(|cards| Some(cards.0.len()));
        let each = per::<Self>("driverless_device_info", "One such card.").labelled(
            ["pci_address"],
            |cards, series| {
                cards.0.iter().for_each(|address| series.info([address]));
            },
        );
        Section {
            title: "Cards without a driver",
            collector: Some(Self::COLLECTOR),
            about: "Read every `--refresh.interval`, and when an adapter comes or goes.",
            families: vec![count, each],
        }
    }
}
