//! The decoders on what the vendor's tools sent, received and printed in the lab.

use omnipath_exporter::collectors::temperature::Temperature;
use omnipath_exporter::decode::cable::Memory;
use omnipath_exporter::decode::mad::{CableBlock, Destination, Query, Request, Route};
use omnipath_exporter::decode::{opapmaquery, port_info, port_status, printable, sysfs};
use omnipath_exporter::model::{CableKind, Cage, CounterId, Counters, Guid, Reason, VlSet};

pub const REPORT: &str = include_str!("recorded/opapmaquery.txt");
const PORT_STATUS: Query = Query::PortStatus { port: 1, vls: VlSet(0x8007) };

/// A request and its reply.
pub fn exchange(name: &str) -> [Vec<u8>; 2] {
    let mut lines = include_str!("recorded/datagrams.txt").lines();
    let (sent, reply) =
        lines.find_map(|line| line.strip_prefix(name)?.trim().split_once(' ')).unwrap();
    [sent, reply].map(|hex| {
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        (0..hex.len()).step_by(2).map(byte).collect()
    })
}

/// Checks that our request is the vendor's, and gives the data of the reply.
pub fn recorded(name: &str, query: Query) -> Vec<u8> {
    let [mut sent, reply] = exchange(name);
    let transaction = u32::from_be_bytes(sent[12..16].try_into().unwrap());
    let request = Request {
        query,
        route: Route { destination: Destination::Lid(0), service_level: 0, p_key_index: 0 },
        port: 0,
        transaction,
    };

    // The kernel overwrites the upper half of the transaction, and the driver ignores the port
    // number in a modifier. The vendor also pads its requests with zeros.
    sent[8..12].fill(0);
    sent[23] = 0;
    if let Query::Cable(block) = query {
        // The vendor always reads 64 bytes, and we stop after the last that we use.
        let modifier = u32::from_be_bytes(sent[20..24].try_into().unwrap());
        let shorter = modifier - ((64 - block.bytes() as u32) << 13);
        sent[20..24].copy_from_slice(&shorter.to_be_bytes());
    }
    let mut ours = request.to_bytes();
    ours.resize(sent.len(), 0);
    assert_eq!(ours, sent);
    request.data_of(&reply).unwrap().to_vec()
}

fn count(counters: &Counters, name: &str) -> Option<u64> {
    counters.port[CounterId::named(name)]
}

#[test]
fn port_status_holds_what_opapmaquery_prints() {
    let decoded = port_status::decode(&recorded("PortStatus", PORT_STATUS), 1).unwrap();
    assert_eq!(decoded, opapmaquery::parse(REPORT, 1).unwrap());
    assert!(CounterId::all().all(|id| decoded.port[id].is_some_and(|count| count > 0)));
    assert_eq!(count(&decoded, "transmit_bytes"), Some(58_000_000_406));
    assert_eq!(count(&decoded, "link_error_recoveries"), Some(127));
    assert_eq!(decoded.vl(15).unwrap()[CounterId::named("transmit_discards")], Some(23));
    assert_eq!(decoded.link_quality, Some(5));
}

#[test]
fn a_short_port_status_or_another_ports_is_refused() {
    let data = recorded("PortStatus", PORT_STATUS);
    assert_eq!(
        port_status::decode(&data[..data.len() - 1], 1).unwrap_err().reason,
        Reason::Malformed
    );
    assert_eq!(port_status::decode(&data, 2).unwrap_err().reason, Reason::Malformed);
}

#[test]
fn port_info_holds_what_opainfo_prints() {
    let info = port_info::decode(&recorded("PortInfo", Query::PortInfo)).unwrap();
    assert_eq!((info.lid.0, info.sm_lid.0, info.subnet_prefix.0), (0x2a, 1, 0xfe80 << 48));
    assert_eq!(
        [info.enabled_lanes, info.trained_lanes, info.transmit_lanes, info.receive_lanes],
        [Some(4); 4]
    );
    assert_eq!(info.capacity(), Some(12_500_000_000));
    assert_eq!(info.neighbor.map(|it| (it.guid, it.port)), Some((Guid(0x0011_7501_020c_4d5e), 17)));
    assert_eq!(info.buffer_unit_bytes, 64);
}

#[test]
fn cable_memory_holds_what_opasmaquery_prints() {
    let mut memory = Memory::default();
    for block in [CableBlock::Monitors, CableBlock::Product, CableBlock::Serial] {
        memory.insert(block, &recorded(&format!("{block:?}"), Query::Cable(block))).unwrap();
    }
    let Cage::Holds(cable) = memory.cage() else { panic!("no cable") };
    let texts = [&cable.vendor, &cable.part_number, &cable.revision, &cable.serial_number];
    assert_eq!(texts, ["LAB OPTICS INC", "LAB-AOC-100G", "A1", "SIMO004200"]);
    assert_eq!((cable.kind, cable.length_meters), (CableKind::ActiveOptical, Some(10.0)));
    let monitors = memory.monitors(&cable);
    assert_eq!((monitors.temperature.value, monitors.supply.value), (Some(41.5), Some(3.29)));
    assert_eq!(monitors.receive_power.value, Some([810e-6, 820e-6, 830e-6, 840e-6]));
    assert_eq!(monitors.transmit_bias.value, Some([7.1e-3, 7.2e-3, 7.3e-3, 7.4e-3]));
    assert_eq!(monitors.temperature.thresholds, None, "that block was not read");
}

#[test]
fn another_memory_layout_is_not_decoded() {
    let mut memory = Memory::default();
    memory.insert(CableBlock::Product, &[0x03; 64]).unwrap();
    assert_eq!(memory.cage(), Cage::Undecoded);
}

#[test]
fn spacing_does_not_matter_in_a_report() {
    let expected = opapmaquery::parse(REPORT, 1).unwrap();
    for (gap, ending) in [(" ", "\n"), ("\t", " \n"), ("   ", "\r\n")] {
        let respaced = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(gap) + ending;
        assert_eq!(
            opapmaquery::parse(&REPORT.lines().map(respaced).collect::<String>(), 1).as_ref(),
            Ok(&expected)
        );
    }
}

#[test]
fn a_report_cut_anywhere_gives_no_wrong_value() {
    let whole = opapmaquery::parse(REPORT, 1).unwrap();
    for part in (0..REPORT.len()).filter_map(|length| opapmaquery::parse(&REPORT[..length], 1).ok())
    {
        let blocks = part.vls.iter().map(|(vl, counts)| (counts, whole.vl(*vl).unwrap()));
        for (partial, complete) in blocks.chain([(&part.port, &whole.port)]) {
            assert!(
                CounterId::all().all(|id| partial[id].is_none() || partial[id] == complete[id])
            );
        }
    }
}

#[test]
fn a_missing_line_is_unknown_and_a_missing_vl_heading_is_refused() {
    let without = |text: &str| {
        REPORT
            .lines()
            .filter(|line| !line.contains(text))
            .map(|line| format!("{line}\n"))
            .collect::<String>()
    };
    let counters = opapmaquery::parse(&without("Rcv Errors"), 1).unwrap();
    assert_eq!(
        (count(&counters, "receive_errors"), count(&counters, "link_downed")),
        (None, Some(131))
    );
    for vl in ["0", "1", "15"] {
        assert!(opapmaquery::parse(&without(&format!("VL Number    {vl}")), 1).is_err(), "VL{vl}");
    }
}

#[test]
fn sysfs_formats_of_old_and_new_kernels_are_understood() {
    assert_eq!(sysfs::physical_state("9: <unknown>").unwrap().0, 9);
    assert_eq!(sysfs::physical_state("255: <unknown>"), None);
    assert_eq!(sysfs::rate("2.5 Gb/sec (1X SDR)"), Some((312_500_000, Some(1))));
    assert_eq!(sysfs::pcie_speed("8 GT/s"), sysfs::pcie_speed("8.0 GT/s PCIe"));
    assert_eq!(sysfs::pcie_speed("Unknown speed"), None);
    assert_eq!(sysfs::aer_total("Receiver Error 3\nTOTAL_ERR_COR 4"), Some(4));
    assert_eq!(sysfs::gid(&["0000"; 8].join(":")), Some(None));
    assert_eq!(Temperature::parse("41.25 0.00 105.00 110.00 0 2 4").unwrap().critical, Some(110.0));
    assert_eq!(
        Temperature::parse("ASIC -4.125\nQSFP1 none\nQSFP2 38.000").unwrap().current,
        -4.125
    );
    assert_eq!(Temperature::parse("NaN 0 0 0"), None);
}

#[test]
fn text_from_a_device_cannot_steer_a_terminal() {
    assert_eq!(printable(" a\x1b[2J\n\u{9b}\u{202e}b \0rest"), "a\u{fffd}[2J \u{fffd}\u{fffd}b");
}

#[test]
fn a_second_mask_cannot_bring_a_vl_twice() {
    let report = format!("{REPORT}VL Select Mask 0x00000001\nVL Number 0\nXmit Pkts 1\n");
    assert_eq!(opapmaquery::parse(&report, 1).unwrap_err().reason, Reason::Malformed);
}
