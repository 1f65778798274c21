//! The two `hw_counters` directories that hold a port's counters.

use super::{DevicePort, Directory};
use crate::decode::sysfs;
use crate::model::{Failure, Generation, PhysicalState};

pub struct Registers {
    link: Directory,
    of_port: Directory,
    of_device: Directory,
    /// The device's directory has the link's counters only where there is a single link.
    device_has_link_counters: bool,
    may_touch_device: bool,
    has_had_device: bool,
}

impl Registers {
    pub fn new(port: &DevicePort) -> Self {
        let device = &port.device;
        Self {
            link: port.directory(""),
            of_port: port.directory("hw_counters"),
            of_device: port.environment.directory(device.path.join("hw_counters")),
            device_has_link_counters: device.generation == Generation::Opa100
                && device.ports.len() == 1,
            may_touch_device: false,
            has_had_device: false,
        }
    }

    /// Begins a round of reads.
    ///
    /// A sysfs mounted in another network namespace lacks the port's directory, and reading the
    /// device's there crashes some kernels. So we never touch that one without the other.
    pub fn visit(&mut self) -> Result<(), Failure> {
        self.may_touch_device = false;
        self.link.visit()?;
        self.of_port.visit()?;
        match self.of_device.visit() {
            Ok(_) => (self.may_touch_device, self.has_had_device) = (true, true),
            // Going on with the capped `counters/` would look like a clear.
            Err(failure) if self.has_had_device => return Err(failure),
            Err(_) => {}
        }
        Ok(())
    }

    /// Whether to expect this counter of a port here, rather than in `counters/` or nowhere.
    pub fn should_have(&mut self, name: &str) -> bool {
        self.device_has_link_counters && self.may_touch_device || self.of_port.has(name)
    }

    pub fn has(&mut self, name: &str) -> bool {
        self.should_have(name) && self.holder(name).has(name)
    }

    pub fn read(&mut self, name: &str) -> Result<u64, Failure> {
        self.holder(name).read_short(name, sysfs::count)
    }

    /// Names are unique across the two, and move from one to the other between drivers.
    fn holder(&mut self, name: &str) -> &mut Directory {
        if self.may_touch_device && self.of_device.has(name) {
            &mut self.of_device
        } else {
            &mut self.of_port
        }
    }

    /// The link control block reads as 0, with no error, while the link trains or goes offline.
    /// Its values can be trusted only if this holds both before and after they are read.
    pub fn link_is_up(&mut self) -> bool {
        let state = self.link.read_short("phys_state", sysfs::physical_state);
        state == Ok(PhysicalState::LINK_UP)
    }
}
