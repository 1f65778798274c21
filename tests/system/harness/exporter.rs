//! An exporter that systemd runs in the guest.

use std::mem::DropGuard;

use super::{Expected, Node, PATIENCE, host_address};
use crate::support::{Exposition, eventually, get};

pub struct Exporter<'a> {
    node: &'a Node,
    unit: String,
    /// Where the host reaches it, as `127.0.0.1:PORT`.
    pub address: String,
}

impl<'a> Exporter<'a> {
    /// Refers to a unit, whoever started it, and the guest port that it listens on.
    pub fn new(node: &'a Node, unit: &str, port: u16) -> Self {
        Self { node, unit: unit.to_owned(), address: host_address(port) }
    }

    /// Returns once the exporter has told systemd that it is ready.
    pub fn restart(&self) {
        let unit = &self.unit;
        // Forgets earlier starts, which count towards systemd's limit.
        let forget = format!("systemctl reset-failed '{unit}*'");
        self.node.run(&format!("{forget}; systemctl restart {unit}"));
    }

    pub fn stop(&self) {
        self.node.run(&format!("systemctl stop {}", self.unit));
    }

    #[track_caller]
    pub fn scrape(&self) -> Exposition {
        Exposition::parse(&get(&format!("http://{}/metrics", self.address)).unwrap())
    }

    /// The first scrape that meets a condition.
    pub fn scrape_until(&self, what: &str, met: impl Fn(&Exposition) -> bool) -> Exposition {
        let mut last = DropGuard::new(String::new(), show_on_failure);
        eventually(what, PATIENCE, || {
            let scrape = self.scrape();
            last.clone_from(&scrape.text);
            met(&scrape).then_some(scrape)
        })
    }

    /// The first scrape in which a series has this value.
    pub fn wait_for(&self, selector: &str, value: f64) -> Exposition {
        let what = format!("{selector} to be {value}");
        self.scrape_until(&what, |scrape| scrape.value(selector) == Some(value))
    }

    /// The first scrape that holds all that is expected.
    pub fn wait_for_all(&self, what: &str, expected: &Expected) -> Exposition {
        let mut last = DropGuard::new(String::new(), show_on_failure);
        eventually(what, PATIENCE, || {
            let scrape = self.scrape();
            *last = expected.differences(&scrape).join("\n");
            last.is_empty().then_some(scrape)
        })
    }

    /// What the exporter has logged since it last started.
    pub fn journal(&self) -> String {
        let id = self.property("InvocationID");
        let read = format!("journalctl --sync; journalctl -ao cat _SYSTEMD_INVOCATION_ID={id}");
        self.node.run(&read)
    }

    /// A property of the unit, such as `MainPID` or `NRestarts`.
    pub fn property(&self, name: &str) -> String {
        let show = format!("systemctl show --value -p {name} {}", self.unit);
        self.node.run(&show).trim().to_owned()
    }
}

fn show_on_failure(text: String) {
    if std::thread::panicking() {
        text.lines().filter(|line| !line.starts_with('#')).for_each(|line| eprintln!("{line}"));
    }
}
