//! The ways in other than a plain scrape, each alone. These have no peer.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::server::{EXPORTER, Server};
use crate::tree::Tree;

const SCRAPES: u32 = 20;
const RUNS: u32 = 5;

pub fn measure() {
    for adapters in [2, 12] {
        println!("  {adapters} adapters");
        let tree = Tree::new(adapters);
        let tls = format!("--web.config.file={}", web_configuration(&tree));
        let opt_in = ["--collector.fabric-manager", "--collector.slurm", "--collector.infiniband"];
        scrapes(&tree, "gzip", "http", &[], &["--compressed"]);
        scrapes(&tree, "no gzip", "http", &[], &[]);
        scrapes(&tree, "TLS", "https", &[&tls], &["--compressed", "--insecure"]);
        scrapes(&tree, "opt-in collectors", "http", &opt_in, &["--compressed"]);
        for command in ["dump", "status", "check"] {
            runs(&tree, command);
        }
    }
}

/// Runs the script beside this file in the lab, which it boots if need be.
pub fn in_lab() {
    let lab = |arguments: &[&str]| run(Command::new("tests/lab/lab").args(arguments));
    lab(&["up"]);
    lab(&["put", EXPORTER, "/root/bench/"]);
    lab(&["put", "benches/cost/in-lab", "/root/bench/"]);
    lab(&["run", "/root/bench/in-lab"]);
}

fn scrapes(tree: &Tree, what: &str, scheme: &str, flags: &[&str], curl_flags: &[&str]) {
    let server = Server::ours(tree, flags);
    let curl = |count: u32| {
        let url = format!("{scheme}://{}/metrics?[1-{count}]", server.address);
        let mut curl = Command::new("curl");
        run(curl
            .args(["-sf", "--noproxy", "*", "--rate", "4/s", &url])
            .args(curl_flags)
            .stdout(Stdio::null()));
    };
    curl(3);
    let before = server.usage();
    curl(SCRAPES);
    let usage = server.usage().since(&before);
    let milliseconds = (usage.cpu / SCRAPES).as_secs_f64() * 1e3;
    println!(
        "    {what:18}{milliseconds:8.2} ms of CPU a scrape, {:.1} MiB",
        usage.resident_kib as f64 / 1024.0
    );
}

fn runs(tree: &Tree, subcommand: &str) {
    let mut command = Command::new(EXPORTER);
    command.args([subcommand, "--source=sysfs", "--path.sysfs"]).arg(tree.path("sys"));
    command.arg("--path.run").arg(tree.path("run")).stdout(Stdio::null());
    let started = Instant::now();
    (0..RUNS).for_each(|_| run(&mut command));
    println!(
        "    {subcommand:18}{:8.2} ms from start to exit",
        (started.elapsed() / RUNS).as_secs_f64() * 1e3
    );
}

fn web_configuration(tree: &Tree) -> String {
    let mut openssl = Command::new("openssl");
    openssl.args([
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=bench",
        "-keyout",
        "key.pem",
        "-out",
        "cert.pem",
    ]);
    run(openssl.current_dir(tree.path("")).stderr(Stdio::null()));
    fs::write(
        tree.path("web.yml"),
        "tls_server_config: {cert_file: cert.pem, key_file: key.pem}\n",
    )
    .unwrap();
    tree.path("web.yml").display().to_string()
}

fn run(command: &mut Command) {
    assert!(command.status().is_ok_and(|status| status.success()), "{command:?} failed");
}
