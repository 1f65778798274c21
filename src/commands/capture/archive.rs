//! Packs a recording as a tar, whose headers name no user and no time.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use tar::{Builder, EntryType, Header};

use super::recorder::{Item, Recording};

/// The target of every link goes here, so that none leads out of the archive.
const TARGETS: &str = "sys/linked";

enum Member<'a> {
    Directory,
    Link(PathBuf),
    File(&'a [u8]),
}

pub fn pack(recording: &Recording) -> io::Result<Vec<u8>> {
    let summary = summary(recording);
    let mut members = BTreeMap::from([(super::SUMMARY.into(), Member::File(summary.as_bytes()))]);
    for (path, item) in recording {
        let path = place_of(path, recording);
        let member = match item {
            Item::Directory => Member::Directory,
            Item::Link(name) => {
                let target = Path::new(TARGETS).join(name);
                members.insert(target.clone(), Member::Directory);
                let way_up: PathBuf = path.iter().skip(1).map(|_| "..").collect();
                Member::Link(way_up.join(target))
            }
            Item::File(content) | Item::Reply(_, content) => Member::File(content),
            Item::Report(text) => Member::File(text.as_bytes()),
            Item::Failed(_) => continue,
        };
        members.insert(path, member);
    }
    let mut tar = Builder::new(Vec::new());
    members.iter().try_for_each(|(path, member)| append(&mut tar, path, member))?;
    tar.into_inner()
}

fn summary(recording: &Recording) -> String {
    let failures = recording.iter().filter_map(|(path, item)| match item {
        Item::Failed(why) => Some(format!("failed: {}: {why}\n", path.display())),
        _ => None,
    });
    let program = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"));
    format!("{program}\n{}", failures.collect::<String>())
}

/// What was read through a link belongs under that link's target.
fn place_of(path: &Path, recording: &Recording) -> PathBuf {
    let through_link = |ancestor: &Path| match recording.get(ancestor)? {
        Item::Link(name) => {
            Some(Path::new(TARGETS).join(name).join(path.strip_prefix(ancestor).ok()?))
        }
        _ => None,
    };
    path.ancestors().skip(1).find_map(through_link).unwrap_or_else(|| path.to_owned())
}

fn append(tar: &mut Builder<Vec<u8>>, path: &Path, member: &Member) -> io::Result<()> {
    let (kind, mode, content) = match *member {
        Member::Directory => (EntryType::Directory, 0o755, &[][..]),
        Member::Link(_) => (EntryType::Symlink, 0o777, &[][..]),
        Member::File(content) => (EntryType::Regular, 0o644, content),
    };
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_size(content.len() as u64);
    header.set_uid(0);
    header.set_gid(0);
    match member {
        Member::Link(target) => tar.append_link(&mut header, path, target),
        _ => tar.append_data(&mut header, path, content),
    }
}
