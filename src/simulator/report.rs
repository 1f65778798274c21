//! A simulated `opapmaquery`, which like the real one counts only the adapters that answer.

use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Output};

use super::{SimulatedAdapter, SimulatedNode, SimulatedPort};
use crate::model::counter_table::Unit;
use crate::model::{CounterId, VlSet};

pub fn run(node: &SimulatedNode, arguments: &[&str]) -> Output {
    let (code, stdout, stderr) = match report(node, arguments) {
        Some(report) => (0, report.into_bytes(), Vec::new()),
        None => (1, Vec::new(), b"failed to open port\n".to_vec()),
    };
    Output { status: ExitStatus::from_raw(code << 8), stdout, stderr }
}

fn report(node: &SimulatedNode, arguments: &[&str]) -> Option<String> {
    let option = |name| arguments.iter().skip_while(|&&it| it != name).nth(1)?.parse::<u8>().ok();
    let answers = |adapter: &&SimulatedAdapter| {
        let is_mute = |port: &SimulatedPort| port.subnet_fault.is_some() || port.is_m_key_protected;
        !node.denies_umad && !adapter.ports.iter().any(is_mute)
    };
    let mut adapters: Vec<_> = node.adapters.iter().filter(answers).collect();
    adapters.sort_by_key(|adapter| &adapter.name);
    let adapter = adapters.get(usize::from(option("-h")?).checked_sub(1)?)?;
    let port = adapter
        .ports
        .iter()
        .find(|port| Some(port.number) == option("-p") && port.performance_fault.is_none())?;

    let mut lines = Vec::new();
    if arguments.contains(&"-v") {
        lines.push(format!("Calling umad_get_port ({},{})...", adapter.name, port.number));
    }
    lines.push(format!("Port Number {}", port.number));
    lines.push(format!("VL Select Mask {:#010x}", VlSet::ALL.0));
    lines.push(format!("Link Qual Indicator {}", port.link_quality()));
    lines.extend(CounterId::all().map(|id| line(id, port.capped(id))));
    for (vl, counts) in &port.vl_counts {
        lines.push(format!("VL Number {vl}"));
        lines.extend(
            CounterId::all().filter(|id| id.per_vl.is_some()).map(|id| line(id, counts[id])),
        );
    }
    Some(lines.join("\n") + "\n")
}

fn line(id: CounterId, count: u64) -> String {
    match id.unit {
        Unit::Flits => format!("{} {} MB ({count} Flits)", id.label, count / 125_000),
        _ => format!("{} {count}", id.label),
    }
}
