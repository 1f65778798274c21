//! Follows the configuration file, and the files that it names, as they change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tracing::{error, info, warn};

use super::files::Files;
use super::format::Config;
use super::policy::{PROTECTIONS, Policy};
use super::tls::Tls;
use crate::decode::saved_text;

pub struct ConfigError {
    /// One line that names the file and the key, and holds no secret.
    pub message: String,
    /// A file could not be read, as before its mount is there.
    pub may_pass: bool,
}

pub struct ConfigFile {
    path: PathBuf,
    /// What the last attempt read, whether or not that gave `policy`.
    files: Files,
    pub policy: Arc<Policy>,
}

/// One reading of the files.
struct Attempt {
    files: Files,
    text: String,
    /// If only TLS failed, this has the rest.
    policy: Option<Policy>,
    error: Option<String>,
}

impl ConfigFile {
    pub fn open(path: &Path) -> Result<Self, ConfigError> {
        let Attempt { files, policy, error, .. } = Attempt::new(path);
        if let Some(error) = error {
            let message = format!("web configuration {path:?}: {error}");
            return Err(ConfigError { message, may_pass: files.lack_one() });
        }
        let policy = Arc::new(policy.unwrap_or_default());
        let in_force = PROTECTIONS.iter().filter(|it| (it.applies)(&policy)).map(|it| it.name);
        match Vec::from_iter(in_force).join(", ") {
            none if none.is_empty() => warn!("{path:?} asks for neither TLS nor passwords"),
            protections => info!("requiring {protections}"),
        }
        Ok(Self { path: path.to_owned(), files, policy })
    }

    /// Takes what is good of the files as they are now, and keeps the rest. It may block.
    pub fn reload(&mut self) {
        if !self.files.have_changed() {
            return;
        }
        let (path, old) = (&self.path, &*self.policy);
        let Attempt { files, text, policy, mut error } = Attempt::new(path);
        let mut policy = policy.unwrap_or_else(|| old.clone());
        if error.is_some() {
            policy.tls.clone_from(&old.tls);
        }
        // A file that is empty or half written is still valid, and would let everyone in.
        if let Some(lost) =
            PROTECTIONS.iter().find(|it| (it.applies)(old) && !(it.applies)(&policy))
        {
            error.get_or_insert(format!("doing without {} takes a restart", lost.name));
            policy = old.clone();
        }
        let asks =
            |keyword| text.lines().any(|it| !it.trim().starts_with('#') && it.contains(keyword));
        let unmet = PROTECTIONS.iter().find(|it| asks(it.keyword) && !(it.applies)(&policy));
        policy.refuses_all = error.is_some() && (unmet.is_some() || old.refuses_all);
        match error {
            None => info!("applied the changed web configuration {path:?}"),
            Some(error) if policy.refuses_all => {
                error!(
                    "web configuration {path:?}: {error}; refusing every request until it is mended"
                );
            }
            Some(error) => error!("web configuration {path:?}: {error}; keeping the last one"),
        }
        (self.files, self.policy) = (files, Arc::new(policy));
    }
}

impl Attempt {
    fn new(path: &Path) -> Self {
        let mut attempt =
            Self { files: Files::beside(path), text: String::new(), policy: None, error: None };
        attempt.error = attempt.read(path).err();
        attempt
    }

    fn read(&mut self, path: &Path) -> Result<(), String> {
        self.text = saved_text(&self.files.read(path)?).into_owned();
        let config = Config::parse(&self.text)?;
        let policy = self.policy.insert(Policy::without_tls(&config)?);
        if let Some(tls) = &config.tls_server_config {
            let tls = Tls::new(tls, &mut self.files);
            policy.tls = Some(Arc::new(tls.map_err(|error| format!("tls_server_config.{error}"))?));
        }
        Ok(())
    }
}
