use crate::model::{Collector, VirtualLane};
use crate::schema::{Section, per};

pub fn section() -> Section {
    let families = vec![
        per::<VirtualLane>("vl_info", "The service levels that map to the VL.").labelled(
            ["service_levels"],
            |vl, series| {
                if let Some(levels) = &vl.setup.service_levels {
                    let levels: Vec<_> = levels.iter().map(u8::to_string).collect();
                    series.info([&levels.join(",")]);
                }
            },
        ),
        per::<VirtualLane>("vl_mtu_bytes", "Largest packet on the VL.")
            .value(|vl| vl.setup.mtu_bytes),
        per::<VirtualLane>("vl_dedicated_buffer_bytes", "Buffer reserved for the VL.")
            .value(|vl| Some(vl.buffer?.dedicated_bytes)),
        per::<VirtualLane>(
            "vl_shared_buffer_bytes",
            "Most that the VL may take of the shared buffer.",
        )
        .value(|vl| Some(vl.buffer?.shared_bytes)),
    ];
    Section {
        title: "Virtual lane configuration",
        collector: Some(Collector::VL),
        about: "Read every `--refresh.interval`, and when the link changes. Buffers are limits, \
            not occupancy.",
        families,
    }
}
