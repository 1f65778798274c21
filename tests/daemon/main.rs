//! Tests that need no root, no hardware and nothing installed.

mod catalogue;
#[path = "../support/mod.rs"]
mod support;
