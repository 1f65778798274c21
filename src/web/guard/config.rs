//! Follows the configuration file, and the files that it names, as they change.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tracing::{error, info, warn};

use super::policy::Policy;

pub struct ConfigFile {
    path: PathBuf,
    /// What the last attempt read, whether or not that gave `policy`.
    inputs: Inputs,
    policy: Arc<Policy>,
}

/// Reads files, and remembers what each held.
pub struct Inputs {
    directory: PathBuf,
    read: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl ConfigFile {
    pub fn open(path: &Path) -> Result<Self, String> {
        let (inputs, policy) = load(path);
        let policy = policy.map_err(|error| format!("web configuration {path:?}: {error}"))?;
        match policy.protections().join(", ") {
            none if none.is_empty() => warn!("{path:?} asks for neither TLS nor passwords"),
            protections => info!("requiring {protections}"),
        }
        Ok(Self { path: path.to_owned(), inputs, policy: Arc::new(policy) })
    }

    /// The policy of the files as they are now, or else the last good one.
    pub fn current(&mut self) -> Arc<Policy> {
        if self.inputs.have_changed() {
            let path = &self.path;
            let (inputs, policy) = load(path);
            self.inputs = inputs;
            match policy.and_then(|policy| self.unless_weaker(policy)) {
                Ok(policy) => {
                    info!("applied the changed web configuration {path:?}");
                    self.policy = Arc::new(policy);
                }
                Err(error) => error!("web configuration {path:?}: {error}; keeping the last one"),
            }
        }
        Arc::clone(&self.policy)
    }

    /// A file that is empty or half written is still valid, and would let everyone in.
    fn unless_weaker(&self, new: Policy) -> Result<Policy, String> {
        let kept = new.protections();
        match self.policy.protections().into_iter().find(|old| !kept.contains(old)) {
            Some(lost) => Err(format!("doing without {lost} takes a restart")),
            None => Ok(new),
        }
    }
}

fn load(path: &Path) -> (Inputs, Result<Policy, String>) {
    let directory = path.parent().unwrap_or(path).to_owned();
    let mut inputs = Inputs { directory, read: Vec::new() };
    let policy = inputs.read(path.to_owned()).and_then(|text| Policy::parse(&text, &mut inputs));
    (inputs, policy)
}

impl Inputs {
    /// Reads a file that the configuration names, relative to its own directory.
    pub fn read_named(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let path = self.directory.join(name);
        self.read(path.clone()).map_err(|error| format!("{path:?}: {error}"))
    }

    fn read(&mut self, path: PathBuf) -> Result<Vec<u8>, String> {
        let content = fs::read(&path);
        self.read.push((path, content.as_ref().ok().cloned()));
        content.map_err(|error| format!("cannot read it: {error}"))
    }

    /// Compares contents, because tools that deploy files often keep their times.
    fn have_changed(&self) -> bool {
        self.read.iter().any(|(path, content)| fs::read(path).ok() != *content)
    }
}
