use crate::model::{Collector, CounterId, Port, VirtualLane};
use crate::schema::{Family, Section, name, per};

const WAITED: &str = "Time with data queued but not sent; its rate is the share of time waiting";

pub fn of_ports() -> Section {
    let counter = |id: CounterId| {
        per::<Port>(&format!("port_{}_total", id.name), help(id)).value(move |port| port.count(id))
    };
    let waited = per::<Port>("port_transmit_wait_seconds_total", format!("{WAITED} (TxWait)."))
        .value(|port| port.reading.waits.port);
    Section {
        title: "Port counters",
        collector: Some(Collector::COUNTERS),
        about: "Read at each scrape and served raw, so a clear shows as an ordinary reset. Link-up \
            clears receive errors, overruns, recoveries and integrity errors. On a CN5000, bytes and \
            transmit wait are left out.",
        families: CounterId::all()
            .map(counter)
            .chain([waited])
            .chain(state_of_counters())
            .collect(),
    }
}

pub fn of_vls() -> Section {
    let counter = |id: CounterId| {
        per::<VirtualLane>(&format!("vl_{}_total", id.name), help(id))
            .value(move |vl| Some(id.in_base_unit(vl.counts[id]?)))
    };
    let waited =
        per::<VirtualLane>("vl_transmit_wait_seconds_total", format!("{WAITED} (TxWaitVL)."))
            .value(|vl| vl.seconds_waited);
    Section {
        title: "Virtual lane counters",
        collector: Some(Collector::COUNTERS),
        about: "For VL0, VL15 (management), and each VL that a service level maps to or that has \
            counted. The adapter reads them one after another, so they need not add up to the port's.",
        families: CounterId::all()
            .filter(|id| id.per_vl.is_some())
            .map(counter)
            .chain([waited])
            .collect(),
    }
}

fn help(id: CounterId) -> String {
    format!("{} ({}).", id.help, id.vendor_name)
}

fn state_of_counters() -> [Family; 4] {
    [
        per::<Port>("port_link_quality", "Link quality indicator: 5 is excellent, 1 bad, 0 down.")
            .value(|port| port.reading.counters.link_quality),
        per::<Port>(
            "port_counter_saturated",
            "1 while a counter sits at its cap and hides further events.",
        )
        .labelled(["counter"], |port, series| {
            for id in CounterId::all().filter(|&id| port.reading.counters.saturated[id]) {
                series.info([&id.name]);
            }
        }),
        per::<Port>("port_source_info", "Where the counters came from.").labelled(
            ["source"],
            |port, series| {
                if let Some(source) = port.reading.source {
                    series.info([&name(source)]);
                }
            },
        ),
        per::<Port>("port_source_unavailable_info", "Why a preferred source gave no counters.")
            .labelled(["source", "reason"], |port, series| {
                for (source, failure) in &port.reading.unavailable {
                    series.info([&name(source), &name(failure.reason)]);
                }
            }),
    ]
}
