//! The counters of an InfiniBand port on an mlx4 or mlx5 adapter, all from sysfs.

use std::time::Duration;

use super::sysfs::read_standard;
use super::{CounterSource, Depth, DevicePort, Directory};
use crate::decode::sysfs;
use crate::model::diagnostic_table::{Diagnostics, INFINIBAND_DIAGNOSTICS};
use crate::model::{CounterId, Counters, Failure, Faults};

/// hfi1's name for a counter, then mlx5's and mlx4's. All count at the sender.
const VERBS_COUNTERS: [(&str, [&str; 2]); 3] = [
    ("RcTimeOut", ["local_ack_timeout_err", "sq_num_to"]),
    ("RnrNak", ["rnr_nak_retry_err", "sq_num_rnr"]),
    ("SeqNak", ["packet_seq_err", "sq_num_oos"]),
];

pub struct InfiniBand(Directory);

impl InfiniBand {
    pub fn new(port: &DevicePort) -> Self {
        Self(port.directory("counters"))
    }
}

impl CounterSource for InfiniBand {
    fn read(
        &mut self,
        depth: Depth,
        _: Duration,
        faults: &mut Faults,
    ) -> Result<Counters, Failure> {
        let ids: Vec<_> = depth.counters().collect();
        let mut counters = Counters::default();
        read_standard(&mut self.0, &ids, &mut counters, faults)?;
        // Without extended counters, data and packets stop at 32 bits. Only the value tells.
        for id in CounterId::all() {
            counters.saturated[id] |= counters.port[id] == Some(u32::MAX.into());
        }
        Ok(counters)
    }
}

pub fn read_diagnostics(port: &DevicePort, faults: &mut Faults) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    let mut read = |files: &mut Directory, name, file| {
        let count = files.visit().and_then(|files| files.read(file, sysfs::count));
        diagnostics.0.extend(faults.optional(count).map(|count| (name, count.into())));
    };
    let (mut standard, mut own) = (port.directory("counters"), port.directory("hw_counters"));
    for &file in INFINIBAND_DIAGNOSTICS.iter().flat_map(|row| row.registers) {
        read(&mut standard, file, file);
    }
    for (name, files) in VERBS_COUNTERS {
        files.into_iter().for_each(|file| read(&mut own, name, file));
    }
    diagnostics
}
