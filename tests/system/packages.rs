//! The `.deb` that `packaging/build` has made. The `.rpm` has the same files and scripts.

use crate::harness::{Exporter, Node, Prometheus, SOURCES};
use crate::support::Exposition;
use crate::unit::can_open_umad;
use crate::vendor::counters;

pub const DEB: &str = "/run/test/package.deb";
const BEFORE_REMOVE: &str = "/var/lib/dpkg/info/omnipath-exporter.prerm";
const SETTINGS: &str = "/etc/default/omnipath-exporter";

pub fn node_with_the_package_at_hand() -> Node {
    let (root, version) = (env!("CARGO_MANIFEST_DIR"), env!("CARGO_PKG_VERSION"));
    let version = version.replace('-', "~");
    let package = format!("{root}/target/dist/omnipath-exporter_{version}-1_amd64.deb");
    assert!(std::fs::exists(&package).unwrap(), "run packaging/build first");
    let node = Node::bare();
    node.put(package, DEB);
    node
}

#[test]
fn it_installs_before_the_driver_and_survives_an_upgrade_until_it_is_removed() {
    let node = node_with_the_package_at_hand();
    node.run("hfi-chip unload; modprobe -ra rdma_ucm rdmavt ib_umad ib_uverbs");
    node.run(&format!("dpkg -i {DEB}; systemctl enable --now omnipath-exporter"));
    let exporter = Exporter::new(&node, "omnipath-exporter", 19315);
    assert_eq!(exporter.scrape().value("devices"), Some(0.0));

    node.chip("load");
    exporter.wait_for("port_link_quality", 5.0);
    let pid = exporter.property("MainPID");
    let status = node.run(&format!("cat /proc/{pid}/status"));
    assert!(!status.contains("Uid:\t0"), "{status}");
    assert!(status.contains("CapBnd:\t0000000000000000"), "{status}");
    assert!(!can_open_umad(&node, "nobody", "nogroup"));

    node.run(&format!(
        "echo OMNIPATH_EXPORTER_SOURCE=sysfs >>{SETTINGS}
        cd /run/test
        dpkg-deb --raw-extract {DEB} next
        sed -i '/^Version/s/-1$/-2/' next/DEBIAN/control
        dpkg-deb -Znone --build next next.deb
        dpkg -i next.deb"
    ));
    exporter.wait_for(r#"port_source_info{source="sysfs"}"#, 1.0);
    // As rpm calls it in an upgrade.
    node.run(&format!("{BEFORE_REMOVE} 1"));
    assert_eq!(exporter.property("UnitFileState"), "enabled");

    node.run("dpkg --remove omnipath-exporter");
    assert_eq!(exporter.property("ActiveState"), "inactive");
    assert_eq!(node.run("find /etc/systemd -name 'omnipath*'"), "");
    assert!(!can_open_umad(&node, "omnipath-exporter", "omnipath-exporter"));
}

#[test]
fn what_prometheus_gets_from_the_packaged_service_equals_opapmaquery_with_each_source() {
    let node = node_with_the_package_at_hand();
    node.run(&format!("dpkg -i {DEB}"));
    let prometheus =
        Prometheus::scraping(&[("package", Exporter::new(&node, "omnipath-exporter", 19315))]);
    for (seed, source) in SOURCES.into_iter().enumerate() {
        node.chip(&format!("fill {seed}"));
        let expected = counters::expected(&node, "hfi1_0", source);
        node.start(&[&format!("SOURCE={source}")]);
        prometheus.wait_for(&format!(r#"omnipath_port_source_info{{source="{source}"}}"#));
        let samples = prometheus.query(r#"{job="package"}"#);
        let differences = expected.differences(&Exposition { text: String::new(), samples });
        assert!(differences.is_empty(), "{source}: {differences:#?}");
    }
}

#[test]
fn a_running_node_grants_umad_at_once_and_a_read_only_root_is_enough() {
    let node = node_with_the_package_at_hand();
    node.run(&format!("dpkg -i {DEB}"));
    assert!(can_open_umad(&node, "omnipath-exporter", "omnipath-exporter"));
    let exporter = Exporter::new(&node, "omnipath-exporter", 19315);
    assert_eq!(exporter.property("ActiveState"), "inactive");

    node.run(
        "trap 'mount -o remount,bind,rw /; journalctl --flush' EXIT
        journalctl --relinquish-var
        mount -o remount,bind,ro /
        systemctl start omnipath-exporter
        curl -fs localhost:19315/metrics | grep '^omnipath_port_link_quality{.*} 5'",
    );

    // As rpm calls it in a removal.
    node.run(&format!("{BEFORE_REMOVE} 0"));
    assert_eq!(exporter.property("ActiveState"), "inactive");
}

#[test]
fn it_installs_in_a_chroot_and_leaves_the_host_alone() {
    let node = node_with_the_package_at_hand();
    let image = node.run(&format!(
        "cd /run/test
        mkdir changes work image
        modprobe overlay
        unshare --mount sh -ec '
            mount -t overlay -o lowerdir=/,upperdir=changes,workdir=work overlay image
            cp {DEB} image
            chroot image dpkg -i package.deb
            chroot image systemctl enable omnipath-exporter'
        cat changes/etc/passwd
        ls changes/etc/systemd/system/multi-user.target.wants"
    ));
    assert!(image.contains("\nomnipath-exporter:x:"), "{image}");
    assert!(image.contains("omnipath-exporter.service"), "{image}");
    assert_ne!(node.attempt("id omnipath-exporter").status, 0);
}

#[test]
fn an_upgrade_from_the_tarball_restarts_the_service_and_keeps_settings_that_only_root_could_read() {
    let (node, version) = (Node::bare(), env!("CARGO_PKG_VERSION").replace('-', "~"));
    node.put(format!("target/dist/omnipath-exporter-{version}-linux-x86_64.tar.gz"), "/run/test/");
    let manual = crate::support::shipped::read("docs/install.md");
    let (_, section) = manual.split_once("## The tarball").unwrap();
    let install =
        format!("cd /run/test{}", section.split("```").nth(1).unwrap().trim_start_matches("sh"));
    node.run(&install);
    let exporter = Exporter::new(&node, "omnipath-exporter", 19315);
    exporter.wait_for(r#"port_source_info{source="mad"}"#, 1.0);

    node.run(&format!("umask 077; echo OMNIPATH_EXPORTER_SOURCE=sysfs >{SETTINGS}"));
    node.run(&install);
    exporter.wait_for(r#"port_source_info{source="sysfs"}"#, 1.0);
}
