use crate::model::diagnostic_table::{DIAGNOSTICS, Diagnostic, INFINIBAND_DIAGNOSTICS};
use crate::model::{Adapter, Collector, Port};
use crate::schema::{Family, Section, per};

pub fn section() -> Section {
    Section {
        title: "Driver diagnostics",
        collector: Some(Collector::DIAGNOSTICS),
        about: "From `hw_counters`, every `--refresh.interval`: use windows of 5 minutes or more. CRC, \
            replay and recovery counters are absent [unless the link is up or Polling](sources.md#counters-that-are-left-out). \
            The verbs counters cover Lustre and NFS, but not PSM2 or OPX. Meanings rest on the driver's \
            register names.",
        families: DIAGNOSTICS.iter().map(family).collect(),
    }
}

pub fn of_infiniband() -> Section {
    Section {
        title: "InfiniBand",
        collector: Some(Collector::INFINIBAND),
        about: "Off by default. InfiniBand ports also get the port series that \
            [the collectors](collectors.md) lists. These two are theirs alone, read every \
            `--refresh.interval`.",
        families: INFINIBAND_DIAGNOSTICS.iter().map(family).collect(),
    }
}

fn family(row: &'static Diagnostic) -> Family {
    let help = format!("{} ({}).", row.help, row.registers.join(", "));
    let count = |port: &Port, file| port.diagnostics.0.get(file).copied();
    match row.registers {
        [file] if row.is_per_port() => {
            per::<Port>(row.name, help).value(move |port| count(port, file))
        }
        [file] => per::<Adapter>(row.name, help)
            .value(move |adapter| adapter.ports.iter().find_map(|port| count(port, file))),
        files => per::<Port>(row.name, help).labelled(["lane"], move |port, series| {
            for (lane, file) in files.iter().enumerate() {
                if let Some(count) = count(port, file) {
                    series.add([&lane], count);
                }
            }
        }),
    }
}
