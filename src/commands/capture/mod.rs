//! A tar of all that we read from a node, with nothing in it that tells which node it was.

mod archive;
mod recorder;
mod replay;
mod scrub;

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::{TIMEOUT, one_shot};
use crate::decode::mad::Query;
use crate::health::Policy;
use crate::model::Source;
use crate::schedule::{Purpose, Settings};
use crate::source::Environment;
use recorder::Recorder;
pub use replay::{open, replay};

const SUMMARY: &str = "capture.txt";
/// In place of a mode.
const MISSING: &str = "missing";

pub async fn run(environment: Environment, mut settings: Settings) -> io::Result<Vec<u8>> {
    // The others read of jobs and of other nodes, which we could not make anonymous.
    settings.collectors.retain(|collector| collector.is_on_by_default);
    settings.reads_p_keys = true;
    let recorder = Recorder::new(Arc::clone(&environment.machine));
    let environment = Environment { machine: Arc::new(recorder.clone()), ..environment };
    // The files are all that `--path.sysfs` has, so they are read even where a query would do.
    let from_files = Settings { source: Some(Source::Sysfs), ..settings.clone() };
    for settings in [from_files, settings] {
        one_shot(environment.clone(), settings, &Policy::default(), Purpose::Report)
            .snapshot(TIMEOUT)
            .await;
    }
    archive::pack(&scrub::anonymous(recorder.recording(&environment)))
}

/// What the reply to a query is called, in `replies/umadN`.
fn reply_name(query: Query) -> String {
    match query {
        Query::PortStatus { vls, .. } => format!("PortStatus-{:x}", vls.0),
        Query::Cable(block) => format!("CableInfo-{}", block as usize),
        _ => query.name().to_owned(),
    }
}

/// What the output of `opapmaquery` is called, in `replies`.
fn report_name(arguments: &[&str]) -> String {
    format!("opapmaquery{}", arguments.concat())
}

/// What the mode of a device file is called, in `replies`.
fn mode_name(device: &Path) -> String {
    format!("mode-{}", device.file_name().unwrap_or_default().display())
}

/// What the way to a card is called, in `replies`.
fn pci_path_name(address: &str) -> String {
    format!("pci-path-{address}")
}
