//! The PortStatus reply: every counter of a port and of its virtual lanes.

use super::Fields;
use crate::model::{CounterId, Counters, Counts, Failure, QUALITY_LEVELS, VlSet, known_count};

pub const PORT_BYTES: usize = 216;
pub const VL_BYTES: usize = 112;
pub const QUALITY_OFFSET: usize = 209;

pub fn decode(data: &[u8], port: u8) -> Result<Counters, Failure> {
    let fields = Fields::new(data, PORT_BYTES, "PortStatus")?;
    if fields.u8(0) != port {
        let other = fields.u8(0);
        return Err(Failure::malformed(format!("PortStatus is for port {other}, not {port}")));
    }
    // The blocks carry no VL number: they follow the mask of the reply.
    let vls = VlSet(fields.u32(4));
    let fields = Fields::new(data, PORT_BYTES + VL_BYTES * vls.iter().count(), "PortStatus")?;

    let mut counters = Counters {
        link_quality: known_quality((fields.u8(QUALITY_OFFSET) & 0b111).into()),
        ..Counters::default()
    };
    for id in CounterId::all() {
        counters.set_from_port_status(id, Some(fields.number(id.offset, id.width)));
    }
    let blocks = fields.0[PORT_BYTES..].chunks(VL_BYTES).map(Fields);
    counters.vls = vls.iter().zip(blocks.map(vl_counts)).collect();
    Ok(counters)
}

fn vl_counts(block: Fields) -> Counts {
    let mut counts = Counts::default();
    for id in CounterId::all() {
        counts[id] = id.per_vl.and_then(|(offset, _)| known_count(block.u64(offset)));
    }
    counts
}

pub(super) fn known_quality(indicator: u64) -> Option<u8> {
    (indicator < QUALITY_LEVELS as u64).then_some(indicator as u8)
}
