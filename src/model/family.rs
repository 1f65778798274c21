//! How the families of adapters differ. No other code asks which family it has.

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Family {
    /// Ports are counted and expected for each of these apart.
    pub link_layer: LinkLayer,
    /// Set for adapters that are not Omni-Path.
    pub guest: Option<Guest>,
    /// What one count of data is worth, if that is confirmed.
    pub bytes_per_count: Option<u64>,
    /// Bytes and packets come from the send and receive engines, whatever the source.
    pub counts_in_engines: bool,
    /// Bytes a second. A link of four lanes that carries less has trained slow.
    pub slowest_full_rate: u64,
    /// Of the clock whose cycles `TxWait` counts. Without it, no waiting is shown.
    pub wait_hertz: Option<f64>,
    /// Whether it has Omni-Path's queries, virtual lanes and `hw_counters`.
    pub is_omni_path: bool,
    /// Whether the device's own `hw_counters` has the counters of its link.
    pub device_has_link_counters: bool,
    /// Firmware answers the queries, and we have not read it. It gives EINVAL for any error, must
    /// be told the port, may know fewer VLs and attributes, and may leave any counter at 0.
    pub firmware_answers: bool,
    /// Its `tempsense` also has the temperature of each cable.
    pub senses_cables: bool,
    /// The directories of a port whose files a healthy card may refuse to read.
    pub may_refuse: &'static [&'static str],
    /// A card without extended counters stops data and packets here. Only the value tells.
    pub short_ceiling: Option<u64>,
    /// Its own names for rows of the diagnostics: the row's register, a directory and a file.
    pub diagnostic_files: &'static [(&'static str, &'static str, &'static str)],
}

#[derive(Debug, Clone, Copy, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum LinkLayer {
    OmniPath,
    InfiniBand,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Guest {
    /// Turns its adapters on, and answers for all their faults.
    pub collector: &'static str,
    /// The collectors that read them.
    pub read_by: &'static [&'static str],
}

pub const BYTES_PER_FLIT: u64 = 8;
pub const BYTES_PER_WORD: u64 = 4;

impl Family {
    /// An Omni-Path card that is newer than we are.
    pub const LATER: &Self = &Self {
        link_layer: LinkLayer::OmniPath,
        guest: None,
        bytes_per_count: None,
        counts_in_engines: false,
        slowest_full_rate: 0,
        wait_hertz: None,
        is_omni_path: true,
        device_has_link_counters: false,
        firmware_answers: true,
        senses_cables: false,
        may_refuse: &["counters"],
        short_ceiling: None,
        diagnostic_files: &[],
    };

    pub const OPA100: &Self = &Self {
        bytes_per_count: Some(BYTES_PER_FLIT),
        slowest_full_rate: 12_500_000_000,
        wait_hertz: Some(805e6),
        device_has_link_counters: true,
        firmware_answers: false,
        may_refuse: &[],
        ..*Self::LATER
    };

    pub const CN5000: &Self = &Self {
        bytes_per_count: Some(BYTES_PER_WORD),
        counts_in_engines: true,
        slowest_full_rate: 50_000_000_000,
        senses_cables: true,
        ..*Self::LATER
    };

    /// mlx4 and mlx5.
    pub const INFINIBAND: &Self = &Self {
        link_layer: LinkLayer::InfiniBand,
        guest: Some(Guest {
            collector: "infiniband",
            read_by: &["counters", "link", "diagnostics", "pcie"],
        }),
        bytes_per_count: Some(BYTES_PER_WORD),
        is_omni_path: false,
        firmware_answers: false,
        may_refuse: &["", "gids", "counters", "hw_counters"],
        short_ceiling: Some(u32::MAX as u64),
        diagnostic_files: &[
            ("symbol_error", "counters", "symbol_error"),
            ("port_xmit_wait", "counters", "port_xmit_wait"),
            ("RcTimeOut", "hw_counters", "local_ack_timeout_err"),
            ("RcTimeOut", "hw_counters", "sq_num_to"),
            ("RnrNak", "hw_counters", "rnr_nak_retry_err"),
            ("RnrNak", "hw_counters", "sq_num_rnr"),
            ("SeqNak", "hw_counters", "packet_seq_err"),
            ("SeqNak", "hw_counters", "sq_num_oos"),
        ],
        ..*Self::LATER
    };
}
