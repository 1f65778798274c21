//! `status`, as a screen and as JSON.

use std::time::Duration;

use omnipath_exporter::commands::status::{self, Report};
use omnipath_exporter::model::CounterId;
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{SimulatedAdapter, SimulatedNode, Simulator};
use serde_json::{Value, json};

use crate::program::{Tree, program};
use crate::rig::{node_where, set};

async fn report_of(simulator: &Simulator) -> Report {
    status::run(simulator.environment(), Settings::default(), &Default::default(), true).await
}

async fn screen(node: SimulatedNode) -> String {
    let coloured = report_of(&Simulator::new(node)).await.to_screen();
    anstream::adapter::strip_str(&coloured).to_string()
}

async fn json_of(simulator: &Simulator) -> Value {
    serde_json::from_str(&report_of(simulator).await.to_json()).unwrap()
}

fn degraded() -> SimulatedNode {
    node_where(|node| {
        node.adapters[0].node_description = "node042 hfi1_0".to_owned();
        let port = node.port();
        (port.quality, port.receive_lanes) = (3, 3);
        set(port, "local_link_integrity_errors", 5210);
        port.set_traffic(0, 6.1e9, 5.4e9, 3e7);
        port.set_traffic(1, 1.9e9, 3.2e9, 7.6e7);
    })
}

#[tokio::test(start_paused = true)]
async fn the_readme_shows_the_real_screen() {
    let screen = screen(degraded()).await;
    assert!(include_str!("../../README.md").contains(&screen), "the README should show:\n{screen}");
    assert!(screen.lines().all(|line| line.chars().count() <= 80));
}

#[tokio::test(start_paused = true)]
async fn json_has_rates_errors_and_findings() {
    let report = json_of(&Simulator::new(degraded())).await;
    let port = &report["adapters"][0]["ports"][0];
    assert_eq!(report["health"], "warning");
    assert_eq!(report["findings"][1]["kind"], "lane-lost");
    assert_eq!(port["capacity_bytes_per_second"], 9_375_000_000_u64);
    assert_eq!(port["rates"]["transmit_bytes_per_second"], 8e9);
    assert_eq!(port["vls"][1]["rates"]["receive_bytes_per_second"], 3.2e9);
    assert_eq!(port["vls"][1]["rates"]["transmit_wait_flits_per_second"], 7.6e7);
    assert_eq!(port["errors"], json!({"LocalLinkIntegrityErrors": 5210}));
    assert_eq!(port["missing"], Value::Null);
}

#[tokio::test(start_paused = true)]
async fn a_clear_between_the_two_readings_gives_no_rate() {
    let simulator = Simulator::new(node_where(|node| set(node.port(), "transmit_bytes", 1 << 40)));
    let clear = async {
        tokio::time::sleep(Duration::from_millis(500)).await;
        simulator.change(|node| node.port().counts[CounterId::TRANSMIT_BYTES] = 5);
    };
    let (report, ()) = tokio::join!(json_of(&simulator), clear);
    let rates = &report["adapters"][0]["ports"][0]["rates"];
    assert_eq!(rates["transmit_bytes_per_second"], Value::Null);
    assert_eq!(rates["receive_bytes_per_second"], 0.0);
}

#[tokio::test(start_paused = true)]
async fn without_umad_it_shows_traffic_and_says_what_is_missing() {
    let screen = screen(SimulatedNode { denies_umad: true, ..degraded() }).await;
    for part in
        ["Quality      unknown", "8.0 GB/s", "link quality, lanes, neighbour, cable", "as root"]
    {
        assert!(screen.contains(part), "no {part} in:\n{screen}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_uncabled_port_is_shown_and_is_no_finding() {
    let screen = screen(node_where(|node| node.adapters[0] = SimulatedAdapter::cn5000(0))).await;
    assert!(screen.contains("Down, Offline\n  Cable        none\n"), "{screen}");
    assert!(screen.ends_with("No findings.\n"), "{screen}");
}

#[tokio::test(start_paused = true)]
async fn text_from_a_device_cannot_steer_the_terminal() {
    let simulator = Simulator::new(node_where(|node| {
        node.adapters[0].node_description = "a\x1b]0;title\x07\u{9b}2J\rb".to_owned();
        node.port().quality = 1;
        let cable = node.port().cable.as_mut().unwrap();
        (cable.vendor, cable.serial_number) = (b"\x1b[2J\x08x".into(), "\x1b[8m\n1".to_owned());
    }));
    let report = report_of(&simulator).await;
    let ours = ["\x1b[0m", "\x1b[1m", "\x1b[31m", "\x1b[32m", "\n"];
    for text in [report.to_screen(), report.to_json()] {
        let rest = ours.iter().fold(text, |text, code| text.replace(code, ""));
        assert!(rest.contains("[2J") && !rest.contains(char::is_control), "{rest:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn json_is_a_record_of_the_part() {
    let report = json_of(&Simulator::new(degraded())).await;
    let (adapter, port) = (&report["adapters"][0], &report["adapters"][0]["ports"][0]);
    assert_eq!([&report["time"], &report["host"]], ["1970-01-01T00:00:01Z", "simulated"]);
    assert_eq!(
        ["node_guid", "serial_number", "pci_address", "driver_version"].map(|key| &adapter[key]),
        ["0x0011750101de0000", "0x00de0000", "0000:18:00.0", "10.14.0.0"]
    );
    assert_eq!(
        [&port["port_guid"], &port["subnet_prefix"]],
        ["0x0011750101de0000", "0xfe80000000000000"]
    );
    assert_eq!(port["p_keys"], json!(["0x8001", "0x7fff"]));
}

#[tokio::test(start_paused = true)]
async fn brief_has_a_line_of_the_same_columns_for_each_port_or_for_none() {
    let mut node = degraded();
    node.adapters.push(SimulatedAdapter::cn5000(1));
    node.port().cable.as_mut().unwrap().serial_number = "A B".to_owned();
    let brief = report_of(&Simulator::new(node)).await.to_brief(true);
    let lines: Vec<_> =
        brief.lines().map(|it| Vec::from_iter(it.split_whitespace()).join(" ")).collect();
    assert_eq!(
        lines,
        [
            "HOST DEVICE PORT HEALTH STATE QUALITY GB/S NEIGHBOR CABLE FINDINGS",
            "simulated hfi1_0 1 warning Active 3 75 0x0011750102de0000/01 A_B link-quality-low,lane-lost",
            "simulated hfi1_1 1 healthy Down 0 - - - -",
            "simulated hfi1_1 2 healthy Active 5 400 0x0011750102de0000/02 SIM00001 -",
        ]
    );
    let none = Tree::empty().run(&["status", "--brief", "--no-header", "--expect-ports=1"]).stdout;
    let none = String::from_utf8(none).unwrap();
    assert_eq!(
        Vec::from_iter(none.split_whitespace().skip(1)).join(" "),
        "- - failure - - - - - no-active-port"
    );
}

#[test]
fn a_pipe_gets_no_colour_and_no_log() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    let mut status = program();
    let output =
        status.arg("status").args(tree.flags()).env_remove("CLICOLOR_FORCE").output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let screen = String::from_utf8(output.stdout).unwrap();
    assert!(screen.contains("Active, LinkUp") && !screen.contains('\x1b'), "{screen}");
}

#[tokio::test(start_paused = true)]
async fn error_counters_that_gave_no_value_are_named() {
    let node = node_where(|node| {
        node.denies_umad = true;
        node.broken_files.insert("DcFmCfgErr".into(), Ok("N/A".into()));
    });
    let report = json_of(&Simulator::new(node.clone())).await;
    assert_eq!(report["adapters"][0]["ports"][0]["unread_errors"], json!(["FMConfigErrors"]));
    assert!(screen(node).await.contains("unread: FMConfigErrors"));
}
