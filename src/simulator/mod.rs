//! A node in memory, for `--demo` and the tests.
//!
//! It offers sysfs files, MAD replies and `opapmaquery` reports as bytes, so all that it shows
//! goes through the same decoders as a real adapter's data.

mod adapter;
mod cable;
mod counter_files;
mod datagrams;
mod fabric;
mod files;
mod listing;
mod machine;
mod node;
mod port;
mod process;
mod report;
mod switches;

pub use adapter::{Generation, SimulatedAdapter};
pub use cable::SimulatedCable;
pub use fabric::SimulatedFabric;
pub use machine::Simulator;
pub use node::SimulatedNode;
pub use port::{MadFault, SimulatedPort};
pub use switches::{SimulatedSwitchPort, SimulatedSwitches};

/// Writes a big-endian field.
fn put(data: &mut [u8], offset: usize, width: usize, value: impl Into<u64>) {
    data[offset..offset + width].copy_from_slice(&value.into().to_be_bytes()[8 - width..]);
}
