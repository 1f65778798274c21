//! Omni-Path cards on the PCI bus that no driver has taken.

use std::collections::HashMap;
use std::path::Path;

use super::Environment;
use super::discovery::{self, DRIVERS, PciId};
use crate::decode::printable;
use crate::model::Failure;
use crate::system::Entry;

/// Remembers which functions are Omni-Path cards, as a server has hundreds that are not.
#[derive(Default)]
pub struct PciBus(HashMap<Entry, bool>);

impl PciBus {
    /// Gives their PCI addresses, or `None` where the bus cannot be seen.
    pub fn driverless(
        &mut self,
        environment: &Environment,
    ) -> Result<Option<Vec<String>>, Failure> {
        let bus = environment.sysfs.join("bus/pci/devices");
        let known = std::mem::take(&mut self.0);
        let mut addresses = Vec::new();
        for entry in environment.list(&bus)? {
            let function = bus.join(&entry.name);
            let identify = || PciId::read(environment, &function).is_some_and(PciId::is_omni_path);
            let is_ours = known.get(&entry).copied().unwrap_or_else(identify);
            let address = || printable(&entry.name.to_string_lossy());
            if is_ours && !is_taken(environment, &function, &address())? {
                addresses.push(address());
            }
            self.0.insert(entry, is_ours);
        }
        Ok((!self.0.is_empty()).then_some(addresses))
    }
}

/// Another driver, such as vfio-pci, may have it. Ours must also have made an adapter of it.
fn is_taken(environment: &Environment, function: &Path, address: &str) -> Result<bool, Failure> {
    match environment.link_name(&function.join("driver")) {
        Some(driver) if DRIVERS.contains(&driver.as_str()) => {
            let adapters =
                discovery::adapters(environment, &discovery::rdma_devices(environment)?, false);
            // A trimmed tree does not say which card an adapter is.
            let mut cards =
                adapters.iter().map(|adapter| environment.link_name(&adapter.path.join("device")));
            Ok(cards.any(|card| card.is_none_or(|card| card == address)))
        }
        driver => Ok(driver.is_some()),
    }
}
