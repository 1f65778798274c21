//! InfiniBand ports beside Omni-Path ones.

use omnipath_exporter::collectors;
use omnipath_exporter::commands::status;
use omnipath_exporter::health::{Kind, Policy};
use omnipath_exporter::model::{CounterId, PortState};
use omnipath_exporter::simulator::{SimulatedAdapter, SimulatedNode, SimulatedPort};

use crate::program::Tree;
use crate::rig::{Change, Rig, node_where, pass, set, settings_with};

fn mixed_node(change: impl FnOnce(&mut SimulatedPort)) -> SimulatedNode {
    let mut adapter = SimulatedAdapter::infiniband(0);
    change(&mut adapter.ports[0]);
    node_where(|node| node.adapters.push(adapter))
}

fn of_mlx5(name: &str) -> String {
    format!("{name}{{device=\"mlx5_0\"}}")
}

#[test]
fn words_are_four_bytes_beside_flits_of_eight_and_ethernet_stays_out() {
    let tree = Tree::of(node_where(|node| set(node.port(), "transmit_bytes", 1001)));
    for (port, layer) in [(1, "InfiniBand"), (2, "Ethernet"), (3, "Unknown")] {
        let files = [
            ("link_layer", layer),
            ("state", "2: INIT"),
            ("phys_state", "5: LinkUp"),
            ("counters/port_xmit_data", "1001"),
            ("counters/port_xmit_wait", "7"),
            ("hw_counters/sq_num_to", "3"),
        ];
        for (file, content) in files {
            tree.write(&format!("mlx4_0/ports/{port}/{file}"), content);
        }
    }
    let daemon = tree.serve(&["--collector.infiniband"]);
    let scrape = daemon.wait_for(r#"port_verbs_timeouts_total{device="mlx4_0"}"#, 3.0);
    let value = |name, device| scrape.value(&format!("{name}{{device=\"{device}\"}}"));
    assert_eq!(value("port_transmit_bytes_total", "hfi1_0"), Some(8008.0));
    assert_eq!(value("port_transmit_bytes_total", "mlx4_0"), Some(4004.0));
    assert_eq!(value("port_transmit_wait_ticks_total", "mlx4_0"), Some(7.0));
    assert_eq!(value("port_transmit_wait_flits_total", "mlx4_0"), None);
    assert_eq!(value("port_state", "mlx4_0"), Some(2.0));
    assert_eq!(scrape.label(r#"port_info{device="mlx4_0"}"#, "link_layer"), Some("infiniband"));
    assert_eq!(scrape.value("devices"), Some(1.0));
    assert!(!scrape.text.contains("port=\"2\"") && !scrape.text.contains("port=\"3\""));
    assert!(!tree.serve(&[]).scrape().text.contains("mlx4"));
}

#[tokio::test(start_paused = true)]
async fn retries_show_as_verbs_series_and_no_datagram_or_tool_touches_the_port() {
    let node = mixed_node(|port| {
        port.diagnostics.extend([
            ("local_ack_timeout_err", 4),
            ("rnr_nak_retry_err", 5),
            ("packet_seq_err", 6),
        ]);
        set(port, "receive_packets", u32::MAX.into());
    });
    let mut settings = settings_with(collectors::infiniband::COLLECTOR);
    settings.collectors.push(collectors::fabric_manager::COLLECTOR);
    let rig = Rig::with(node, settings);
    let scrape = rig.scrape_after(600).await;
    for (name, count) in [("timeouts", 4.0), ("rnr_naks", 5.0), ("sequence_naks", 6.0)] {
        assert_eq!(scrape.value(&of_mlx5(&format!("port_verbs_{name}_total"))), Some(count));
    }
    assert_eq!(scrape.label(&of_mlx5("port_saturated"), "counter"), Some("receive_packets"));
    for name in ["vl_transmit_bytes_total", "port_link_quality", "device_info", "cable_present"] {
        assert!(scrape.select(&of_mlx5(name)).is_empty(), "{name}");
    }
    assert!(scrape.select("collector_success").iter().all(|it| it.value == 1.0));
    let queries = rig.simulator.change(|node| node.queries.clone());
    assert!(queries.keys().all(|kind| kind.starts_with("umad0/")), "{queries:?}");
}

#[tokio::test(start_paused = true)]
async fn a_bad_file_fails_no_other_collector() {
    let mut node = mixed_node(|_| {});
    node.broken_files.insert("mlx5_0/ports/1/counters/link_downed".into(), Ok(b"many".into()));
    let scrape = Rig::with(node, settings_with(collectors::infiniband::COLLECTOR)).scrape().await;
    let failing = scrape.select("collector_success").into_iter().filter(|it| it.value == 0.0);
    assert_eq!(failing.map(|it| &it.labels["collector"]).collect::<Vec<_>>(), ["infiniband"]);
}

fn guest(node: &mut SimulatedNode) -> &mut SimulatedPort {
    &mut node.adapters[1].ports[0]
}

#[test]
fn each_family_is_counted_and_expected_by_itself() {
    let cases: [(&str, Change, &str); 16] = [
        (
            "--expect-ports=infiniband=1",
            |node| (guest(node).state, guest(node).lid) = (PortState::INIT, 0xffff),
            "FAILED: no Active InfiniBand port (mlx5_0 port 1: Init, waiting",
        ),
        ("", |_| {}, "OK: 1 of 1 ports Active; InfiniBand: 1 Active"),
        ("", |node| node.port().go_down(2), "FAILED: no Active port (hfi1_0"),
        ("--expect-ports=1", |node| _ = node.adapters.remove(0), "FAILED: no Active port"),
        (
            "",
            |node| guest(node).state = PortState::INIT,
            "FAILED: no Active InfiniBand port (mlx5_0 port 1: Init",
        ),
        (
            "--expect-ports=1,infiniband=0",
            |node| guest(node).go_down(0),
            "WARNING: mlx5_0 port 1: Down",
        ),
        ("--expect-ports=infiniband=2", |_| {}, "FAILED: 1 of 2 InfiniBand ports Active"),
        ("", |node| (guest(node).state, guest(node).lid) = (PortState::INIT, 0xffff), "OK"),
        (
            "",
            |node| {
                (guest(node).lid, node.adapters[1].pcie_lanes, _) = (0, 8, guest(node).go_down(0))
            },
            "OK",
        ),
        ("", |node| node.adapters[1].pcie_lanes = 8, "WARNING: mlx5_0: PCIe runs at 8 of 16 lanes"),
        ("", |node| guest(node).trained_lanes = 1, "OK"),
        (
            "--expect-rate=100,infiniband=200",
            |_| {},
            "WARNING: mlx5_0 port 1: the link carries 100 of 200 Gb/s\n",
        ),
        ("--expect-rate=100", |node| guest(node).speed_mask = 1, "OK"),
        (
            "--expect-rate=200",
            |node| _ = node.adapters.remove(0),
            "WARNING: mlx5_0 port 1: the link carries",
        ),
        (
            "",
            |node| _ = guest(node).diagnostics.insert("symbol_error", 65535),
            "WARNING: mlx5_0 port 1: SymbolErrorCounter is stuck",
        ),
        (
            "--expect-ports=infiniband=1 --no-collector.infiniband",
            |_| {},
            "UNKNOWN: InfiniBand is expected",
        ),
    ];
    for (flags, change, expected) in cases {
        let mut node = mixed_node(|_| {});
        change(&mut node);
        let tree = Tree::of(node);
        let flags = Vec::from_iter(
            flags.split_whitespace().chain(["--source=sysfs", "--collector.infiniband"]),
        );
        let output = tree.run(&[&["check"], &flags[..]].concat());
        let line = String::from_utf8(output.stdout).unwrap();
        assert!(line.contains(expected), "{flags:?} {expected}: {line}");
        assert_eq!(
            tree.serve(&flags).scrape().value("health"),
            output.status.code().map(f64::from)
        );
    }
}

#[tokio::test(start_paused = true)]
async fn errors_and_flapping_are_found_but_not_the_symbol_errors_of_a_bounce() {
    let rig = Rig::with(mixed_node(|_| {}), settings_with(collectors::infiniband::COLLECTOR));
    let kinds = async |change: Change| {
        rig.simulator.change(change);
        pass(70).await;
        Vec::from_iter(rig.findings().await.iter().map(|finding| finding.kind))
    };
    assert_eq!(kinds(|_| {}).await, []);
    let bounce: Change = |node| {
        guest(node).counts[CounterId::LINK_DOWNED] += 1;
        *guest(node).diagnostics.entry("symbol_error").or_default() += 5000;
    };
    assert_eq!((kinds(bounce).await, kinds(bounce).await), (vec![], vec![]));
    assert_eq!(
        kinds(|node| *guest(node).diagnostics.entry("symbol_error").or_default() += 31).await,
        [Kind::SymbolErrors]
    );
    assert_eq!(kinds(|node| set(guest(node), "receive_errors", 2)).await[0], Kind::LinkErrors);
    assert_eq!(kinds(bounce).await[0], Kind::Flapping);

    let settings = settings_with(collectors::infiniband::COLLECTOR);
    let report = status::run(rig.environment.clone(), settings, &Default::default(), false).await;
    let line = report
        .to_brief(false)
        .lines()
        .last()
        .unwrap()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    assert_eq!(
        line,
        "simulated mlx5_0 1 failure Active - 100 - - flapping,link-errors,symbol-errors"
    );
}

#[tokio::test(start_paused = true)]
async fn a_function_that_refuses_is_no_finding_and_is_not_asked_at_each_scrape() {
    for (place, answer) in
        [("", Err(22)), ("/counters", Err(1)), ("/counters", Ok(b"N/A (no PMA)".into()))]
    {
        let mut node = mixed_node(|_| {});
        node.broken_files.insert(format!("mlx5_0/ports/1{place}"), answer);
        node.broken_files.insert("link_layer".into(), Ok(b"InfiniBand".into()));
        let policy = Policy { expect_infiniband_ports: Some(1), ..Policy::default() };
        let rig = Rig::judging(node, settings_with(collectors::infiniband::COLLECTOR), policy);
        rig.scrape_after(2).await;
        let before = rig.simulator.change(|node| node.failed_reads);
        assert_eq!(rig.findings().await, []);
        assert_eq!(rig.scrape_after(10).await.value("health"), Some(0.0));
        assert_eq!(rig.simulator.change(|node| node.failed_reads), before, "{place}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_port_that_has_worked_is_a_fault_while_it_refuses_and_is_back_at_once() {
    let rig = Rig::with(mixed_node(|_| {}), settings_with(collectors::infiniband::COLLECTOR));
    rig.scrape().await;
    rig.simulator.change(|node| node.broken_files.insert("mlx5_0/ports/1/state".into(), Err(22)));
    let scrape = rig.scrape_after(30).await;
    assert_eq!(scrape.value(r#"collector_success{collector="infiniband"}"#), Some(0.0));
    assert_eq!(scrape.value("health"), Some(0.0));
    rig.simulator.change(|node| (node.broken_files.clear(), guest(node).go_down(0)));
    assert_eq!(rig.scrape().await.value("health"), Some(2.0));
}

#[test]
fn an_excluded_device_is_not_read_and_omni_path_cannot_be_excluded() {
    let mut node = mixed_node(|port| port.go_down(0));
    node.adapters.push(SimulatedAdapter::infiniband(1));
    let tree = Tree::of(node);
    let run = |command, pattern| {
        let flag = format!("--collector.infiniband.device-exclude={pattern}");
        tree.run(&[command, "--source=sysfs", "--collector.infiniband", &flag])
    };
    let text = String::from_utf8(run("dump", "_0$").stdout).unwrap();
    assert_eq!(["hfi1_0", "mlx5_0", "mlx5_1"].map(|it| text.contains(it)), [true, false, true]);
    assert_eq!(["_0$", "", "("].map(|it| run("check", it).status.code()), [0, 1, 3].map(Some));
}
