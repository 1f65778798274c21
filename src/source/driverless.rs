//! Omni-Path cards on the PCI bus that no driver has taken.

use std::collections::HashMap;

use super::Environment;
use super::discovery::PciId;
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
            if is_ours && environment.link_name(&function.join("driver")).is_none() {
                addresses.push(printable(&entry.name.to_string_lossy()));
            }
            self.0.insert(entry, is_ours);
        }
        Ok((!self.0.is_empty()).then_some(addresses))
    }
}
