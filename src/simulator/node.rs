//! A simulated node, and the faults that concern all of it.

use std::collections::{BTreeMap, BTreeSet};

use super::{SimulatedAdapter, SimulatedPort};
use crate::collectors::memlock::Limit;

#[derive(Debug, Clone, Default)]
pub struct SimulatedNode {
    pub adapters: Vec<SimulatedAdapter>,
    /// The PCI addresses of cards without a driver.
    pub driverless: Vec<String>,
    /// `None` if slurmd is not running.
    pub slurmd_memlock: Option<Limit>,
    /// The IDs of the Slurm jobs, each with a v2 cgroup.
    pub jobs: BTreeSet<u32>,
    /// The wall clock when the simulation began. Changing it steps the clock.
    pub clock: std::time::Duration,
    pub denies_umad: bool,
    pub has_opapmaquery: bool,
    /// Files or whole directories, by the end of their path, that give these bytes or this errno instead of their own.
    pub broken_files: BTreeMap<String, Result<Vec<u8>, i32>>,
    pub failed_reads: u64,
    /// A read blocks for as long as one of these is part of its path, as in `hfi1_0/tempsense`,
    /// `umad0/PortInfo` or `umad0/Cable(Monitors)`.
    pub hung: Vec<String>,
    /// How many queries of each kind have arrived, by the path that `hung` would use.
    pub queries: BTreeMap<String, u64>,
}

impl SimulatedNode {
    /// A healthy, idle node.
    pub fn with_adapters(count: u8) -> Self {
        Self {
            adapters: (0..count).map(SimulatedAdapter::new).collect(),
            slurmd_memlock: Some(Limit::Unlimited),
            has_opapmaquery: true,
            ..Self::default()
        }
    }

    pub fn demo(adapter: SimulatedAdapter) -> Self {
        let adapters = vec![SimulatedAdapter { name: "demo_0".to_owned(), ..adapter }];
        let mut node = Self { adapters, jobs: [4242].into(), ..Self::with_adapters(0) };
        let port = node.port();
        let speed = f64::from(port.speed_mask / 2);
        port.swing = 0.5;
        port.set_traffic(0, 4e9 * speed, 3.6e9 * speed, 2e7);
        port.set_traffic(1, 1.5e9 * speed, 2.5e9 * speed, 6e7);
        port.set_traffic(2, 2e8, 1e8, 0.0);
        port.set_traffic(15, 2e4, 2e4, 0.0);
        // It has been busy for a while.
        port.advance(600.0);
        port.age = 0.0;
        node
    }

    /// The last port of the first adapter, which on a card with two is the cabled one.
    pub fn port(&mut self) -> &mut SimulatedPort {
        self.adapters[0].ports.last_mut().expect("it has a port")
    }
}
