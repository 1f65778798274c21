//! `capture`: it keeps every value, and nothing that tells whose node it was.

use std::fs;

use omnipath_exporter::commands::{capture, dump};
use omnipath_exporter::model::Source;
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{SimulatedAdapter, SimulatedNode, Simulator};
use omnipath_exporter::source::Environment;

use crate::program::{Tree, program};
use crate::rig::{SOURCES, node_where, set};
use crate::support::Exposition;
use crate::support::capture::{Capture, assert_holds_none_of, assert_same_values, spellings};

const M_KEY: u64 = 0x5ec2_e75e_c2e7_5ec2;

fn environment(node: &SimulatedNode) -> Environment {
    Simulator::new(node.clone()).environment()
}

fn from(source: Source) -> Settings {
    Settings { source: Some(source), ..Settings::default() }
}

async fn tar_of(node: &SimulatedNode) -> Vec<u8> {
    capture::run(environment(node), Settings::default()).await.unwrap()
}

#[tokio::test(start_paused = true)]
async fn a_capture_gives_the_values_of_its_node_through_each_source() {
    let node = node_where(|node| {
        set(node.port(), "transmit_bytes", 1 << 40);
        set(node.port(), "receive_errors", 7);
        (node.port().quality, node.port().receive_lanes) = (3, 3);
        node.driverless.push("0000:86:00.0".to_owned());
    });
    for source in SOURCES {
        let tar = capture::run(environment(&node), from(source)).await.unwrap();
        let original = Exposition::parse(
            &dump::run(environment(&node), from(source), &Default::default()).await,
        );
        assert_same_values(&original, &Capture::unpack(&tar).scrape(source).await);
    }
}

#[tokio::test(start_paused = true)]
async fn no_guid_serial_host_name_or_key_is_left() {
    let node = node_where(|node| {
        node.adapters.push(SimulatedAdapter::cn5000(1));
        node.adapters[0].name = format!("opx{:016x}", node.adapters[0].guid);
        node.adapters[0].node_description = "rack 7 node042.example.org".to_owned();
        node.port().m_key = M_KEY;
    });
    let tar = tar_of(&node).await;
    let (first, second) = (&node.adapters[0], &node.adapters[1]);
    let numbers = [first.guid, second.guid, first.ports[0].neighbor_guid, M_KEY];
    assert_holds_none_of(&tar, numbers.into_iter().flat_map(spellings));
    assert_holds_none_of(&tar, ["node042", "rack", "SIM0000", "de0000", "de0001"].map(Vec::from));

    // Both are cabled to one switch, and a port has the GUID of its adapter, as does this name.
    let scrape = Capture::unpack(&tar).scrape(Source::Mad).await;
    let neighbors = scrape.select("port_neighbor_info");
    assert_eq!(neighbors[0].labels["neighbor_guid"], neighbors[1].labels["neighbor_guid"]);
    let cables = scrape.select("cable_info");
    assert_ne!(cables[0].labels["serial_number"], cables[1].labels["serial_number"]);
    let renamed = &scrape.select("device_info")[1].labels;
    assert_eq!(renamed["device"], renamed["node_guid"].replace("0x", "opx"));
    let port = format!(r#"port_info{{device="{}"}}"#, renamed["device"]);
    assert_eq!(scrape.label(&port, "port_guid"), Some(&*renamed["node_guid"]));
}

#[tokio::test(start_paused = true)]
async fn what_could_not_be_read_or_understood_is_named_and_not_quoted() {
    let node = node_where(|node| {
        node.denies_umad = true;
        node.broken_files.insert("tempsense".to_owned(), Err(5));
        node.broken_files.insert("node_guid".to_owned(), Ok(b"0011-7501-01de-0000".into()));
    });
    let tar = tar_of(&node).await;
    assert_holds_none_of(&tar, [b"01de".into()]);
    let summary = fs::read_to_string(Capture::unpack(&tar).path("capture.txt")).unwrap();
    assert!(summary.contains("replies/umad0/PortInfo: permission denied"), "{summary}");
    assert!(summary.contains("hfi1_0/tempsense: Input/output error"), "{summary}");
}

#[test]
fn the_program_leaves_out_other_processes_and_where_it_read() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    fs::create_dir(tree.path("proc/77")).unwrap();
    fs::write(tree.path("proc/77/comm"), "secret-project\n").unwrap();
    let output = program().arg("capture").args(tree.flags()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let place = tree.path("").file_name().unwrap().as_encoded_bytes().to_vec();
    assert_holds_none_of(&output.stdout, [b"secret-project".into(), place]);

    let capture = Capture::unpack(&output.stdout);
    let paths = [("sysfs", "sys"), ("procfs", "proc"), ("dev", "dev"), ("run", "run")];
    fs::rename(tree.path("dev"), capture.path("dev")).unwrap();
    std::os::unix::fs::symlink(capture.path("dev"), tree.path("dev")).unwrap();
    let flags =
        paths.map(|(flag, below)| format!("--path.{flag}={}", capture.path(below).display()));
    let dump = |flags: &[String]| {
        let output = program().args(["dump", "--source=sysfs"]).args(flags).output().unwrap();
        Exposition::parse(&String::from_utf8(output.stdout).unwrap())
    };
    assert_same_values(&dump(&tree.flags()), &dump(&flags));
}

#[tokio::test(start_paused = true)]
async fn no_name_that_a_site_gave_and_none_of_the_vendors_own_bytes_is_left() {
    let node = node_where(|node| {
        node.adapters.push(SimulatedAdapter::new(1));
        node.adapters[0].name = "rail0_node042".to_owned();
        node.port().cable.as_mut().unwrap().vendor_bytes = b'#';
    });
    for source in SOURCES {
        let tar = capture::run(environment(&node), from(source)).await.unwrap();
        assert_holds_none_of(&tar, ["node042", "##"].map(Vec::from));
        let scrape = Capture::unpack(&tar).scrape(source).await;
        assert_eq!(scrape.sources().len(), 2, "{source}");
        assert_eq!(scrape.select("ipoib_info").len(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn a_capture_from_version_0_2_still_opens_whole() {
    let mut tar = Vec::new();
    let packed = include_bytes!("recorded/capture-version-1.tar.gz");
    std::io::Read::read_to_end(&mut flate2::read::GzDecoder::new(&packed[..]), &mut tar).unwrap();
    let capture = Capture::unpack(&tar);
    let scrape = capture.scrape(Source::Mad).await;
    assert_eq!(scrape.value("port_transmit_bytes_total"), Some(61_621_712.0));
    assert_eq!(scrape.value("port_engine_transmit_bytes_total"), Some(0.0));
    assert_eq!(
        scrape.value(r#"process_memlock_limit_bytes{process="slurmd"}"#),
        Some(f64::INFINITY)
    );
    assert_eq!(scrape.value("port_link_quality"), Some(5.0));
    assert_eq!(scrape.value("cable_temperature_celsius"), Some(38.5));
    assert_eq!(scrape.label("cable_info", "serial_number"), Some("ANON0001"));

    let mut check = program();
    check.args(["check", "--source=sysfs", "--path.sysfs=sys", "--path.procfs=proc"]);
    let verdict = check.current_dir(capture.path("")).output().unwrap().stdout;
    assert_eq!(verdict, b"Omni-Path OK: 1 of 1 ports Active\n");
}
