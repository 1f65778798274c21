//! The values of the counters in [`COUNTERS`], whichever source gave them.

use std::ops::{Deref, Index, IndexMut};

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

use super::Family;
use super::counter_table::{COUNTERS, Counter, Unit};

/// The link quality indicator runs from 0 to 5.
pub const QUALITY_LEVELS: usize = 6;

/// The counters that tell of packets spoilt on a link.
pub const LINK_ERRORS: [CounterId; 4] = [
    CounterId::named("receive_errors"),
    CounterId::named("uncorrectable_errors"),
    CounterId::named("excessive_buffer_overruns"),
    CounterId::named("fm_config_errors"),
];

/// A row of [`COUNTERS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CounterId(usize);

impl CounterId {
    pub const TRANSMIT_BYTES: Self = Self::named("transmit_bytes");
    pub const RECEIVE_BYTES: Self = Self::named("receive_bytes");
    pub const LINK_DOWNED: Self = Self::named("link_downed");

    /// In a constant, a misspelt name fails to compile.
    pub const fn named(name: &str) -> Self {
        let mut row = 0;
        while !COUNTERS[row].name.eq_ignore_ascii_case(name) {
            row += 1;
        }
        Self(row)
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..COUNTERS.len()).map(Self)
    }

    /// Converts a count to the metric's unit, if the family's own is known.
    pub fn in_base_unit(self, count: u64, family: &Family) -> Option<u128> {
        let factor = if self.unit == Unit::Flits { family.bytes_per_count? } else { 1 };
        Some(u128::from(count) * u128::from(factor))
    }

    /// Whether the family's sources count it in a unit that we know.
    pub fn has_known_unit(self, family: &Family) -> bool {
        match self.unit {
            Unit::Events => true,
            Unit::Flits => family.bytes_per_count.is_some(),
            Unit::FlitTimes => family.wait_hertz.is_some(),
        }
    }

    /// For its metrics, with the vendor's name.
    pub fn full_help(self) -> String {
        format!("{} ({}).", self.help, self.vendor_name)
    }

    /// The largest value that PortStatus can hold, at which the counter stops.
    pub fn ceiling(self) -> u64 {
        u64::MAX >> (64 - 8 * self.width)
    }
}

impl Deref for CounterId {
    type Target = Counter;

    fn deref(&self) -> &Counter {
        &COUNTERS[self.0]
    }
}

/// One `T` for each counter.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PerCounter<T>([T; COUNTERS.len()]);

impl<T: Copy + Default> Default for PerCounter<T> {
    fn default() -> Self {
        Self([T::default(); COUNTERS.len()])
    }
}

impl<T> Index<CounterId> for PerCounter<T> {
    type Output = T;

    fn index(&self, id: CounterId) -> &T {
        &self.0[id.0]
    }
}

impl<T> IndexMut<CounterId> for PerCounter<T> {
    fn index_mut(&mut self, id: CounterId) -> &mut T {
        &mut self.0[id.0]
    }
}

/// Counts in the units that the vendor's tools print.
pub type Counts = PerCounter<Option<u64>>;

impl Counts {
    pub fn has_counted(&self) -> bool {
        self.0.iter().flatten().any(|&count| count > 0)
    }
}

/// Where counters come from, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, IntoStaticStr, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase")]
pub enum Source {
    Mad,
    Opapmaquery,
    Sysfs,
}

/// One reading of a port's counters.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Counters {
    pub port: Counts,
    pub vls: Vec<(u8, Counts)>,
    pub link_quality: Option<u8>,
    /// Counters that sit at their ceiling, and so hide further events.
    pub saturated: PerCounter<bool>,
    /// Counters from sysfs for which PortStatus may hold another value.
    pub unlike_port_status: PerCounter<bool>,
    /// Counters that read 0, and are left out as nothing shows that they can count.
    pub unproven: PerCounter<bool>,
}

impl Counters {
    /// Records a port counter that stops at `ceiling`.
    pub fn set(&mut self, id: CounterId, count: Option<u64>, ceiling: u64) {
        self.port[id] = count;
        self.saturated[id] = count == Some(ceiling);
    }

    /// Records a port counter from PortStatus.
    pub fn set_from_port_status(&mut self, id: CounterId, count: Option<u64>) {
        self.set(id, count, id.ceiling());
        // One failed read of the link control block makes the driver show all ones from then on.
        self.port[id] =
            count.and_then(known_count).filter(|_| !(id.needs_link && self.saturated[id]));
    }

    /// Drops the chosen counters, from the port and from every VL.
    pub fn withhold(&mut self, chosen: impl Fn(CounterId) -> bool) {
        for id in CounterId::all().filter(|&id| chosen(id)) {
            self.port[id] = None;
            self.saturated[id] = false;
            for (_, counts) in &mut self.vls {
                counts[id] = None;
            }
        }
    }

    /// Drops each 0 that could as well mean that the counter is never filled.
    pub fn withhold_zeros(&mut self) {
        for id in CounterId::all() {
            self.unproven[id] = self.port[id].take_if(|count| *count == 0).is_some();
            if self.vls.iter().all(|(_, counts)| counts[id] <= Some(0)) {
                self.vls.iter_mut().for_each(|(_, counts)| counts[id] = None);
            }
        }
    }

    /// What a later count has grown from.
    pub fn baseline(&self, id: CounterId) -> Option<u64> {
        self.port[id].or(self.unproven[id].then_some(0))
    }

    pub fn vl(&self, vl: u8) -> Option<&Counts> {
        let (_, counts) = self.vls.iter().find(|(number, _)| *number == vl)?;
        Some(counts)
    }
}

/// A vanished device, and a counter that the driver has given up on, both read as all ones.
pub fn known_count(count: u64) -> Option<u64> {
    (count != u64::MAX).then_some(count)
}

/// How much a counter grew. A lower value is a clear, after which it counted from zero.
pub fn growth(before: u64, now: u64) -> u64 {
    now.checked_sub(before).unwrap_or(now)
}
