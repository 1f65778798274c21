//! The driver's own counters. Reading them sends 24 commands to the link's firmware.

use std::collections::BTreeMap;

use super::link::{self, LinkUp};
use crate::decode::sysfs;
use crate::model::{Adapter, Failure, Faults, Port};
use crate::schedule::{Blocking, Collector, Outcome, Part, Round, Settings, part};
use crate::schema::{MetricFamily, Section, per};
use crate::source::DevicePort;
use crate::source::link_block::LinkBlock;
use crate::source::registers::Registers;

pub const COLLECTOR: Collector = Collector {
    name: "diagnostics",
    description: "The driver's own error and retry counters",
    parts: &[part::<Diagnostics>()],
    needs: link::FOLLOWED,
    sections,
    is_steady: true,
    ..Collector::DEFAULT
};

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

/// Each file's count in its metric's unit. Those of the adapter are the same through each port.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Diagnostics(pub BTreeMap<&'static str, u128>);

pub(super) const fn row(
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

impl Part for Diagnostics {
    type Subject = DevicePort;
    type Reader = Blocking<(DevicePort, LinkBlock)>;

    fn reader(port: &DevicePort, _: &Settings) -> Option<Self::Reader> {
        Some(Blocking::new((port.clone(), LinkBlock::default())))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        round.run(reader, read).await
    }

    fn key(round: &Round) -> Option<u64> {
        LinkUp::of(round)
    }
}

fn read(
    (port, link_block): &mut (DevicePort, LinkBlock),
    faults: &mut Faults,
) -> Result<Option<Diagnostics>, Failure> {
    let mut counts = BTreeMap::new();
    for &(register, directory, file) in port.family().diagnostic_files {
        let count = port.directory(directory).visit().and_then(|it| it.read(file, sysfs::count));
        counts.extend(faults.optional(count).map(|count| (register, count.into())));
    }
    let mut registers = Registers::new(port);
    if port.family().is_omni_path && faults.optional(registers.visit()).is_some() {
        let of_link = DIAGNOSTICS.iter().filter(|row| row.needs_link).flat_map(|row| row.registers);
        let of_link: Vec<_> =
            of_link.copied().filter(|it| registers.should_have(it) && registers.has(it)).collect();
        let of_link = link_block.read(&mut registers, &of_link, faults);
        for (row, &file) in
            DIAGNOSTICS.iter().flat_map(|row| row.registers.iter().map(move |it| (row, it)))
        {
            let count = if row.needs_link {
                of_link.get(file).copied()
            } else if row.scale > 1 && port.family().bytes_per_count.is_none() {
                None
            } else if !row.is_per_port() || registers.should_have(file) {
                faults.optional(registers.read(file))
            } else {
                None
            };
            counts.extend(count.map(|count| (file, u128::from(count) * u128::from(row.scale))));
        }
    }
    Ok(Some(Diagnostics(counts)))
}

impl Port {
    pub fn diagnostic(&self, register: &str) -> Option<u128> {
        self.values.get::<Diagnostics>()?.0.get(register).copied()
    }
}

impl Adapter {
    pub fn diagnostic(&self, register: &str) -> Option<u128> {
        self.ports.iter().find_map(|port| port.diagnostic(register))
    }
}

fn sections() -> Vec<Section> {
    vec![Section {
        title: "Driver diagnostics",
        about: "From `hw_counters`, every `--refresh.interval`: use windows of 5 minutes or more. CRC, \
            replay and recovery counters are absent [unless the link is up or Polling](sources.md#counters-that-are-left-out). \
            The verbs counters cover Lustre and NFS, but not PSM2 or OPX. Meanings rest on the driver's \
            register names.",
        families: DIAGNOSTICS.iter().map(metric).collect(),
    }]
}

pub(super) fn metric(row: &'static Diagnostic) -> MetricFamily {
    let help = format!("{} ({}).", row.help, row.registers.join(", "));
    match row.registers {
        [file] if row.is_per_port() => {
            per::<Port>(row.name, help).value(|port| port.diagnostic(file))
        }
        [file] => per::<Adapter>(row.name, help).value(|adapter| adapter.diagnostic(file)),
        files => per::<Port>(row.name, help).labelled(["lane"], |port, series| {
            for (lane, file) in files.iter().enumerate() {
                series.add_known([&lane], port.diagnostic(file));
            }
        }),
    }
}
