//! Tells one link-up from the next, for the values that hold for only one.

use super::LinkState;
use crate::collectors::counters::Tally;
use crate::model::{CounterId, Lid, PortState};
use crate::schedule::{Outcome, Pace, Part, Round, Settings};
use crate::source::DevicePort;

/// `number` rises whenever one of the other fields changes, as with a new cable or configuration.
#[derive(Debug, Clone, Copy, Default)]
pub struct LinkUp {
    pub number: u64,
    state: Option<PortState>,
    lid: Option<Lid>,
    operational_vls: Option<u8>,
    link_downed: Option<u64>,
}

impl LinkUp {
    /// As the key of another part.
    pub fn of(round: &Round) -> Option<u64> {
        Some(round.get::<Self>()?.number)
    }

    pub fn is_up(&self) -> bool {
        self.state.is_some_and(PortState::is_up)
    }

    pub fn has_lid(&self) -> bool {
        self.lid.is_some_and(Lid::is_assigned)
    }

    fn observe(&mut self, now: Self) {
        // Other parts wait for a state or a LID, so the first one counts as a change.
        let is_news =
            now.state.is_some() && self.state.is_none() || now.has_lid() && self.lid.is_none();
        let changes = [
            has_changed(&mut self.state, now.state),
            has_changed(&mut self.lid, now.lid),
            has_changed(&mut self.operational_vls, now.operational_vls),
            has_changed(&mut self.link_downed, now.link_downed),
        ];
        self.number += u64::from(is_news || changes.contains(&true));
    }
}

/// A reading that failed is no change.
fn has_changed<T: Copy + PartialEq>(known: &mut Option<T>, now: Option<T>) -> bool {
    now.is_some_and(|now| known.replace(now).is_some_and(|before| before != now))
}

impl Part for LinkUp {
    type Subject = DevicePort;
    type Reader = Self;

    fn reader(_: &DevicePort, _: &Settings) -> Option<Self> {
        Some(Self::default())
    }

    async fn read(known: &mut Self, round: &Round) -> Outcome<Option<Self>> {
        let state = round.get::<LinkState>().unwrap_or_default();
        let tally = round.get::<Tally>();
        known.observe(Self {
            number: 0,
            state: state.link.state,
            lid: state.link.lid,
            operational_vls: state.info.map(|info| info.operational_vls),
            link_downed: tally.and_then(|tally| tally.counters.baseline(CounterId::LINK_DOWNED)),
        });
        Outcome::from(*known)
    }

    fn pace(_: &Settings) -> Pace {
        Pace::Derived
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_reading_is_no_change_and_hides_none() {
        let active = |link_downed| LinkUp {
            state: Some(PortState::ACTIVE),
            link_downed,
            ..LinkUp::default()
        };
        let mut known = LinkUp::default();
        let readings =
            [active(Some(3)), LinkUp::default(), active(Some(3)), active(None), active(Some(4))];
        assert_eq!(readings.map(|now| (known.observe(now), known.number).1), [1, 1, 1, 1, 2]);
    }
}
