//! Many simulated nodes behind one loopback port, each with the exporter's own collection,
//! decoders and encoder.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use omnipath_exporter::collectors;
use omnipath_exporter::health::Judge;
use omnipath_exporter::model::CounterId;
use omnipath_exporter::schedule::Settings;
use omnipath_exporter::simulator::{
    Generation, SimulatedAdapter, SimulatedNode, SimulatedSwitches, Simulator,
};
use omnipath_exporter::source::Environment;
use omnipath_exporter::{metrics, web};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use super::Fault;
use crate::support::pace::Pace;

const NODES_PER_SWITCH: usize = 32;
/// The first few on each switch run a job, and the collectors that are off by default.
const NODES_PER_JOB: usize = 4;

pub struct Member {
    pub name: String,
    pub switch_port: String,
    pub cable_serial: String,
    pub simulator: Simulator,
    pub is_silent: AtomicBool,
    exporter: Judge,
}

pub struct Fleet {
    pub members: Arc<[Member]>,
    address: SocketAddr,
    /// Dropping it stops the server.
    _running: oneshot::Sender<()>,
}

impl Fleet {
    /// Healthy nodes with varied traffic, 32 to a switch.
    pub fn start(size: usize, pace: Pace) -> Self {
        Self::start_with(size, pace, |_| {})
    }

    /// `past` changes each node before its exporter starts.
    pub fn start_with(size: usize, pace: Pace, past: fn(&mut SimulatedNode)) -> Self {
        let members: Arc<[Member]> =
            (0..size).map(|index| Member::new(index, pace, SimulatedAdapter::new)).collect();
        members.iter().for_each(|member| member.simulator.change(past));
        Self::serve(members, pace)
    }

    /// The 100 Series, CN5000 and InfiniBand take turns.
    pub fn mixed(size: usize, pace: Pace) -> Self {
        let makes = [SimulatedAdapter::new, SimulatedAdapter::cn5000, SimulatedAdapter::infiniband];
        Self::serve(
            (0..size).map(|index| Member::new(index, pace, makes[index % 3])).collect(),
            pace,
        )
    }

    fn serve(members: Arc<[Member]>, pace: Pace) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let size = members.len();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        for index in 0..size {
            let members = Arc::clone(&members);
            runtime.spawn(async move {
                // Real nodes do not all poll at the same moment.
                tokio::time::sleep(pace.scrape_interval().mul_f64(index as f64 / size as f64))
                    .await;
                members[index].exporter.watch(tokio::time::sleep).await
            });
        }
        let router = Router::new().route("/{index}", get(scrape)).with_state(Arc::clone(&members));
        runtime.spawn(web::serve(vec![listener], router, None));
        let (_running, stopped) = oneshot::channel();
        std::thread::spawn(move || runtime.block_on(stopped));
        Self { members, address, _running }
    }

    /// Prometheus's `static_configs` for these nodes.
    pub fn targets(&self) -> Value {
        let target = |(index, member): (usize, &Member)| {
            let labels = json!({"instance": member.name, "rack": format!("r{}", index / 16 + 1), "__metrics_path__": format!("/{index}")});
            json!({"targets": [self.address], "labels": labels})
        };
        self.members.iter().enumerate().map(target).collect()
    }

    /// Gives each fault to another node, spread evenly over the fleet.
    pub fn plant<'a>(&self, faults: &[&'a Fault]) -> Vec<(&Member, &'a Fault)> {
        let members = self.members.iter().step_by(self.members.len() / faults.len());
        let planted: Vec<_> = members.zip(faults.iter().copied()).collect();
        for (member, fault) in &planted {
            member.simulator.change(fault.apply);
            member.is_silent.store(fault.silences_exporter, Ordering::Relaxed);
        }
        planted
    }
}

impl Member {
    fn new(index: usize, pace: Pace, make: fn(u8) -> SimulatedAdapter) -> Self {
        let name = format!("node{:04}", index + 1);
        let cable_serial = format!("SIM{:07}", 4_100_000 + 37 * index);
        let mut node = SimulatedNode::with_adapters(1);
        node.adapters[0] = make(0);
        let is_infiniband = node.adapters[0].generation == Generation::InfiniBand;
        node.adapters[0].guid += (index as u64) << 4;
        node.adapters[0].node_description = format!("{name} hfi1_0");
        let port = node.port();
        port.lid = index as u32 + 2;
        port.neighbor_guid += (index / NODES_PER_SWITCH) as u64;
        port.neighbor_port = (index % NODES_PER_SWITCH) as u8 + 1;
        port.cable.as_mut().unwrap().serial_number.clone_from(&cable_serial);
        let load = 0.2 + (index * 7919 % 1009) as f64 / 1261.0;
        port.swing = 0.3;
        port.set_traffic(0, 4e9 * load, 3.4e9 * load, 4e7 * load);
        port.set_traffic(1, 1.5e9 * load, 2.1e9 * load, 9e7 * load);
        port.set_traffic(2, 2e8, 2e8, 0.0);
        port.set_traffic(15, 2e4, 2e4, 0.0);
        port.rates.push((CounterId::named("local_link_integrity_errors"), None, 0.01));
        let switch = format!("edge{:02}", index / NODES_PER_SWITCH + 1);
        let switch_port = format!("{switch} port {}", port.neighbor_port);
        port.fabric.neighbor_name = Some(switch);
        node.jobs.insert(4000 + (index / NODES_PER_SWITCH) as u32);
        if index == 0 {
            // It manages the first two switches, on the LID that all nodes know as the master's.
            let port = node.port();
            port.lid = port.sm_lid;
            let switches = SimulatedSwitches::fat_tree(2, 2, NODES_PER_SWITCH as u8);
            port.become_master(SimulatedSwitches { seconds_between_sweeps: 2, ..switches });
            node.adapters.push(SimulatedAdapter::infiniband(0));
        }

        let simulator = Simulator::new(node);
        let mut defaults = Settings::default();
        if index % NODES_PER_SWITCH < NODES_PER_JOB || is_infiniband {
            defaults.collectors.extend([
                collectors::fabric_manager::COLLECTOR,
                collectors::slurm::COLLECTOR,
                collectors::infiniband::COLLECTOR,
            ]);
        }
        defaults.collectors.extend((index == 0).then_some(collectors::fabric::COLLECTOR));
        // It holds two files open, which 10,000 nodes in one process cannot.
        defaults
            .collectors
            .retain(|it| index == 0 || it.name != collectors::process::COLLECTOR.name);
        let settings = Settings {
            poll_interval: Some(pace.scrape_interval()),
            refresh_interval: pace.shorten(defaults.refresh_interval),
            cable_interval: pace.shorten(defaults.cable_interval),
            names_interval: pace.shorten(defaults.refresh_interval),
            ..defaults
        };
        let exporter = Judge::new(simulator.environment(), settings, Default::default());
        Self { name, switch_port, cable_serial, simulator, is_silent: false.into(), exporter }
    }
}

async fn scrape(State(members): State<Arc<[Member]>>, Path(index): Path<usize>) -> Response {
    let Some(member) = members.get(index).filter(|it| !it.is_silent.load(Ordering::Relaxed)) else {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    };
    let text = metrics::encode(member.exporter.snapshot(Duration::from_secs(8)).await, |_| true);
    ([(header::CONTENT_TYPE, metrics::CONTENT_TYPE)], text).into_response()
}
