//! Prometheus exporter for Omni-Path adapters.
//!
//! Each module uses only those before it: [`model`], [`schema`], [`decode`], [`system`],
//! [`source`], [`facts`], [`collect`], then [`metrics`] and [`health`], then [`commands`]. [`web`]
//! knows none of them, and [`app`] joins the two halves. `docs/architecture.md` has the picture.

pub mod app;
pub mod collect;
pub mod commands;
pub mod decode;
pub mod facts;
pub mod health;
pub mod metrics;
pub mod model;
pub mod schema;
pub mod simulator;
pub mod source;
pub mod system;
pub mod web;
