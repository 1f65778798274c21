//! Why a link went down.

use strum::{Display, EnumCount, IntoStaticStr, VariantArray};

use super::{OfflineReason, PortInfo, PortState};

#[derive(Debug, Clone, Copy, PartialEq, Display, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum DownReason {
    LinkError,
    Disconnected,
    WidthPolicy,
    SpeedPolicy,
    Reboot,
    Administrative,
    NeighborLost,
    /// This end took the link down: its driver, or a command to the port.
    LocalBounce,
    Unknown,
}

impl DownReason {
    /// Somebody's work, and no fault of the link.
    pub fn is_routine(self) -> bool {
        matches!(self, Self::Disconnected | Self::Reboot | Self::Administrative)
    }

    /// Why the link last went down, as far as the port still remembers.
    pub fn of(info: &PortInfo) -> Self {
        // The subnet manager erases both codes when it arms the port.
        if info.state >= PortState::ARMED {
            return Self::Unknown;
        }
        let offline = match info.offline_reason {
            Some(OfflineReason::Disconnected | OfflineReason::NoCable) => Self::Disconnected,
            Some(OfflineReason::Disabled) => Self::Administrative,
            Some(OfflineReason::WidthPolicy) => Self::WidthPolicy,
            Some(OfflineReason::SpeedPolicy) => Self::SpeedPolicy,
            _ if info.breaks_width_policy => Self::WidthPolicy,
            _ if info.fell_locally => Self::LocalBounce,
            _ => Self::Unknown,
        };
        let codes = info.down_codes;
        let clues = [Self::of_code(codes.local), Self::of_code(codes.neighbor), offline];
        // "The neighbour gave no reason" yields to any clue that says more.
        let vagueness = |reason: &Self| match reason {
            Self::Unknown => 2,
            Self::NeighborLost => 1,
            _ => 0,
        };
        clues.into_iter().min_by_key(vagueness).unwrap_or(Self::Unknown)
    }

    fn of_code(code: u8) -> Self {
        match code {
            1..=32 => Self::LinkError,
            35 => Self::Reboot,
            36 => Self::NeighborLost,
            39 | 52 | 56 | 60 | 61 => Self::Administrative,
            40 | 57 => Self::SpeedPolicy,
            41 | 58 => Self::WidthPolicy,
            49..=51 | 54 => Self::Disconnected,
            _ => Self::Unknown,
        }
    }
}
