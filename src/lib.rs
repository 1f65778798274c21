//! Prometheus exporter for Omni-Path adapters.
