//! What is known about a node, as plain values. `None` always means unknown.

mod adapter;
mod cable;
mod collector;
pub mod counter_table;
mod counters;
pub mod diagnostic_table;
mod fabric;
mod failure;
mod history;
mod host;
mod link;
mod snapshot;

pub use adapter::*;
pub use cable::*;
pub use collector::*;
pub use counters::*;
pub use fabric::*;
pub use failure::*;
pub use history::*;
pub use host::*;
pub use link::*;
pub use snapshot::*;
