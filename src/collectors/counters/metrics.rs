//! The metrics of the counters, from their table.

use super::Tally;
use crate::collectors::vl::per_vl;
use crate::model::{CounterId, Port};
use crate::schema::{MetricFamily, Section, name, per};

const WAITED: &str = "Time with data queued but not sent; its rate is the share of time waiting";

pub fn sections() -> Vec<Section> {
    vec![of_ports(), of_vls()]
}

fn of_ports() -> Section {
    let counter = |id: CounterId| {
        per::<Port>(&format!("port_{}_total", id.name), id.full_help())
            .value(move |port| id.in_base_unit(port.count(id)?, port.family))
    };
    let waited = per::<Tally>("port_transmit_wait_seconds_total", format!("{WAITED} (TxWait)."))
        .value(|tally| tally.waits.port);
    Section {
        title: "Port counters",
        about: "Read at each scrape and served raw, so a clear shows as an ordinary reset. Link-up \
            clears receive errors, overruns, recoveries and integrity errors. What a CN5000 \
            leaves out is in [adapters](adapters.md).",
        families: CounterId::all()
            .map(counter)
            .chain([waited])
            .chain(state_of_counters())
            .collect(),
    }
}

fn of_vls() -> Section {
    let counter = |id: CounterId| {
        per_vl(&format!("vl_{}_total", id.name), id.full_help(), move |port, vl| {
            id.in_base_unit(port.counters()?.vl(vl)?[id]?, port.family)
        })
    };
    let waited =
        per_vl("vl_transmit_wait_seconds_total", format!("{WAITED} (TxWaitVL)."), |port, vl| {
            let waits = &port.values.get::<Tally>()?.waits.vls;
            waits.iter().find(|(number, _)| *number == vl).map(|(_, seconds)| *seconds)
        });
    Section {
        title: "Virtual lane counters",
        about: "For VL0, VL15 (management), and each VL that a service level maps to or that has \
            counted. The adapter reads them one after another, so they need not add up to the port's.",
        families: CounterId::all()
            .filter(|id| id.per_vl.is_some())
            .map(counter)
            .chain([waited])
            .collect(),
    }
}

fn state_of_counters() -> [MetricFamily; 4] {
    [
        per::<Tally>("port_link_quality", "Link quality indicator: 5 is excellent, 1 bad, 0 down.")
            .value(|tally| tally.counters.link_quality),
        per::<Port>(
            "port_saturated",
            "1 while a counter sits at its cap and hides further events.",
        )
        .labelled(["counter"], |port, series| {
            port.saturated().for_each(|(name, _)| series.info([&name]))
        }),
        per::<Tally>("port_source_info", "Where the counters came from.").labelled(
            ["source"],
            |tally, series| {
                if let Some((source, _)) = tally.source {
                    series.info([&name(source)]);
                }
            },
        ),
        per::<Tally>("port_source_unavailable_info", "Why a preferred source gave no counters.")
            .labelled(["source", "reason"], |tally, series| {
                for (source, failure) in &tally.unavailable {
                    series.info([&name(source), &name(failure.reason)]);
                }
            }),
    ]
}
