//! The two `hw_counters` directories that hold a port's counters.

use std::time::Duration;

use super::{DevicePort, Directory};
use crate::decode::sysfs;
use crate::model::{Failure, PhysicalState, Reason};

/// The kernel serves `hw_counters` from a copy for 10 ms, rounded up to its tick.
pub const CACHE_LIFETIME: Duration = Duration::from_millis(25);

pub struct Registers {
    link: Directory,
    of_port: Directory,
    of_device: Directory,
    /// The device's directory has the link's counters only where there is a single link.
    device_has_link_counters: bool,
    may_touch_device: bool,
    has_had_device: bool,
    /// At the start of this round of reads.
    pub state: Option<PhysicalState>,
}

impl Registers {
    pub fn new(port: &DevicePort) -> Self {
        let device = &port.device;
        Self {
            link: port.directory(""),
            of_port: port.directory("hw_counters"),
            of_device: port.environment.directory(device.path.join("hw_counters")),
            device_has_link_counters: device.family.device_has_link_counters
                && device.ports.len() == 1,
            may_touch_device: false,
            has_had_device: false,
            state: None,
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
        self.state = self.physical_state();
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
        self.has_link_counters() || self.of_port.has(name)
    }

    pub fn has_link_counters(&self) -> bool {
        self.device_has_link_counters && self.may_touch_device
    }

    /// A read of any of the device's files reads the link control block, and while the link comes
    /// up or goes down that puts 42 errors in the kernel's log.
    pub fn is_out_of_reach(&mut self, name: &str) -> bool {
        // A link that is on its way down says Offline too.
        matches!(self.state, Some(PhysicalState::TRAINING | PhysicalState::OFFLINE))
            && self.device_has_link_counters
            && self.is_of_device(name)
    }

    pub fn has(&mut self, name: &str) -> bool {
        self.holder(name).has(name)
    }

    /// A file that is out of reach is not read, and counts as missing.
    pub fn read(&mut self, name: &str) -> Result<u64, Failure> {
        if self.is_out_of_reach(name) {
            return Err(Failure::new(Reason::Missing, "the link is changing"));
        }
        self.holder(name).read_short(name, sysfs::count)
    }

    /// Names are unique across the two, and move from one to the other between drivers.
    fn holder(&mut self, name: &str) -> &mut Directory {
        if self.is_of_device(name) { &mut self.of_device } else { &mut self.of_port }
    }

    fn is_of_device(&mut self, name: &str) -> bool {
        self.may_touch_device && self.of_device.has(name)
    }

    pub fn physical_state(&mut self) -> Option<PhysicalState> {
        self.link.read_short("phys_state", sysfs::physical_state).ok()
    }
}
