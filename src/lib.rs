//! Prometheus exporter for Omni-Path adapters.

pub mod model;
