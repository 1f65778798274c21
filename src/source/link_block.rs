//! The counters of the link control block, which read as 0, with no error, when the driver cannot
//! get at them. While the link is up it asks the firmware for each, and a command can be lost.

use std::collections::BTreeMap;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::registers::{CACHE_LIFETIME, Registers};
use crate::model::{Failure, Faults, PhysicalState, Reason};

/// The driver waits a second for a command before it gives up.
const STALL: Duration = Duration::from_millis(500);
/// Even an idle link counts these, and the driver reads them after all the others that we use.
const GOOD_TRANSFERS: &str = "DcGoodLTP";

type Counts = BTreeMap<&'static str, u64>;

#[derive(Default)]
pub struct LinkBlock {
    previous: Counts,
}

impl LinkBlock {
    /// Gives those of the files that can be trusted. Call it first in a round, so that it is this
    /// read that waits for a lost command.
    pub fn read(
        &mut self,
        registers: &mut Registers,
        files: &[&'static str],
        faults: &mut Faults,
    ) -> Counts {
        let mut counts = sample(registers, files, faults);
        // Another reader may have lost a command, and left its 0 in the cache. A clear reads 0 twice.
        if counts.iter().any(|(file, &count)| count == 0 && self.previous.get(file) > Some(&0)) {
            sleep(CACHE_LIFETIME);
            registers.state = registers.physical_state();
            counts = sample(registers, files, faults);
        }
        self.previous.extend(&counts);
        counts
    }
}

fn sample(registers: &mut Registers, files: &[&'static str], faults: &mut Faults) -> Counts {
    let state = registers.state;
    if files.is_empty() || !state.is_some_and(PhysicalState::is_steady) {
        return Counts::new();
    }
    let started = Instant::now();
    let read = |&file| Some((file, faults.required(registers.read(file))?));
    let mut counts: Counts = files.iter().filter_map(read).collect();
    if counts.values().any(|&count| count == 0) {
        // After two lost commands in a row the driver sends no more, and so no longer waits.
        let is_silent =
            state == Some(PhysicalState::LINK_UP) && registers.read(GOOD_TRANSFERS) == Ok(0);
        if is_silent || started.elapsed() > STALL {
            counts.retain(|_, count| *count > 0);
            faults.0.push(Failure::new(Reason::Failed, "the link's firmware did not answer"));
        }
    }
    if registers.physical_state() != state {
        counts.clear();
    }
    counts
}
