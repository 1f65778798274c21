//! What goes wrong around the daemon, and must neither stop it nor pass in silence.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use omnipath_exporter::simulator::SimulatedNode;
use rustix::process::{Pid, Signal, kill_process};

use crate::program::{Daemon, PATIENCE, Tree, program};
use crate::support::{Exposition, eventually, get};

#[test]
fn a_hangup_does_not_stop_it() {
    let mut daemon = Daemon::demo(&[]);
    kill_process(Pid::from_child(&daemon.child), Signal::HUP).unwrap();
    assert_eq!(daemon.scrape().value("devices"), Some(1.0));
    assert_eq!(daemon.child.try_wait().unwrap(), None);
}

#[test]
fn a_log_that_nobody_reads_stops_neither_scrapes_nor_the_exit() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    let (reader, mut writer) = std::io::pipe().unwrap();
    let mut command = program();
    command.args(tree.flags()).arg("--web.listen-address=127.0.0.1:0").stdout(Stdio::null());
    let child = command.stderr(writer.try_clone().unwrap()).spawn().unwrap();
    let mut child = std::mem::DropGuard::new(child, |mut child| _ = (child.kill(), child.wait()));
    let mut lines = BufReader::new(&reader).lines().map(Result::unwrap);
    let address =
        lines.find_map(|it| Some(it.split_once("listening on ")?.1.split(' ').next()?.to_owned()));
    let url = format!("http://{}/metrics", address.unwrap());
    // It blocks once the pipe is full, and ends with the reader.
    std::thread::spawn(move || while writer.write_all(b"x").is_ok() {});

    for round in 0..6 {
        let (text, value) = if round % 2 == 0 { ("garbage", None) } else { ("7", Some(7.0)) };
        tree.write("hfi1_0/hw_counters/DcRcvPkts", text);
        eventually("the change, which is logged", PATIENCE, || {
            let scrape = Exposition::parse(&get(&url).unwrap());
            (scrape.value("port_receive_packets_total") == value).then_some(())
        });
    }
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert!(eventually("the exit", PATIENCE, || child.try_wait().unwrap()).success());
}

#[test]
fn a_note_that_cannot_be_written_is_logged_once() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    fs::write(tree.path("run"), "a file, not a directory").unwrap();
    let daemon = tree.serve(&[]);
    for count in 1..=2 {
        daemon.scrape();
        tree.write("hfi1_0/ports/1/hw_counters/SwLinkDown,32", count.to_string());
        daemon.wait_for("port_link_downed_total", f64::from(count));
    }
    eventually("both link-downs", PATIENCE, || {
        (daemon.log_lines("went down").len() == 2).then_some(())
    });
    let warnings = daemon.log_lines("/run/history");
    assert!(matches!(&warnings[..], [line] if line.contains("cannot write")), "{warnings:?}");
}

#[test]
fn a_dump_that_fails_takes_the_last_one_away() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    tree.set_tool("kill -KILL $PPID");
    fs::write(tree.path("wrong"), "OMNIPATH_EXPORTER_SOURCE=mda").unwrap();
    for flag in ["--source=opapmaquery", "--config.file=wrong", "--source=mda"] {
        assert!(tree.run(&["dump", "--output=file", "--source=sysfs"]).status.success());
        assert!(tree.path("file").exists());
        assert!(!tree.run(&["dump", flag, "--output", "file"]).status.success());
        assert!(!tree.path("file").exists(), "{flag}");
    }
}
