//! A sick driver, and one that comes and goes, under a real kernel.

use std::mem::DropGuard;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crate::harness::{Exporter, Node, PATIENCE};
use crate::support::{Exposition, eventually, get};

const PACKETS: &str = "port_transmit_packets_total";

/// Scrapes without a pause while `action` runs, and checks every scrape.
fn while_scraping(exporter: &Exporter, check: impl Fn(&Exposition) + Send, action: impl FnOnce()) {
    let (url, stopped) = (format!("http://{}/metrics", exporter.address), &AtomicBool::new(false));
    thread::scope(|scope| {
        scope.spawn(move || {
            while !stopped.load(Ordering::Relaxed) {
                check(&Exposition::parse(&get(&url).unwrap()));
                thread::sleep(Duration::from_millis(250));
            }
        });
        let _stop = DropGuard::new(stopped, |it| it.store(true, Ordering::Relaxed));
        action();
    });
}

#[test]
fn a_read_that_never_returns_costs_one_adapter_and_does_not_keep_the_listener_open() {
    let node = Node::new();
    node.chip("load 2");
    let exporter = node.start(&["SOURCE=sysfs", "POLL_INTERVAL=200ms"]);
    exporter.scrape_until("both", |scrape| scrape.sources().len() == 2);
    node.chip("set hang_hw_counters=1");
    let one = |scrape: &Exposition| scrape.select(PACKETS).len() == 1;
    let threads = exporter.scrape_until("one", one).value("process_threads").unwrap();
    for _ in 0..30 {
        thread::sleep(Duration::from_millis(100));
        let scrape = exporter.scrape();
        assert_eq!(scrape.label(PACKETS, "device"), Some("hfi1_1"));
        assert_eq!(scrape.select("port_state").len(), 2);
        assert!(scrape.value("process_threads").unwrap() <= threads + 3.0);
    }

    // The process cannot end, as its thread is in the kernel.
    let pid = exporter.property("MainPID");
    node.run(&format!("kill {pid}"));
    let refused = || node.attempt("curl -s -m 5 localhost:19315").status == 7;
    eventually("the listener to close", PATIENCE, || refused().then_some(()));
    node.run(&format!("grep -q 'State:.*D' /proc/{pid}/task/*/status"));
    node.chip("set hang_hw_counters=0");
}

#[test]
fn slow_refused_and_dropped_queries_fall_back_to_sysfs_with_no_wrong_value() {
    let node = Node::new();
    node.chip("packets 77");
    let exporter = node.start(&[]);
    let is_right = |scrape: &Exposition| {
        assert!(scrape.value(PACKETS).is_none_or(|packets| packets == 77.0));
    };
    while_scraping(&exporter, is_right, || {
        for fault in ["mad_status=0x1c", "mad_drop=1", "mad_delay_ms=20000"] {
            exporter.wait_for("port_link_quality", 5.0);
            node.chip(&format!("set {fault}"));
            let scrape = exporter.scrape_until(fault, |scrape| scrape.sources() == ["sysfs"]);
            assert_eq!(
                (scrape.value(PACKETS), scrape.value("port_link_quality")),
                (Some(77.0), None)
            );
            node.chip("set mad_status=0 mad_drop=0 mad_delay_ms=0");
        }
        exporter.wait_for("port_transmit_lanes", 4.0);
    });
    assert_eq!(exporter.scrape().value("port_management_key_protected"), None);
}

#[test]
fn a_new_lid_or_key_table_in_mid_scrape_raises_no_error() {
    let node = Node::new();
    let exporter = node.start(&["POLL_INTERVAL=500ms"]);
    let is_clean = |scrape: &Exposition| {
        let errors = scrape.value("port_receive_constraint_errors_total");
        assert!(errors.is_none_or(|errors| errors == 0.0));
    };
    while_scraping(&exporter, is_clean, || {
        node.run(
            "for lid in $(seq 121 130); do
                hfi-chip link down; hfi-chip set mgmt_allowed=$((lid % 2)); hfi-chip link active
                hfi-chip sweep lid=$lid
            done",
        );
    });
    exporter.wait_for(r#"port_info{lid="0x82"}"#, 1.0);
    exporter.wait_for("port_link_quality", 5.0);
    assert_eq!(node.hw_counter("RcvCstrErr"), 0);
}

#[test]
fn twenty_driver_reloads_leave_nothing_behind() {
    let node = Node::new();
    // The vendor's tool does hold the driver while it runs, and `auto` may try it.
    let exporter = node.start(&["POLL_INTERVAL=1s", "PATH_OPAPMAQUERY=/none"]);
    let pid = exporter.property("MainPID");
    // Threads, open files and KiB of memory, once the adapter is being read again.
    let reload = |times: u32| {
        let once = "hfi-chip load; hfi-chip packets 77";
        node.run(&format!("for _ in $(seq {times}); do {once}; done"));
        exporter.scrape_until("the adapter", |it| {
            it.value("cable_temperature_celsius").is_some() && it.sources() == ["mad"]
        });
        let status =
            node.run(&format!("awk '/^(Threads|RssAnon)/ {{ print $2 }}' /proc/{pid}/status"));
        let [memory, threads] =
            status.lines().map(|it| it.parse::<f64>().unwrap()).collect::<Vec<_>>()[..]
        else {
            panic!("{status}")
        };
        let dead = node.run(&format!("ls -l /proc/{pid}/fd | grep -c deleted || true"));
        assert_eq!(dead.trim(), "0");
        (threads, exporter.scrape().value("process_open_fds").unwrap(), memory)
    };
    let is_right = |scrape: &Exposition| {
        assert!(matches!(scrape.value(PACKETS), None | Some(0.0 | 77.0)));
        assert_eq!(scrape.value("port_management_key_protected"), None);
    };
    while_scraping(&exporter, is_right, || {
        let (early, late) = (reload(5), reload(15));
        println!("threads, files and KiB after 5 reloads: {early:?}, after 20: {late:?}");
        // A slow read may add a thread, and sysfs may have been the source for a moment.
        assert!(late.0 <= early.0 + 3.0 && late.1 < 200.0 && late.2 <= early.2 + 400.0);
        node.run("hfi-chip unload; rmmod ib_umad; modprobe ib_umad; hfi-chip load");
    });
    exporter.wait_for("port_link_quality", 5.0);
    assert_eq!(exporter.property("MainPID"), pid);
}

#[test]
fn in_a_containers_own_sysfs_the_adapters_hw_counters_stay_closed() {
    let node = Node::new();
    // The kernel itself reads them once, when the driver loads.
    let reads = || node.tally().count("device_refreshes");
    let before = reads();
    let dump = node.run(
        "mkdir -p /run/test
        unshare --net --mount sh -ec 'mount -t sysfs sysfs /sys
            [ ! -e /sys/class/infiniband/hfi1_0/ports/1/hw_counters ]
            strace -fyo /run/test/calls -e trace=%file omnipath-exporter dump --source=sysfs'",
    );
    assert_eq!(Exposition::parse(&dump).value("port_state"), Some(4.0));
    let calls = node.run("cat /run/test/calls");
    assert!(
        calls.contains("ports/1/hw_counters") && !calls.contains("hfi1_0/hw_counters"),
        "{calls}"
    );
    assert_eq!(reads(), before);
}

#[test]
fn a_foreign_device_and_a_hostile_description_change_nothing_else() {
    let node = Node::new();
    node.run(
        r#"modprobe rdma_rxe; rdma link add a_rxe type rxe netdev eth0
        printf 'a"b\n\377\033c' | dd iflag=fullblock status=none of=/sys/class/infiniband/hfi1_0/node_desc"#,
    );
    let scrapes: Vec<_> = node
        .start_each_source()
        .iter()
        .map(|(_, it)| it.wait_for("device_contexts", 2.0))
        .collect();
    node.run("rdma link delete a_rxe; rmmod rdma_rxe");
    for scrape in scrapes {
        assert_eq!(scrape.label(PACKETS, "device"), Some("hfi1_0"));
        assert_eq!(scrape.label("device_info", "node_description"), Some("a\"b \u{fffd}\u{fffd}c"));
    }
}
