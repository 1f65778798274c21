//! How the families of adapters differ. No other code asks which family it has.

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Family {
    pub link_layer: &'static str,
    /// Set for adapters that are not Omni-Path.
    pub guest: Option<Guest>,
    /// What one count of data is worth. `None` if that is unconfirmed, as is then the unit of waiting.
    pub bytes_per_count: Option<u64>,
    /// Bytes a second. A link of four lanes that carries less has trained slow.
    pub slowest_full_rate: u64,
    /// Of the clock whose cycles `TxWait` counts.
    pub wait_hertz: Option<f64>,
    /// Whether it has Omni-Path's queries, virtual lanes and `hw_counters`.
    pub is_omni_path: bool,
    /// Whether the device's own `hw_counters` has the counters of its link.
    pub device_has_link_counters: bool,
    /// Firmware answers the queries. It gives EINVAL for any error, may know only the basic VLs,
    /// and is not known to take the permissive LID.
    pub firmware_answers: bool,
    /// A card without extended counters stops data and packets here. Only the value tells.
    pub short_ceiling: Option<u64>,
    /// Its own names for rows of the diagnostics: the row's register, a directory and a file.
    pub diagnostic_files: &'static [(&'static str, &'static str, &'static str)],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Guest {
    /// Turns its adapters on, and answers for all their faults.
    pub collector: &'static str,
    /// The collectors that read them.
    pub read_by: &'static [&'static str],
}

pub const BYTES_PER_FLIT: u64 = 8;

impl Family {
    pub const OPA100: &Self = &Self {
        link_layer: "omnipath",
        guest: None,
        bytes_per_count: Some(BYTES_PER_FLIT),
        slowest_full_rate: 12_500_000_000,
        wait_hertz: Some(805e6),
        is_omni_path: true,
        device_has_link_counters: true,
        firmware_answers: false,
        short_ceiling: None,
        diagnostic_files: &[],
    };

    pub const CN5000: &Self = &Self {
        bytes_per_count: None,
        wait_hertz: None,
        device_has_link_counters: false,
        firmware_answers: true,
        ..*Self::OPA100
    };

    /// mlx4 and mlx5.
    pub const INFINIBAND: &Self = &Self {
        link_layer: "infiniband",
        guest: Some(Guest {
            collector: "infiniband",
            read_by: &["counters", "link", "diagnostics"],
        }),
        bytes_per_count: Some(4),
        is_omni_path: false,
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
        ..*Self::CN5000
    };
}
