//! `status` on a terminal, `dump` through node_exporter, and `capture` played back on the host.

use omnipath_exporter::model::Source;

use crate::harness::{Node, PATIENCE, host_address};
use crate::support::capture::{Capture, assert_holds_none_of, assert_same_values, spellings};
use crate::support::{Exposition, eventually, get};

const TEXTFILE: &str = "/run/omnipath-exporter/omnipath.prom";

fn on_a_terminal(command: &str) -> String {
    format!("TERM=xterm script -qec '{command}' /dev/null")
}

#[test]
fn status_has_colour_on_a_terminal_unless_asked_not_to() {
    let node = Node::new();
    node.chip("set lqi=2");
    let coloured = node.run(&on_a_terminal("omnipath-exporter status"));
    assert!(coloured.contains("\x1b[31m2 of 5"), "{coloured}");
    let plain = node.run(&on_a_terminal("NO_COLOR=1 omnipath-exporter status"));
    assert!(plain.contains("2 of 5") && !plain.contains('\x1b'), "{plain}");
    node.tally().assert_only_gets();
}

#[test]
fn node_exporter_serves_what_the_timer_writes() {
    let node = Node::new();
    node.chip("set lqi=4");
    let units = "omnipath-exporter-dump.service omnipath-exporter-dump.timer";
    assert_eq!(node.run(&format!("systemd-analyze verify {units} 2>&1")), "");
    node.run("systemctl start omnipath-exporter-dump.timer");
    let is_written = || node.attempt(&format!("test -e {TEXTFILE}")).status == 0;
    eventually("the first dump", PATIENCE, || is_written().then_some(()));

    // The daemon and the timer's service share the directory, and each ends without taking it away.
    node.start(&[]).stop();
    node.run(&format!(
        "ln -sf {TEXTFILE} /var/lib/prometheus/node-exporter/
        systemctl start prometheus-node-exporter"
    ));
    let url = format!("http://{}/metrics", host_address(9100));
    let scrape = Exposition::parse(&eventually("node_exporter", PATIENCE, || get(&url).ok()));
    node.run("rm /var/lib/prometheus/node-exporter/omnipath.prom");

    assert_eq!(scrape.value("node_textfile_scrape_error"), Some(0.0));
    assert_eq!(scrape.value("port_link_quality"), Some(4.0));
    assert_eq!(scrape.label("port_source_info", "source"), Some("mad"));
    let written = Exposition::parse(&node.run(&format!("cat {TEXTFILE}")));
    let served = scrape.samples.iter().filter(|it| it.name.starts_with("omnipath_"));
    assert_eq!(served.count(), written.samples.len());
    let log = node.run(
        "journalctl --sync
        journalctl -o cat _SYSTEMD_INVOCATION_ID=$(systemctl show --value -p InvocationID prometheus-node-exporter)",
    );
    assert!(log.contains("Listening on") && !log.contains("level=error"), "{log}");
}

fn capture(node: &Node, flags: &str) -> Vec<u8> {
    let hex = node.run(&format!("omnipath-exporter capture {flags} | basenc --base16 -w 0"));
    let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
    (0..hex.len()).step_by(2).map(byte).collect()
}

#[tokio::test]
async fn a_capture_gives_the_same_values_on_the_host_and_none_of_the_originals() {
    const M_KEY: u64 = 0x5ec2_e75e_c2e7_5ec2;
    let node = Node::new();
    node.start_slurmd("64K");
    node.run(&format!(
        "hfi-chip load 2
        hfi-chip sweep mkey={M_KEY} lqi=3 rx_lanes=3
        hfi-chip fill
        hfi-chip -d 1 cable absent; hfi-chip -d 1 cable copper; hfi-chip -d 1 await ACTIVE
        echo -n 'node042.example.org hfi1_0' >/sys/class/infiniband/hfi1_0/node_desc"
    ));
    let dump = |source| {
        Exposition::parse(&node.run(&format!(
            "omnipath-exporter dump --source={source} --path.run=$(mktemp -dp /run/test)"
        )))
    };
    let mut originals = spellings(M_KEY);
    originals.extend([b"node042".into(), b"example.org".into()]);
    for (label, value) in dump(Source::Mad).samples.iter().flat_map(|sample| &sample.labels) {
        if label.ends_with("_guid") && !value.is_empty() {
            originals.extend(spellings(u64::from_str_radix(&value[2..], 16).unwrap()));
        } else if label == "serial_number" || label == "node_description" {
            originals.push(value.trim_start_matches("0x").into());
        }
    }
    assert!(
        originals.contains(&b"MOD00000".into())
            && originals.contains(&b"0011:7501:0167:0c20".into())
    );

    let tar = capture(&node, "");
    assert_holds_none_of(&tar, originals.clone());
    for source in [Source::Mad, Source::Sysfs] {
        assert_same_values(&dump(source), &Capture::unpack(&tar).scrape(source).await);
    }
    // With two adapters the tool runs with its trace on.
    let through_the_tool = capture(&node, "--source=opapmaquery");
    assert_holds_none_of(&through_the_tool, originals);
    let replayed = Capture::unpack(&through_the_tool).scrape(Source::Opapmaquery).await;
    assert_same_values(&dump(Source::Opapmaquery), &replayed);
}

#[test]
fn capture_writes_a_plain_tar_but_not_to_a_terminal() {
    let node = Node::new();
    let refused = node.attempt(&on_a_terminal("omnipath-exporter capture"));
    assert!(refused.status == 1 && refused.stdout.contains("--output"), "{refused:?}");
    let verdict = node.run(
        "cd /run/test
        omnipath-exporter capture --output node.tar
        tar xf node.tar 2>&1
        hfi-chip unload
        omnipath-exporter check --source=sysfs --path.sysfs=sys --ignore=no-driver",
    );
    assert_eq!(verdict, "Omni-Path OK: 1 of 1 ports Active\n");
}
