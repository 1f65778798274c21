//! A copy of sysfs, for both exporters to read.

use std::path::PathBuf;

use omnipath_exporter::model::CounterId;
use omnipath_exporter::simulator::{SimulatedNode, Simulator};
use tempfile::TempDir;

pub struct Tree(TempDir);

impl Tree {
    /// Adapters of four VLs each, with long and unlike values in their counters.
    pub fn new(adapters: u8) -> Self {
        let mut node = SimulatedNode::with_adapters(adapters);
        let mut state = 1_u64;
        let mut count = |id: CounterId| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            state >> if id.is_traffic { 24 } else { 61 }
        };
        for port in node.adapters.iter_mut().flat_map(|adapter| &mut adapter.ports) {
            for id in CounterId::all() {
                port.counts[id] = count(id);
                for vl in [0, 1, 2, 15] {
                    port.vl_counts.entry(vl).or_default()[id] = count(id);
                }
            }
        }
        // In memory, as sysfs is. A disk's cache may drop the files that are read once a minute.
        let root = TempDir::new_in("/dev/shm").unwrap();
        Simulator::new(node).write_tree(root.path()).unwrap();
        Self(root)
    }

    pub fn path(&self, below: &str) -> PathBuf {
        self.0.path().join(below)
    }
}
