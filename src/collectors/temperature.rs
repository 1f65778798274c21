//! The temperature of an adapter's chip.

use crate::decode::sysfs::{finite, sensor};
use crate::model::{Failure, Faults};
use crate::schedule::{Blocking, Collector, Outcome, Part, Round, Settings, part};
use crate::schema::{Section, per};
use crate::source::Device;

pub const COLLECTOR: Collector = Collector {
    name: "temperature",
    description: "The adapter's temperature",
    parts: &[part::<Temperature>()],
    sections,
    is_steady: true,
    ..Collector::DEFAULT
};

/// In degrees Celsius.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Temperature {
    pub current: f64,
    pub high: Option<f64>,
    pub critical: Option<f64>,
}

impl Temperature {
    /// From `41.25 0.00 105.00 105.00 0 0 0` (current, low, high, critical and three flags), or
    /// from the `ASIC 45.125` line of a CN5000.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(asic) = sensor(text, "ASIC") {
            return Some(Self { current: asic?, high: None, critical: None });
        }
        let numbers: Option<Vec<f64>> = text.split_whitespace().map(finite).collect();
        let [current, _low, high, critical, ..] = numbers?[..] else {
            return None;
        };
        let limit = |degrees: f64| (degrees > 0.0).then_some(degrees);
        // The register has 11 bits of quarter degrees, all set if the card has vanished.
        (current < 511.75).then(|| Self { current, high: limit(high), critical: limit(critical) })
    }
}

impl Part for Temperature {
    type Subject = Device;
    type Reader = Blocking<Device>;

    fn reader(device: &Device, _: &Settings) -> Option<Self::Reader> {
        Some(Blocking::new(device.clone()))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        round.run(reader, read).await
    }
}

/// Reads a register, or on a CN5000 asks the firmware.
fn read(device: &mut Device, faults: &mut Faults) -> Result<Option<Temperature>, Failure> {
    let parse = |text: &str| match sensor(text, "ASIC") {
        Some(None) => Some(None),
        _ => Temperature::parse(text).map(Some),
    };
    let mut files = device.environment.visit(device.path.clone())?;
    Ok(faults.optional(files.read("tempsense", parse)).flatten())
}

fn sections() -> Vec<Section> {
    let current = per::<Temperature>("device_temperature_celsius", "Temperature of the chip.")
        .value(|temperature| Some(temperature.current));
    let limits = per::<Temperature>(
        "device_temperature_threshold_celsius",
        "The chip's own high and critical limits.",
    )
    .labelled(["threshold"], |temperature, series| {
        series.add_known([&"high"], temperature.high);
        series.add_known([&"critical"], temperature.critical);
    });
    vec![Section {
        title: "Temperature",
        about: "Read every `--refresh.interval`.",
        families: vec![current, limits],
    }]
}
