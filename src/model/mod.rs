//! What is known about a node, as plain values. `None` means unknown, unless a field says otherwise.

mod cable;
pub mod counter_table;
mod counters;
mod down_reason;
mod fabric;
mod failure;
mod family;
mod link;
mod snapshot;
mod switches;
mod vl;

pub use cable::*;
pub use counters::*;
pub use down_reason::*;
pub use fabric::*;
pub use failure::*;
pub use family::*;
pub use link::*;
pub use snapshot::*;
pub use switches::*;
pub use vl::*;
