//! VictoriaMetrics takes a counter's first value for growth, which Prometheus does not.

use std::net::TcpListener;
use std::process::{Command, Stdio};

use omnipath_exporter::model::CounterId;

use crate::support::pace::Pace;
use crate::support::shipped::{alerts, list, recording_rules, text};
use crate::support::{eventually, prometheus_api};
use crate::tools::Fleet;

#[test]
fn a_first_scrape_with_old_errors_and_link_downs_gives_no_finding_that_alerts() {
    let fleet = Fleet::start_with(1, Pace(30), |node| {
        node.port().counts[CounterId::LINK_DOWNED] = 7;
        node.port().counts[CounterId::named("receive_errors")] = 7;
    });
    let folder = tempfile::TempDir::new().unwrap();
    let jobs = serde_json::json!([{"job_name": "opa", "scrape_interval": "1s", "static_configs": fleet.targets()}]);
    std::fs::write(folder.path().join("scrape.yml"), format!("scrape_configs: {jobs}")).unwrap();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let mut command = Command::new("victoria-metrics");
    command.args([
        "-promscrape.config=scrape.yml",
        "-search.latencyOffset=1s",
        "-storageDataPath=data",
        "-httpListenAddr",
        &address,
    ]);
    let server = command
        .current_dir(&folder)
        .stderr(Stdio::null())
        .spawn()
        .expect("Debian's victoria-metrics");
    let _server = std::mem::DropGuard::new(server, |mut it| _ = it.kill().and_then(|()| it.wait()));
    let query = |expression: &str| {
        prometheus_api(&address, "query", &[("query", expression)])
            .map(|it| list(&it, "/result").to_vec())
    };
    eventually("a scrape", crate::PATIENCE, || {
        query("omnipath_health").ok().filter(|it| !it.is_empty())
    });

    let (records, alerts) = (recording_rules(), alerts());
    let found = query(text(&records[0], "/expr")).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|it| text(it, "/metric/finding"))), ["old-errors"]);
    for rule in &records {
        query(text(rule, "/expr")).unwrap();
    }
    // The records are not stored here, which that alert rightly says.
    for rule in alerts.iter().filter(|rule| rule["alert"] != "OmniPathRecordingRulesMissing") {
        assert_eq!(query(text(rule, "/expr")).unwrap().len(), 0, "{rule}");
    }
}
