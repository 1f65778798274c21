//! `--source=auto`, and what stays true while the source changes.

use std::time::Duration;

use omnipath_exporter::model::Source;
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{MadFault, SimulatedNode, Simulator};
use tempfile::TempDir;

use crate::rig::{Rig, node_where, pass, set, source_of};

const DISPUTED: [&str; 3] = [
    "port_transmit_wait_flits_total",
    "port_uncorrectable_errors_total",
    "port_excessive_buffer_overruns_total",
];

#[tokio::test(start_paused = true)]
async fn every_kind_of_bad_reply_falls_back_to_sysfs_and_returns() {
    let faults = [
        (MadFault::Dropped, "timeout"),
        (MadFault::Status(1), "refused"),
        (MadFault::Truncated, "malformed"),
        (MadFault::OtherTransaction, "malformed"),
    ];
    for (fault, reason) in faults {
        let rig = Rig::new(node_where(|node| set(node.port(), "receive_packets", 77)));
        assert_eq!(source_of(&rig.scrape().await), Some("mad"));

        rig.port(|port| (port.performance_fault, port.subnet_fault) = (Some(fault), Some(fault)));
        let scrape = rig.scrape_after(600).await;
        assert_eq!(source_of(&scrape), Some("sysfs"), "{fault:?}");
        assert_eq!(
            scrape.label(r#"port_source_unavailable_info{source="mad"}"#, "reason"),
            Some(reason)
        );
        assert_eq!(scrape.value("port_receive_packets_total"), Some(77.0));
        assert_eq!(scrape.value("port_state"), Some(4.0));
        for absent in
            DISPUTED.into_iter().chain(["port_link_quality", "port_transmit_lanes", "cable_info"])
        {
            assert_eq!(scrape.value(absent), None, "{fault:?} {absent}");
        }
        assert!(scrape.select("vl_transmit_wait_flits_total").is_empty());

        rig.port(|port| (port.performance_fault, port.subnet_fault) = (None, None));
        let scrape = rig.scrape_after(28).await;
        assert_eq!(source_of(&scrape), Some("mad"));
        assert!(
            DISPUTED.into_iter().chain(["cable_info"]).all(|name| scrape.value(name).is_some())
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_named_source_is_never_replaced() {
    let rig = Rig::reading(Source::Mad, node_where(|node| node.denies_umad = true));
    let scrape = rig.scrape().await;
    assert_eq!((source_of(&scrape), scrape.value("port_receive_bytes_total")), (None, None));
    assert_eq!(scrape.label("port_source_unavailable_info", "reason"), Some("permission_denied"));
    assert_eq!(scrape.value(r#"collector_success{collector="counters"}"#), Some(0.0));
    rig.simulator.change(|node| node.denies_umad = false);
    assert_eq!(source_of(&rig.scrape().await), Some("mad"));
}

#[tokio::test(start_paused = true)]
async fn each_port_has_its_own_source() {
    let mut node = SimulatedNode::with_adapters(2);
    node.port().performance_fault = Some(MadFault::Dropped);
    let scrape = Rig::new(node).scrape().await;
    let sources: Vec<_> =
        scrape.select("port_source_info").iter().map(|it| &it.labels["source"]).collect();
    assert_eq!(sources, ["sysfs", "mad"]);
}

#[tokio::test(start_paused = true)]
async fn a_port_that_only_had_sysfs_shows_every_counter_and_keeps_them_when_access_comes() {
    let rig = Rig::new(node_where(|node| {
        node.denies_umad = true;
        node.port().set_traffic(0, 1e9, 1e9, 1e6);
    }));
    let scrape = rig.scrape().await;
    assert!(DISPUTED.iter().all(|name| scrape.value(name).is_some()));
    assert!(scrape.select("collector_success").iter().all(|it| it.value == 1.0));

    rig.simulator.change(|node| node.denies_umad = false);
    let scrape = rig.scrape_after(30).await;
    assert_eq!(source_of(&scrape), Some("mad"));
    assert!(DISPUTED.iter().all(|name| scrape.value(name).is_some()));
}

#[tokio::test(start_paused = true)]
async fn a_better_source_takes_over_a_counter_only_once_it_agrees_even_after_a_restart() {
    let run = TempDir::new().unwrap();
    let simulator = Simulator::new(node_where(|node| {
        node.denies_umad = true;
        set(node.port(), "uncorrectable_errors", 300);
    }));
    assert_eq!(
        Rig::restarted(&simulator, &run, None).scrape().await.value(DISPUTED[1]),
        Some(300.0)
    );

    simulator.change(|node| node.denies_umad = false);
    let rig = Rig::restarted(&simulator, &run, None);
    let scrape = rig.scrape_after(100).await;
    assert_eq!(DISPUTED.map(|name| scrape.value(name)), [Some(0.0), None, Some(0.0)]);
    rig.port(|port| set(port, "uncorrectable_errors", 0));
    assert_eq!(rig.scrape_after(65).await.value(DISPUTED[1]), Some(0.0));
}

#[tokio::test(start_paused = true)]
async fn a_restart_during_a_fallback_changes_nothing_but_a_driver_reload_starts_afresh() {
    let (run, simulator) =
        (TempDir::new().unwrap(), Simulator::new(SimulatedNode::with_adapters(1)));
    Rig::restarted(&simulator, &run, None).scrape().await;
    simulator.change(|node| node.denies_umad = true);
    let rig = Rig::restarted(&simulator, &run, None);
    assert_eq!(rig.scrape().await.value(DISPUTED[0]), None);
    simulator.change(|node| node.adapters[0].driver_loads += 1);
    assert_eq!(rig.scrape().await.value(DISPUTED[0]), Some(0.0));
}

#[tokio::test(start_paused = true)]
async fn a_new_key_table_is_followed_at_once() {
    let rig = Rig::healthy();
    for keys in [vec![0x8001, 0x7fff, 0xffff], vec![0x8001, 0, 0, 0x7fff], vec![0xffff]] {
        rig.port(|port| port.p_keys = keys);
        let scrape = rig.scrape().await;
        assert_eq!(
            (source_of(&scrape), scrape.value("port_transmit_lanes")),
            (Some("mad"), Some(4.0))
        );
    }
    rig.port(|port| port.p_keys = vec![0x8001]);
    let before = rig.queries("umad0/PortInfo");
    assert_eq!(rig.scrape_after(60).await.value("port_transmit_lanes"), None);
    assert_eq!(rig.queries("umad0/PortInfo"), before, "it would count as an error of the port");
}

#[tokio::test(start_paused = true)]
async fn a_restart_or_another_source_does_not_bring_an_m_key_retry_forward() {
    let run = TempDir::new().unwrap();
    let simulator = Simulator::new(node_where(|node| node.port().is_m_key_protected = true));
    for _ in 0..2 {
        let scrape = Rig::restarted(&simulator, &run, None).scrape_after(400).await;
        assert_eq!(scrape.value("port_link_quality"), Some(5.0));
        assert_eq!(scrape.value("port_management_key_protected"), Some(1.0));
    }
    simulator.change(|node| node.port().performance_fault = Some(MadFault::Status(1)));
    assert_eq!(source_of(&Rig::restarted(&simulator, &run, None).scrape().await), Some("sysfs"));
    assert_eq!(
        source_of(&Rig::restarted(&simulator, &run, Some(Source::Opapmaquery)).scrape().await),
        None
    );

    let mut queries = simulator.change(|node| node.queries.clone());
    queries.remove("umad0/PortStatus");
    assert_eq!(queries, [("umad0/PortInfo".to_owned(), 2)].into());
}

#[tokio::test(start_paused = true)]
async fn a_refusal_is_retried_after_a_minute_an_hour_and_then_daily_until_it_ends() {
    let settings = Settings { poll_interval: Some(Duration::from_secs(9)), ..Settings::default() };
    let rig = Rig::with(node_where(|node| node.port().is_m_key_protected = true), settings);
    let (minute, hour) = (60, 3600);
    let mut now = 0;
    for (at, refusals) in
        [(59, 1), (90, 2), (50 * minute, 2), (72 * minute, 3), (22 * hour, 3), (28 * hour, 4)]
    {
        pass(at - std::mem::replace(&mut now, at)).await;
        assert_eq!(rig.queries("umad0/PortInfo"), refusals, "after {at} s");
    }
    rig.port(|port| port.is_m_key_protected = false);
    let scrape = rig.scrape_after(26 * hour).await;
    assert_eq!(scrape.value("port_management_key_protected"), None);
    assert_eq!(scrape.value("port_transmit_lanes"), Some(4.0));
}

#[tokio::test(start_paused = true)]
async fn opapmaquery_never_gives_one_adapter_the_counters_of_another() {
    let mut node = SimulatedNode::with_adapters(3);
    for (count, adapter) in (1..).zip(&mut node.adapters) {
        set(&mut adapter.ports[0], "receive_packets", count);
    }
    let rig = Rig::reading(Source::Opapmaquery, node);
    for mute in 0..8 {
        let is_mute = |unit: usize| mute >> unit & 1 == 1;
        rig.simulator.change(|node| {
            for (unit, adapter) in node.adapters.iter_mut().enumerate() {
                adapter.ports[0].subnet_fault = is_mute(unit).then_some(MadFault::Dropped);
            }
        });
        pass(1).await;
        let scrape = rig.scrape().await;
        for unit in 0..3 {
            let count =
                scrape.value(&format!(r#"port_receive_packets_total{{device="hfi1_{unit}"}}"#));
            assert_eq!(count, (!is_mute(unit)).then_some(unit as f64 + 1.0), "mute: {mute:03b}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_counter_that_sysfs_cannot_show_now_is_not_taken_to_agree() {
    let rig = Rig::new(node_where(|node| node.denies_umad = true));
    assert_eq!(rig.scrape().await.value(DISPUTED[0]), Some(0.0));
    rig.simulator.change(|node| {
        node.denies_umad = false;
        node.broken_files.insert("TxWait".to_owned(), Err(5));
    });
    let scrape = rig.scrape_after(30).await;
    assert_eq!(DISPUTED.map(|name| scrape.value(name)), [None, Some(0.0), Some(0.0)]);
}

#[tokio::test(start_paused = true)]
async fn a_fallback_that_no_scrape_saw_costs_nothing() {
    let rig = Rig::new(node_where(|node| {
        node.denies_umad = true;
        set(node.port(), "uncorrectable_errors", 300);
    }));
    pass(12).await;
    rig.simulator.change(|node| node.denies_umad = false);
    assert_eq!(rig.scrape_after(30).await.value(DISPUTED[1]), Some(255.0));
}
