//! The table of the driver's own counters, which only `hw_counters` has.

use std::collections::BTreeMap;

#[derive(Debug)]
pub struct Diagnostic {
    /// The metric's name. `device_` starts those of the adapter, `port_` those of a port.
    pub name: &'static str,
    pub help: &'static str,
    /// Its file, or one file for each lane.
    pub registers: &'static [&'static str],
    /// What one count is worth in the metric's unit.
    pub scale: u64,
    /// It is kept in the link control block, which reads as 0 while a link trains.
    pub needs_link: bool,
}

impl Diagnostic {
    pub fn is_per_port(&self) -> bool {
        self.name.starts_with("port_")
    }
}

/// What was read of [`DIAGNOSTICS`]: the file's name, and its count in the metric's unit.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Diagnostics(pub BTreeMap<&'static str, u128>);

const fn row(
    name: &'static str,
    registers: &'static [&'static str],
    help: &'static str,
) -> Diagnostic {
    Diagnostic { name, help, registers, scale: 1, needs_link: false }
}

const fn link_row(
    name: &'static str,
    registers: &'static [&'static str],
    help: &'static str,
) -> Diagnostic {
    Diagnostic { needs_link: true, ..row(name, registers, help) }
}

const fn word_row(
    name: &'static str,
    registers: &'static [&'static str],
    help: &'static str,
) -> Diagnostic {
    Diagnostic { scale: 4, ..row(name, registers, help) }
}

#[rustfmt::skip]
pub const DIAGNOSTICS: &[Diagnostic] = &[
    link_row("port_crc_errors_total", &["DcTotCrc"],
        "Link transfer packets with a bad CRC"),
    link_row("port_lane_crc_errors_total", &["DcCrcLn0", "DcCrcLn1", "DcCrcLn2", "DcCrcLn3"],
        "Bad CRCs traced to one lane, numbered from 0 by the chip; which of the cable's lanes that is, is not known"),
    link_row("port_multi_lane_crc_errors_total", &["DcMultLn"],
        "Bad CRCs traced to several lanes"),
    link_row("port_good_link_transfer_packets_total", &["DcGoodLTP"],
        "Link transfer packets received intact"),
    link_row("port_transmit_replays_total", &["DcTxReplay"],
        "Link-level replays that the neighbour asked for"),
    link_row("port_local_recoveries_total", &["DcLinkSeqCrc"],
        "Link recoveries that this port began"),
    link_row("port_neighbor_recoveries_total", &["DcReinitPeer"],
        "Link recoveries that the neighbour began"),
    row("port_link_dropped_packets_total", &["DcDroppedPkt"],
        "Packets dropped by the link controller"),
    row("port_receive_icrc_errors_total", &["RxICrcErr,32"],
        "Packets that failed the end-to-end CRC"),
    word_row("port_engine_transmit_bytes_total", &["TxWords"],
        "Bytes out of the send engine; never cleared"),
    word_row("port_engine_receive_bytes_total", &["RxWords"],
        "Bytes into the receive engine; never cleared"),
    row("port_engine_transmit_packets_total", &["TxPkt"],
        "Packets out of the send engine; never cleared"),
    row("port_engine_receive_packets_total", &["RxPkt"],
        "Packets into the receive engine; never cleared"),
    row("port_engine_dropped_packets_total", &["TxDropped,32"],
        "Packets dropped by the send engine"),
    row("port_verbs_retransmits_total", &["RcResend"],
        "Verbs packets sent again"),
    row("port_verbs_timeouts_total", &["RcTimeOut"],
        "Verbs acknowledgements that never came"),
    row("port_verbs_rnr_naks_total", &["RnrNak"],
        "Verbs refusals: receiver not ready"),
    row("port_verbs_sequence_naks_total", &["SeqNak"],
        "Verbs refusals: the peer missed packets"),
    row("port_verbs_fatal_naks_total", &["OtherNak"],
        "Verbs refusals that end a connection"),
    row("port_verbs_dropped_packets_total", &["PktDrop"],
        "Incoming verbs packets dropped"),
    row("port_verbs_dma_waits_total", &["DmaWait"],
        "Waits for send DMA descriptors"),
    row("device_pio_waits_total", &["PioWait"],
        "Waits for programmed I/O buffers"),
    row("device_error_interrupts_total", &["CceErrInt,32"],
        "Error interrupts from the chip"),
    row("device_chip_errors_total", &["CceErrStatusAggregatedCnt"],
        "Errors in the chip's core or PCIe block"),
    row("device_sdma_halts_total", &["SDmaHaltErr"],
        "Halts of a send DMA engine; no fault in itself, as the driver halts each engine to start it"),
];

/// The files of `counters/` that only an InfiniBand port fills.
#[rustfmt::skip]
pub const INFINIBAND_DIAGNOSTICS: &[Diagnostic] = &[
    row("port_symbol_errors_total", &["symbol_error"],
        "Minor errors on the lanes; stops at 65535"),
    row("port_transmit_wait_ticks_total", &["port_xmit_wait"],
        "Ticks of the adapter's clock with data queued but not sent; stops at 2^32-1"),
];
