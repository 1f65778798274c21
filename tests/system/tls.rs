//! One web configuration for the exporter and for node_exporter, with Prometheus as the client.

use serde_json::{Value, json};

use crate::authority::Authority;
use crate::harness::{Node, PATIENCE, host_address};
use crate::support::{Prometheus, eventually};

const CONFIG: &str = "tls_server_config:
  cert_file: node.crt
  key_file: node.key
  client_auth_type: RequireAndVerifyClientCert
  client_ca_file: ca.crt
http_server_config:
  headers:
    X-Content-Type-Options: nosniff
basic_auth_users:
  prometheus: ";

#[test]
fn prometheus_needs_its_certificate_and_its_password_for_both_exporters() {
    let authority = Authority::new();
    let (server, client) = (authority.issue("127.0.0.1"), authority.issue("prometheus"));
    let node = Node::new();
    let hash = bcrypt::hash("right", 4).unwrap();
    node.write("/run/test/web.yml", &format!("{CONFIG}{hash}\n"));
    node.write("/run/test/ca.crt", &authority.certificate());
    node.write("/run/test/node.crt", &server.certificate);
    node.write("/run/test/node.key", &server.key);
    let exporter = node.start(&["WEB_CONFIG_FILE=/run/test/web.yml"]);
    node.run(
        "systemd-run -q --collect -u test-node-exporter prometheus-node-exporter \
        --collector.disable-defaults --web.config.file=/run/test/web.yml",
    );

    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, content: &str| {
        std::fs::write(folder.path().join(name), content).unwrap();
        folder.path().join(name)
    };
    let anonymous = json!({"ca_file": file("ca", &authority.certificate())});
    let mut identified = anonymous.clone();
    identified["cert_file"] = json!(file("cert", &client.certificate));
    identified["key_file"] = json!(file("key", &client.key));
    let job = |name: &str, password: &str, tls: &Value| {
        json!({
            "job_name": name, "scheme": "https", "tls_config": tls,
            "basic_auth": {"username": "prometheus", "password": password},
            "static_configs": [{"targets": [exporter.address, host_address(9100)]}],
        })
    };
    let jobs = [
        job("right", "right", &identified),
        job("wrong password", "wrong", &identified),
        job("no certificate", "right", &anonymous),
    ];
    let config = json!({"global": {"scrape_interval": "3s"}, "scrape_configs": jobs});
    let prometheus = Prometheus::start(&config.to_string());

    prometheus.wait_for(r#"sum(up{job="right"}) == 2"#);
    prometheus.wait_for(r#"omnipath_port_link_quality{job="right"} == 5"#);
    for (job, reason) in [("wrong password", "401"), ("no certificate", "certificate")] {
        eventually(&format!("both to refuse {job}"), PATIENCE, || {
            let reply = prometheus.api("targets", &[]);
            let refused = reply["activeTargets"].as_array()?.iter().filter(|target| {
                target["scrapePool"] == job && target["lastError"].to_string().contains(reason)
            });
            (refused.count() == 2).then_some(())
        });
    }
    assert!(prometheus.query(r#"max_over_time(up{job!="right"}[1h]) > 0"#).is_empty());
}
