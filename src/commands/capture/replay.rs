//! A [`Machine`] that gives what a capture holds. Nothing is unpacked, so no link leads out of it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::process::Output;
use std::sync::Arc;
use std::time::Duration;

use super::{MISSING, SUMMARY, mode_name, pci_path_name, reply_name, report_name};
use crate::decode::mad::Request;
use crate::decode::printable;
use crate::source::Environment;
use crate::system::{Entry, Folder, Machine};

const LARGEST_CAPTURE: u64 = 64 << 20;
const MOST_LINKS: usize = 8;
/// Where any datagram has the part of its transaction ID that is ours.
const TRANSACTION: std::ops::Range<usize> = 12..16;

enum Member {
    Directory,
    Link(PathBuf),
    File(Vec<u8>),
}

/// By absolute path.
#[derive(Clone)]
struct Replay(Arc<BTreeMap<PathBuf, Member>>);

pub fn open(file: &Path) -> Result<Environment, String> {
    let read = || replay(File::open(file)?);
    read().map_err(|error| format!("cannot replay {}: {error}", file.display()))
}

pub fn replay(tar: impl Read) -> io::Result<Environment> {
    let no_capture =
        || io::Error::other("it is not a whole, uncompressed capture of at most 64 MiB");
    let mut bytes = Vec::new();
    tar.take(LARGEST_CAPTURE).read_to_end(&mut bytes)?;
    // A tar that was cut between two members lacks only its closing zeros.
    let members = bytes.ends_with(&[0; 1024]).then(|| unpack(&bytes).ok()).flatten();
    let members = members.filter(|it| it.contains_key(&Path::new("/").join(SUMMARY)));
    Ok(Environment::new(Arc::new(Replay(members.ok_or_else(no_capture)?.into()))))
}

fn unpack(tar: &[u8]) -> io::Result<BTreeMap<PathBuf, Member>> {
    let mut members = BTreeMap::new();
    for entry in tar::Archive::new(tar).entries()? {
        let mut entry = entry?;
        let path = Path::new("/").join(entry.path()?);
        let member = match entry.link_name()?.map(|target| target.into_owned()) {
            Some(target) => Member::Link(target),
            None if entry.header().entry_type().is_dir() => Member::Directory,
            None => {
                let mut content = Vec::new();
                entry.by_ref().take(1 << 16).read_to_end(&mut content)?;
                Member::File(content)
            }
        };
        for ancestor in path.ancestors().skip(1) {
            members.entry(ancestor.to_owned()).or_insert(Member::Directory);
        }
        members.insert(path, member);
    }
    Ok(members)
}

impl Replay {
    fn resolve(&self, path: &Path, links: &mut usize) -> PathBuf {
        let mut place = PathBuf::new();
        for part in path.components() {
            match part {
                Component::ParentDir => _ = place.pop(),
                _ => place.push(part),
            }
            if let Some(Member::Link(target)) = self.0.get(&place).filter(|_| *links < MOST_LINKS) {
                *links += 1;
                place = self.resolve(&place.with_file_name("").join(target), links);
            }
        }
        place
    }

    fn file(&self, path: &Path) -> io::Result<&[u8]> {
        match self.0.get(&self.resolve(path, &mut 0)) {
            Some(Member::File(content)) => Ok(content),
            _ => Err(ErrorKind::NotFound.into()),
        }
    }

    fn reply(&self, name: impl AsRef<Path>) -> io::Result<Vec<u8>> {
        self.file(&Path::new("/replies").join(name)).map(Vec::from)
    }
}

impl Machine for Replay {
    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        let parent = self.resolve(&path.with_file_name(""), &mut 0);
        match self.0.get(&parent.join(path.file_name().unwrap_or_default())) {
            Some(Member::Link(target)) => Ok(target.clone()),
            _ => Err(ErrorKind::NotFound.into()),
        }
    }

    fn folder(&self, path: &Path) -> Box<dyn Folder> {
        Box::new((self.clone(), self.resolve(path, &mut 0)))
    }

    fn mode(&self, device: &Path) -> io::Result<u32> {
        let text = self.reply(mode_name(device)).map_err(|_| ErrorKind::Unsupported)?;
        let text = String::from_utf8_lossy(&text);
        (text != MISSING).ok_or(ErrorKind::NotFound)?;
        u32::from_str_radix(&text, 8).map_err(io::Error::other)
    }

    fn pci_path(&self, function: &Path) -> io::Result<Vec<String>> {
        let address = self.read_link(function)?.file_name().unwrap_or_default().to_owned();
        let way = self.reply(pci_path_name(&address.to_string_lossy()))?;
        Ok(String::from_utf8_lossy(&way).lines().map(printable).collect())
    }

    fn exchange(&self, umad: &Path, request: &Request) -> io::Result<Vec<u8>> {
        let device = Path::new(umad.file_name().unwrap_or_default());
        let mut reply = self.reply(device.join(reply_name(request.query)))?;
        if let Some(transaction) = reply.get_mut(TRANSACTION) {
            transaction.copy_from_slice(&request.transaction.to_be_bytes());
        }
        Ok(reply)
    }

    fn opapmaquery(&self, arguments: &[&str], _: Duration) -> io::Result<Output> {
        let stdout = self.reply(report_name(arguments))?;
        Ok(Output { status: Default::default(), stdout, stderr: Vec::new() })
    }

    fn is_replay(&self) -> bool {
        true
    }
}

impl Folder for (Replay, PathBuf) {
    fn list(&mut self) -> io::Result<Vec<Entry>> {
        self.visit()?;
        let (Replay(members), folder) = &*self;
        let below = members.range(folder.clone()..).take_while(|(it, _)| it.starts_with(folder));
        let inside = below.filter(|(path, _)| path.parent() == Some(folder));
        let names = inside.filter_map(|(path, _)| path.file_name());
        Ok(names.map(|name| Entry { name: name.to_owned(), inode: 0 }).collect())
    }

    fn visit(&mut self) -> io::Result<()> {
        let (Replay(members), folder) = &*self;
        Ok(matches!(members.get(folder), Some(Member::Directory)).ok_or(ErrorKind::NotFound)?)
    }

    fn has(&mut self, name: &str) -> bool {
        self.0.file(&self.1.join(name)).is_ok()
    }

    fn read(&mut self, name: &str, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.file(&self.1.join(name))?.read(buffer)
    }
}
