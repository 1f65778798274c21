//! Prometheus exporter for Omni-Path adapters.

pub mod collect;
pub mod decode;
pub mod health;
pub mod metrics;
pub mod model;
pub mod simulator;
pub mod source;
pub mod system;
