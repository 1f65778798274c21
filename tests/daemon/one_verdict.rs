//! `check`, `status` and `/metrics` agree on any simulated node, whatever has happened to it.

use std::collections::BTreeSet;

use omnipath_exporter::collectors::memlock::Limit;
use omnipath_exporter::commands::{check, status};
use omnipath_exporter::health::{Kind, Policy};
use omnipath_exporter::model::{CounterId, Guid, PortState};
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{MadFault, SimulatedAdapter, SimulatedCable, SimulatedNode};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use strum::VariantArray;

use crate::properties::{paused_runtime, seeded};
use crate::rig::{Rig, SOURCES, pass};

fn count(adapter: &mut SimulatedAdapter, counter: &str, per_second: f64) {
    adapter.ports[0].rates.push((CounterId::named(counter), None, per_second));
}

const EVENTS: [fn(&mut SimulatedAdapter); 22] = [
    |it| it.ports[0].go_down(36),
    |it| it.ports[0].come_up(),
    |it| (0..3).for_each(|_| (it.ports[0].go_down(1), it.ports[0].come_up()).0),
    |it| it.ports[0].state = PortState::INIT,
    |it| it.ports[0].quality = 2,
    |it| it.ports[0].quality = 3,
    |it| it.ports[0].quality = 5,
    |it| it.ports[0].receive_lanes = 3,
    |it| it.ports[0].speed_mask = 1,
    |it| it.ports[0].subnet_prefix += 1,
    |it| it.ports[0].p_keys[0] = 0x8002,
    |it| it.ports[0].subnet_fault = Some(MadFault::Dropped),
    |it| {
        it.ports[0].go_down(50);
        it.ports[0].cable =
            Some(SimulatedCable { celsius: 75.0, ..SimulatedCable::optical("NEW") });
        it.ports[0].come_up();
    },
    |it| count(it, "receive_errors", 3.0),
    |it| count(it, "uncorrectable_errors", 9.0),
    |it| count(it, "local_link_integrity_errors", 1e5),
    |it| it.ports[0].set_traffic(1, 0.0, 0.0, 1e7),
    |it| _ = it.ports[0].diagnostic_rates.insert("CceErrStatusAggregatedCnt", 1.0),
    |it| it.celsius = 110.0,
    |it| it.pcie_lanes = 8,
    |it| it.file_mode = None,
    |it| it.driver_loads += 1,
];

fn policies() -> impl Strategy<Value = Policy> {
    // Commands in the daemon's own process cannot see its lock, and so that it keeps a history.
    let kinds =
        Vec::from_iter(Kind::VARIANTS.iter().copied().filter(|it| it.row().window.is_zero()));
    let lists = [vec(select(kinds.clone()), 0..3), vec(select(kinds), 0..3)];
    (proptest::option::of(1_usize..3), any::<bool>(), lists).prop_map(
        |(expect_ports, is_strict, [fail_on, ignore])| {
            let strict = Policy {
                expect_rates: vec![100.0],
                expect_subnet_prefixes: vec![Guid(0xfe80 << 48)],
                expect_p_keys: vec![0x8001],
                expect_psm2: true,
                ..Policy::default()
            };
            Policy {
                expect_ports,
                fail_on,
                ignore,
                ..if is_strict { strict } else { Policy::default() }
            }
        },
    )
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn they_agree(
        policy in policies(),
        source in proptest::option::of(select(SOURCES.to_vec())),
        denies_umad in proptest::bool::weighted(0.15),
        slurmd_memlock in select(vec![None, Some(Limit::Unlimited), Some(Limit::Bytes(65536))]),
        adapters in 1_u8..3,
        events in vec((0_usize..2, 0..EVENTS.len(), 1_u64..40), 0..6),
    ) {
        paused_runtime().block_on(async {
            let node = SimulatedNode { denies_umad, slurmd_memlock, ..SimulatedNode::with_adapters(adapters) };
            let settings = || Settings { source, ..Settings::default() };
            let rig = Rig::judging(node, settings(), policy.clone());
            rig.scrape().await;
            for (adapter, event, seconds) in events {
                rig.simulator.change(|node| node.adapters.get_mut(adapter).map(EVENTS[event]));
                rig.scrape_after(seconds).await;
            }
            // The commands read afresh what the daemon reads once a minute.
            pass(61).await;
            let scrape = rig.scrape().await;
            let line = check::run(rig.environment.clone(), settings(), &policy).await;
            let report = status::run(rig.environment.clone(), settings(), &policy, true).await;

            let words = ["healthy", "warning", "failure", "unknown"];
            assert_eq!(scrape.value("health"), Some(f64::from(line.status as u8)), "{line}");
            assert_eq!(report.health, words[line.status as usize], "{line}");
            let served = scrape.select("finding").into_iter().map(|sample| {
                ["finding", "severity", "device", "cable_serial"].map(|label| sample.labels[label].clone())
            });
            let shown = report.findings.into_iter().map(|it| {
                let (device, cable) = (it.labels.device.unwrap_or_default(), it.labels.cable_serial.unwrap_or_default());
                [it.kind.to_string(), it.severity.label().to_owned(), device, cable]
            });
            assert_eq!(BTreeSet::from_iter(served), shown.collect());
        });
    }
}
