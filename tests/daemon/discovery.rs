//! Which devices are ours, on trees of real files.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use omnipath_exporter::simulator::SimulatedNode;
use rustix::fs::inotify;

use crate::program::Tree;
use crate::support::Exposition;

fn devices(scrape: &Exposition) -> Vec<&str> {
    scrape.select("port_state").iter().map(|it| it.labels["device"].as_str()).collect()
}

/// Tells whether the directory, or a file in it, has been opened.
fn watch(directory: &Path) -> impl Fn() -> bool + use<> {
    let watcher =
        inotify::init(inotify::CreateFlags::NONBLOCK | inotify::CreateFlags::CLOEXEC).unwrap();
    inotify::add_watch(&watcher, directory, inotify::WatchFlags::OPEN).unwrap();
    move || rustix::io::read(&watcher, &mut [0; 4096]).is_ok()
}

fn add_device(tree: &Tree, name: &str, driver: Option<&str>, pci_id: Option<(&str, &str)>) {
    tree.write(&format!("{name}/ports/1/state"), "4: ACTIVE\n");
    tree.write(&format!("{name}/ports/1/phys_state"), "5: LinkUp\n");
    tree.write(&format!("{name}/ports/1/counters/port_rcv_data"), "1000\n");
    if let Some((vendor, device)) = pci_id {
        tree.write(&format!("{name}/device/vendor"), vendor);
        tree.write(&format!("{name}/device/device"), device);
    }
    if let Some(driver) = driver {
        fs::create_dir_all(tree.rdma(&format!("{name}/device"))).unwrap();
        symlink(format!("../drivers/{driver}"), tree.rdma(&format!("{name}/device/driver")))
            .unwrap();
    }
}

#[test]
fn adapters_are_known_by_driver_or_pci_id_and_by_name_only_in_a_trimmed_tree() {
    let tree = Tree::empty();
    add_device(&tree, "by_driver", Some("hfi2"), None);
    add_device(&tree, "by_id", Some("other"), Some(("0x8086\n", "0x24f1\n")));
    add_device(&tree, "hfi1_0", None, None);
    add_device(&tree, "hfi1_1", Some("mlx5_core"), Some(("0x15b3\n", "0x1017\n")));
    add_device(&tree, "mlx4_0", None, None);
    let scrape = tree.serve(&[]).scrape();
    assert_eq!(devices(&scrape), ["by_driver", "by_id", "hfi1_0"]);
    assert_eq!(scrape.value("devices"), Some(3.0));
    assert_eq!(scrape.value(r#"port_receive_bytes_total{device="hfi1_0"}"#), Some(8000.0));
}

#[test]
fn foreign_devices_are_not_read_and_broken_ones_do_no_harm() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    add_device(&tree, "mlx5_0", Some("mlx5_core"), Some(("garbage", "")));
    tree.write("i40iw0", "a file, not a directory");
    symlink("nowhere", tree.rdma("rxe0")).unwrap();
    let was_opened = watch(&tree.rdma("mlx5_0/ports/1/counters"));

    let scrape = tree.serve(&[]).scrape();
    assert_eq!(devices(&scrape), ["hfi1_0"]);
    assert!(scrape.select("collector_success").iter().all(|it| it.value == 1.0));
    assert!(!was_opened());
}

#[test]
fn adapters_that_come_are_renamed_and_go_are_followed() {
    let tree = Tree::empty();
    fs::remove_dir_all(tree.rdma("")).unwrap();
    let daemon = tree.serve(&["--source=sysfs"]);
    assert_eq!(daemon.scrape().value("devices"), Some(0.0));
    let baseline = daemon.process().fd_count().unwrap();

    add_device(&tree, "hfi1_0", Some("hfi1"), None);
    daemon.scrape_until("the adapter", |scrape| devices(scrape) == ["hfi1_0"]);
    fs::rename(tree.rdma("hfi1_0"), tree.rdma("opap134s0")).unwrap();
    daemon.scrape_until("its new name", |scrape| devices(scrape) == ["opap134s0"]);
    fs::remove_dir_all(tree.rdma("opap134s0")).unwrap();
    daemon.wait_for("devices", 0.0);
    // The list of adapters stays open, now that there is one.
    let open_files = || daemon.process().fd_count().unwrap();
    daemon.scrape_until("its files to close", |_| open_files() <= baseline + 1);
}

#[test]
fn a_containers_reduced_sysfs_leaves_the_adapters_hw_counters_unopened() {
    let tree = Tree::of(SimulatedNode::with_adapters(1));
    fs::remove_dir_all(tree.rdma("hfi1_0/ports/1/hw_counters")).unwrap();
    fs::remove_dir_all(tree.rdma("hfi1_0/ports/1/counters")).unwrap();
    let was_opened = watch(&tree.rdma("hfi1_0/hw_counters"));

    let daemon = tree.serve(&[]);
    let scrape = daemon.wait_for("device_contexts", 48.0);
    assert_eq!(
        (scrape.value("port_state"), scrape.value("port_receive_bytes_total")),
        (Some(4.0), None)
    );
    daemon.wait_for_log("no counters");
    assert!(!was_opened());
    fs::read(tree.rdma("hfi1_0/hw_counters/DcRcvFlits")).unwrap();
    assert!(was_opened(), "this test would not have noticed");
}
