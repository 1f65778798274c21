//! The cable in a port, through CableInfo queries.

use std::time::Duration;

use super::agent::Agent;
use crate::decode::cable::Memory;
use crate::decode::mad::{CableBlock, Query, STATUS_INVALID_FIELD, STATUS_UNSUPPORTED};
use crate::model::{Cable, Cage, Failure, Monitors, Reason};

const NOTE: &str = "cable-monitors";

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

/// For a program that runs more often than `interval`. A failure is remembered too.
pub fn recall_monitors(
    agent: &mut Agent,
    cable: &Cable,
    interval: Duration,
) -> Result<Monitors, Failure> {
    let port = agent.port().clone();
    let now = port.environment.machine.uptime();
    let noted = port.read_note(NOTE).and_then(|note| serde_json::from_str(&note).ok());
    // A little early, so that a timer's fifth run does not just miss it.
    let is_current = |(serial, read_at, _): &(String, Duration, Result<Monitors, String>)| {
        *serial == cable.serial_number
            && (*read_at..*read_at + interval.mul_f64(0.95)).contains(&now)
    };
    let (.., monitors) = noted.filter(is_current).unwrap_or_else(|| {
        let monitors = read_monitors(agent, cable).map_err(|failure| failure.message);
        let note = (cable.serial_number.clone(), now, monitors);
        port.write_note(NOTE, &serde_json::to_string(&note).expect("it has no map"));
        note
    });
    monitors.map_err(|message| Failure::new(Reason::Failed, message))
}

fn read(agent: &mut Agent, blocks: &[CableBlock]) -> Result<Memory, Failure> {
    let mut memory = Memory::default();
    for &block in blocks {
        memory.insert(block, &agent.ask(Query::Cable(block))?)?;
    }
    Ok(memory)
}
