//! Prometheus exporter for Omni-Path adapters.

pub mod decode;
pub mod model;
