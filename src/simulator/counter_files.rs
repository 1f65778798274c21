//! The directories in which a simulated port shows its counters.

use std::collections::BTreeMap;

use super::listing::{Listing, files};
use super::{Generation, SimulatedAdapter, SimulatedPort};
use crate::collectors::diagnostics::DIAGNOSTICS;
use crate::model::counter_table::Unit;
use crate::model::{CounterId, PerCounter, PhysicalState};

/// All 21 files, as a reader of those that the driver never fills must find them.
pub fn standard_counters(port: &SimulatedPort) -> Listing {
    let never_filled = [
        "port_xmit_wait",
        "symbol_error",
        "VL15_dropped",
        "port_rcv_switch_relay_errors",
        "unicast_xmit_packets",
        "unicast_rcv_packets",
    ];
    let capped =
        |id: CounterId| id.standard_file.map(|(file, cap)| (file, port.counts[id].min(cap)));
    files(
        never_filled.map(|file| (file, port.diagnostics.get(file).map_or(0, |it| 65535.min(*it)))),
    )
    .files(CounterId::all().filter_map(capped))
}

/// One of the two `hw_counters` directories.
pub fn registers(adapter: &SimulatedAdapter, port: &SimulatedPort, of_device: bool) -> Listing {
    let mut values = BTreeMap::new();
    let is_training = port.physical_state == PhysicalState::TRAINING;
    for row in DIAGNOSTICS {
        let count = |file| port.diagnostics.get(file).filter(|_| !(row.needs_link && is_training));
        values.extend(
            row.registers.iter().map(|&file| (file.to_owned(), count(file).copied().unwrap_or(0))),
        );
    }
    for id in CounterId::all() {
        let in_register = |count: u64| if id.unit == Unit::FlitTimes { count / 2 } else { count };
        let count = match id.registers[0] {
            "TxWait" => port.counts[id] - port.narrow_wait,
            "RcvOverflow,32" => port.counts[id] % (1 << 32),
            _ if id.needs_link && is_training => 0,
            _ => port.counts[id],
        };
        values.insert(id.registers[0].to_owned(), in_register(count));
        if let Some((_, file)) = id.per_vl {
            let of_vl = |(vl, counts): (&u8, &PerCounter<u64>)| {
                (file.replace('#', &vl.to_string()), in_register(counts[id]))
            };
            values.extend(port.vl_counts.iter().map(of_vl));
        }
    }
    let prefixes: &[&str] = match adapter.generation {
        Generation::Opa100 => &["Dc", "Cce", "Pio", "SDma", "RcvOverflow", "RxICrc"],
        Generation::Cn5000 | Generation::Later => {
            let count = |name| port.counts[CounterId::named(name)];
            let engines = [
                ("TxWords", 2 * count("transmit_bytes")),
                ("RxWords", 2 * count("receive_bytes")),
                ("TxPkt", count("transmit_packets")),
                ("RxPkt", count("receive_packets")),
                // Only the older chip's interrupt counts these.
                ("SwLinkDown,32", 0),
            ];
            values.extend(engines.map(|(file, count)| (file.to_owned(), count)));
            &["Dc", "Cce", "Pio", "SDma"]
        }
        Generation::InfiniBand => return files(&port.diagnostics),
    };
    values.retain(|file, _| prefixes.iter().any(|prefix| file.starts_with(prefix)) == of_device);
    values.retain(|file, _| adapter.generation == Generation::Opa100 || !file.starts_with("Dc"));
    files(values)
}
