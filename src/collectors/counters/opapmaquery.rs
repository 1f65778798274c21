//! Counters from the vendor's `opapmaquery`.
//!
//! The tool takes an adapter by its position among those that answer a probe, and its report
//! names none. One mute adapter would give us the next one's counters, so wherever there could
//! be a next one, a report is used only with proof of whose it is.

use std::io;
use std::time::{Duration, Instant};

use tracing::debug;

use super::{CounterSource, Depth};
use crate::decode::{opapmaquery, printable};
use crate::model::{CounterId, Counters, Failure, Faults, MANAGEMENT_VL, Reason};
use crate::source::agent::Agent;
use crate::source::protection::{self, Protection};
use crate::source::{DevicePort, discovery};

pub const TIMEOUT: Duration = Duration::from_millis(2700);
const QUOTED_CHARACTERS: usize = 200;

pub struct Opapmaquery {
    port: DevicePort,
    deadline: Instant,
}

impl Opapmaquery {
    pub fn new(port: &DevicePort) -> Self {
        Self { port: port.clone(), deadline: Instant::now() }
    }

    fn own_report(&self) -> Result<String, Failure> {
        let environment = &self.port.environment;
        environment.machine.find_opapmaquery().map_err(of_tool)?;
        let entries = discovery::rdma_devices(environment).list()?;
        let adapters = discovery::adapters(environment, &entries, |it, _| it.is_omni_path);
        // The tool probes every adapter, and each protected one would send a trap.
        let ports = || adapters.iter().flat_map(|adapter| adapter.ports());
        for port in ports() {
            // A retry of our own costs one trap, where the tool's would cost several.
            if protection::state(&port)? != Protection::Open {
                Agent::new(&port).port_info()?;
            }
        }
        let index = adapters.iter().position(|adapter| adapter.path == self.port.device.path);
        let position = index.ok_or_else(unproven)? + 1;

        let report = match entries.len() {
            1 => self.run(position, false),
            _ => self.search(position, adapters.len()),
        };
        if report.as_ref().is_err_and(|failure| failure.reason == Reason::Failed) {
            // The tool reports M_Key protection and a closed umad alike as "busy"; one Get tells.
            for port in ports() {
                if let Err(failure) = Agent::new(&port).port_info()
                    && failure.reason == Reason::PermissionDenied
                    && port.device.path == self.port.device.path
                {
                    return Err(failure);
                }
            }
            ports().try_for_each(|port| protection::state(&port).map(drop))?;
        }
        if discovery::rdma_devices(environment).list()? == entries {
            report
        } else {
            Err(unproven())
        }
    }

    /// Each mute adapter before ours moves it up a place.
    fn search(&self, position: usize, adapters: usize) -> Result<String, Failure> {
        let mut first_failure = None;
        for candidate in (1..=position).rev() {
            match self.run(candidate, true) {
                Ok(output) => match opapmaquery::traced_adapter(&output) {
                    Some(name) if printable(name) == self.port.device.name => return Ok(output),
                    Some(_) => {}
                    None if candidate == adapters => return Ok(output),
                    None if candidate == position => {
                        return self.while_all_answer(position, adapters);
                    }
                    None => break,
                },
                Err(failure) => _ = first_failure.get_or_insert(failure),
            }
        }
        Err(first_failure.unwrap_or_else(unproven))
    }

    /// For a release whose trace names no adapter: the last position exists only if none is mute.
    fn while_all_answer(&self, position: usize, adapters: usize) -> Result<String, Failure> {
        self.run(adapters, false)?;
        let report = self.run(position, false)?;
        self.run(adapters, false)?;
        Ok(report)
    }

    fn run(&self, position: usize, trace: bool) -> Result<String, Failure> {
        let (adapter, port) = (position.to_string(), self.port.number.to_string());
        let mut arguments =
            vec!["-h", &adapter, "-p", &port, "-o", "getportstatus", "-w", "0x80ff"];
        if trace {
            arguments.extend(["-v"; 3]);
        }
        let started = Instant::now();
        let timeout = self.deadline.saturating_duration_since(started);
        let output =
            self.port.environment.machine.opapmaquery(&arguments, timeout).map_err(of_tool)?;
        debug!(took = ?started.elapsed(), "{}: opapmaquery {}", self.port, arguments.join(" "));
        // A warning on standard error, such as that the port is not Active, is no failure.
        if output.status.success() {
            return Ok(String::from_utf8_lossy_owned(output.stdout));
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        let last_line: String = complaint
            .trim()
            .lines()
            .last()
            .unwrap_or_default()
            .chars()
            .take(QUOTED_CHARACTERS)
            .collect();
        let message =
            format!("opapmaquery ended with {}: {}", output.status, printable(&last_line));
        Err(Failure::new(Reason::Failed, message))
    }
}

impl CounterSource for Opapmaquery {
    fn read(&mut self, _: Depth, faults: &mut Faults) -> Result<Counters, Failure> {
        self.deadline = Instant::now() + TIMEOUT;
        let counters = opapmaquery::parse(&self.own_report()?, self.port.number)?;
        // The management VL comes last, so a report that was cut short lacks some of that.
        let last = counters.vl(MANAGEMENT_VL).copied().unwrap_or_default();
        let is_missing = |id: &CounterId| {
            counters.port[*id].is_none() && !counters.saturated[*id]
                || id.per_vl.is_some() && last[*id].is_none()
        };
        if let Some(id) = CounterId::all().find(is_missing) {
            faults.0.push(Failure::malformed(format!(
                "opapmaquery's report lacks a value for {}",
                id.label
            )));
        }
        Ok(counters)
    }
}

fn of_tool(error: io::Error) -> Failure {
    Failure::io("opapmaquery", &error)
}

fn unproven() -> Failure {
    Failure::new(Reason::Failed, "opapmaquery gave no report that is surely this adapter's")
}
