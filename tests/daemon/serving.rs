//! The daemon as a program: flags, pages, signals.

use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::os::unix::net::UnixDatagram;

use rustix::process::{Pid, Signal, kill_process};

use crate::program::{Daemon, PATIENCE, Tree, program};
use crate::support::{Exposition, eventually, get};

#[test]
fn the_demo_is_marked_and_its_traffic_moves_on_several_vls() {
    let daemon = Daemon::demo(&[]);
    let first = daemon.scrape();
    assert_eq!(first.value("exporter_demo"), Some(1.0));
    assert!(first.value("process_resident_memory_bytes") > Some(1e6));
    for vl in 0..3 {
        let sent = |scrape: &Exposition| {
            scrape.value(&format!(r#"vl_transmit_bytes_total{{vl="{vl}"}}"#)).unwrap()
        };
        daemon.scrape_until("more traffic", |scrape| sent(scrape) > sent(&first));
    }
    assert_eq!(Tree::empty().serve(&[]).scrape().value("exporter_demo"), None);
}

#[test]
fn the_landing_page_links_to_the_metrics() {
    let daemon = Daemon::demo(&["--web.telemetry-path=/opa"]);
    assert!(get(&daemon.url("/")).unwrap().contains(r#"href="/opa""#));
    assert!(get(&daemon.url("/opa")).unwrap().contains("omnipath_devices 1"));
    assert!(matches!(get(&daemon.url("/metrics")), Err(ureq::Error::StatusCode(404))));
}

#[test]
fn gzip_is_used_when_asked_for_and_the_format_is_always_text() {
    let daemon = Daemon::demo(&[]);
    let client = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
    for (accepted, is_compressed) in
        [("gzip", true), ("br, GZIP;q=0.5", true), ("gzip; q=0", false), ("identity", false)]
    {
        let request = client.get(daemon.url("/metrics")).header("Accept-Encoding", accepted);
        let mut response = request.header("Accept", "application/openmetrics-text").call().unwrap();
        assert!(
            response.headers()["content-type"]
                .to_str()
                .unwrap()
                .starts_with("text/plain; version=0.0.4")
        );
        assert_eq!(
            response.headers().contains_key("content-encoding"),
            is_compressed,
            "{accepted}"
        );
        let (body, mut text) = (response.body_mut().read_to_vec().unwrap(), String::new());
        if is_compressed {
            flate2::read::GzDecoder::new(&body[..]).read_to_string(&mut text).unwrap();
        } else {
            text = String::from_utf8(body).unwrap();
        }
        let scrape = Exposition::parse(&text);
        assert_eq!(
            (scrape.value("devices"), scrape.value("port_link_quality")),
            (Some(1.0), Some(5.0))
        );
    }
}

#[test]
fn flags_outrank_their_variables() {
    let variables = [
        ("OMNIPATH_EXPORTER_DEMO", "true"),
        ("OMNIPATH_EXPORTER_SOURCE", "sysfs"),
        ("OMNIPATH_EXPORTER_NO_COLLECTOR_PCIE", "1"),
        ("OMNIPATH_EXPORTER_COLLECTOR_IPOIB", "false"),
        ("OMNIPATH_EXPORTER_COLLECTOR_DEVICE", "false"),
    ];
    let scrape = Daemon::start(program().envs(variables).arg("--collector.device")).scrape();
    assert_eq!(scrape.label("port_source_info", "source"), Some("sysfs"));
    let is_on =
        |name| scrape.value(&format!(r#"collector_success{{collector="{name}"}}"#)).is_some();
    assert_eq!(["pcie", "ipoib", "device", "cable"].map(is_on), [false, false, true, true]);
}

#[test]
fn a_wrong_flag_gives_one_line_with_the_cause_and_the_fix() {
    let cases = [
        ("--sourc=mad", "'--source'"),
        ("--source=umad", "auto, mad, opapmaquery, sysfs"),
        ("--poll.interval=5", "with a unit"),
        ("--refresh.interval=0", "between 1s and 24h"),
        ("--poll.interval=10ms", "between 100ms and 24h"),
        ("--cable.interval=10ms", "between 1s and 24h"),
        ("--web.listen-address=19315", ":PORT or HOST:PORT"),
        ("--web.telemetry-path=metrics", "start it with /"),
        ("--path.sysfs=/no/such\nplace", "no such directory"),
    ];
    for (flag, fix) in cases {
        let output = program().arg(flag).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), message.lines().count()), (Some(2), 1), "{message}");
        assert!(message.contains(fix), "{message}");
    }
}

#[test]
fn a_port_in_use_gives_one_line_with_the_fix() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let output = program().args(["--demo", "--web.listen-address", &address]).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
    assert!(message.contains(&address) && message.contains("--web.listen-address"), "{message}");
}

#[test]
fn several_addresses_serve_the_same_node() {
    let daemon = Daemon::demo(&["--web.listen-address=127.0.0.2:0"]);
    let second = daemon.wait_for_log("listening on 127.0.0.1");
    let second = second.split_whitespace().find(|word| word.starts_with("127.")).unwrap();
    assert!(daemon.address.starts_with("127.0.0.2:"));
    assert_eq!(daemon.scrape().value("devices"), Some(1.0));
    assert!(get(&format!("http://{second}/metrics")).unwrap().contains("omnipath_devices 1"));
}

#[test]
fn systemd_hears_of_readiness_the_watchdog_and_a_clean_stop() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("notify");
    let systemd = UnixDatagram::bind(&path).unwrap();
    systemd.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut messages = std::iter::repeat_with(|| {
        let mut message = [0; 64];
        let length = systemd.recv(&mut message).unwrap();
        String::from_utf8_lossy(&message[..length]).trim().to_owned()
    });
    // Only a shell can tell the program its own PID, as systemd does.
    let mut command = std::process::Command::new("sh");
    command
        .args(["-c", r#"WATCHDOG_PID=$$ exec "$0" "$@""#])
        .arg(program().get_program())
        .arg("--demo");
    let mut daemon =
        Daemon::start(command.env("NOTIFY_SOCKET", &path).env("WATCHDOG_USEC", "200000"));
    assert_eq!(
        messages.by_ref().take(3).collect::<Vec<_>>(),
        ["READY=1", "WATCHDOG=1", "WATCHDOG=1"]
    );

    let _idle = TcpStream::connect(&daemon.address).unwrap();
    kill_process(Pid::from_child(&daemon.child), Signal::TERM).unwrap();
    assert!(messages.any(|message| message == "STOPPING=1"));
    assert!(eventually("the exit", PATIENCE, || daemon.child.try_wait().unwrap()).success());
}

#[test]
fn a_scrape_is_narrowed_as_node_exporters_is() {
    let daemon = Daemon::demo(&["--collector.slurm=true", "--collector.ipoib=false"]);
    let scrape = |query: &str| get(&daemon.url(&format!("/metrics?{query}")));
    let has = |query| {
        let scrape = Exposition::parse(&scrape(query).unwrap());
        ["pcie_lanes", "slurm_job_info", "port_state"].map(|name| scrape.value(name).is_some())
    };
    assert_eq!(has("collect[]=pcie&collect%5B%5D=slurm"), [true, true, false]);
    assert_eq!(has("exclude[]=pcie"), [false, true, true]);
    assert_eq!(has("other=1"), [true; 3]);
    for query in ["collect[]=pci", "collect[]=ipoib"] {
        assert!(matches!(scrape(query), Err(ureq::Error::StatusCode(400))), "{query}");
    }
}

#[test]
fn the_debug_log_shows_each_query_and_its_time() {
    let daemon = Daemon::demo(&["--log.level=debug"]);
    for query in ["PortStatus", "PortInfo", "BufferControl", "Cable(Monitors)"] {
        assert!(daemon.wait_for_log(query).contains("took="));
    }
}

#[test]
fn the_log_can_be_logfmt() {
    let line = Daemon::demo(&["--log.format=logfmt"]).wait_for_log("listening on");
    assert!(line.starts_with("ts=") && line.contains(" level=info "), "{line}");
}
