//! The IP interfaces that run over an adapter.

use crate::decode::{printable, sysfs};
use crate::model::{Failure, Faults};
use crate::schedule::{Blocking, Collector, Outcome, Part, Round, Settings, part};
use crate::schema::{Section, per};
use crate::source::Device;
use crate::system::Entry;

pub const COLLECTOR: Collector = Collector {
    name: "ipoib",
    description: "IPoIB interfaces",
    parts: &[part::<Ipoib>()],
    sections,
    is_steady: true,
    ..Collector::DEFAULT
};

/// `ARPHRD_INFINIBAND`. Ethernet VNICs hang off the same PCI function.
const IPOIB_TYPE: u16 = 32;

pub struct Ipoib(Vec<Interface>);

struct Interface {
    name: String,
    port: u8,
    is_up: Option<bool>,
    mode: Option<String>,
    mtu_bytes: Option<u64>,
}

impl Part for Ipoib {
    type Subject = Device;
    type Reader = Blocking<Device>;

    fn reader(device: &Device, _: &Settings) -> Option<Self::Reader> {
        Some(Blocking::new(device.clone()))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        round.run(reader, read).await
    }
}

fn read(device: &mut Device, faults: &mut Faults) -> Result<Option<Ipoib>, Failure> {
    let (environment, parent) = (&device.environment, device.path.join("device/net"));
    let read_interface = |entry: Entry| {
        let mut files = faults.optional(environment.visit(parent.join(&entry.name)))?;
        let kind: u16 = faults.optional(files.read("type", sysfs::decimal))?;
        if kind != IPOIB_TYPE {
            return None;
        }
        let index: u8 = faults.optional(files.read("dev_port", sysfs::decimal))?;
        let state = faults.optional(files.read("operstate", sysfs::text));
        Some(Interface {
            name: printable(&entry.name.to_string_lossy()),
            port: index.checked_add(1).filter(|port| device.ports.contains(port))?,
            is_up: state.filter(|state| state != "unknown").map(|state| state == "up"),
            mode: faults.optional(files.read("mode", sysfs::text)),
            mtu_bytes: faults.optional(files.read("mtu", sysfs::count)),
        })
    };
    Ok(Some(Ipoib(environment.list(&parent)?.into_iter().filter_map(read_interface).collect())))
}

fn sections() -> Vec<Section> {
    let info = per::<Ipoib>("ipoib_info", "An IPoIB interface: datagram or connected.").labelled(
        ["port", "interface", "mode"],
        |ipoib, series| {
            ipoib.0.iter().for_each(|it| series.info([&it.port, &it.name, &it.mode]));
        },
    );
    let up = per::<Ipoib>("ipoib_up", "Whether the interface is up and has a carrier.").labelled(
        ["port", "interface"],
        |ipoib, series| {
            ipoib.0.iter().for_each(|it| series.add_known([&it.port, &it.name], it.is_up));
        },
    );
    let mtu = per::<Ipoib>("ipoib_mtu_bytes", "The interface's MTU.").labelled(
        ["port", "interface"],
        |ipoib, series| {
            ipoib.0.iter().for_each(|it| series.add_known([&it.port, &it.name], it.mtu_bytes));
        },
    );
    vec![Section {
        title: "IPoIB",
        about: "Read every `--refresh.interval`.",
        families: vec![info, up, mtu],
    }]
}
