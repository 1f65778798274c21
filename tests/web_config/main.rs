//! `--web.config.file`, through the built program.

#[path = "../support/authority.rs"]
mod authority;
mod client;
mod mistakes;
mod passwords;
mod reloading;
mod site;
#[path = "../support/mod.rs"]
mod support;
mod tls;
