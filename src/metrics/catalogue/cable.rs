use crate::model::{CABLE_LANES, Cage, Collector, Monitor, Monitors, Port};
use crate::schema::{Family, Section, name, per};

pub fn section() -> Section {
    let identity = [
        per::<Port>("cable_present", "Whether a cable is plugged in.")
            .value(|port| Some(*port.cage.as_ref()? != Cage::Empty)),
        per::<Port>("cable_info", "The cable's make.").labelled(
            ["vendor", "part_number", "revision", "serial_number", "cable_type"],
            |port, series| {
                if let Some(cable) = port.cable() {
                    series.info([
                        &cable.vendor,
                        &cable.part_number,
                        &cable.revision,
                        &cable.serial_number,
                        &name(cable.kind),
                    ]);
                }
            },
        ),
        per::<Port>("cable_length_meters", "The cable's length.")
            .value(|port| port.cable()?.length_meters),
    ];
    let monitors = [
        single("temperature", "celsius", "Temperature", |it| &it.temperature),
        single("supply", "volts", "Supply voltage", |it| &it.supply),
        per_lane("receive_power", "watts", "Light received", |it| &it.receive_power),
        per_lane("transmit_power", "watts", "Light sent", |it| &it.transmit_power),
        per_lane("transmit_bias", "amperes", "Laser bias current", |it| &it.transmit_bias),
    ];
    Section {
        title: "Cable",
        collector: Some(Collector::CABLE),
        about: "The identity is read every `--refresh.interval`, when the link changes, and at each \
            poll while it is down. Monitors cost I2C time, so they are read every \
            `--cable.interval`, and never for passive copper. `cable_type` is `passive_copper`, \
            `active_copper`, `active_optical`, `optical_transceiver` or `other`. `lane` runs from 1 \
            to 4, and `threshold` is `high_alarm`, `low_alarm`, `high_warning` or `low_warning`.",
        families: identity.into_iter().chain(monitors.into_iter().flatten()).collect(),
    }
}

type Select<T> = fn(&Monitors) -> &Monitor<T>;

fn single(stem: &str, unit: &str, what: &str, select: Select<f64>) -> [Family; 2] {
    let reading =
        per::<Port>(&format!("cable_{stem}_{unit}"), format!("{what} at this end of the cable."))
            .value(move |port| select(&port.monitors).value);
    [reading, thresholds(stem, unit, what, select)]
}

fn per_lane(stem: &str, unit: &str, what: &str, select: Select<[f64; CABLE_LANES]>) -> [Family; 2] {
    let reading = per::<Port>(
        &format!("cable_{stem}_{unit}"),
        format!(
            "{what} on one lane, numbered from 1 by the cable, unlike the lanes of CRC errors."
        ),
    )
    .labelled(["lane"], move |port, series| {
        for (lane, value) in (1_u8..).zip(select(&port.monitors).value.into_iter().flatten()) {
            series.add([&lane], value);
        }
    });
    [reading, thresholds(stem, unit, what, select)]
}

fn thresholds<T: 'static>(stem: &str, unit: &str, what: &str, select: Select<T>) -> Family {
    per::<Port>(&format!("cable_{stem}_threshold_{unit}"), format!("{what}: the maker's limits."))
        .labelled(["threshold"], move |port, series| {
            if let Some(limits) = select(&port.monitors).thresholds {
                series.add([&"high_alarm"], limits.high_alarm);
                series.add([&"low_alarm"], limits.low_alarm);
                series.add([&"high_warning"], limits.high_warning);
                series.add([&"low_warning"], limits.low_warning);
            }
        })
}
