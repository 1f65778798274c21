//! Random inputs and histories, from a fixed seed. `PROPTEST_CASES` asks for more.

#[path = "../fuzz/exercises.rs"]
mod exercises;

use omnipath_exporter::decode::mad::{CableBlock, Query};
use omnipath_exporter::model::{Lid, VlSet};
use omnipath_exporter::simulator::SimulatedSwitches;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tokio::runtime::{Builder, Runtime};

use crate::chaos::{World, events};
use crate::decoders::{REPORT, exchange, recorded};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A good input with some bytes changed, and perhaps cut short. Pure noise gets less far.
fn damaged(good: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let changes = vec((any::<Index>(), any::<u8>()), 0..12);
    (select(good), changes, any::<Option<Index>>()).prop_map(|(mut bytes, changes, cut)| {
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        bytes
    })
}

fn replies() -> Vec<Vec<u8>> {
    let status = recorded("PortStatus", Query::PortStatus { port: 1, vls: VlSet(0x8007) });
    let [_, mut whole] = exchange("PortInfo");
    whole[12..16].copy_from_slice(&1_u32.to_be_bytes());
    // Every byte of these records is 3, which each decoder takes for sensible.
    let table = [&[0, 16][..], &[3; 10 + 2 * 128]].concat();
    let tree = SimulatedSwitches::demo();
    let of_fabric =
        [tree.node_table(), tree.port_table(Lid(1)), tree.counters(1, Lid(1), 47).unwrap()];
    [&[status, recorded("PortInfo", Query::PortInfo), whole, table][..], &of_fabric].concat()
}

pub fn paused_runtime() -> Runtime {
    Builder::new_current_thread().enable_time().start_paused(true).build().unwrap()
}

fn cable() -> Vec<u8> {
    let blocks = [CableBlock::Product, CableBlock::Serial, CableBlock::Monitors];
    blocks.map(|block| recorded(&format!("{block:?}"), Query::Cable(block))).concat()
}

fn sysfs_files() -> Vec<Vec<u8>> {
    let texts = [
        "18446744073709551614",
        "4: ACTIVE",
        "job_4242",
        "slurmstepd: [4242.batch]",
        "fe80:0000:0000:0000:0011:7501:0167:0a10",
        "100 Gb/sec (4X EDR)",
        "8.0 GT/s PCIe",
        "41.25 0.00 105.00 105.00 0 0 0",
        "ASIC 45.125\nQSFP1 none",
        "BadTLP 0\nTOTAL_ERR_COR 2",
    ];
    texts.map(Vec::from).into()
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn damaged_datagrams(bytes in damaged(replies())) {
        exercises::datagrams(&bytes);
    }

    #[test]
    fn damaged_cable_memory(bytes in damaged(vec![cable()])) {
        exercises::cable_memory(&bytes);
    }

    #[test]
    fn damaged_reports(bytes in damaged(vec![REPORT.into()])) {
        exercises::opapmaquery(&bytes);
    }

    #[test]
    fn damaged_topology_files(bytes in damaged(vec![include_bytes!("recorded/topology.xml").into()])) {
        exercises::topology(&bytes);
    }

    #[test]
    fn damaged_sysfs_files(bytes in damaged(sysfs_files())) {
        exercises::sysfs_values(&bytes);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn captures_of_damaged_files(bytes in damaged(sysfs_files())) {
        exercises::captures(&bytes);
    }

    #[test]
    fn no_history_shows_a_false_increase(
        denies_umad: bool,
        has_hw_counters in proptest::bool::weighted(0.8),
        history in vec(events(), 40),
    ) {
        paused_runtime().block_on(async {
            let mut world = World::new(denies_umad, has_hw_counters);
            for event in &history {
                world.step(event).await;
            }
        });
    }
}
