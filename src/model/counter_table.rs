//! The one table of counters. The three sources, the metrics and their reference page all
//! follow from it, so a new counter is a new row.

/// What a counter counts, as the adapter reports it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Events,
    /// Data, at 8 bytes a flit.
    Flits,
    /// Time, in what it takes to send one flit. `hw_counters` holds clock cycles instead.
    FlitTimes,
}

#[derive(Debug)]
pub struct Counter {
    /// The metric's name between `port_` or `vl_`, and `_total`.
    pub name: &'static str,
    pub vendor_name: &'static str,
    pub help: &'static str,
    pub unit: Unit,
    /// It counts what a healthy link does too. All others count errors.
    pub is_traffic: bool,
    /// Where it is in a PortStatus reply, and how many bytes it has there.
    pub offset: usize,
    pub width: usize,
    /// Its label in the report of `opapmaquery`.
    pub label: &'static str,
    /// The files in `hw_counters` that add up to it.
    pub registers: &'static [&'static str],
    /// Its file in `counters/` if the driver fills that, and the value at which the file sticks.
    pub standard_file: Option<(&'static str, u64)>,
    /// Its offset in a VL's block of PortStatus, and its file in `hw_counters` with `#` for the VL.
    pub per_vl: Option<(usize, &'static str)>,
    /// `hw_counters` and PortStatus can show different values for it.
    pub sources_disagree: bool,
    /// It is kept in the link control block, which reads as 0 while a link trains.
    pub needs_link: bool,
    pub wiped_at_link_up: bool,
}

const PLAIN: Counter = Counter {
    name: "",
    vendor_name: "",
    help: "",
    unit: Unit::Events,
    is_traffic: false,
    offset: 0,
    width: 8,
    label: "",
    registers: &[],
    standard_file: None,
    per_vl: None,
    sources_disagree: false,
    needs_link: false,
    wiped_at_link_up: false,
};

const TRAFFIC: Counter = Counter { is_traffic: true, ..PLAIN };

pub const UNCAPPED: u64 = u64::MAX;

/// Leaves out the seven PortStatus fields that an adapter never fills, such as PortRcvBubble.
pub const COUNTERS: &[Counter] = &[
    Counter {
        name: "transmit_bytes",
        vendor_name: "PortXmitData",
        help: "Bytes sent, headers included",
        unit: Unit::Flits,
        offset: 8,
        label: "Xmit Data",
        registers: &["DcXmitFlits"],
        standard_file: Some(("port_xmit_data", UNCAPPED)),
        per_vl: Some((0, "TxFlitVL#")),
        ..TRAFFIC
    },
    Counter {
        name: "receive_bytes",
        vendor_name: "PortRcvData",
        help: "Bytes received, headers included",
        unit: Unit::Flits,
        offset: 16,
        label: "Rcv Data",
        registers: &["DcRcvFlits"],
        standard_file: Some(("port_rcv_data", UNCAPPED)),
        per_vl: Some((8, "DcRxFlitVl#")),
        ..TRAFFIC
    },
    Counter {
        name: "transmit_packets",
        vendor_name: "PortXmitPkts",
        help: "Packets sent",
        offset: 24,
        label: "Xmit Pkts",
        registers: &["DcXmitPkts"],
        standard_file: Some(("port_xmit_packets", UNCAPPED)),
        per_vl: Some((16, "TxPktVL#")),
        ..TRAFFIC
    },
    Counter {
        name: "receive_packets",
        vendor_name: "PortRcvPkts",
        help: "Packets received",
        offset: 32,
        label: "Rcv Pkts",
        registers: &["DcRcvPkts"],
        standard_file: Some(("port_rcv_packets", UNCAPPED)),
        per_vl: Some((24, "DcRxPktVl#")),
        ..TRAFFIC
    },
    Counter {
        name: "transmit_multicast_packets",
        vendor_name: "PortMulticastXmitPkts",
        help: "Multicast packets sent",
        offset: 40,
        label: "MC Xmt Pkts",
        registers: &["DcMcXmitPkts"],
        standard_file: Some(("multicast_xmit_packets", UNCAPPED)),
        ..TRAFFIC
    },
    Counter {
        name: "receive_multicast_packets",
        vendor_name: "PortMulticastRcvPkts",
        help: "Multicast packets received",
        offset: 48,
        label: "MC Rcv Pkts",
        registers: &["DcMcRcvPkts"],
        standard_file: Some(("multicast_rcv_packets", UNCAPPED)),
        ..TRAFFIC
    },
    Counter {
        name: "transmit_wait_flits",
        vendor_name: "PortXmitWait",
        help: "Flit times with data queued but not sent",
        unit: Unit::FlitTimes,
        offset: 56,
        label: "Xmit Wait",
        registers: &["TxWait"],
        per_vl: Some((32, "TxWaitVL#")),
        sources_disagree: true,
        ..TRAFFIC
    },
    Counter {
        name: "receive_fecn_packets",
        vendor_name: "PortRcvFECN",
        help: "Packets received with a forward congestion mark",
        offset: 72,
        label: "Rcv FECN",
        registers: &["DcRcvFcn"],
        per_vl: Some((48, "DcRcvFcnVl#")),
        ..TRAFFIC
    },
    Counter {
        name: "receive_becn_packets",
        vendor_name: "PortRcvBECN",
        help: "Packets received with a backward congestion mark",
        offset: 80,
        label: "Rcv BECN",
        registers: &["DcRcvBcn"],
        per_vl: Some((56, "DcRcvBcnVl#")),
        ..TRAFFIC
    },
    Counter {
        name: "transmit_discards",
        vendor_name: "PortXmitDiscards",
        help: "Outgoing packets dropped",
        offset: 144,
        label: "Xmit Discards",
        registers: &["XmitDscd,32"],
        standard_file: Some(("port_xmit_discards", 65535)),
        per_vl: Some((104, "XmitDscdVl#,32")),
        ..PLAIN
    },
    Counter {
        name: "link_downed",
        vendor_name: "LinkDowned",
        help: "Times the link went down",
        offset: 204,
        width: 4,
        label: "Link Downed",
        registers: &["SwLinkDown,32"],
        standard_file: Some(("link_downed", 255)),
        ..PLAIN
    },
    Counter {
        name: "link_error_recoveries",
        vendor_name: "LinkErrorRecovery",
        help: "Times the link resynchronised without going down",
        offset: 200,
        width: 4,
        label: "Link Error Recovery",
        registers: &["DcLinkSeqCrc", "DcReinitPeer"],
        standard_file: Some(("link_error_recovery", 255)),
        needs_link: true,
        wiped_at_link_up: true,
        ..PLAIN
    },
    Counter {
        name: "local_link_integrity_errors",
        vendor_name: "LocalLinkIntegrityErrors",
        help: "Link-level replays that this port asked for",
        offset: 168,
        label: "Local Link Integ Err",
        registers: &["DcRxReplay"],
        standard_file: Some(("local_link_integrity_errors", 15)),
        needs_link: true,
        wiped_at_link_up: true,
        ..PLAIN
    },
    Counter {
        name: "receive_errors",
        vendor_name: "PortRcvErrors",
        help: "Damaged or malformed packets received",
        offset: 176,
        label: "Rcv Errors",
        registers: &["DcRecvErr"],
        standard_file: Some(("port_rcv_errors", 65535)),
        wiped_at_link_up: true,
        ..PLAIN
    },
    Counter {
        name: "receive_remote_physical_errors",
        vendor_name: "PortRcvRemotePhysicalErrors",
        help: "Packets received that another link had damaged",
        offset: 160,
        label: "Rcv Rmt Phys Err",
        registers: &["DcRmtPhyErr"],
        standard_file: Some(("port_rcv_remote_physical_errors", 65535)),
        ..PLAIN
    },
    Counter {
        name: "excessive_buffer_overruns",
        vendor_name: "ExcessiveBufferOverruns",
        help: "Times the neighbour sent beyond its credits",
        offset: 184,
        label: "Exc. Buffer Overrun",
        registers: &["RcvOverflow,32"],
        standard_file: Some(("excessive_buffer_overrun_errors", 15)),
        sources_disagree: true,
        wiped_at_link_up: true,
        ..PLAIN
    },
    Counter {
        name: "fm_config_errors",
        vendor_name: "FMConfigErrors",
        help: "Flits that contradict the port's configuration",
        offset: 192,
        label: "FM Config Errors",
        registers: &["DcFmCfgErr"],
        ..PLAIN
    },
    Counter {
        name: "uncorrectable_errors",
        vendor_name: "UncorrectableErrors",
        help: "Internal errors that the adapter could not correct",
        offset: 208,
        width: 1,
        label: "Uncorrectable Errors",
        registers: &["DcUnctblErr"],
        sources_disagree: true,
        ..PLAIN
    },
    Counter {
        name: "transmit_constraint_errors",
        vendor_name: "PortXmitConstraintErrors",
        help: "Outgoing packets refused for their P_Key",
        offset: 152,
        label: "Xmit Constraint",
        registers: &["XmitCstrErr"],
        standard_file: Some(("port_xmit_constraint_errors", 255)),
        ..PLAIN
    },
    Counter {
        name: "receive_constraint_errors",
        vendor_name: "PortRcvConstraintErrors",
        help: "Incoming packets refused for their P_Key or source",
        offset: 128,
        label: "Rcv Constraint",
        registers: &["RcvCstrErr"],
        standard_file: Some(("port_rcv_constraint_errors", 255)),
        ..PLAIN
    },
];
