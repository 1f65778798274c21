//! The report of `opapmaquery -o getportstatus`.
//!
//! Labels are the same in every release but their spacing is not, so indents and columns play
//! no part. A line that is not there leaves its counter unknown.

use super::port_status::known_quality;
use super::printable;
use crate::model::counter_table::Unit;
use crate::model::{CounterId, Counters, Counts, Failure, VlSet, known_count};

pub const TRACED_CALL: &str = "Calling umad_get_port (";

pub fn parse(report: &str, port: u8) -> Result<Counters, Failure> {
    // A last line without its newline may have been cut in the middle of a number.
    let lines = report.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    let mut entries = lines.filter_map(entry).skip_while(|(label, _)| label != "Port Number");
    if entries.next().and_then(|(_, value)| number(value)) != Some(port.into()) {
        return Err(Failure::malformed(format!("opapmaquery printed no report for port {port}")));
    }

    let mut counters = Counters::default();
    let mut vls_to_come = VlSet::NONE.iter();
    for (label, value) in entries {
        let nonsense =
            || Failure::malformed(format!("opapmaquery printed {label} {}", printable(value)));
        match label.as_str() {
            "VL Select Mask" if !counters.vls.is_empty() => return Err(nonsense()),
            "VL Select Mask" => {
                let mask = super::sysfs::hexadecimal(value).ok_or_else(nonsense)?;
                vls_to_come = VlSet(mask).iter();
            }
            // Had a heading gone missing, its lines would pass for those of the block before.
            "VL Number" => match vls_to_come.next() {
                Some(vl) if number(value) == Some(vl.into()) => {
                    counters.vls.push((vl, Counts::default()))
                }
                _ => return Err(nonsense()),
            },
            "Link Qual Indicator" => counters.link_quality = number(value).and_then(known_quality),
            _ => {
                if let Some(id) = CounterId::all().find(|id| id.label == label) {
                    record(&mut counters, id, value).ok_or_else(nonsense)?;
                }
            }
        }
    }
    if counters.port == Counts::default() {
        return Err(Failure::malformed("opapmaquery printed a report without counters"));
    }
    Ok(counters)
}

/// The adapter that the tool opened, from the trace that `-v -v -v` puts before the report.
pub fn traced_adapter(output: &str) -> Option<&str> {
    let (_, call) = output.split_once(TRACED_CALL)?;
    let (name, _port) = call.lines().next()?.rsplit_once(',')?;
    Some(name)
}

/// Gives `None` if the block has this counter already.
fn record(counters: &mut Counters, id: CounterId, value: &str) -> Option<()> {
    let count = if id.unit == Unit::Flits { flits(value) } else { number(value) };
    let count = count.and_then(known_count);
    match counters.vls.last_mut() {
        Some((_, counts)) if counts[id].is_none() => counts[id] = count,
        None if counters.port[id].is_none() => counters.set_from_port_status(id, count),
        _ => return None,
    }
    Some(())
}

/// Splits a line at its first digit, and evens out the spaces in the label.
fn entry(line: &str) -> Option<(String, &str)> {
    let (label, value) = line.split_at(line.find(|c: char| c.is_ascii_digit())?);
    Some((label.split_whitespace().collect::<Vec<_>>().join(" "), value.trim_end()))
}

fn number(value: &str) -> Option<u64> {
    value.split_whitespace().next()?.parse().ok()
}

/// From `464000 MB (58000000406 Flits)`, where the megabytes are rounded.
fn flits(value: &str) -> Option<u64> {
    number(value.split_once('(')?.1.strip_suffix("Flits)")?)
}
