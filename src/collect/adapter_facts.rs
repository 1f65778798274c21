//! What is read about an adapter in the background.

use std::sync::Arc;

use tokio::time::Instant;

use super::Context;
use super::background::{Background, When};
use crate::model::{Adapter, Collector, Contexts, Identity, Ipoib, Pcie, Port, Temperature};
use crate::source::{Device, Environment, identity, ipoib, pcie};

type Subject = (Arc<Environment>, Arc<Device>);

pub struct AdapterFacts {
    device: Arc<Device>,
    identity: Background<(Arc<Identity>, Contexts), Subject>,
    temperature: Background<Option<Temperature>, Subject>,
    pcie: Background<Pcie, Subject>,
    ipoib: Background<Vec<Ipoib>, Subject>,
}

impl AdapterFacts {
    pub fn new(context: &Arc<Context>, device: &Arc<Device>) -> Self {
        let subject = || (Arc::clone(&context.environment), Arc::clone(device));
        Self {
            device: Arc::clone(device),
            identity: Background::new(context, Collector::Device, &device.name, subject()),
            temperature: Background::new(context, Collector::Temperature, &device.name, subject()),
            pcie: Background::new(context, Collector::Pcie, &device.name, subject()),
            ipoib: Background::new(context, Collector::Ipoib, &device.name, subject()),
        }
    }

    pub fn refresh(&self, when: When) {
        self.identity.refresh(when, |(environment, device), faults| {
            identity::read(environment, device, faults)
        });
        self.temperature.refresh(when, |(environment, device), faults| {
            identity::read_temperature(environment, device, faults)
        });
        self.pcie.refresh(when, |(environment, device), faults| {
            Ok(pcie::read(environment, device, faults))
        });
        self.ipoib.refresh(when, |(environment, device), faults| {
            ipoib::read(environment, device, faults)
        });
    }

    pub async fn complete(&self, mut ports: Vec<Port>, deadline: Instant) -> Adapter {
        for interface in self.ipoib.get(deadline).await.unwrap_or_default() {
            if let Some(port) = ports.iter_mut().find(|port| port.number == interface.port) {
                port.ipoib.push(interface);
            }
        }
        let (identity, contexts) = self.identity.get(deadline).await.unzip();
        Adapter {
            name: self.device.name.clone(),
            generation: self.device.generation,
            ports,
            identity,
            contexts: contexts.unwrap_or_default(),
            temperature: self.temperature.get(deadline).await.flatten(),
            pcie: self.pcie.get(deadline).await.unwrap_or_default(),
        }
    }
}
