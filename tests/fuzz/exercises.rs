//! Runs each parser on any bytes, and checks what must hold of whatever it gives. The fuzz targets
//! and the property tests both call these.

use omnipath_exporter::collectors::temperature::Temperature;
use omnipath_exporter::commands::capture;
use omnipath_exporter::decode::cable::Memory;
use omnipath_exporter::decode::mad::{CableBlock, Destination, Query, Request, Route};
use omnipath_exporter::decode::{self, administration, port_info, port_status, switches, sysfs};
use omnipath_exporter::model::{
    Cage, CounterId, Counters, DownReason, FabricNode, Guid, Lid, VlSet,
};
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{MadFault, SimulatedCable, SimulatedNode, Simulator};

pub fn datagrams(data: &[u8]) {
    let route = Route { destination: Destination::Lid(0), service_level: 0, p_key_index: 0 };
    for query in [Query::PortStatus { port: 1, vls: VlSet::ALL }, Query::PortInfo] {
        if let Ok(inner) = (Request { query, route, port: 0, transaction: 1 }).data_of(data) {
            assert!(data.ends_with(inner));
        }
    }
    for vfabric in administration::vfabrics(data).unwrap_or_default() {
        check_text(&vfabric.name);
    }
    check_text(&administration::node_name(data, Guid(0)).ok().flatten().unwrap_or_default());
    let managers = administration::managers(data).unwrap_or_default();
    assert!(managers.is_sorted_by(|first, second| first.port_guid.0 < second.port_guid.0));
    whole_fabric(data);
    if let Ok(counters) = port_status::decode(data, 1) {
        check_counters(&counters);
    }
    if let Ok(info) = port_info::decode(data) {
        assert!(info.capacity() <= Some(50_000_000_000));
        assert!(info.state.0 < 3 || DownReason::of(&info) == DownReason::Unknown);
        assert!(port_info::decode_buffers(data, info.buffer_unit_bytes).is_ok());
    }
}

fn whole_fabric(data: &[u8]) {
    // Each decoder is told what the bytes claim, so that it reads on.
    let field = |offset: usize, width| {
        let bytes = data.iter().skip(administration::TABLE_HEADER_BYTES + offset).take(width);
        bytes.fold(0, |number, &byte| number << 8 | u64::from(byte))
    };
    let (lid, guid, name) = (Lid(field(0, 4) as u32), Guid(1), String::new());
    let switch =
        FabricNode { guid, port_guid: guid, system_guid: guid, lid, is_switch: true, name };
    let nodes = switches::nodes(data).unwrap_or_default();
    assert!(nodes.is_sorted_by_key(|node| node.guid));
    nodes.iter().for_each(|node| check_text(&node.name));
    let ports = switches::ports(data, &switch).unwrap_or_default();
    assert!(ports.is_sorted_by(|first, second| first.end < second.end));
    assert!(ports.iter().all(|port| port.end.port > 0 && port.info.state.is_up()));
    switches::quarantined(data).unwrap_or_default().iter().for_each(|node| check_text(&node.name));
    assert!(switches::sweep(data).ok().is_none_or(|sweep| sweep.id != 0));
    let counters = switches::counters(data, field(24, 8), lid, field(4, 1) as u8);
    assert!(counters.ok().is_none_or(|counters| counters.link_quality <= Some(5)));
}

pub fn topology(data: &[u8]) {
    match decode::topology::parse(data) {
        Ok(topology) => {
            for link in &topology.links {
                let names = link.ends.iter().flat_map(|end| &end.name);
                names.chain(&link.label).for_each(|text| check_text(text));
            }
        }
        Err(failure) => check_text(&failure.message),
    }
}

pub fn cable_memory(data: &[u8]) {
    use CableBlock::*;
    let mut memory = Memory::default();
    let of_cmis = [CmisMonitors, CmisAbilities, CmisThresholds, CmisMoreThresholds, CmisLanes];
    let blocks = [Product, Serial, Monitors, Thresholds, MoreThresholds].into_iter().chain(of_cmis);
    for (block, bytes) in blocks.zip(data.chunks(64)) {
        assert_eq!(memory.insert(block, bytes).is_ok(), bytes.len() >= block.bytes());
    }
    if let Cage::Holds(cable) = memory.cage() {
        check_text(
            &[&*cable.vendor, &cable.part_number, &cable.revision, &cable.serial_number].concat(),
        );
        let monitors = memory.monitors(&cable);
        assert!(monitors.temperature.value.is_none_or(|celsius| celsius.abs() <= 128.0));
        assert!(cable.kind.is_optical() || monitors.receive_power.value.is_none());
    }
}

pub fn opapmaquery(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    assert!(decode::opapmaquery::traced_adapter(&text).is_none_or(|name| !name.contains('\n')));
    match decode::opapmaquery::parse(&text, 1) {
        Ok(counters) => check_counters(&counters),
        Err(failure) => check_text(&failure.message),
    }
}

pub fn sysfs_values(data: &[u8]) {
    let text = &*String::from_utf8_lossy(data);
    check_text(&decode::printable(text));
    // An ID is all the digits that stand in its place, and nothing else.
    let is_at = |id: u32, digits: Option<&str>| {
        let digits = digits.unwrap_or_default().trim_start_matches(['+', '0']);
        digits == id.to_string().trim_start_matches('0')
    };
    assert!(decode::slurm::job_id(text).is_none_or(|id| is_at(id, text.get(4..))));
    let in_title = text.get(13..).and_then(|rest| rest.split('.').next());
    assert!(decode::slurm::job_id_in_title(text).is_none_or(|id| is_at(id, in_title)));
    assert!([sysfs::count(text), sysfs::aer_total(text)].iter().all(|&it| it != Some(u64::MAX)));
    assert!(sysfs::port_state(text).is_none_or(|state| (1..=4).contains(&state.0)));
    assert!(Temperature::parse(text).is_none_or(|it| it.current.is_finite()));
    assert!(sysfs::guid(text).is_none() || sysfs::gid(text).is_none());
    assert!(sysfs::pcie_lanes(text).is_none_or(|lanes| lanes > 0));
    assert!(
        [sysfs::rate(text).map(|(rate, _)| rate), sysfs::pcie_speed(text)]
            .iter()
            .flatten()
            .all(|&rate| rate > 0 && rate < 1 << 50)
    );
}

/// A capture parses what it makes anonymous. Here every such file, and the cable, holds `data`.
pub fn captures(data: &[u8]) {
    let mut node = SimulatedNode::with_adapters(1);
    let files = ["node_guid", "node_desc", "serial", "gids/0", "board_id", "state"];
    node.broken_files = files.map(|file| (file.to_owned(), Ok(data.to_vec()))).into();
    let serial_number = String::from_utf8_lossy(data);
    node.port().cable =
        Some(SimulatedCable { vendor: data.to_vec(), ..SimulatedCable::optical(&serial_number) });
    node.port().m_key = u64::from_be_bytes(*b"a secret");
    node.port().subnet_fault = (data.len() % 4 == 3).then_some(MadFault::Truncated);
    let environment = Simulator::new(node).environment();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    let tar = runtime.block_on(capture::run(environment, Settings::default())).unwrap();
    let holds_key = |bytes: &[u8]| bytes.windows(8).any(|window| window == b"a secret");
    assert!(holds_key(data) || !holds_key(&tar));
}

fn check_counters(counters: &Counters) {
    assert!(counters.link_quality <= Some(5));
    assert!(counters.vls.is_sorted_by(|(first, _), (second, _)| first < second));
    for counts in counters.vls.iter().map(|(_, counts)| counts).chain([&counters.port]) {
        assert!(CounterId::all().all(|id| counts[id] != Some(u64::MAX)));
    }
}

fn check_text(text: &str) {
    assert!(!text.contains(char::is_control), "{text:?}");
}
