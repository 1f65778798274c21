//! The cable in a port, through CableInfo queries.

use super::agent::Agent;
use crate::decode::cable::Memory;
use crate::decode::mad::{CableBlock, Query, STATUS_INVALID_FIELD, STATUS_UNSUPPORTED};
use crate::model::{Cable, Cage, Failure, Monitors, Reason};

/// Comes from the driver's copy of the cable's memory, so it costs no I2C time.
pub fn read_cage(agent: &mut Agent, link_is_up: bool) -> Result<Option<Cage>, Failure> {
    match read(agent, &[CableBlock::Product, CableBlock::Serial]) {
        Ok(memory) => Ok(Some(memory.cage())),
        Err(failure) if link_is_up => Err(failure),
        Err(failure) => match failure.reason {
            Reason::Refused(STATUS_UNSUPPORTED) => Ok(Some(Cage::Empty)),
            // The driver makes its copy when it starts the link.
            Reason::Refused(STATUS_INVALID_FIELD) => Ok(None),
            _ => Err(failure),
        },
    }
}

/// Bit-bangs I2C, and may first wait 20 s for the bus.
pub fn read_monitors(agent: &mut Agent, cable: &Cable) -> Result<Monitors, Failure> {
    let blocks = [CableBlock::Monitors, CableBlock::Thresholds, CableBlock::MoreThresholds];
    Ok(read(agent, &blocks)?.monitors(cable))
}

fn read(agent: &mut Agent, blocks: &[CableBlock]) -> Result<Memory, Failure> {
    let mut memory = Memory::default();
    for &block in blocks {
        memory.insert(block, &agent.ask(Query::Cable(block))?)?;
    }
    Ok(memory)
}
