//! The lines of a topology file, which also change a fabric that is running.

use crate::fabric::{End, Fabric, Kind};
use crate::performance::COUNTERS;
use crate::spoil::Spoil;

pub const USAGE: &str = "\
usage: hfi-switches COMMAND        END is a node and a port, as in edge01:47
  serve FILE                 obey the commands in FILE, and then carry datagrams
  switch NAME | adapter NAME | chip N     add a node; a chip is called chipN
  link END END | unlink END | bounce END
  set END KEY=VALUE...       quality and mtu of this end; lanes, trained_lanes and speed of the link
  add END COUNTER=N...       by the vendor's name, as in PortRcvErrors=5
  mute NAME | unmute NAME    whether a node leaves queries for its counters unanswered
  spoil none|silent|busy|nonsense|endless     what becomes of SMInfoRecord between the chips";

/// The first is the neighbour that the chips' models name.
const SWITCH_GUIDS: u64 = 0x0011_7501_026a_3b00;
const ADAPTER_GUIDS: u64 = 0x0011_7501_0100_0000;

pub fn obey(fabric: &mut Fabric, line: &str) -> Result<(), String> {
    let words: Vec<_> = line.split_whitespace().collect();
    try_to_obey(fabric, &words).ok_or_else(|| format!("refused: {line}\n{USAGE}"))
}

fn try_to_obey(fabric: &mut Fabric, words: &[&str]) -> Option<()> {
    let count = fabric.nodes.len() as u64;
    match *words {
        ["switch", name] => fabric.add(name, Kind::Switch, SWITCH_GUIDS + count),
        ["adapter", name] => fabric.add(name, Kind::Adapter, ADAPTER_GUIDS + count),
        ["chip", number] => {
            let chip = number.parse().ok()?;
            let guid = crate::routing::chip_file(chip, "node_guid")?;
            fabric.add(&format!("chip{chip}"), Kind::Chip(chip), guid);
        }
        ["link", one, other] => fabric.link(end(fabric, one)?, end(fabric, other)?),
        ["unlink", at] => fabric.unlink(end(fabric, at)?),
        ["bounce", at] => fabric.bounce(end(fabric, at)?),
        [verb @ ("set" | "add"), at, ref pairs @ ..] => {
            for pair in pairs {
                let ((key, value), at) = (pair.split_once('=')?, end(fabric, at)?);
                let change = if verb == "set" { set } else { add };
                change(fabric, at, key, value.parse().ok()?)?;
            }
        }
        [verb @ ("mute" | "unmute"), name] => {
            let index = node(fabric, name)?;
            fabric.nodes[index].is_mute = verb == "mute";
        }
        ["spoil", how] => fabric.spoil = Spoil::named(how)?,
        _ => return None,
    }
    Some(())
}

fn set(fabric: &mut Fabric, at: End, key: &str, value: u64) -> Option<()> {
    for end in fabric.ends(at) {
        let port = fabric.port(end);
        match key {
            "quality" | "mtu" if end != at => {}
            "quality" => port.quality = value,
            "mtu" => port.mtu = value,
            "lanes" => port.lanes = value,
            "trained_lanes" => (port.trained_lanes, port.lanes) = (value, value),
            "speed" => port.speed = value,
            _ => return None,
        }
    }
    // These are settled while a link trains.
    if !["quality", "lanes"].contains(&key) {
        fabric.bounce(at);
    }
    Some(())
}

fn add(fabric: &mut Fabric, at: End, counter: &str, amount: u64) -> Option<()> {
    fabric.port(at).counts[COUNTERS.iter().position(|it| *it == counter)?] += amount;
    Some(())
}

fn node(fabric: &Fabric, name: &str) -> Option<usize> {
    fabric.nodes.iter().rposition(|node| node.name == name)
}

fn end(fabric: &Fabric, text: &str) -> Option<End> {
    let (name, number) = text.split_once(':')?;
    let (index, number) = (node(fabric, name)?, number.parse().ok()?);
    (1..fabric.nodes[index].ports.len()).contains(&number).then_some((index, number))
}
