//! Runs each parser on any bytes, and checks what must hold of whatever it gives. The fuzz targets
//! and the property tests both call these.

use omnipath_exporter::decode::cable::Memory;
use omnipath_exporter::decode::mad::{CableBlock, Query, Request, Route};
use omnipath_exporter::decode::{self, port_info, port_status, sysfs};
use omnipath_exporter::model::{Cage, CounterId, Counters, DownReason, VlSet};

pub fn datagrams(data: &[u8]) {
    let route = Route {
        lid: 0,
        service_level: 0,
        p_key_index: 0,
    };
    for query in [
        Query::PortStatus {
            port: 1,
            vls: VlSet::ALL,
        },
        Query::PortInfo,
    ] {
        if let Ok(inner) = (Request {
            query,
            route,
            transaction: 1,
        })
        .data_of(data)
        {
            assert!(data.ends_with(inner));
        }
    }
    if let Ok(counters) = port_status::decode(data, 1) {
        check_counters(&counters);
    }
    if let Ok(info) = port_info::decode(data) {
        assert!(info.capacity() <= Some(50_000_000_000));
        assert!(info.state.0 < 3 || DownReason::of(&info) == DownReason::Unknown);
        assert!(port_info::decode_buffers(data, info.buffer_unit_bytes).is_ok());
    }
}

pub fn cable_memory(data: &[u8]) {
    use CableBlock::*;
    let mut memory = Memory::default();
    for (block, bytes) in [Product, Serial, Monitors, Thresholds, MoreThresholds]
        .into_iter()
        .zip(data.chunks(64))
    {
        assert_eq!(memory.insert(block, bytes).is_ok(), bytes.len() == 64);
    }
    if let Cage::Holds(cable) = memory.cage() {
        check_text(
            &[
                &*cable.vendor,
                &cable.part_number,
                &cable.revision,
                &cable.serial_number,
            ]
            .concat(),
        );
        let monitors = memory.monitors(&cable);
        assert!(
            monitors
                .temperature
                .value
                .is_none_or(|celsius| celsius.abs() <= 128.0)
        );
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
    assert!(
        [sysfs::count(text), sysfs::aer_total(text)]
            .iter()
            .all(|&it| it != Some(u64::MAX))
    );
    assert!(sysfs::port_state(text).is_none_or(|state| state.0 < 16));
    assert!(sysfs::temperature(text).is_none_or(|it| it.current.is_finite()));
    assert!(sysfs::guid(text).is_none() || sysfs::gid(text).is_none());
    assert!(
        sysfs::pcie_lanes(text)
            .flatten()
            .is_none_or(|lanes| lanes > 0)
    );
    assert!(
        [sysfs::rate(text), sysfs::pcie_speed(text).flatten()]
            .iter()
            .flatten()
            .all(|&rate| rate > 0 && rate < 1 << 50)
    );
}

fn check_counters(counters: &Counters) {
    assert!(counters.link_quality <= Some(5));
    assert!(
        counters
            .vls
            .is_sorted_by(|(first, _), (second, _)| first < second)
    );
    for counts in counters
        .vls
        .iter()
        .map(|(_, counts)| counts)
        .chain([&counters.port])
    {
        assert!(CounterId::all().all(|id| counts[id] != Some(u64::MAX)));
    }
}

fn check_text(text: &str) {
    assert!(!text.contains(char::is_control), "{text:?}");
}
