//! Random histories of a port, and a judge of what Prometheus would make of them.

use std::collections::HashMap;

use omnipath_exporter::model::counter_table::Unit;
use omnipath_exporter::model::{CounterId, DownReason, Family, PerCounter, PhysicalState};
use omnipath_exporter::simulator::{MadFault, SimulatedNode, SimulatedPort, Simulator};
use proptest::prelude::*;
use proptest::sample::select;
use strum::EnumCount;
use tempfile::TempDir;

use crate::rig::{Rig, pass};
use crate::support::Exposition;

const WAIT: CounterId = CounterId::named("transmit_wait_flits");

#[derive(Debug, Clone)]
pub enum Event {
    Count(CounterId, u64),
    /// Waiting on a link that has lost a lane, of which sysfs shows only a part.
    WaitOnNarrowLink(u64),
    Clear(CounterId),
    LinkDown,
    Training,
    LinkUp,
    Queries(Option<MadFault>),
    DenyUmad(bool),
    BreakFile(CounterId, Option<&'static str>),
    Restart,
    ReloadDriver,
    Pass(u64),
}

pub fn events() -> impl Strategy<Value = Event> {
    // Those on which the sources disagree come up more often.
    let tricky = CounterId::all().filter(|id| id.sources_disagree || id.needs_link);
    let counter = select(CounterId::all().chain(tricky.cycle().take(40)).collect::<Vec<_>>());
    let faults =
        [MadFault::Dropped, MadFault::Status(1), MadFault::Truncated, MadFault::OtherTransaction];
    let count = (counter.clone(), select(&[2, 20, 300, 3 << 30][..]));
    let garbage = proptest::option::of(select(&["", "N/A", "18446744073709551615"][..]));
    prop_oneof![
        8 => count.prop_map(|(id, count)| Event::Count(id, count)),
        1 => (1..500_u64).prop_map(|half| Event::WaitOnNarrowLink(2 * half)),
        2 => counter.clone().prop_map(Event::Clear),
        3 => select(&[Event::LinkDown, Event::Training, Event::LinkUp, Event::LinkUp][..]),
        3 => proptest::option::of(select(faults.to_vec())).prop_map(Event::Queries),
        2 => any::<bool>().prop_map(Event::DenyUmad),
        1 => (counter, garbage).prop_map(|(id, text)| Event::BreakFile(id, text)),
        1 => select(&[Event::Restart, Event::ReloadDriver][..]),
        3 => (0..70_u64).prop_map(Event::Pass),
    ]
}

pub struct World {
    simulator: Simulator,
    run: TempDir,
    rig: Rig,
    /// All that really happened, whatever was cleared since.
    happened: PerCounter<u64>,
    /// For each series, its last sample and its `increase()` over the whole history.
    seen: HashMap<String, (f64, f64)>,
}

impl World {
    pub fn new(denies_umad: bool, has_hw_counters: bool) -> Self {
        let mut node = SimulatedNode { denies_umad, ..SimulatedNode::with_adapters(1) };
        node.adapters[0].has_hw_counters = has_hw_counters;
        let (simulator, run) = (Simulator::new(node), TempDir::new().unwrap());
        let rig = Rig::restarted(&simulator, &run, None);
        Self { simulator, run, rig, happened: PerCounter::default(), seen: HashMap::new() }
    }

    /// Applies the event, scrapes, and fails on any sample that is wrong.
    pub async fn step(&mut self, event: &Event) {
        match *event {
            Event::Restart => self.rig = Rig::restarted(&self.simulator, &self.run, None),
            Event::Pass(seconds) => pass(seconds).await,
            _ => self.simulator.change(|node| apply(event, node, &mut self.happened)),
        }
        let scrape = self.rig.scrape().await;
        let port = self.rig.port(|port| port.clone());
        let has_bad_file = self.simulator.change(|node| !node.broken_files.is_empty());
        // Otherwise an exporter that shows nothing would pass.
        assert_eq!(scrape.value("port_state"), Some(port.state.0.into()));
        let always = ["port_transmit_bytes_total", "port_receive_packets_total"];
        assert!(has_bad_file || always.iter().all(|name| scrape.value(name).is_some()));
        assert_eq!(scrape.select("port_link_down_events_total").len(), DownReason::COUNT);
        let is_whole = scrape.sources() == ["mad"] && port.state.is_up();
        for id in CounterId::all() {
            let name = format!("port_{}_total", id.name);
            let value = scrape.value(&name);
            let is_true = |value| {
                views(&port, id)
                    .iter()
                    .any(|&count| id.in_base_unit(count, Family::OPA100).unwrap() as f64 == value)
            };
            assert!(value.is_none_or(is_true), "{name} is {value:?}, not {}", port.counts[id]);
            let may_be_withheld =
                id.sources_disagree || id.standard_file.is_some() && !id.is_traffic;
            assert!(value.is_some() || !is_whole || may_be_withheld, "{name} is absent");
            self.judge(&scrape, &name, id);
            self.judge(&scrape, &format!("port_polled_{}_total", id.name), id);
        }
        self.judge(&scrape, "port_link_down_events_total", CounterId::LINK_DOWNED);
    }

    fn judge(&mut self, scrape: &Exposition, name: &str, id: CounterId) {
        let mut total = 0.0;
        for sample in scrape.select(name) {
            let series = format!("{name}{:?}", sample.labels.get("reason"));
            let (last, increase) = self.seen.entry(series).or_insert((sample.value, 0.0));
            *increase += if sample.value < *last { sample.value } else { sample.value - *last };
            *last = sample.value;
            total += *increase;
        }
        let happened = id.in_base_unit(self.happened[id], Family::OPA100).unwrap() as f64;
        assert!(total <= happened, "{name} rose by {total}, but only {happened} happened");
    }
}

/// The values that one source or another rightly shows for a counter.
fn views(port: &SimulatedPort, id: CounterId) -> [u64; 4] {
    let count = port.counts[id];
    let register = match id.name {
        _ if id.unit == Unit::FlitTimes => count - port.narrow_wait,
        "excessive_buffer_overruns" => count % (1 << 32),
        _ => count,
    };
    [
        count,
        count.min(id.ceiling()),
        register,
        count.min(id.standard_file.map_or(count, |(_, cap)| cap)),
    ]
}

fn apply(event: &Event, node: &mut SimulatedNode, happened: &mut PerCounter<u64>) {
    let port = node.port();
    let before = port.counts;
    match *event {
        // The Fabric Manager clears the 32-bit counters long before they fill.
        Event::Count(id, count) => {
            port.counts[id] += if id.width == 4 { count.min(300) } else { count }
        }
        Event::WaitOnNarrowLink(count) => {
            port.counts[WAIT] += 2 * count;
            port.narrow_wait += count;
        }
        Event::Clear(id) => port.counts[id] = 0,
        Event::LinkDown => port.go_down(36),
        Event::Training => {
            port.go_down(2);
            port.physical_state = PhysicalState::TRAINING;
        }
        Event::LinkUp => port.come_up(),
        Event::Queries(fault) => (port.performance_fault, port.subnet_fault) = (fault, fault),
        Event::DenyUmad(denies) => node.denies_umad = denies,
        Event::BreakFile(id, Some(text)) => {
            _ = node.broken_files.insert(id.registers[0].to_owned(), Ok(text.into()))
        }
        Event::BreakFile(_, None) => node.broken_files.clear(),
        Event::ReloadDriver => {
            port.counts = PerCounter::default();
            node.adapters[0].driver_loads += 1;
        }
        Event::Restart | Event::Pass(_) => unreachable!("these do not change the node"),
    }
    let port = node.port();
    port.narrow_wait = port.narrow_wait.min(port.counts[WAIT]);
    for id in CounterId::all() {
        happened[id] += port.counts[id].saturating_sub(before[id]);
    }
}
