//! The 400 Gb/s card, and one that is newer than we are.

use omnipath_exporter::commands::capture;
use omnipath_exporter::decode::cable::Memory;
use omnipath_exporter::decode::mad::CableBlock;
use omnipath_exporter::health::{Kind, Policy};
use omnipath_exporter::model::{CableKind, CounterId, Source};
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{Generation, SimulatedAdapter, SimulatedNode, Simulator};

use crate::program::Tree;
use crate::rig::{Rig, SOURCES, node_where, pass, set};
use crate::support::Exposition;

fn card(change: impl FnOnce(&mut SimulatedNode)) -> SimulatedNode {
    node_where(|node| {
        node.adapters[0] = SimulatedAdapter::cn5000(0);
        change(node);
    })
}

/// 2,000 packets of 8 KiB each way on VL 1, whose counters take a flit to be `flit` bytes.
fn carry(node: &mut SimulatedNode, flit: u64) {
    let port = node.port();
    for way in ["transmit", "receive"] {
        for (name, of_port, of_vl) in
            [("bytes", 2_048_000, 16_384_000 / flit), ("packets", 2000, 2000)]
        {
            let id = CounterId::named(&format!("{way}_{name}"));
            port.counts[id] += of_port;
            port.vl_counts.get_mut(&1).unwrap()[id] += of_vl;
        }
    }
}

fn on_port_2(scrape: &Exposition, name: &str) -> Option<f64> {
    scrape.value(&format!(r#"{name}{{port="2"}}"#))
}

async fn kinds(rig: &Rig) -> Vec<Kind> {
    rig.findings().await.iter().map(|finding| finding.kind).collect()
}

#[tokio::test(start_paused = true)]
async fn each_source_gives_the_same_bytes_whatever_a_flit_turns_out_to_be() {
    for (source, flit) in SOURCES.into_iter().flat_map(|it| [(it, 8), (it, 32)]) {
        let rig = Rig::reading(source, card(|node| carry(node, flit)));
        let scrape = rig.scrape().await;
        assert_eq!(on_port_2(&scrape, "port_transmit_bytes_total"), Some(16_384_000.0), "{source}");
        assert_eq!(on_port_2(&scrape, "port_receive_packets_total"), Some(2000.0));
        assert_eq!(scrape.value(r#"port_receive_bytes_total{port="1"}"#), Some(0.0));
        let of_vl = |way| scrape.value(&format!(r#"vl_{way}_bytes_total{{port="2",vl="1"}}"#));
        assert_eq!(of_vl("transmit"), Some(16_384_000.0), "{source} {flit}");
        assert_eq!(of_vl("receive"), (source != Source::Sysfs).then_some(16_384_000.0));
        assert!(scrape.select("port_transmit_wait_flits_total").is_empty());
        assert_eq!(scrape.value(r#"port_state{port="1"}"#), Some(1.0));
        assert_eq!(on_port_2(&scrape, "port_state"), Some(4.0));
        let capacity = on_port_2(&scrape, "port_capacity_bytes_per_second");
        assert_eq!(capacity, (source == Source::Mad).then_some(50e9));
        assert_eq!(on_port_2(&scrape, "cable_temperature_celsius"), Some(38.5));
        assert_eq!(kinds(&rig).await, [], "{source}");
    }
}

#[tokio::test(start_paused = true)]
async fn vl_bytes_wait_for_their_proof_and_then_outlast_a_clear() {
    let data = CounterId::RECEIVE_BYTES;
    let clear =
        |node: &mut SimulatedNode| *node.port().vl_counts.get_mut(&1).unwrap() = Default::default();
    // Half of what the port has counted would make a flit look twice its size.
    let rig = Rig::new(card(|node| (carry(node, 8), clear(node), carry(node, 8)).0));
    let received = async || rig.scrape().await.value(r#"vl_receive_bytes_total{port="2",vl="1"}"#);
    assert_eq!(received().await, None);
    rig.simulator.change(|node| carry(node, 8));
    assert_eq!(received().await, Some(2.0 * 16_384_000.0));
    rig.simulator.change(clear);
    rig.port(|port| port.vl_counts.get_mut(&1).unwrap()[data] = 5);
    assert_eq!(received().await, Some(40.0));
}

#[tokio::test(start_paused = true)]
async fn counters_that_refuse_are_no_fault_and_are_left_alone() {
    let node = card(|node| {
        carry(node, 8);
        node.broken_files.insert("counters".into(), Err(22));
    });
    let rig = Rig::with(
        node,
        Settings { source: Some(Source::Sysfs), poll_interval: None, ..Settings::default() },
    );
    let scrape = rig.scrape_after(5).await;
    assert_eq!(on_port_2(&scrape, "port_transmit_bytes_total"), Some(16_384_000.0));
    assert!(scrape.select("collector_errors_total").iter().all(|it| it.value == 0.0));
    let before = rig.simulator.change(|node| node.failed_reads);
    assert_eq!(kinds(&rig).await, []);
    assert_eq!(rig.simulator.change(|node| node.failed_reads), before);

    rig.simulator.change(|node| (node.broken_files.clear(), set(node.port(), "receive_errors", 3)));
    assert_eq!(on_port_2(&rig.scrape_after(600).await, "port_receive_errors_total"), Some(3.0));
}

#[tokio::test(start_paused = true)]
async fn a_counter_shows_once_it_has_counted_and_its_first_growth_is_a_finding() {
    let rig = Rig::new(card(|_| {}));
    let scrape = rig.scrape().await;
    for name in ["link_downed", "receive_errors", "polled_receive_errors", "transmit_discards"] {
        assert!(scrape.select(&format!("port_{name}_total")).is_empty(), "{name}");
    }
    rig.port(|port| set(port, "receive_errors", 1000));
    let scrape = rig.scrape().await;
    assert_eq!(on_port_2(&scrape, "port_receive_errors_total"), Some(1000.0));
    assert_eq!(on_port_2(&scrape, "port_polled_receive_errors_total"), Some(1000.0));
    assert_eq!(kinds(&rig).await, [Kind::LinkErrors]);
}

#[tokio::test(start_paused = true)]
async fn flapping_is_seen_whether_or_not_link_downed_counts() {
    for (counts, poll_interval) in [true, false]
        .into_iter()
        .flat_map(|it| [(it, None), (it, Settings::default().poll_interval)])
    {
        let rig = Rig::with(card(|_| {}), Settings { poll_interval, ..Settings::default() });
        for times in 1..=3 {
            assert_eq!(kinds(&rig).await, [], "{counts} {poll_interval:?} {times}");
            rig.port(|port| {
                (port.go_down(2), set(port, "link_downed", if counts { times } else { 0 }))
            });
            rig.scrape_after(10).await;
            rig.port(|port| port.come_up());
            pass(10).await;
        }
        assert_eq!(kinds(&rig).await, [Kind::Flapping], "{counts} {poll_interval:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn limits_follow_the_speed() {
    let replays = CounterId::named("local_link_integrity_errors");
    for (rate, kind) in [(3000.0, Kind::ReplaysRising), (5000.0, Kind::ReplaysHigh)] {
        let rig = Rig::new(card(|node| node.port().rates.push((replays, None, rate))));
        pass(60).await;
        assert_eq!(kinds(&rig).await, [kind]);
    }
    // On a switch of the 100 Series.
    for source in [Source::Mad, Source::Sysfs] {
        for (expect_rates, expected) in [(vec![], &[Kind::LinkSlow][..]), (vec![100.0], &[])] {
            let settings = Settings { source: Some(source), ..Settings::default() };
            let policy = Policy { expect_rates, ..Policy::default() };
            let rig = Rig::judging(card(|node| node.port().speed_mask = 2), settings, policy);
            assert_eq!(kinds(&rig).await, expected, "{source}");
        }
    }
    let old_kernel =
        card(|node| _ = node.broken_files.insert("rate".into(), Ok(b"10 Gb/sec (4X SDR)".into())));
    let rig = Rig::reading(Source::Sysfs, old_kernel);
    assert_eq!(on_port_2(&rig.scrape().await, "port_nominal_rate_bytes_per_second"), None);
    assert_eq!(kinds(&rig).await, []);
}

#[tokio::test(start_paused = true)]
async fn each_cage_has_its_own_sensor_unless_the_board_swaps_them() {
    for (board, celsius) in [("0x0002", Some(-2.125)), ("0x0003", Some(41.0)), ("0x0004", None)] {
        let files =
            [("subsystem_device", board), ("tempsense", "ASIC none\nQSFP1 41.000\nQSFP2 -2.125")];
        let node = card(|node| {
            node.broken_files = files.map(|(file, text)| (file.into(), Ok(text.into()))).into()
        });
        let rig = Rig::reading(Source::Sysfs, node);
        let scrape = rig.scrape().await;
        assert_eq!(scrape.value("cable_temperature_celsius"), celsius, "{board}");
        assert_eq!((scrape.value("device_temperature_celsius"), kinds(&rig).await), (None, vec![]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_cmis_cable_is_named_and_judged_and_a_capture_hides_its_serial_number() {
    let node = card(|node| {
        let cable = node.port().cable.as_mut().unwrap();
        (cable.receive_microwatts[3], cable.vendor_bytes) = (60, b'Z');
        cable.serial_number = "SECRET77".into();
    });
    let findings = Rig::new(node.clone()).findings().await;
    assert!(findings[0].cause.contains("port 2: lane 4 receives 60 µW"), "{findings:?}");
    assert_eq!(findings[0].labels.cable_serial.as_deref(), Some("SECRET77"));

    let tar = capture::run(Simulator::new(node).environment(), Settings::default()).await.unwrap();
    assert!(!tar.windows(4).any(|it| it == b"SECR" || it == b"ZZZZ"));
    let replayed = capture::replay(&tar[..]).unwrap();
    let line =
        omnipath_exporter::commands::check::run(replayed, Settings::default(), &Policy::default())
            .await;
    assert!(
        line.to_string().ends_with("lane 4 receives 60 µW of light, under the limit of 100 µW"),
        "{line}"
    );
}

/// By page and byte, as the standard numbers them, and not through the simulator.
#[test]
fn cmis_memory_is_decoded_only_where_its_pages_are_found() {
    use CableBlock::*;
    let mut bytes = vec![0; 4096];
    let fields: [(usize, usize, &[u8]); 9] = [
        (0, 14, &[0xfe, 0x80, 0x80, 0xe8]),
        (0, 128, b"\x1eACME            \0\0\0P-400           B2SN-1            "),
        (0, 202, &[0x19, 0x23]),
        (1, 160, &[0b0000_1101]),
        (2, 128, &[75, 0, 0, 0, 70, 0, 5, 0, 0x8d, 0xcc, 0x74, 0x04, 0x87, 0x28, 0x7a, 0xa8]),
        (2, 192, &[0x55, 0xf0, 0x01, 0xf4, 0x42, 0x68, 0x03, 0xe8]),
        (0x11, 154, &[1; 8]),
        (0x11, 170, &[0x03, 0xe8]),
        (0x11, 186, &[0x27, 0x10, 0, 0, 0, 0, 0x13, 0x88]),
    ];
    for (page, byte, field) in fields {
        bytes[128 * page + byte..][..field.len()].copy_from_slice(field);
    }
    let read = |bytes: &[u8]| {
        let mut memory = Memory::default();
        for block in [
            Product,
            Serial,
            CmisMonitors,
            CmisAbilities,
            CmisThresholds,
            CmisMoreThresholds,
            CmisLanes,
        ] {
            memory.insert(block, &bytes[block as usize..]).unwrap();
        }
        let cable = memory.cage().cable().unwrap().clone();
        (memory.monitors(&cable), cable)
    };
    let (monitors, cable) = read(&bytes);
    assert_eq!(
        [cable.vendor, cable.part_number, cable.revision, cable.serial_number],
        ["ACME", "P-400", "B2", "SN-1"]
    );
    assert_eq!((cable.kind, cable.length_meters), (CableKind::ActiveOptical, Some(2.5)));
    assert_eq!((monitors.temperature.value, monitors.supply.value), (Some(-1.5), Some(3.3)));
    assert_eq!(monitors.receive_power.value, Some([1e-3, 0.0, 0.0, 0.5e-3]));
    assert_eq!(monitors.receive_power.thresholds.unwrap().low_warning, 1e-4);
    assert_eq!(monitors.transmit_bias.value, Some([4e-3, 0.0, 0.0, 0.0]));
    assert_eq!(monitors.transmit_power.value, None, "the module does not measure it");

    // Firmware that gives page 0 for every page.
    let page = bytes[128..256].to_vec();
    bytes[256..].chunks_mut(128).for_each(|it| it.copy_from_slice(&page));
    let (monitors, _) = read(&bytes);
    assert_eq!((monitors.temperature.value, monitors.temperature.thresholds), (Some(-1.5), None));
    assert_eq!(monitors.receive_power.value, None);
}

#[tokio::test(start_paused = true)]
async fn a_later_card_shows_its_link_and_packets_but_no_bytes() {
    let rig =
        Rig::new(card(|node| (node.adapters[0].generation = Generation::Later, carry(node, 8)).0));
    let scrape = rig.scrape().await;
    assert_eq!(on_port_2(&scrape, "port_link_quality"), Some(5.0));
    assert_eq!(on_port_2(&scrape, "port_transmit_packets_total"), Some(2000.0));
    assert!(!scrape.text.contains("_bytes_total"), "{}", scrape.text);
    assert_eq!(kinds(&rig).await, []);
}

#[test]
fn the_demo_can_show_one() {
    let tree = Tree::of(SimulatedNode::with_adapters(0));
    for (setting, port) in [("cn5000", Some("2")), ("true", Some("1")), ("false", None)] {
        std::fs::write(tree.path("settings"), format!("OMNIPATH_EXPORTER_DEMO={setting}\n"))
            .unwrap();
        let text = String::from_utf8(tree.run(&["dump", "--config.file=settings"]).stdout).unwrap();
        let scrape = Exposition::parse(&text);
        let busy = scrape.select(r#"vl_receive_bytes_total{vl="1"}"#);
        assert_eq!(busy.first().map(|it| it.labels["port"].as_str()), port, "{setting}");
    }
}
