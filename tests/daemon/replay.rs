//! `status` and `check` on a capture.

use std::fs;

use omnipath_exporter::commands::capture;
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::Simulator;

use crate::program::Tree;
use crate::rig::node_where;

fn replayed(tar: &[u8], command: &[&str]) -> (i32, String) {
    let tree = Tree::empty();
    fs::write(tree.path("node.tar"), tar).unwrap();
    let output = tree.run(&[command, &["--replay=node.tar"]].concat());
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

async fn degraded() -> Vec<u8> {
    let node = node_where(|node| {
        (node.port().quality, node.port().receive_lanes) = (2, 3);
        node.adapters[0].file_mode = Some(0o600);
    });
    capture::run(Simulator::new(node).environment(), Settings::default()).await.unwrap()
}

#[tokio::test]
async fn they_see_link_quality_lanes_and_the_cable_but_no_rate() {
    let tar = degraded().await;
    let (status, line) = replayed(&tar, &["check"]);
    assert!(
        status == 2 && line.contains("quality is 2 of 5; hfi1_0 port 1: a lane is lost"),
        "{line}"
    );
    let (_, screen) = replayed(&tar, &["status"]);
    for part in
        ["serial ANON0001", "38 °C", "0x8001, 0x7fff", "has mode 600", "Port            unknown"]
    {
        assert!(screen.contains(part), "no {part} in:\n{screen}");
    }
}

#[tokio::test]
async fn what_is_no_whole_capture_is_refused() {
    let tar = degraded().await;
    for bytes in [&b""[..], &[0; 2048], b"text", &tar[..tar.len() / 1024 * 512]] {
        for (command, status) in [("check", 3), ("status", 1)] {
            let (found, text) = replayed(bytes, &[command]);
            assert!(found == status && text.contains("cannot replay node.tar"), "{text}");
        }
    }
}

#[test]
fn a_capture_from_version_0_2_is_judged_whole() {
    let mut tar = Vec::new();
    let packed = include_bytes!("recorded/capture-version-1.tar.gz");
    std::io::Read::read_to_end(&mut flate2::read::GzDecoder::new(&packed[..]), &mut tar).unwrap();
    let expected = "Omni-Path OK: 1 of 1 ports Active, link quality 5\n";
    assert_eq!(replayed(&tar, &["check"]), (0, expected.to_owned()));
    assert!(!replayed(&tar, &["status"]).1.contains("psm2"));
}
