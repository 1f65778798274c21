//! Every finding, with all that `check`, the metrics, the alerts and the manual say of it.
//!
//! The limits on link quality and errors are the vendor's, from the Fabric Manager's integrity
//! score and `opamon.conf`.

use std::time::Duration;

use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::Severity::{self, Failure, Notice, Unknown, Warning};
use Limit::{Above, AtLeast, AtMost, Makers, NoLimit};

/// Its name is what `--fail-on`, `--ignore` and `--limit` take.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    Serialize,
)]
#[serde(into = "&str")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    NoActivePort,
    TooFewPorts,
    NoDriver,
    LinkQualityBad,
    Flapping,
    Unreadable,
    LinkQualityUnknown,
    PortDown,
    AdapterGone,
    LinkQualityLow,
    LinkQualityDips,
    LaneLost,
    LinkNarrow,
    LinkSlow,
    RateLow,
    LinkErrors,
    SymbolErrors,
    ReplaysHigh,
    CableHot,
    OpticalPowerLow,
    LinkMissing,
    LinkUnexpected,
    LinkMiscabled,
    WrongSubnet,
    PkeyMissing,
    ConstraintErrors,
    VlStalled,
    CounterSaturated,
    PcieSlow,
    PcieErrors,
    ChipErrors,
    SdmaHalts,
    AdapterHot,
    MemlockLimited,
    MemlockPropagated,
    #[strum(serialize = "psm2-unusable")]
    Psm2Unusable,
    NodeDescription,
    OldErrors,
    ReplaysRising,
    Congestion,
    VerbsTimeouts,
    VerbsRetries,
    CollectorFailing,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Limit {
    NoLimit,
    Above(f64),
    AtLeast(f64),
    AtMost(f64),
    /// The adapter or the cable gives its own.
    Makers,
}

pub struct Row {
    pub severity: Severity,
    /// At most the 20 characters that `sinfo -R` shows.
    pub headline: &'static str,
    /// Without `OmniPath`.
    pub alerts: &'static [&'static str],
    /// For how long it must hold before it alerts.
    pub hold_minutes: u8,
    pub limit: Limit,
    /// Over which growth is judged. Zero for what one reading shows.
    pub window: Duration,
    pub means: &'static str,
    /// [`CABLE`] stands for where the cable is, and what to do with it; [`PORT`] for the
    /// options that pick the port in the vendor's tools.
    pub advice: &'static str,
}

pub const CABLE: &str = "{cable}";
pub const PORT: &str = "{port}";
const DRIVER_LOG: &str = "Look for the driver's messages with `dmesg | grep hfi`.";
const RESEAT_CARD: &str = "Read `journalctl -k | grep -iE 'hfi|aer'`, and reseat the card. \
    Replace it if that does not help.";
const LOSSY_PATH: &str = "Look for a bad link on the way with `opareport -o errors`.";

const fn row(
    severity: Severity,
    headline: &'static str,
    alerts: &'static [&'static str],
    means: &'static str,
    advice: &'static str,
) -> Row {
    Row {
        severity,
        headline,
        alerts,
        hold_minutes: 5,
        limit: NoLimit,
        window: Duration::ZERO,
        means,
        advice,
    }
}

impl Row {
    const fn at(self, limit: Limit) -> Self {
        Self { limit, ..self }
    }

    const fn held(self, hold_minutes: u8) -> Self {
        Self { hold_minutes, ..self }
    }

    const fn in_minutes(self, minutes: u64) -> Self {
        Self { window: Duration::from_mins(minutes), ..self }
    }
}

impl Kind {
    #[rustfmt::skip]
    pub const fn row(self) -> Row {
        match self {
            Self::NoActivePort => row(Failure, "OPA no Active port", &["PortDown"],
                "No port is Active, of Omni-Path or of the InfiniBand in use. If you ignore it, `--expect-ports` still gives `too-few-ports`",
                "An adapter is missing: check `lspci` and `dmesg | grep hfi`."),
            Self::TooFewPorts => row(Failure, "OPA too few ports", &["PortDown"],
                "Fewer ports are Active than `--expect-ports`",
                Self::NoActivePort.row().advice),
            Self::NoDriver => row(Failure, "OPA driver missing", &["DriverMissing"],
                "A card has no driver, or its driver has brought up no adapter. Virtual functions do not count",
                "Run `modprobe hfi1`, and read `dmesg | grep hfi`.").held(10),
            Self::LinkQualityBad => row(Failure, "OPA bad link quality", &["LinkQualityBad"],
                "Link quality, from 1 to 5",
                "Fix it soon. {cable}").at(AtMost(2.0)),
            Self::Flapping => row(Failure, "OPA link flapping", &["LinkFlapping"],
                "Link-downs of this cable that are not known to be routine, even if the link is up now",
                CABLE).at(AtLeast(3.0)).in_minutes(60),

            Self::Unreadable => row(Unknown, "OPA unreadable", &["CollectorFailing"],
                "Something that could hide a finding could not be read",
                DRIVER_LOG).held(15),
            Self::LinkQualityUnknown => row(Unknown, "OPA quality unknown", &["LinkQualityUnavailable"],
                "No source gave link quality. With `--source=sysfs`, which never has it, this is no finding",
                "Compare with `opainfo`.").held(15),

            Self::PortDown => row(Warning, "OPA rail down", &["PortDown"],
                "Enough ports are Active, but another is held in Init, or was in use and is down",
                CABLE),
            Self::AdapterGone => row(Warning, "OPA adapter gone", &["AdapterGone"],
                "A card that was seen since the boot has left the PCI bus",
                "Power-cycle the node, and reseat the card if it stays away.").held(10),
            Self::LinkQualityLow => row(Warning, "OPA low link quality", &["LinkQualityMarginal"],
                "Link quality, from 1 to 5",
                "Fix in the next maintenance window. {cable}").at(AtMost(3.0)).held(10),
            Self::LinkQualityDips => row(Warning, "OPA quality dips", &["LinkQualityMarginal"],
                "The share of time at low or bad quality, on a link that is better now",
                Self::LinkQualityLow.row().advice).at(Above(0.25)).in_minutes(10).held(10),
            Self::LaneLost => row(Warning, "OPA lane lost", &["LaneLost"],
                "Fewer lanes are in use than the link trained to",
                CABLE),
            Self::LinkNarrow => row(Warning, "OPA link narrow", &["LinkNarrow"],
                "The link trained to fewer lanes than are enabled",
                CABLE),
            Self::LinkSlow => row(Warning, "OPA link slow", &["LinkSlow"],
                "The link trained below the enabled speed, and there is no `--expect-rate`",
                "Check the switch port's speed setting. {cable}"),
            Self::RateLow => row(Warning, "OPA rate too low", &["LinkSlow"],
                "The link carries less than `--expect-rate`",
                Self::LinkSlow.row().advice),
            Self::LinkErrors => row(Warning, "OPA link errors", &["LinkErrors"],
                "New receive, uncorrectable, overrun or FM config errors",
                CABLE).at(Above(0.0)).in_minutes(15),
            // 120 an hour is about the bit error rate of 1e-12 that InfiniBand allows at its slower speeds.
            Self::SymbolErrors => row(Warning, "OPA symbol errors", &["LinkErrors"],
                "New symbol errors on an InfiniBand link that stayed up",
                CABLE).at(Above(30.0)).in_minutes(15),
            Self::ReplaysHigh => row(Warning, "OPA many replays", &["ReplaysHigh"],
                "Link-level replays a second, for each 100 Gb/s",
                CABLE).at(Above(1000.0)).in_minutes(5),
            Self::CableHot => row(Warning, "OPA cable hot", &["CableHot"],
                "The cable's temperature, in °C",
                "Check the airflow at the back of the node.").at(Makers).held(15),
            Self::OpticalPowerLow => row(Warning, "OPA dim light", &["OpticalPowerLow"],
                "The light on one lane of a link that is up, in µW",
                "Look for a tight bend. {cable}").at(Makers).held(15),
            Self::LinkMissing => row(Warning, "OPA link missing", &["Miscabled"],
                "Neither end of a link in `--fabric.topology` has one. It is only `info` while one of the two nodes is not in the fabric",
                "Cable it as the topology file says, or correct the file. `opareport -o verifylinks -T FILE` shows both.").held(15),
            Self::LinkUnexpected => row(Warning, "OPA link unexpected", &["Miscabled"],
                "A link is not in `--fabric.topology`",
                Self::LinkMissing.row().advice).held(15),
            Self::LinkMiscabled => row(Warning, "OPA link miscabled", &["Miscabled"],
                "An end of a link in `--fabric.topology` leads somewhere else",
                Self::LinkMissing.row().advice).held(15),
            Self::WrongSubnet => row(Warning, "OPA wrong subnet", &["SubnetMismatch"],
                "An Active port is not where `--expect-subnet-prefix` says",
                "Check which fabric the cable leads to, and the Fabric Manager's SubnetPrefix.").held(15),
            Self::PkeyMissing => row(Warning, "OPA P_Key missing", &["PKeyMissing"],
                "The Active ports lack a key of `--expect-pkey`",
                "Check the node's vFabric membership in the Fabric Manager.").held(15),
            Self::ConstraintErrors => row(Warning, "OPA packets refused", &["ConstraintErrors"],
                "New packets refused for their partition key or source",
                Self::PkeyMissing.row().advice).at(Above(10.0)).in_minutes(15),
            Self::VlStalled => row(Warning, "OPA VL stalled", &["VirtualLaneStalled"],
                "A VL of an Active port has waited to send, and sent nothing",
                "Check the VL's buffers, and its vFabric's bandwidth in the Fabric Manager.").in_minutes(5).held(10),
            Self::CounterSaturated => row(Warning, "OPA counter stuck", &["CounterSaturated"],
                "A counter is stuck at its cap",
                "It hides further errors. Find out why it got there, and then clear the port's counters \
                with `opapmaquery {port} -o clearportstatus`.").held(15),
            Self::PcieSlow => row(Warning, "OPA slow PCIe", &["PCIeSlow", "PCIeNarrow"],
                "The card's PCIe link, or one above it, carries less than the card can",
                "Reseat the card, and check that its slot and the BIOS allow its full speed and width.").held(10),
            Self::PcieErrors => row(Warning, "OPA PCIe errors", &["PCIeErrors"],
                "New fatal PCIe errors",
                RESEAT_CARD).at(Above(0.0)).in_minutes(15),
            Self::ChipErrors => row(Warning, "OPA chip errors", &["ChipErrors"],
                "New errors in the chip's core",
                RESEAT_CARD).at(Above(0.0)).in_minutes(15),
            Self::SdmaHalts => row(Warning, "OPA SDMA halts", &["SDMAHalts"],
                "New halts of a send DMA engine, while the link stayed up",
                "Find the cause with `dmesg | grep -i sdma`. A job that sends bad packets can be one.")
                .at(Above(0.0)).in_minutes(15),
            Self::AdapterHot => row(Warning, "OPA adapter hot", &["AdapterHot"],
                "The chip's temperature, in °C",
                "Check the node's fans and airflow.").at(Makers).held(10),
            Self::MemlockLimited => row(Warning, "OPA memlock limited", &["MemlockLimited"],
                "The bytes that slurmd, or another `--memlock.process`, may lock",
                "PSM2 fails in its jobs. Set LimitMEMLOCK=infinity for that daemon and restart it. \
                For Slurm, also set PropagateResourceLimitsExcept=MEMLOCK in slurm.conf.")
                .at(AtMost(f64::INFINITY)).held(10),

            Self::MemlockPropagated => row(Notice, "OPA memlock spreads", &["MemlockPropagated"],
                "Slurm gives each job its submitter's limit on locked memory",
                "PSM2 fails in a job whose submitter has a low limit. \
                Set PropagateResourceLimitsExcept=MEMLOCK in slurm.conf, and restart slurmd.").held(30),
            Self::Psm2Unusable => row(Notice, "OPA PSM2 unusable", &["PSM2Unusable"],
                "PSM2's device file is missing or closed to users, or the adapter was renamed. With `--expect-psm2` it is critical",
                "Install libpsm2, whose udev rule opens the file to all, and reload the driver.").held(10),
            Self::NodeDescription => row(Notice, "OPA node unnamed", &["NodeDescriptionUnset"],
                "The node's description on the fabric has no host name",
                "Start rdma-ndd, so that fabric tools show this node's name.").held(30),
            Self::OldErrors => row(Notice, "OPA old errors", &[],
                "Link errors since the last clear or change of cable, with no growth seen",
                "If they rise again: {cable}").at(Above(1.0)),
            // One a second is a bit error rate of about 1e-11 at 100 Gb/s.
            Self::ReplaysRising => row(Notice, "OPA replays rising", &["ReplaysRising"],
                "Link-level replays a second, for each 100 Gb/s",
                "No data is lost. If they keep rising: {cable}").at(Above(1.0)).in_minutes(5).held(30),
            Self::Congestion => row(Notice, "OPA congestion", &["Congestion"],
                "The share of time spent waiting to send",
                "Look downstream, for many senders to one receiver or a slow link.")
                .at(Above(0.25)).in_minutes(5).held(30),
            Self::VerbsTimeouts => row(Notice, "OPA verbs timeouts", &["VerbsTimeouts"],
                "Verbs timeouts a minute",
                LOSSY_PATH).at(Above(1.0)).in_minutes(5).held(15),
            Self::VerbsRetries => row(Notice, "OPA verbs retries", &["VerbsRetries"],
                "Reports of lost verbs packets a second",
                LOSSY_PATH).at(Above(1.0)).in_minutes(5).held(15),
            Self::CollectorFailing => row(Notice, "OPA collector fails", &["CollectorFailing"],
                "A collector is failing, so some of its series are absent",
                "The log names the cause. For a command, give --log.level=info.").held(15),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_headline_fits_sinfo_and_is_its_own() {
        let headlines = Kind::VARIANTS.iter().map(|kind| kind.row().headline);
        let fitting = headlines.filter(|it| it.len() <= 20);
        assert_eq!(std::collections::BTreeSet::from_iter(fitting).len(), Kind::VARIANTS.len());
    }
}
