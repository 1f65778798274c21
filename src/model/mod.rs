//! What is known about a node, as plain values. `None` means unknown, unless a field says otherwise.

mod cable;
mod collector;
pub mod counter_table;
mod counters;
pub mod diagnostic_table;
mod fabric;
mod facts;
mod failure;
mod history;
mod link;
mod process;
mod snapshot;
mod vl;

pub use cable::*;
pub use collector::*;
pub use counters::*;
pub use fabric::*;
pub use facts::*;
pub use failure::*;
pub use history::*;
pub use link::*;
pub use process::*;
pub use snapshot::*;
pub use vl::*;
