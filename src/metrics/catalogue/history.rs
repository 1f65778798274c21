use strum::VariantArray;

use crate::model::{Collector, CounterId, DownReason, Port};
use crate::schema::{Section, name, per};

pub fn section() -> Section {
    let mut families =
        vec![
            per::<Port>("port_link_quality_seconds_total", "Time spent at each link quality.")
                .labelled(["quality"], |port, series| {
                    let times =
                        port.reading.history.as_ref().and_then(|history| history.time_at_quality);
                    for (quality, time) in times.iter().flatten().enumerate() {
                        series.add([&quality], time.as_millis() as f64 / 1e3);
                    }
                }),
            per::<Port>("port_link_down_events_total", "Times the link went down, by cause.")
                .labelled(["reason"], |port, series| {
                    let counts = port.reading.history.iter().flat_map(|history| history.link_downs);
                    for (reason, count) in DownReason::VARIANTS.iter().zip(counts) {
                        series.add([&name(reason)], count);
                    }
                }),
        ];
    families.extend(CounterId::all().filter(|id| id.wiped_at_link_up).map(|id| {
        let help = format!("Growth of {}, kept across link-up.", id.vendor_name);
        per::<Port>(&format!("port_polled_{}_total", id.name), help)
            .value(move |port| port.reading.history.as_ref()?.errors[id])
    }));
    Section {
        title: "Link history",
        collector: Some(Collector::LINK),
        about: "From the poller, so absent with `--poll.interval=0`. Every series starts at 0 with the \
            process. `reason` is `link_error`, `disconnected`, `width_policy`, `speed_policy`, `reboot`, \
            `administrative`, `neighbor_lost`, `local_bounce` or `unknown`, which is what a link gets that is \
            Active again by the next poll. `local_bounce` is a link that this end took down and left no \
            other sign: the driver does so for lost lanes, and so does `opaportconfig bounce`. The log has \
            the exact codes.",
        families,
    }
}
