//! What an adapter says of itself in sysfs.

use std::io::ErrorKind;
use std::path::PathBuf;

use crate::decode::sysfs;
use crate::model::{Failure, Faults, Guid};
use crate::schedule::{Blocking, Collector, Outcome, Part, Round, Settings, part};
use crate::schema::{Section, Series, per};
use crate::source::{Device, Environment};

pub const COLLECTOR: Collector = Collector {
    name: "device",
    description: "The adapter's identity and PSM2 contexts",
    parts: &[part::<Identity>()],
    sections,
    is_steady: true,
    ..Collector::DEFAULT
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Identity {
    pub board: Option<String>,
    pub firmware_version: Option<String>,
    driver: Option<String>,
    pub driver_version: Option<String>,
    silicon_revision: Option<String>,
    pub serial_number: Option<String>,
    pub node_guid: Option<Guid>,
    pub node_description: Option<String>,
    numa_node: Option<u32>,
    pci_address: Option<String>,
    /// PSM2 and OPX processes use one each.
    pub contexts: Option<u64>,
    pub free_contexts: Option<u64>,
    pub psm2: Option<Psm2>,
}

/// PSM2 looks for `hfi1_N` in sysfs and in `/dev`, and opens the second as the job's user.
#[derive(Debug, Clone, PartialEq)]
pub enum Psm2 {
    Usable,
    Renamed,
    Missing,
    Closed(u32),
}

const LABELS: [&str; 10] = [
    "board",
    "firmware_version",
    "driver",
    "driver_version",
    "silicon_revision",
    "serial_number",
    "node_guid",
    "node_description",
    "numa_node",
    "pci_address",
];

impl Identity {
    fn describe(&self, series: &mut Series<{ LABELS.len() }>) {
        series.info([
            &self.board,
            &self.firmware_version,
            &self.driver,
            &self.driver_version,
            &self.silicon_revision,
            &self.serial_number,
            &self.node_guid,
            &self.node_description,
            &self.numa_node,
            &self.pci_address,
        ]);
    }
}

impl Part for Identity {
    type Subject = Device;
    type Reader = Blocking<Device>;

    fn reader(device: &Device, _: &Settings) -> Option<Self::Reader> {
        Some(Blocking::new(device.clone()))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        round.run(reader, read).await
    }
}

fn read(device: &mut Device, faults: &mut Faults) -> Result<Option<Identity>, Failure> {
    let environment = &device.environment;
    let mut files = environment.visit(device.path.clone())?;
    let contexts = faults.optional(files.read("nctxts", sysfs::count));
    let free_contexts = faults.optional(files.read("nfreectxts", sysfs::count));
    // -1 stands for no node in particular.
    let numa_node = faults.optional(files.read("device/numa_node", sysfs::decimal::<i64>));
    let mut text = |name| faults.optional(files.read(name, sysfs::text));
    Ok(Some(Identity {
        board: text("board_id"),
        firmware_version: text("fw_ver"),
        silicon_revision: text("hw_rev").map(stepping),
        serial_number: text("serial"),
        node_description: text("node_desc"),
        driver: device.driver.clone(),
        driver_version: device.driver.as_ref().and_then(|it| driver_version(environment, it)),
        node_guid: device.guid,
        numa_node: numa_node.and_then(|node| node.try_into().ok()),
        pci_address: device.pci_address.clone(),
        psm2: psm2(device),
        contexts,
        free_contexts,
    }))
}

fn sections() -> Vec<Section> {
    let families = vec![
        per("device_info", "The adapter's make and place.").labelled(LABELS, Identity::describe),
        per::<Identity>("device_contexts", "Contexts for PSM2 and OPX processes.")
            .value(|identity| identity.contexts),
        per::<Identity>("device_free_contexts", "Contexts not in use; 0 is normal on a full node.")
            .value(|identity| identity.free_contexts),
    ];
    vec![Section {
        title: "Adapter",
        about: "Read every `--refresh.interval`. The driver that comes with the kernel has no \
                version of its own, so `driver_version` is then the kernel's.",
        families,
    }]
}

/// Opening the file could take one of the job's contexts, so its mode must do.
fn psm2(Device { environment, name, .. }: &Device) -> Option<Psm2> {
    if !matches!(name.split_once('_'), Some(("hfi1" | "demo", unit)) if unit.parse::<u8>().is_ok())
    {
        return Some(Psm2::Renamed);
    }
    match environment.machine.mode(&environment.dev.join(name)) {
        Ok(mode) => Some(if mode & 0o006 == 0o006 { Psm2::Usable } else { Psm2::Closed(mode) }),
        Err(error) => (error.kind() == ErrorKind::NotFound).then_some(Psm2::Missing),
    }
}

/// Whether a node description was set before the node had its name. `rdma-ndd` then leaves only
/// the device's, if the host's is empty.
pub fn is_unnamed(description: &str, device: &str) -> bool {
    let host = description.trim().split([' ', '.']).next().unwrap_or_default().to_lowercase();
    let placeholders = ["", "(none)", "none", "localhost", "%h", "hfi-", "hfi1_"];
    host == device
        || placeholders.contains(&host.trim_end_matches(|it: char| it.is_ascii_digit()))
            && !host.starts_with(|it: char| it.is_ascii_digit())
}

/// The names that `opahfirev` gives.
fn stepping(revision: String) -> String {
    let known = [("0", "A0"), ("1", "A1"), ("10", "B0"), ("11", "B1")];
    let found = known.into_iter().find(|(number, _)| *number == revision);
    found.map_or(revision, |(_, name)| name.to_owned())
}

/// Only the vendor's builds have a version. The one in the kernel goes by the kernel's.
fn driver_version(environment: &Environment, driver: &str) -> Option<String> {
    let read = |directory: PathBuf, name| environment.read(&directory, name, sysfs::text);
    read(environment.sysfs.join("module").join(driver), "version")
        .or_else(|| read(environment.procfs.join("sys/kernel"), "osrelease"))
}
