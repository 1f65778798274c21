//! The state and addresses of a link, from sysfs.

use super::{DevicePort, Directory};
use crate::decode::sysfs;
use crate::model::{Failure, Faults, Lid, Link};

pub struct LinkFiles {
    port: Directory,
    gids: Directory,
}

impl LinkFiles {
    pub fn new(port: &DevicePort) -> Self {
        Self { port: port.directory(""), gids: port.directory("gids") }
    }

    pub fn read(&mut self, faults: &mut Faults) -> Result<Link, Failure> {
        let files = self.port.visit()?;
        let gid = self.gids.visit().and_then(|gids| gids.read_short("0", sysfs::gid));
        let (subnet_prefix, port_guid) = faults.optional(gid).flatten().unzip();
        let mut link = Link {
            state: faults.required(files.read_short("state", sysfs::port_state)),
            physical_state: faults.required(files.read_short("phys_state", sysfs::physical_state)),
            lid: faults.optional(files.read_short("lid", sysfs::hexadecimal)).map(Lid),
            sm_lid: faults.optional(files.read_short("sm_lid", sysfs::hexadecimal)).map(Lid),
            subnet_prefix,
            port_guid,
            nominal_rate: None,
        };
        // A dead link still says 100 Gb/s.
        if link.is_up() == Some(true) {
            link.nominal_rate = faults.optional(files.read_short("rate", sysfs::rate));
        }
        Ok(link)
    }
}
