//! What `--collector.fabric` costs. The part `scrape` serves 10,000 simulated nodes, and the part
//! `lab` races `opareport` on 1,000 nodes under the vendor's Fabric Manager.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use omnipath_exporter::app::Pages;
use omnipath_exporter::health::Judge;
use omnipath_exporter::model::End;
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{SimulatedNode, SimulatedSwitches, Simulator};
use omnipath_exporter::{collectors, web};
use procfs::process::Process;

const HALF_OF_A_SWITCH: usize = 24;

fn main() {
    let parts = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    for (name, part) in [("scrape", scrape as fn()), ("lab", lab)] {
        if parts.is_empty() || parts.iter().any(|it| it == name) {
            part();
        }
    }
}

/// Three tiers without oversubscription, which gives five ports of switches for each node.
fn fat_tree(nodes: usize) -> SimulatedSwitches {
    let mut tree = SimulatedSwitches::fat_tree(0, 0, 0);
    let width = nodes.div_ceil(HALF_OF_A_SWITCH);
    let mut tier = |name, count, is_switch| {
        Vec::from_iter((0..count).map(|number| tree.add(&format!("{name}{number:05}"), is_switch)))
    };
    let (edges, middle) = (tier("edge", width, true), tier("middle", width, true));
    let (cores, adapters) = (tier("core", width.div_ceil(2), true), tier("node", nodes, false));
    let at = |guid, port: usize| End { guid, port: port as u8 + 1 };
    for (index, &adapter) in adapters.iter().enumerate() {
        let (switch, port) = (index / HALF_OF_A_SWITCH, index % HALF_OF_A_SWITCH);
        let (other, uplink) = ((switch + port) % width, HALF_OF_A_SWITCH + port);
        tree.link(at(edges[switch], port), at(adapter, 0));
        tree.link(at(edges[switch], uplink), at(middle[other], port));
        tree.link(
            at(middle[switch], uplink),
            at(cores[other / 2], other % 2 * HALF_OF_A_SWITCH + port),
        );
    }
    tree
}

fn scrape() {
    let tree = fat_tree(10_000);
    println!("{} ports of switches; the memory includes the simulator's", tree.ports.len());
    let mut node = SimulatedNode::with_adapters(1);
    node.port().become_master(tree);
    let mut settings = Settings::default();
    settings.collectors.push(collectors::fabric::COLLECTOR);
    let judge =
        Arc::new(Judge::new(Simulator::new(node).environment(), settings, Default::default()));
    let router = web::router(&"/metrics".parse().unwrap(), Pages::new(Arc::clone(&judge)));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    runtime.spawn(async move { judge.watch(tokio::time::sleep).await });
    std::thread::spawn(move || runtime.block_on(web::serve(vec![listener], router, None)));

    for encoding in ["gzip", "gzip", "gzip", "identity"] {
        // After another sweep, so that no text is kept.
        std::thread::sleep(Duration::from_secs(12));
        let (began, bytes) = (Instant::now(), fetch(address, encoding));
        let peak = Process::myself().unwrap().status().unwrap().vmhwm.unwrap() / 1024;
        println!("{encoding}: {bytes} bytes in {:.2?}; peak memory {peak} MiB", began.elapsed());
        assert!(bytes > 1_000_000, "the fabric is not in the scrape");
    }
}

fn fetch(address: SocketAddr, encoding: &str) -> u64 {
    let mut server = TcpStream::connect(address).unwrap();
    let headers = format!("Host: bench\r\nConnection: close\r\nAccept-Encoding: {encoding}");
    write!(server, "GET /metrics HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
    std::io::copy(Read::by_ref(&mut server), &mut std::io::sink()).unwrap()
}

fn lab() {
    let lab = |arguments: &[&str]| {
        let status = Command::new("tests/lab/lab").args(arguments).status().unwrap();
        assert!(status.success(), "lab {arguments:?}");
    };
    lab(&["up"]);
    lab(&["put", env!("CARGO_BIN_EXE_omnipath-exporter"), "/root/bench/"]);
    lab(&["put", "benches/fabric/in-lab", "/root/bench/fabric"]);
    lab(&["run", "/root/bench/fabric"]);
}
