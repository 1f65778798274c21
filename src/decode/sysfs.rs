//! The formats of sysfs files. Each parser takes text without its final newline.

use std::str::FromStr;

use super::printable;
use crate::model::{Guid, PhysicalState, PortState, known_count};

pub fn decimal<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

pub fn count(text: &str) -> Option<u64> {
    decimal(text).and_then(known_count)
}

/// With or without `0x`.
pub fn hexadecimal<T: TryFrom<u64>>(text: &str) -> Option<T> {
    u64::from_str_radix(text.trim_prefix("0x"), 16).ok()?.try_into().ok()
}

pub fn text(text: &str) -> Option<String> {
    Some(printable(text))
}

pub fn port_state(text: &str) -> Option<PortState> {
    numbered_state(text).map(PortState).filter(|&state| state <= PortState::ACTIVE)
}

pub fn physical_state(text: &str) -> Option<PhysicalState> {
    numbered_state(text).map(PhysicalState)
}

/// From `4: ACTIVE`. The words are no guide: Offline is `9: <unknown>`. Both states have four
/// bits, and the driver shows 255 for one that it cannot name.
fn numbered_state(text: &str) -> Option<u8> {
    decimal(text.split_once(':')?.0).filter(|state| (1..16).contains(state))
}

/// From `0011:7501:0167:0a10`.
pub fn guid(text: &str) -> Option<Guid> {
    colon_groups(text, 4).map(|number| Guid(number as u64))
}

/// The subnet prefix and the port's GUID. A look-up that failed shows as all zeros.
pub fn gid(text: &str) -> Option<Option<(Guid, Guid)>> {
    let gid = colon_groups(text, 8)?;
    Some((gid != 0).then_some((Guid((gid >> 64) as u64), Guid(gid as u64))))
}

fn colon_groups(text: &str, groups: usize) -> Option<u128> {
    let append = |number: u128, group| Some(number << 16 | u128::from(hexadecimal::<u16>(group)?));
    text.split(':').try_fold(0, append).filter(|_| text.split(':').count() == groups)
}

/// Bytes a second and lanes, from `100 Gb/sec (4X EDR)`.
pub fn rate(text: &str) -> Option<(u64, Option<u8>)> {
    let lanes = || decimal(text.split_once('(')?.1.split_once('X')?.0);
    Some((billions(text, " Gb/sec")? / 8, lanes()))
}

/// Transfers a second, from `8.0 GT/s PCIe` or `8 GT/s`. A link that is down says `Unknown`.
pub fn pcie_speed(text: &str) -> Option<u64> {
    billions(text, " GT/s")
}

/// A link that is down has 0 lanes, and a card that has vanished reads as 63 or 255.
pub fn pcie_lanes(text: &str) -> Option<u64> {
    decimal(text).filter(|lanes| (1..=32).contains(lanes))
}

fn billions(text: &str, unit: &str) -> Option<u64> {
    let number = finite(text.split_once(unit)?.0).filter(|number| (0.1..1e5).contains(number))?;
    Some((number * 1e9 + 0.5) as u64)
}

/// The `TOTAL_ERR_…` line of an `aer_dev_…` file.
pub fn aer_total(text: &str) -> Option<u64> {
    let line = text.lines().find(|line| line.starts_with("TOTAL_ERR_"))?;
    count(line.split_once(' ')?.1)
}

/// Degrees from a line of a CN5000's `tempsense`, such as `ASIC 45.125` or `QSFP1 none`.
pub fn sensor(text: &str, name: &str) -> Option<Option<f64>> {
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '))?.trim();
    if value == "none" { Some(None) } else { finite(value).map(Some) }
}

pub fn finite(text: &str) -> Option<f64> {
    decimal(text).filter(|number: &f64| number.is_finite())
}
