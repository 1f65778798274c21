//! Faults to plant in a simulated node, each with the one alert that it must raise.

use omnipath_exporter::collectors::memlock::Limit;
use omnipath_exporter::model::{CounterId, PhysicalState, PortState};
use omnipath_exporter::simulator::{SimulatedCable, SimulatedNode};

pub struct Fault {
    /// Without `OmniPath`.
    pub alert: &'static str,
    pub apply: fn(&mut SimulatedNode),
    pub silences_exporter: bool,
}

const fn fault(alert: &'static str, apply: fn(&mut SimulatedNode)) -> Fault {
    Fault { alert, apply, silences_exporter: false }
}

/// Those that belong on the cable worklist.
pub static LINK_FAULTS: &[Fault] = &[
    fault("LinkQualityBad", |node| {
        node.port().quality = 2;
        node.port().diagnostic_rates.insert("DcCrcLn2", 0.6);
    }),
    fault("PortDown", pull_cable),
    fault("PortDown", |node| (node.port().state, node.port().init_code) = (PortState::INIT, 9)),
    fault("LinkFlapping", |node| node.port().counts[CounterId::LINK_DOWNED] += 4),
    fault("LinkQualityMarginal", |node| node.port().quality = 3),
    fault("LaneLost", |node| node.port().receive_lanes = 3),
    fault("LinkNarrow", |node| {
        let port = node.port();
        (port.trained_lanes, port.transmit_lanes, port.receive_lanes) = (2, 2, 2);
    }),
    fault("LinkSlow", |node| (node.port().speed_mask, node.port().enabled_speed_mask) = (1, 3)),
    fault("LinkErrors", |node| count(node, "receive_errors", 0.5)),
    fault("ReplaysHigh", |node| count(node, "local_link_integrity_errors", 1e5)),
    fault("OpticalPowerLow", |node| cable(node).receive_microwatts[1] = 60),
    fault("CableHot", |node| cable(node).celsius = 73.0),
];

/// Those that no new cable would mend.
pub static NODE_FAULTS: &[Fault] = &[
    fault("AdapterGone", |node| node.adapters.clear()),
    fault("DriverMissing", |node| node.driverless.push(node.adapters.remove(0).pci_address)),
    fault("ConstraintErrors", |node| count(node, "receive_constraint_errors", 5.0)),
    fault("PCIeNarrow", |node| node.adapters[0].pcie_lanes = 8),
    fault("PCIeSlow", |node| node.adapters[0].pcie_gigatransfers = 5.0),
    fault("AdapterHot", |node| node.adapters[0].celsius = 107.0),
    fault("SubnetMismatch", |node| node.port().subnet_prefix += 1),
    fault("SubnetMismatch", |node| node.port().sm_lid = 0x99),
    fault("MemlockLimited", |node| node.slurmd_memlock = Some(Limit::Bytes(64 << 10))),
    fault("VirtualLaneStalled", |node| node.port().set_traffic(3, 0.0, 0.0, 1e7)),
    fault("Congestion", |node| node.port().set_traffic(1, 1e9, 1e9, 9e8)),
    fault("ReplaysRising", |node| count(node, "local_link_integrity_errors", 40.0)),
    fault("VerbsTimeouts", |node| _ = node.port().diagnostic_rates.insert("RcTimeOut", 3.0)),
    fault("VerbsRetries", |node| _ = node.port().diagnostic_rates.insert("SeqNak", 50.0)),
    fault("FirmwareSkew", |node| node.adapters[0].firmware_version = "1.26.1".into()),
    fault("DriverSkew", |node| node.adapters[0].driver_version = "10.11.0.1".into()),
    fault("NodeDescriptionUnset", |node| node.adapters[0].node_description = "localhost".into()),
    fault("IPoIBMismatch", |node| node.adapters[0].ipoib_mtu = 2044),
    fault("IPoIBDown", |node| node.adapters[0].ipoib_is_up = false),
    fault("CounterSaturated", |node| {
        node.port().counts[CounterId::named("link_error_recoveries")] = u32::MAX.into();
    }),
    fault("CollectorFailing", |node| {
        node.broken_files.insert("tempsense".into(), Ok(b"nonsense".into()));
    }),
    Fault { silences_exporter: true, ..fault("ExporterDown", |_| {}) },
];

fn pull_cable(node: &mut SimulatedNode) {
    let port = node.port();
    port.go_down(50);
    port.physical_state = PhysicalState::OFFLINE;
    (port.cable, port.offline_code) = (None, 2);
}

fn count(node: &mut SimulatedNode, counter: &str, per_second: f64) {
    node.port().rates.push((CounterId::named(counter), None, per_second));
}

fn cable(node: &mut SimulatedNode) -> &mut SimulatedCable {
    node.port().cable.as_mut().unwrap()
}
