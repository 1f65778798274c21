//! Clients that misbehave, and the real scrape among them.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use omnipath_exporter::simulator::SimulatedNode;

use crate::program::{Daemon, PATIENCE, Tree};

fn connect(daemon: &Daemon, sending: &[u8]) -> TcpStream {
    let mut stream = TcpStream::connect(&daemon.address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    // The daemon may refuse a request before all of it is sent.
    stream.write_all(sending).ok();
    stream
}

fn status_line(mut stream: TcpStream) -> String {
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start).into_owned()
}

#[test]
fn a_scrape_gets_through_more_idle_slow_and_deaf_clients_than_we_allow() {
    let daemon = Daemon::demo(&[]);
    let deaf = "GET / HTTP/1.1\r\nHost: x\r\n\r\n".repeat(50);
    let kinds = ["", "GET /metrics HTTP/1.1\r\nX-Slow: ", &deaf];
    let clients: Vec<_> =
        kinds.iter().cycle().take(450).map(|text| connect(&daemon, text.as_bytes())).collect();
    let scrape = daemon.scrape();
    assert_eq!(scrape.value("port_link_quality"), Some(5.0));
    assert!(scrape.value("process_open_fds").unwrap() < 300.0);
    drop(clients);
}

#[test]
fn a_client_that_sends_no_request_is_dropped_and_one_that_has_scraped_is_kept() {
    let daemon = Daemon::demo(&[]);
    let request = b"HEAD /metrics HTTP/1.1\r\nHost: x\r\n\r\n";
    let mut scraper = connect(&daemon, request);
    assert!(scraper.read(&mut [0; 4096]).unwrap() > 0);
    for mut waster in [connect(&daemon, b""), connect(&daemon, b"GET / HT")] {
        assert_eq!(waster.read(&mut [0]).unwrap(), 0);
    }
    scraper.write_all(request).unwrap();
    assert_eq!(status_line(scraper), "HTTP/1.1 200");
}

#[test]
fn what_is_too_large_or_not_a_scrape_is_refused() {
    let daemon = Daemon::demo(&[]);
    let large = format!("GET /metrics HTTP/1.1\r\nX-Large: {}", "a".repeat(16 << 10));
    let cases = [
        (large.as_str(), "HTTP/1.1 431"),
        ("SSH-2.0-client\r\n", "HTTP/1.1 400"),
        ("POST /metrics HTTP/1.1\r\nHost: x\r\n\r\n", "HTTP/1.1 405"),
        ("GET /metrics HTTP/1.0\r\n\r\n", "HTTP/1.0 200"),
        (
            "GET /metrics HTTP/1.1\r\nX-Prometheus-Scrape-Timeout-Seconds: NaN\r\n\r\n",
            "HTTP/1.1 200",
        ),
        (
            "GET /metrics HTTP/1.1\r\nX-Prometheus-Scrape-Timeout-Seconds: 1e300\r\n\r\n",
            "HTTP/1.1 200",
        ),
    ];
    for (request, status) in cases {
        assert_eq!(status_line(connect(&daemon, request.as_bytes())), status);
    }
}

#[test]
fn the_timeout_that_prometheus_names_is_the_deadline() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    tree.set_tool("[ -e hang ] && sleep 100");
    let daemon = tree.serve(&["--source=opapmaquery", "--poll.interval=0"]);
    daemon.wait_for_log("no counters");
    std::fs::write(tree.path("hang"), "").unwrap();
    std::thread::sleep(Duration::from_millis(150));
    let request = "GET /metrics HTTP/1.0\r\nX-Prometheus-Scrape-Timeout-Seconds: 0.5\r\n\r\n";
    let response = std::io::read_to_string(connect(&daemon, request.as_bytes())).unwrap();
    let scrape = crate::support::Exposition::parse(response.split_once("\r\n\r\n").unwrap().1);
    assert_eq!(scrape.label("port_source_unavailable_info", "reason"), Some("timeout"));
    assert_eq!(scrape.value("port_state"), Some(4.0));
    assert_eq!(scrape.value(r#"collector_success{collector="counters"}"#), Some(0.0));
    assert_eq!(scrape.value(r#"collector_success{collector="vl"}"#), Some(1.0));
    // Left to itself the tool has 2.7 s, after which the daemon logs this.
    assert!(daemon.log_lines("did not finish").is_empty());
}

#[test]
fn a_scrape_gets_through_clients_that_never_pause() {
    let daemon = Daemon::demo(&[]);
    let request = b"HEAD / HTTP/1.1\r\nHost: x\r\n\r\n";
    let mut clients: Vec<_> = (0..256).map(|_| connect(&daemon, request)).collect();
    std::thread::scope(|scope| {
        let scrape = scope.spawn(|| daemon.scrape());
        while !scrape.is_finished() {
            clients.retain_mut(|client| client.write_all(request).is_ok());
            std::thread::sleep(Duration::from_millis(50));
        }
        assert_eq!(scrape.join().unwrap().value("devices"), Some(1.0));
    });
}
