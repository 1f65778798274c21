//! The IP interfaces that run over an adapter.

use super::Fact;
use crate::decode::{printable, sysfs};
use crate::model::{Collector, Failure, Faults};
use crate::schema::{Section, per};
use crate::source::{Device, Environment};
use crate::system::Entry;

/// `ARPHRD_INFINIBAND`. Ethernet VNICs hang off the same PCI function.
const IPOIB_TYPE: u16 = 32;

#[derive(PartialEq)]
pub struct Ipoib(Vec<Interface>);

#[derive(PartialEq)]
struct Interface {
    name: String,
    port: u8,
    is_up: Option<bool>,
    mode: Option<String>,
    mtu_bytes: Option<u64>,
}

impl Fact for Ipoib {
    const COLLECTOR: Collector = Collector::background("ipoib", "IPoIB interfaces");

    type Subject = Device;
    type Memory = ();

    fn read(
        device: &Device,
        environment: &Environment,
        (): &mut (),
        faults: &mut Faults,
    ) -> Result<Option<Self>, Failure> {
        let parent = device.path.join("device/net");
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
        Ok(Some(Self(environment.list(&parent)?.into_iter().filter_map(read_interface).collect())))
    }

    fn section() -> Section {
        let info = per::<Self>("ipoib_info", "An IPoIB interface: datagram or connected.")
            .labelled(["port", "interface", "mode"], |ipoib, series| {
                ipoib.0.iter().for_each(|it| series.info([&it.port, &it.name, &it.mode]));
            });
        let up = per::<Self>("ipoib_up", "Whether the interface is up and has a carrier.")
            .labelled(["port", "interface"], |ipoib, series| {
                ipoib.0.iter().for_each(|it| series.add_known([&it.port, &it.name], it.is_up));
            });
        let mtu = per::<Self>("ipoib_mtu_bytes", "The interface's MTU.").labelled(
            ["port", "interface"],
            |ipoib, series| {
                ipoib.0.iter().for_each(|it| series.add_known([&it.port, &it.name], it.mtu_bytes));
            },
        );
        Section {
            title: "IPoIB",
            collector: Some(Self::COLLECTOR),
            about: "Read every `--refresh.interval`.",
            families: vec![info, up, mtu],
        }
    }
}
