//! Turns a [`Snapshot`](crate::model::Snapshot) into Prometheus's text format.
//!
//! The [`catalogue`] declares each metric once: name, help, labels and where its value comes from.

pub mod catalogue;
mod encode;
mod reference;

pub use encode::{CONTENT_TYPE, Encoder, encode};
pub use reference::reference;
