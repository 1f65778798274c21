//! A simulated node's `/sys` and `/proc`.

use std::collections::BTreeMap;
use std::path::Path;

use super::counter_files::{registers, standard_counters};
use super::listing::{Item, Listing, directories, files};
use super::process::slurmd;
use super::{Generation, SimulatedAdapter, SimulatedNode, SimulatedPort};
use crate::model::{Guid, MANAGEMENT_VL};

const HOST_BRIDGE: &str = "0000:00:00.0";

pub fn umads(
    node: &SimulatedNode,
) -> impl Iterator<Item = (String, &SimulatedAdapter, &SimulatedPort)> {
    let ports = node
        .adapters
        .iter()
        .flat_map(|adapter| adapter.ports.iter().map(move |port| (adapter, port)));
    ports.enumerate().map(|(index, (adapter, port))| (format!("umad{index}"), adapter, port))
}

pub fn directory(node: &SimulatedNode, path: &Path) -> Option<BTreeMap<String, Item>> {
    let parts: Vec<_> = path.to_str()?.split('/').filter(|part| !part.is_empty()).collect();
    let listing = match parts[..] {
        [] => directories(["proc", "sys"]),
        ["proc"] => directories(node.slurmd_memlock.map(|_| "1234").into_iter().chain(["self"])),
        ["proc", "1234"] => slurmd(node.slurmd_memlock?),
        ["sys", ref rest @ ..] => sysfs(node, rest)?,
        _ => return None,
    };
    Some(listing.0)
}

fn sysfs(node: &SimulatedNode, path: &[&str]) -> Option<Listing> {
    let adapters = || node.adapters.iter();
    Some(match *path {
        [] => directories(["bus", "class", "fs", "module"]),
        ["bus"] => directories(["pci"]),
        ["bus", "pci"] => directories(["devices"]),
        ["bus", "pci", "devices"] => directories(
            adapters()
                .map(|it| &it.pci_address)
                .chain(&node.driverless)
                .map(String::as_str)
                .chain([HOST_BRIDGE]),
        ),
        ["bus", "pci", "devices", HOST_BRIDGE] => {
            files([("vendor", "0x8086"), ("device", "0x2020")])
        }
        ["bus", "pci", "devices", address] if node.driverless.iter().any(|it| it == address) => {
            pci_id(Generation::Opa100)
        }
        ["bus", "pci", "devices", address, ref rest @ ..] => {
            pci_function(adapters().find(|it| it.pci_address == address)?, rest)?
        }
        ["class"] => directories(["infiniband", "infiniband_mad"]),
        ["class", "infiniband"] => directories(adapters().map(|it| &it.name)),
        ["class", "infiniband", name, ref rest @ ..] => {
            adapter(adapters().find(|it| it.name == name)?, rest)?
        }
        ["class", "infiniband_mad"] => directories(umads(node).map(|(name, ..)| name)),
        ["class", "infiniband_mad", name] => {
            let (_, adapter, port) = umads(node).find(|(umad, ..)| umad == name)?;
            files([("ibdev", &adapter.name)]).file("port", port.number)
        }
        ["fs"] => directories(["cgroup"]),
        ["fs", "cgroup"] => directories(["system.slice"]),
        ["fs", "cgroup", "system.slice"] => directories(["slurmstepd.scope"]),
        ["fs", "cgroup", "system.slice", "slurmstepd.scope"] => {
            directories(node.jobs.iter().map(|id| format!("job_{id}")))
        }
        ["module"] => directories(["hfi1"]),
        ["module", "hfi1"] => files([("version", &adapters().next()?.driver_version)]),
        _ => return None,
    })
}

fn pci_id(generation: Generation) -> Listing {
    match generation {
        Generation::Opa100 => files([("vendor", "0x8086"), ("device", "0x24f0")]),
        Generation::Cn5000 => files([("vendor", "0x434e"), ("device", "0x0001")]),
        Generation::Later => files([("vendor", "0x434e"), ("device", "0x00ff")]),
        Generation::InfiniBand => files([("vendor", "0x15b3"), ("device", "0x101b")]),
    }
}

fn pci_function(adapter: &SimulatedAdapter, path: &[&str]) -> Option<Listing> {
    Some(match *path {
        [] => {
            let is_infiniband = adapter.generation == Generation::InfiniBand;
            let driver = if is_infiniband { "mlx5_core" } else { "hfi1" };
            let mut listing = pci_id(adapter.generation)
                .link("driver", format!("../../drivers/{driver}"))
                .file("current_link_speed", format!("{:.1} GT/s PCIe", adapter.pcie_gigatransfers))
                .file("current_link_width", adapter.pcie_lanes)
                .files([
                    (
                        "max_link_speed",
                        if adapter.generation.has_firmware() {
                            "32.0 GT/s PCIe"
                        } else {
                            "8.0 GT/s PCIe"
                        },
                    ),
                    ("max_link_width", "16"),
                    ("numa_node", "0"),
                ])
                .file("aer_dev_correctable", "BadTLP 0\nTOTAL_ERR_COR 0")
                .file("aer_dev_nonfatal", "DLP 0\nTOTAL_ERR_NONFATAL 0")
                .file("aer_dev_fatal", "DLP 0\nTOTAL_ERR_FATAL 0");
            listing.0.extend(directories(["net"]).0);
            listing
        }
        ["net"] => directories([adapter.name.replace("hfi1_", "ib")]),
        ["net", _] => files([("type", "32"), ("mode", "connected")])
            .file("dev_port", adapter.ports.last()?.number - 1)
            .file("operstate", if adapter.ipoib_is_up { "up" } else { "down" })
            .file("mtu", adapter.ipoib_mtu),
        _ => return None,
    })
}

fn adapter(adapter: &SimulatedAdapter, path: &[&str]) -> Option<Listing> {
    Some(match *path {
        [] => directories(
            adapter.has_hw_counters.then_some("hw_counters").into_iter().chain(["ports"]),
        )
        .link("device", format!("../../../bus/pci/devices/{}", adapter.pci_address))
        .files([
            (
                "board_id",
                if adapter.generation.has_firmware() {
                    "Simulated CN5000 adapter"
                } else {
                    "Simulated Omni-Path adapter"
                },
            ),
            ("hw_rev", "11"),
            ("nctxts", "48"),
            ("node_type", "1: CA"),
        ])
        .files([("fw_ver", &adapter.firmware_version), ("node_desc", &adapter.node_description)])
        .file("node_guid", Guid(adapter.guid).in_groups())
        .file("serial", format!("{:#010x}", adapter.guid & 0xff_ffff))
        .file("nfreectxts", adapter.free_contexts)
        .file("tempsense", sensors(adapter)),
        ["device", ref rest @ ..] => pci_function(adapter, rest)?,
        ["hw_counters"] if adapter.has_hw_counters => {
            registers(adapter, adapter.ports.first()?, true)
        }
        ["ports"] => directories(adapter.ports.iter().map(|port| port.number)),
        ["ports", number, ref rest @ ..] => {
            port(adapter, adapter.ports.iter().find(|it| it.number.to_string() == number)?, rest)?
        }
        _ => return None,
    })
}

fn sensors(adapter: &SimulatedAdapter) -> String {
    if !adapter.generation.has_firmware() {
        return format!("{:.2} 0.00 105.00 105.00 0 0 0", adapter.celsius);
    }
    let cage = |port: &SimulatedPort| match port.cable.as_ref().filter(|cable| cable.is_optical) {
        Some(cable) => format!("\nQSFP{} {:.3}", port.number, cable.celsius),
        None => format!("\nQSFP{} none", port.number),
    };
    format!("ASIC {:.3}{}", adapter.celsius, String::from_iter(adapter.ports.iter().map(cage)))
}

fn port(adapter: &SimulatedAdapter, port: &SimulatedPort, path: &[&str]) -> Option<Listing> {
    let mapped = |index: u8| (index, if index < port.data_vls { index } else { MANAGEMENT_VL });
    Some(match *path {
        [] => {
            let lanes = if port.state.is_up() && port.trained_lanes < 4 { 1 } else { 4 };
            let gigabits = f64::from(port.speed_mask * lanes) * 12.5;
            let name = if port.speed_mask == 8 { "NDR" } else { "EDR" };
            let always = ["counters", "gids", "pkeys", "sc2vl", "sl2sc", "vl2mtu"];
            directories(adapter.has_hw_counters.then_some("hw_counters").into_iter().chain(always))
                .file("state", format!("{}: {}", port.state.0, port.state.name().to_uppercase()))
                .file(
                    "phys_state",
                    format!("{}: {}", port.physical_state.0, port.physical_state.name()),
                )
                .file("rate", format!("{gigabits} Gb/sec ({lanes}X {name})"))
                .files([
                    ("lid", format!("{:#x}", port.lid)),
                    ("sm_lid", format!("{:#x}", port.sm_lid)),
                ])
                .files([("lid_mask_count", "0"), ("sm_sl", "0")])
                .file("link_layer", "InfiniBand")
                .file("cap_mask", if port.runs_manager { "0x00410022" } else { "0x00410020" })
        }
        ["counters"] => standard_counters(port),
        ["hw_counters"] if adapter.has_hw_counters => registers(adapter, port, false),
        ["gids"] => files([(
            0,
            format!("{}:{}", Guid(port.subnet_prefix).in_groups(), Guid(adapter.guid).in_groups()),
        )]),
        ["pkeys"] => files(port.p_keys.iter().map(|key| format!("{key:#06x}")).enumerate()),
        ["sl2sc" | "sc2vl"] => files((0..32).map(mapped)),
        ["vl2mtu"] => files((0..15).map(|vl| (vl, if vl < port.data_vls { 10240 } else { 0 })))
            .file(MANAGEMENT_VL, 2048),
        _ => return None,
    })
}
