//! All that a scrape and each command give for some simulated nodes, against committed files.
//! But for the healthy node, a file has only the series that differ from that one's.

use std::collections::BTreeSet;

use omnipath_exporter::collectors;
use omnipath_exporter::collectors::memlock::Limit;
use omnipath_exporter::commands::{check, dump, status};
use omnipath_exporter::model::{CounterId, PhysicalState, PortState, Source};
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{
    MadFault, SimulatedAdapter, SimulatedCable, SimulatedNode, Simulator,
};

use crate::rig::{Change, Rig, node_where, set};
use crate::support::assert_current;

const SCENES: [(&str, Option<Source>, Change); 14] = [
    ("healthy", None, |_| {}),
    ("sysfs", Some(Source::Sysfs), |_| {}),
    ("opapmaquery", Some(Source::Opapmaquery), |_| {}),
    ("no-umad", None, |node| node.denies_umad = true),
    ("mute", None, |node| {
        let port = node.port();
        (port.subnet_fault, port.performance_fault) =
            (Some(MadFault::Dropped), Some(MadFault::Dropped));
    }),
    ("m-key", None, |node| node.port().is_m_key_protected = true),
    ("degraded", None, |node| {
        (node.adapters[0].pcie_lanes, node.slurmd_memlock) = (8, Some(Limit::Bytes(65536)));
        node.driverless.push("0000:86:00.0".to_owned());
        (node.port().quality, node.port().receive_lanes) = (2, 3);
        set(node.port(), "uncorrectable_errors", 300);
    }),
    ("training", None, |node| {
        node.port().go_down(2);
        node.port().physical_state = PhysicalState::TRAINING;
    }),
    ("init", None, |node| {
        (node.port().state, node.port().lid) = (PortState::INIT, 0);
        node.port().cable = Some(SimulatedCable::copper("C1"));
    }),
    ("manager", None, |node| {
        (node.port().runs_manager, node.port().p_keys[2]) = (true, 0xffff);
        node.jobs.insert(4242);
    }),
    ("bad-files", Some(Source::Sysfs), |node| {
        let files = ["DcRcvFlits", "TxPktVL1", "tempsense", "current_link_speed", "RcTimeOut"];
        node.broken_files = files.map(|file| (file.to_owned(), Err(5))).into();
    }),
    ("cn5000", None, |node| {
        node.adapters[0] = SimulatedAdapter::cn5000(0);
        let port = node.port();
        for (name, count) in
            [("transmit_bytes", 2_048_000), ("transmit_packets", 2000), ("receive_packets", 7)]
        {
            set(port, name, count);
            port.vl_counts.entry(1).or_default()[CounterId::named(name)] = count;
        }
    }),
    ("infiniband", None, |node| {
        let mut adapter = SimulatedAdapter::infiniband(0);
        adapter.ports[0].counts = node.port().counts;
        node.adapters.push(adapter);
    }),
    ("no-adapter", None, |node| node.adapters.clear()),
];

fn node(change: Change) -> SimulatedNode {
    node_where(|node| {
        let port = node.port();
        for (index, id) in (1..).zip(CounterId::all().filter(|id| id.is_traffic)) {
            port.counts[id] = 1000 * index;
            port.vl_counts.entry(1).or_default()[id] = 10 * index;
        }
        change(node);
    })
}

/// Without what depends on this process, on chance or on how often something was tried.
fn steady_lines(exposition: &str) -> BTreeSet<String> {
    let varying = [
        "process_",
        "duration_",
        "\"omnipath-exporter\"",
        "build_info",
        "queries_total",
        "quality_seconds",
    ];
    let steady = |line: &str| match line.rsplit_once(' ') {
        _ if line.starts_with('#') => line.to_owned(),
        Some((series, _)) if series.contains("build_info") => "omnipath_exporter_build_info".into(),
        Some((series, _))
            if !series.contains("slurmd") && varying.iter().any(|it| series.contains(it)) =>
        {
            format!("{series} *")
        }
        Some((series, count)) if series.contains("collector_errors") && count != "0" => {
            format!("{series} >0")
        }
        _ => line.to_owned(),
    };
    exposition.lines().map(steady).collect()
}

fn differences(from: &BTreeSet<String>, to: &BTreeSet<String>) -> String {
    let is_shown = |line: &&String| from.is_empty() || !line.starts_with('#');
    let lost = from.difference(to).filter(is_shown).map(|line| format!("-{line}\n"));
    lost.chain(to.difference(from).filter(is_shown).map(|line| format!("+{line}\n"))).collect()
}

#[tokio::test(start_paused = true)]
async fn every_scene_gives_its_golden_output() {
    let mut healthy = None;
    for (name, source, change) in SCENES {
        let settings =
            || Settings { source, collectors: collectors::ALL.to_vec(), ..Settings::default() };
        let environment = || Simulator::new(node(change)).environment();
        let scrape =
            steady_lines(&Rig::with(node(change), settings()).scrape_after(602).await.text);
        let dump = steady_lines(&dump::run(environment(), settings(), &Default::default()).await);
        let report = status::run(environment(), settings(), &Default::default(), true).await;
        let verdict = check::run(environment(), settings(), &Default::default()).await;

        let (usual_scrape, usual_dump) =
            healthy.clone().unwrap_or((BTreeSet::new(), scrape.clone()));
        let json: serde_json::Value = serde_json::from_str(&report.to_json()).unwrap();
        let text = format!(
            "== check\n{verdict}\n== status\n{}== status --json\n{json}\n== scrape\n{}== dump\n{}",
            anstream::adapter::strip_str(&report.to_screen()),
            differences(&usual_scrape, &scrape),
            differences(&usual_dump, &dump),
        );
        assert_current(&format!("tests/daemon/golden/{name}.txt"), &text);
        healthy.get_or_insert((scrape, dump));
    }
}
