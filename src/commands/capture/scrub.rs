//! Takes out of a recording what identifies a node, its cables and its neighbours.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::recorder::{Item, Recording};
use crate::collectors::device::is_unnamed;
use crate::decode::mad::{CableBlock, Class, Query};
use crate::decode::{opapmaquery, port_info, sysfs};
use crate::model::{Guid, Layout};

/// Of a locally administered EUI-64, which no vendor gives out.
const STAND_IN_PREFIX: u64 = 0x02 << 56;
const GUID_DIGITS: usize = 16;
/// Where any subnet management datagram has it.
const M_KEY_IN_HEADER: Range<usize> = 24..32;

pub fn anonymous(recording: Recording) -> Recording {
    let mut scrubber = Scrubber {
        adapters: stand_in_names(&recording, "class/infiniband", "rdma"),
        interfaces: stand_in_names(&recording, "device/net", "net"),
        layouts: recording.iter().filter_map(layout).collect(),
        ..Scrubber::default()
    };
    let daemons = daemons(&recording);
    let is_needed = |path: &Path| match process_of(path) {
        Some(process) => daemons.contains(process) && !path.ends_with("status"),
        None => true,
    };
    let needed = recording.into_iter().filter(|(path, _)| is_needed(path));
    needed.map(|(path, item)| scrubber.entry(&path, item)).collect()
}

fn layout((path, item): (&PathBuf, &Item)) -> Option<(PathBuf, Layout)> {
    let Item::Reply(Query::Cable(CableBlock::Product), reply) = item else { return None };
    Some((path.parent()?.to_owned(), Layout::of(*reply.get(Class::Subnet.data_offset())?)?))
}

/// We look at every process to find these, and the others are no business of a bug report.
fn daemons(recording: &Recording) -> BTreeSet<PathBuf> {
    let limits = recording.keys().filter(|path| path.ends_with("limits"));
    limits.filter_map(|path| process_of(path).map(Path::to_owned)).collect()
}

fn process_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|it| it.parent() == Some("proc".as_ref()) && !it.ends_with("sys"))
}

/// A site may name an adapter or an interface after its host. If one of a kind has such a name, all
/// get new ones, so that they keep their order.
fn stand_in_names(recording: &Recording, folder: &str, stem: &str) -> BTreeMap<String, String> {
    let places = recording.keys().flat_map(|path| path.ancestors());
    let inside = places.filter(|path| path.parent().is_some_and(|it| it.ends_with(folder)));
    let names: BTreeSet<_> =
        inside.filter_map(|path| Some(path.file_name()?.to_string_lossy())).collect();
    let are_usual = names.iter().all(|name| is_usual(name));
    let numbered = (0..).map(|number| format!("{stem}{number:03}")).take_while(|_| !are_usual);
    names.into_iter().map(String::from).zip(numbered).collect()
}

/// Whether the kernel or udev made the name, from a unit's number, a slot or a GUID.
fn is_usual(name: &str) -> bool {
    let is_made_of = |rest: &str, letters: &str| {
        !rest.is_empty() && rest.chars().all(|it| it.is_ascii_digit() || letters.contains(it))
    };
    let is_guid = |rest: &str| rest.len() == GUID_DIGITS && is_made_of(rest, "abcdef");
    let is_unit = |rest: &str| rest.len() <= 2 && is_made_of(rest, "");
    let is_slot = |rest: &str| rest.starts_with(['p', 'P', 's']) && is_made_of(rest, "Ppsfd");
    let has = |stems: &[&str], rest: &dyn Fn(&str) -> bool| {
        stems.iter().filter_map(|stem| name.strip_prefix(stem)).any(rest)
    };
    has(&["hfi1_", "hfi2_", "mlx4_", "mlx5_", "demo_", "ib"], &is_unit)
        || has(&["opa", "ib"], &is_slot)
        || has(&["opx", "opax", "ibx"], &is_guid)
}

/// Gives the same original the same stand-in, wherever it appears.
#[derive(Default)]
struct Scrubber {
    guids: Vec<Guid>,
    serials: Vec<Vec<u8>>,
    /// Of the cable behind each folder of replies.
    layouts: BTreeMap<PathBuf, Layout>,
    adapters: BTreeMap<String, String>,
    interfaces: BTreeMap<String, String>,
}

/// Counts from 1, in the order of first sight.
fn number_of<T: PartialEq>(original: T, seen: &mut Vec<T>) -> u64 {
    let index = seen.iter().position(|it| *it == original).unwrap_or(seen.len());
    if index == seen.len() {
        seen.push(original);
    }
    index as u64 + 1
}

impl Scrubber {
    fn entry(&mut self, path: &Path, item: Item) -> (PathBuf, Item) {
        let mut parts: Vec<String> = Vec::new();
        for part in path.iter().map(|part| part.to_string_lossy()) {
            parts.push(match (parts.last().map(String::as_str), self.interfaces.get(&*part)) {
                (Some("net"), Some(stand_in)) => stand_in.clone(),
                (Some("net"), None) => self.without_guid(&part),
                (Some("infiniband"), _) => self.name(&part),
                _ => part.into_owned(),
            });
        }
        let path = PathBuf::from_iter(parts);
        let item = match item {
            Item::File(content) => {
                let text = self.file(&path, String::from_utf8_lossy(&content).trim());
                Item::File(text.map_or(content, |text| format!("{text}\n").into_bytes()))
            }
            Item::Reply(query, mut reply) => {
                let layout = path.parent().and_then(|it| self.layouts.get(it)).copied();
                self.reply(query, layout, &mut reply);
                Item::Reply(query, reply)
            }
            Item::Report(output) => Item::Report(self.report(&output)),
            Item::Directory | Item::Link(_) | Item::Failed(_) => item,
        };
        (path, item)
    }

    /// Gives new content, if the file needs it.
    fn file(&mut self, path: &Path, text: &str) -> Option<String> {
        let folder = path.parent()?.file_name()?.to_str()?;
        let replacement = match (folder, path.file_name()?.to_str()?) {
            (_, name) if name.ends_with("_guid") => {
                sysfs::guid(text).map(|it| self.guid(it).in_groups())
            }
            ("gids", _) => sysfs::gid(text).map(|gid| {
                let (prefix, port) = gid.unwrap_or((Guid(0), Guid(0)));
                format!("{}:{}", prefix.in_groups(), self.guid(port).in_groups())
            }),
            (_, "serial") => Some(self.serial(text.as_bytes())),
            (_, "ibdev") => Some(self.name(text)),
            // It is free text, so none of it stays but the name that is a finding.
            (device, "node_desc") => Some(format!(
                "{} {device}",
                if is_unnamed(text, device) { "localhost" } else { "anonymous" }
            )),
            _ => return None,
        };
        Some(replacement.unwrap_or_else(|| "malformed".to_owned()))
    }

    /// That of an adapter.
    fn name(&mut self, name: &str) -> String {
        match self.adapters.get(name) {
            Some(stand_in) => stand_in.clone(),
            None if is_usual(name) => self.without_guid(name),
            None => "unknown".to_owned(),
        }
    }

    /// udev can name a device after its GUID, as in `opx0011750101670a10`.
    fn without_guid(&mut self, name: &str) -> String {
        let scrubbed = name.split_at_checked(name.len().saturating_sub(GUID_DIGITS));
        let scrubbed =
            scrubbed.filter(|(_, end)| end.len() == GUID_DIGITS).and_then(|(start, end)| {
                let Guid(stand_in) = self.guid(Guid(sysfs::hexadecimal(end)?));
                Some(format!("{start}{stand_in:016x}"))
            });
        scrubbed.unwrap_or_else(|| name.to_owned())
    }

    /// The trace before a report shows GUIDs and raw datagrams. We need only its adapter's name.
    fn report(&mut self, output: &str) -> String {
        let adapter = opapmaquery::traced_adapter(output).map(|name| self.name(name));
        let call = adapter.map(|name| format!("{}{name},)\n", opapmaquery::TRACED_CALL));
        call.unwrap_or_default() + output.find("Port Number").map_or("", |start| &output[start..])
    }

    /// Goes by position alone, so that a refused or truncated reply is scrubbed too.
    fn reply(&mut self, query: Query, layout: Option<Layout>, reply: &mut Vec<u8>) {
        let (length, start) = (reply.len(), query.class().data_offset());
        reply.resize(length.max(start + port_info::BYTES), 0);
        if query.class() == Class::Subnet {
            reply[M_KEY_IN_HEADER].fill(0);
        }
        let data = &mut reply[start..];
        match query {
            Query::PortInfo => self.port_info(data),
            Query::Cable(block) => self.cable(block, layout, data),
            Query::PortStatus { .. } | Query::BufferControl => {}
            _ => data.fill(0),
        }
        reply.truncate(length);
    }

    fn port_info(&mut self, data: &mut [u8]) {
        data[port_info::M_KEY].fill(0);
        data[port_info::IP_ADDRESSES].fill(0);
        let neighbor = &mut data[port_info::NEIGHBOR_GUID];
        let original = u64::from_be_bytes(neighbor.try_into().expect("a GUID has 8 bytes"));
        neighbor.copy_from_slice(&self.guid(Guid(original)).0.to_be_bytes());
    }

    /// Keeps only what we decode. Vendors put serial numbers in the rest.
    fn cable(&mut self, block: CableBlock, layout: Option<Layout>, data: &mut [u8]) {
        let (start, map) = (block as usize, layout.map(Layout::map));
        let place = map.map(|map| &map.serial_number);
        let place = place.filter(|place| (start..start + block.bytes()).contains(&place.start));
        let place = place.map(|place| place.start - start..place.end - start);
        let serial = place.map(|place| (self.serial(&data[place.clone()]), place));
        // Of another layout, only the byte that names it.
        let anonymous = map.map_or(std::slice::from_ref(&(128..129)), |map| map.anonymous);
        for (address, byte) in (start..).zip(data.iter_mut()) {
            if !anonymous.iter().any(|range| range.contains(&address)) {
                *byte = 0;
            }
        }
        if let Some((serial, place)) = serial {
            let padded = format!("{serial:0$}", place.len());
            data[place].copy_from_slice(padded.as_bytes());
        }
    }

    /// 0 stands for none.
    fn guid(&mut self, original: Guid) -> Guid {
        match original {
            Guid(0) => original,
            _ => Guid(STAND_IN_PREFIX | number_of(original, &mut self.guids)),
        }
    }

    fn serial(&mut self, original: &[u8]) -> String {
        format!("ANON{:04}", number_of(original.to_vec(), &mut self.serials))
    }
}
