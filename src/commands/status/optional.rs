//! What the collectors that are off by default add to a report. Each part is `None` while off.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::collectors::fabric_manager::Managers;
use crate::model::{Adapter, Port, PortState};

#[derive(Debug, Serialize)]
pub struct FabricReport {
    pub neighbor_name: Option<String>,
    /// The names on each VL.
    pub vfabrics: BTreeMap<u8, Vec<String>>,
    pub managers: Vec<ManagerReport>,
    pub failures: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct ManagerReport {
    pub port_guid: String,
    pub lid: String,
    pub state: String,
    pub priority: u8,
}

#[derive(Debug, Serialize)]
pub struct InfiniBandReport {
    pub device: String,
    pub port: u8,
    pub state: Option<&'static str>,
    pub nominal_rate_bytes_per_second: Option<u64>,
    pub verbs_timeouts: Option<u128>,
}

impl FabricReport {
    pub(super) fn new(port: &Port) -> Option<Self> {
        let names = port
            .vls()
            .iter()
            .map(|vl| (vl, Vec::from_iter(port.vfabrics_on(vl).map(|it| it.name.clone()))));
        let managers =
            port.values.get().into_iter().flat_map(Managers::all).map(|manager| ManagerReport {
                port_guid: manager.port_guid.to_string(),
                lid: manager.lid.to_string(),
                state: manager.state.to_string(),
                priority: manager.priority,
            });
        let failures = port.inquiries().filter_map(|(.., latest)| latest?.as_ref().err());
        port.inquiries().next().map(|_| Self {
            neighbor_name: port.neighbor_name().cloned(),
            vfabrics: names.filter(|(_, names)| !names.is_empty()).collect(),
            managers: managers.collect(),
            failures: failures.map(ToString::to_string).collect(),
        })
    }
}

impl InfiniBandReport {
    pub(super) fn new((adapter, port): (&Adapter, &Port)) -> Self {
        Self {
            device: adapter.name.clone(),
            port: port.number,
            state: port.link().state.map(PortState::name),
            nominal_rate_bytes_per_second: port.link().nominal_rate,
            verbs_timeouts: port.diagnostic("RcTimeOut"),
        }
    }
}
