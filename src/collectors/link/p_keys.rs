//! The partition keys that a port holds.

use super::LinkUp;
use crate::decode::sysfs;
use crate::model::{Failure, Faults, Port};
use crate::schedule::{Blocking, Outcome, Part, Round, Settings};
use crate::source::DevicePort;

pub struct PKeys(Vec<u16>);

impl Part for PKeys {
    type Subject = DevicePort;
    type Reader = Blocking<DevicePort>;

    fn reader(port: &DevicePort, settings: &Settings) -> Option<Self::Reader> {
        (settings.reads_p_keys && port.family().is_omni_path).then(|| Blocking::new(port.clone()))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        round.run(reader, read).await
    }

    fn key(round: &Round) -> Option<u64> {
        LinkUp::of(round)
    }
}

fn read(port: &mut DevicePort, _: &mut Faults) -> Result<Option<PKeys>, Failure> {
    let mut table = port.directory("pkeys");
    let (places, mut keys) = (table.list()?.len(), Vec::new());
    for index in 0..places {
        keys.push(table.visit()?.read_short(&index.to_string(), sysfs::hexadecimal::<u16>)?);
    }
    // The top bit only says what kind of member the port is.
    keys.retain(|key| key & 0x7fff != 0);
    Ok((places > 0).then_some(PKeys(keys)))
}

impl Port {
    pub fn p_keys(&self) -> Option<&[u16]> {
        Some(&self.values.get::<PKeys>()?.0)
    }
}
