//! Leaves a port alone that may be under M_Key protection, where each subnet query sends a trap.
//!
//! Its refusal is a plain EINVAL, which a CN5000 also gives for any error of its firmware. So we
//! ask again, ever more rarely. A note shares the schedule between the daemon and the commands.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use super::DevicePort;
use crate::model::{Failure, Reason};

const NOTE: &str = "m-key";
const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
/// Seconds after the first, the second and any later refusal. Nodes that are refused together
/// must not come back together. The first leaves the next poll time to come within 90 s.
const PAUSES: [Range<u64>; 3] = [60..80, 50 * MINUTE..70 * MINUTE, 22 * HOUR..26 * HOUR];

#[derive(Clone, Copy, PartialEq)]
pub enum Protection {
    Open,
    /// It has refused this many times in a row, and may be asked again.
    Due(usize),
}

/// Fails while it is too early to ask.
pub fn state(port: &DevicePort) -> Result<Protection, Failure> {
    let Some(note) = port.read_note(NOTE) else { return Ok(Protection::Open) };
    let (refusals, retry_at) = parse(&note).unwrap_or_default();
    // A longer wait than we ever set is left over from another boot.
    let wait = retry_at.saturating_sub(uptime(port));
    if (1..=PAUSES[2].end).contains(&wait) {
        Err(refused(port))
    } else {
        Ok(Protection::Due(refusals))
    }
}

pub fn note_refusal(port: &DevicePort, state: Protection) -> Failure {
    let earlier = match state {
        Protection::Open => 0,
        Protection::Due(refusals) => refusals.min(PAUSES.len() - 1),
    };
    let Range { start, end } = PAUSES[earlier];
    let retry_at = uptime(port) + 1 + start + RandomState::new().hash_one(()) % (end - start);
    let note = format!("refusals {}\nretry at uptime {retry_at}\n", earlier + 1);
    port.write_note(NOTE, &note);
    refused(port)
}

pub fn note_answer(port: &DevicePort) {
    port.environment.notes.remove(&port.note_name(NOTE));
}

fn parse(note: &str) -> Option<(usize, u64)> {
    let (refusals, retry_at) =
        note.strip_circumfix("refusals ", "\n")?.split_once("\nretry at uptime ")?;
    Some((refusals.parse().ok()?, retry_at.parse().ok()?))
}

fn uptime(port: &DevicePort) -> u64 {
    port.environment.machine.uptime().as_secs()
}

fn refused(port: &DevicePort) -> Failure {
    let message = format!("{port} refused a subnet query, as it does under M_Key protection");
    Failure::new(Reason::Protected, message)
}
