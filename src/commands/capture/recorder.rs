//! A [`Machine`] that passes everything on to another, and keeps what comes back.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Output;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{MISSING, mode_name, pci_path_name, reply_name, report_name};
use crate::decode::mad::{Query, Request};
use crate::source::Environment;
use crate::system::{Entry, Folder, Machine};

/// By the path at which each was read, which may lead through links.
pub type Recording = BTreeMap<PathBuf, Item>;

#[derive(Debug, Clone)]
pub enum Item {
    Directory,
    /// We only ever use the last part of a link's target.
    Link(PathBuf),
    File(Vec<u8>),
    Reply(Query, Vec<u8>),
    /// The standard output of `opapmaquery`.
    Report(String),
    Failed(String),
}

#[derive(Clone)]
pub struct Recorder {
    machine: Arc<dyn Machine>,
    recording: Arc<Mutex<Recording>>,
}

impl Recorder {
    pub fn new(machine: Arc<dyn Machine>) -> Self {
        Self { machine, recording: Arc::default() }
    }

    /// With sysfs under `sys` and procfs under `proc`, wherever they are mounted.
    pub fn recording(&self, environment: &Environment) -> Recording {
        let mut roots = [(&environment.sysfs, "sys"), (&environment.procfs, "proc")];
        // One may lie inside the other.
        roots.sort_by_key(|(root, _)| std::cmp::Reverse(*root));
        let rooted = |path: &Path| {
            let below = |&(root, name): &(&PathBuf, &str)| {
                Some(Path::new(name).join(path.strip_prefix(root).ok()?))
            };
            roots.iter().find_map(below).unwrap_or_else(|| path.to_owned())
        };
        self.recording
            .lock()
            .unwrap()
            .iter()
            .map(|(path, item)| (rooted(path), item.clone()))
            .collect()
    }

    fn keep<T>(&self, path: &Path, result: &io::Result<T>, item: impl FnOnce(&T) -> Item) {
        let item = match result {
            Ok(value) => item(value),
            Err(error) if error.kind() == ErrorKind::NotFound => return,
            Err(error) => Item::Failed(error.to_string()),
        };
        let mut recording = self.recording.lock().unwrap();
        // A link to a directory is also visited as one.
        if !matches!(recording.get(path), Some(Item::Link(_))) {
            recording.insert(path.to_owned(), item);
        }
    }
}

impl Machine for Recorder {
    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        let target = self.machine.read_link(path)?;
        self.keep(path, &Ok(&target), |it| Item::Link(it.file_name().unwrap_or_default().into()));
        Ok(target)
    }

    fn folder(&self, path: &Path) -> Box<dyn Folder> {
        let folder = self.machine.folder(path);
        Box::new(RecordedFolder { folder, path: path.to_owned(), recorder: self.clone() })
    }

    fn mode(&self, device: &Path) -> io::Result<u32> {
        let mode = self.machine.mode(device);
        let text = match &mode {
            Ok(mode) => Ok(format!("{mode:o}")),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(MISSING.to_owned()),
            Err(error) => Err(error.kind().into()),
        };
        self.keep(&Path::new("replies").join(mode_name(device)), &text, |it| {
            Item::File(it.clone().into())
        });
        mode
    }

    fn pci_path(&self, function: &Path) -> io::Result<Vec<String>> {
        let way = self.machine.pci_path(function)?;
        let path = Path::new("replies").join(pci_path_name(way.last().map_or("", String::as_str)));
        self.keep(&path, &Ok(&way), |way| Item::File(way.join("\n").into()));
        Ok(way)
    }

    fn exchange(&self, umad: &Path, request: &Request) -> io::Result<Vec<u8>> {
        let reply = self.machine.exchange(umad, request);
        let device = Path::new("replies").join(umad.file_name().unwrap_or_default());
        let path = device.join(reply_name(request.query));
        self.keep(&path, &reply, |reply| Item::Reply(request.query, reply.clone()));
        reply
    }

    fn time(&self) -> Duration {
        self.machine.time()
    }

    fn opapmaquery(&self, arguments: &[&str], timeout: Duration) -> io::Result<Output> {
        let output = self.machine.opapmaquery(arguments, timeout);
        // Its errors name paths of the site.
        let outcome = output.as_ref().map_err(|error| error.kind().into());
        let path = Path::new("replies").join(report_name(arguments));
        self.keep(&path, &outcome, |output| match output.status {
            status if status.success() => {
                Item::Report(String::from_utf8_lossy(&output.stdout).into())
            }
            status => Item::Failed(status.to_string()),
        });
        output
    }
}

struct RecordedFolder {
    folder: Box<dyn Folder>,
    path: PathBuf,
    recorder: Recorder,
}

impl Folder for RecordedFolder {
    fn list(&mut self) -> io::Result<Vec<Entry>> {
        let entries = self.folder.list();
        self.recorder.keep(&self.path, &entries, |_| Item::Directory);
        entries
    }

    fn visit(&mut self) -> io::Result<()> {
        let visit = self.folder.visit();
        self.recorder.keep(&self.path, &visit, |()| Item::Directory);
        visit
    }

    fn has(&mut self, name: &str) -> bool {
        self.folder.has(name)
    }

    fn read(&mut self, name: &str, buffer: &mut [u8]) -> io::Result<usize> {
        let path = self.path.join(name);
        // This stays if the read hangs.
        self.recorder.keep(&path, &Ok(()), |()| Item::Failed("no answer".to_owned()));
        let length = self.folder.read(name, buffer);
        self.recorder.recording.lock().unwrap().remove(&path);
        self.recorder.keep(&path, &length, |&length| Item::File(buffer[..length].to_vec()));
        length
    }
}
