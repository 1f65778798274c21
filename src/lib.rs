//! Prometheus exporter for Omni-Path adapters.
//!
//! Each module uses only those before it: [`model`], [`schema`], [`decode`], [`system`],
//! [`source`], [`schedule`], [`collectors`], [`health`], [`metrics`], [`commands`]. [`web`] knows
//! nothing of hardware, and [`app`] joins the two halves. `docs/architecture.md` has the picture.

pub mod app;
pub mod collectors;
pub mod commands;
pub mod decode;
pub mod health;
pub mod metrics;
pub mod model;
pub mod schedule;
pub mod schema;
pub mod simulator;
pub mod source;
pub mod system;
pub mod web;
