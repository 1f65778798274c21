//! The settings file, as people write it, and its rank below the environment and the flags.

use std::fs;
use std::process::Command;

use omnipath_exporter::simulator::SimulatedNode;

use crate::program::{Daemon, Tree, program};
use crate::support::get;

fn with_file(tree: &Tree, content: impl AsRef<[u8]>) -> Command {
    fs::write(tree.path("settings"), content).unwrap();
    let mut command = program();
    command.arg("--config.file=settings").args(tree.flags()).current_dir(tree.path(""));
    command
}

fn one_adapter() -> Tree {
    Tree::of(SimulatedNode::with_adapters(1))
}

#[test]
fn no_way_to_ask_for_a_password_leaves_the_port_open() {
    let tree = Tree::empty();
    let users = format!("basic_auth_users:\n  alice: {}", bcrypt::hash("one", 4).unwrap());
    fs::write(tree.path("web.yml"), users).unwrap();
    let line = "OMNIPATH_EXPORTER_WEB_CONFIG_FILE=web.yml";
    let texts = [
        r#"ARGS="--log.level=info --web.config.file=web.yml""#.to_owned(),
        "OPTIONS=--web.config.file web.yml".to_owned(),
        "--web.config.file=web.yml".to_owned(),
        format!("export {line}"),
        format!("\u{feff}{line}\r\n"),
        format!("# old Mac\r{line}\r"),
        format!("  {} # it's new", line.to_lowercase().replace('=', " = ")),
        format!("{line}\nOMNIPATH_EXPORTER_WEB_CONFIG_FILE=\nARGS=\"\""),
    ];
    let latin_1 = [&b"# J\xfcrgen\n"[..], line.as_bytes()].concat();
    let utf_16 = format!("\u{feff}{line}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in texts.map(String::into_bytes).into_iter().chain([latin_1, utf_16]) {
        let daemon = Daemon::start(&mut with_file(&tree, &content));
        let answer = get(&daemon.url("/metrics"));
        assert!(matches!(answer, Err(ureq::Error::StatusCode(401))), "{}", content.escape_ascii());
    }
}

#[test]
fn what_is_ambiguous_stops_the_start_with_its_line_and_the_nearest_name() {
    let (tree, nearest) = (Tree::empty(), "nearest is OMNIPATH_EXPORTER_WEB_CONFIG_FILE");
    for (line, cause) in [
        ("OMNIPATH_EXPORTER_WEB_CONFIG=web.yml", nearest),
        ("OMNIPTH_EXPORTR_WEB_CONFIG_FILE=w", nearest),
        ("WEB_CONFIG_FILE=w", nearest),
        ("SOURCE=mad", "nearest is OMNIPATH_EXPORTER_SOURCE"),
        ("ARGS=--web.confg.file=w", "'--web.config.file'"),
        ("ARGS=\"$ARGS --demo\"", "'$ARGS'"),
        ("OMNIPATH_EXPORTER_SOURCE=mda", "auto, mad, opapmaquery, sysfs"),
        ("OMNIPATH_EXPORTER_SOURCE: mad", "NAME=value"),
        ("OMNIPATH_EXPORTER_SOURCE=\"mad", "quote"),
        ("OMNIPATH_EXPORTER_POLL_INTERVAL=10ms", "between 100ms and 24h"),
        ("OMNIPATH_EXPORTER_CONFIG_FILE=other", "cannot name another"),
    ] {
        let content = format!("# A comment\n\n{line}\n");
        let output = with_file(&tree, &content).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), message.lines().count()), (Some(2), 1), "{message}");
        assert!(message.contains("settings, line 3: ") && message.contains(cause), "{message}");
        let verdict = with_file(&tree, &content).arg("check").output().unwrap();
        assert_eq!(verdict.status.code(), Some(3), "{line}");
    }
}

#[test]
fn a_file_that_was_named_must_be_there_and_of_a_sane_size() {
    for (file, cause) in [("/no/such/file", "No such file"), ("/dev/zero", "larger than 1 MiB")] {
        let output = program().args(["--demo", "--config.file", file]).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_slip_in_the_environment_stops_the_start_and_a_strangers_variable_does_not() {
    let mut slip = program();
    let output =
        slip.arg("--demo").env("OMNIPATH_EXPORTER_WEB_CONFIG", "web.yml").output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    let daemon = Daemon::start(program().arg("--demo").env("OMNIPATH_EXPORTER_SERVICE_HOST", "a"));
    daemon.wait_for_log("OMNIPATH_EXPORTER_SERVICE_HOST is no setting");
}

#[test]
fn flags_beat_the_environment_which_beats_the_file() {
    let tree = one_adapter();
    let file = "OMNIPATH_EXPORTER_SOURCE=Mad\r\nOMNIPATH_EXPORTER_NO_COLLECTOR_PCIE=yes\r\n\
        ARGS='--no-collector.ipoib --no-collector.device --collector.slurm'";
    let mut command = with_file(&tree, file);
    command
        .env("OMNIPATH_EXPORTER_COLLECTOR_IPOIB", "true")
        .env("OMNIPATH_EXPORTER_SOURCE", "sysfs");
    command.env("OMNIPATH_EXPORTER_COLLECTOR_DEVICE", "false").arg("--collector.device");
    let scrape = Daemon::start(&mut command).scrape();
    let is_on =
        |name| scrape.value(&format!(r#"collector_success{{collector="{name}"}}"#)).is_some();
    assert_eq!(["pcie", "ipoib", "device", "slurm"].map(is_on), [false, true, true, true]);
    assert_eq!(scrape.sources(), ["sysfs"]);
}

#[test]
fn the_commands_judge_by_the_file() {
    let tree = one_adapter();
    let status = |file: &str, flags: &[&str]| {
        with_file(&tree, file).arg("check").args(flags).output().unwrap().status.code().unwrap()
    };
    let expecting = "OMNIPATH_EXPORTER_SOURCE=sysfs\nOMNIPATH_EXPORTER_EXPECT_PORTS=2\n";
    assert_eq!(status("", &[]), 3);
    assert_eq!(status(expecting, &[]), 2);
    assert_eq!(status(expecting, &["--expect-ports=1"]), 0);
    assert_eq!(
        status(&format!("{expecting}OMNIPATH_EXPORTER_IGNORE=flapping, Too-Few-Ports,"), &[]),
        0
    );
}

#[test]
fn the_file_makes_no_typed_command_write_a_file_or_cross_the_fabric() {
    let tree = one_adapter();
    let file = "OMNIPATH_EXPORTER_OUTPUT=out\nARGS='--demo --collector.fabric-manager'";
    let run = |words: &[&str]| with_file(&tree, file).args(words).output().unwrap().stdout;
    for command in ["dump", "capture"] {
        assert!(!run(&[command]).is_empty() && !tree.path("out").exists(), "{command}");
    }
    let has_asked = |words| String::from_utf8(run(words)).unwrap().contains("edge01");
    assert!(!has_asked(&["status"]) && has_asked(&["status", "--collector.fabric-manager"]));
    assert!(run(&["dump", "--timer"]).is_empty() && tree.path("out").exists());
}

#[test]
fn a_commands_help_leaves_out_the_daemons_flags_which_it_still_accepts() {
    for command in ["status", "check", "dump", "capture"] {
        let help = String::from_utf8(program().args([command, "--help"]).output().unwrap().stdout);
        let help = help.unwrap();
        assert!(help.contains("--source") && !help.contains("--web.") && !help.contains("--poll"));
    }
    assert!(one_adapter().run(&["dump", "--poll.interval=1s"]).status.success());
}

#[test]
fn a_file_for_version_0_2_still_works_with_its_path_and_time_zone() {
    let tree = one_adapter();
    fs::write(tree.path("report"), crate::decoders::REPORT).unwrap();
    tree.add_useless_umad();
    tree.set_tool(r#"[ "$TZ" = Europe/Berlin ] && cat report"#);
    let old = include_str!("recorded/settings-version-1").replace("#OMNIPATH", "OMNIPATH");
    let root = tree.path("").display().to_string();
    fs::write(tree.path("settings"), format!("{old}PATH={root}:/usr/bin:/bin\nTZ=Europe/Berlin\n"))
        .unwrap();
    let flags = tree.flags().into_iter().filter(|flag| !flag.starts_with("--path.opapmaquery"));
    let daemon =
        Daemon::start(program().args(flags).arg("--config.file").arg(tree.path("settings")));
    assert_eq!(daemon.scrape().sources(), ["opapmaquery"]);
}
