//! Puts a [`Report`] into words. Colour only ever repeats what words say.

use anstyle::{AnsiColor, Style};

use super::layout::{BOLD, PLAIN, Screen, UNKNOWN};
use super::optional::{FabricReport, InfiniBandReport};
use super::report::{AdapterReport, CableReport, PortReport, Rates, Report};
use crate::collectors::pcie::Pcie;
use crate::health::{Finding, Severity};
use crate::model::PortState;

const GOOD: Style = AnsiColor::Green.on_default();
const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
const BAD: Style = AnsiColor::Red.on_default();

pub fn draw(report: &Report) -> String {
    let mut screen = Screen::default();
    if report.simulated {
        screen.line(DOUBTFUL, "This adapter is simulated.");
    }
    if report.adapters.as_ref().is_some_and(Vec::is_empty) {
        screen.line(PLAIN, "No Omni-Path adapter found.");
        screen.gap();
    }
    for adapter in report.adapters.iter().flatten() {
        screen.adapter(adapter);
        adapter.ports.iter().for_each(|port| screen.port(&adapter.device, port));
    }
    if let Some(ports) = &report.infiniband_ports {
        screen.list("InfiniBand", ports.iter().map(infiniband).collect());
    }
    if let Some(jobs) = &report.slurm_jobs {
        let ids = listed(jobs.iter().cloned().map(Some));
        screen.list("Slurm jobs", ids.map(|ids| (PLAIN, ids)).into_iter().collect());
    }
    if !report.failing_collectors.is_empty() {
        let names = report.failing_collectors.join(", ");
        screen.row("Incomplete", DOUBTFUL, &format!("{names}; --log.level=info may say why"));
        screen.gap();
    }
    if report.findings.is_empty() {
        screen.line(GOOD, "No findings.");
    }
    report.findings.iter().for_each(|finding| screen.finding(finding));
    screen.0
}

impl Screen {
    fn adapter(&mut self, adapter: &AdapterReport) {
        let contexts = adapter.free_contexts.zip(adapter.contexts);
        let facts = listed([
            adapter.firmware_version.as_ref().map(|version| format!("firmware {version}")),
            adapter.temperature_celsius.map(celsius),
            contexts.map(|(free, total)| format!("{free} of {total} contexts free")),
        ]);
        self.line(BOLD, &adapter.device);
        self.known("Description", adapter.node_description.clone());
        self.known("Adapter", facts);
        self.judged("PCIe", pcie(&adapter.pcie));
        self.gap();
    }

    fn port(&mut self, device: &str, port: &PortReport) {
        self.line(BOLD, &format!("{device} port {}", port.port));
        self.judged("State", state(port));
        let is_down = port.state == Some(PortState::DOWN.name());
        if !is_down {
            self.judged("Quality", port.link_quality.map(quality));
            self.judged("Lanes", lanes(port));
            let neighbor = port.neighbor.as_ref();
            let name = port.fabric.as_ref().and_then(|fabric| fabric.neighbor_name.as_ref());
            let name = name.map_or_default(|name| format!("{name} "));
            self.known(
                "Neighbour",
                neighbor.map(|it| format!("{} {name}{} port {}", it.kind, it.guid, it.port)),
            );
            self.known("Subnet", port.subnet_prefix.clone());
            self.known("P_Keys", port.p_keys.as_ref().map(|keys| keys.join(", ")));
        }
        match (&port.cable, port.has_cable) {
            (Some(cable), _) => self.cable(cable),
            (None, Some(true)) => self.row("Cable", PLAIN, "of a kind that cannot be decoded"),
            (None, Some(false)) => self.row("Cable", PLAIN, "none"),
            (None, None) => self.known("Cable", None),
        }
        if let Some(fabric) = &port.fabric {
            self.fabric(fabric);
        }
        self.judged("Errors", errors(port));
        if !port.unread_errors.is_empty() {
            self.row("", PLAIN, &format!("unread: {}", port.unread_errors.join(", ")));
        }
        if let Some(missing) = &port.missing {
            self.row(
                "Missing",
                DOUBTFUL,
                &format!("{}: {}", missing.values.join(", "), missing.cause),
            );
            self.row("", PLAIN, &format!("To see them, {}.", missing.remedy));
        }
        if !is_down && port.source.is_some() {
            self.gap();
            self.traffic(port);
        }
        self.gap();
    }

    fn cable(&mut self, cable: &CableReport) {
        let CableReport { vendor, part_number, serial_number, .. } = cable;
        let light =
            cable.receive_power_watts.map(|lanes| lanes.map(|it| format!("{:.0}", it * 1e6)));
        let facts = listed([
            Some(cable.kind.replace('_', " ")),
            cable.length_meters.as_ref().map(|meters| format!("{meters} m")),
            cable.temperature_celsius.map(celsius),
            light.map(|lanes| format!("receives {} µW", lanes.join(" "))),
        ]);
        self.row("Cable", PLAIN, &format!("{vendor} {part_number}, serial {serial_number}"));
        self.known("", facts);
    }

    fn fabric(&mut self, fabric: &FabricReport) {
        let lanes =
            fabric.vfabrics.iter().map(|(vl, names)| format!("VL {vl}: {}", names.join(", ")));
        self.known("vFabrics", lanes.reduce(|list, lane| format!("{list}; {lane}")));
        for it in &fabric.managers {
            let text =
                format!("{} {}, LID {}, priority {}", it.state, it.port_guid, it.lid, it.priority);
            self.row("Manager", PLAIN, &text);
        }
        fabric.failures.iter().for_each(|failure| self.row("Unanswered", DOUBTFUL, failure));
    }

    fn list(&mut self, label: &str, rows: Vec<(Style, String)>) {
        if rows.is_empty() {
            self.row(label, PLAIN, "none");
        }
        rows.iter().for_each(|(style, text)| self.row(label, *style, text));
        self.gap();
    }

    fn traffic(&mut self, port: &PortReport) {
        self.columns(BOLD, "Traffic", ["Transmit", "Receive", "Transmit wait"].map(String::from));
        for vl in &port.vls {
            self.columns(PLAIN, &format!("VL {}", vl.vl), rates(&vl.rates));
        }
        self.columns(PLAIN, "Port", rates(&port.rates));
    }

    fn finding(&mut self, finding: &Finding) {
        let style = match finding.severity {
            Severity::Failure => BAD,
            Severity::Unknown | Severity::Warning => DOUBTFUL,
            Severity::Notice => PLAIN,
        };
        self.line(
            style.bold(),
            &format!("{} {}", finding.severity.to_string().to_uppercase(), finding.kind),
        );
        for text in [&finding.cause, &finding.advice] {
            self.paragraph(text);
        }
    }
}

fn state(port: &PortReport) -> Option<(Style, String)> {
    let capacity = port.capacity_bytes_per_second.filter(|&bytes| bytes > 0);
    let text = listed([
        Some(port.state?.to_owned()),
        port.physical_state.map(String::from),
        capacity.map(gigabits),
        port.lid.as_ref().map(|lid| format!("LID {lid}")),
    ]);
    let style = match port.state {
        state if state == Some(PortState::ACTIVE.name()) => GOOD,
        _ if port.has_cable == Some(false) && port.lid.is_none() => PLAIN,
        _ => BAD,
    };
    Some((style, text?))
}

fn infiniband(port: &InfiniBandReport) -> (Style, String) {
    let facts = listed([
        Some(port.state.unwrap_or(UNKNOWN).to_owned()),
        port.nominal_rate_bytes_per_second.map(gigabits),
        port.verbs_timeouts.map(|count| format!("{count} verbs timeouts")),
    ]);
    let style = if port.state == Some(PortState::ACTIVE.name()) { GOOD } else { DOUBTFUL };
    (style, format!("{} port {}: {}", port.device, port.port, facts.unwrap_or_default()))
}

fn gigabits(bytes_per_second: u64) -> String {
    format!("{} Gb/s", bytes_per_second as f64 * 8.0 / 1e9)
}

fn quality(quality: u8) -> (Style, String) {
    let style = match quality {
        4.. => GOOD,
        3 => DOUBTFUL,
        _ => BAD,
    };
    (style, format!("{quality} of 5"))
}

fn lanes(port: &PortReport) -> Option<(Style, String)> {
    let (trained, transmit, receive) =
        (port.trained_lanes?, port.transmit_lanes?, port.receive_lanes?);
    let text = format!("{transmit} of {trained} send, {receive} of {trained} receive");
    Some((if transmit.min(receive) < trained { DOUBTFUL } else { PLAIN }, text))
}

fn pcie(pcie: &Pcie) -> Option<(Style, String)> {
    let link = |speed: Option<u64>, lanes: Option<u64>| {
        Some(format!("{} GT/s x{}", speed? as f64 / 1e9, lanes?))
    };
    let now = link(pcie.transfers_per_second, pcie.lanes)?;
    Some(match link(pcie.max_transfers_per_second, pcie.max_lanes) {
        Some(best) if best != now => (DOUBTFUL, format!("{now}, capable of {best}")),
        _ => (PLAIN, now),
    })
}

fn errors(port: &PortReport) -> Option<(Style, String)> {
    if port.errors.is_none() && port.has_unproven_errors {
        return Some((PLAIN, "none, if this card counts them".to_owned()));
    }
    let counts = port.errors.as_ref()?.iter().map(|(name, count)| Some(format!("{name}={count}")));
    Some(listed(counts).map_or((PLAIN, "none".to_owned()), |text| (DOUBTFUL, text)))
}

fn rates(rates: &Rates) -> [String; 3] {
    [
        scaled(rates.transmit_bytes_per_second, "B/s"),
        scaled(rates.receive_bytes_per_second, "B/s"),
        scaled(rates.transmit_wait_flits_per_second, "flits/s"),
    ]
}

fn scaled(rate: Option<f64>, unit: &str) -> String {
    let Some(rate) = rate else { return UNKNOWN.to_owned() };
    let prefixes = [(1e9, 'G'), (1e6, 'M'), (1e3, 'k')];
    match prefixes.into_iter().find(|&(factor, _)| rate >= factor * 0.99995) {
        Some((factor, prefix)) => format!("{:.1} {prefix}{unit}", rate / factor),
        None => format!("{rate} {unit}"),
    }
}

fn celsius(degrees: f64) -> String {
    format!("{degrees:.0} °C")
}

/// The parts that are known, if any is.
fn listed(parts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    parts.into_iter().flatten().reduce(|list, part| format!("{list}, {part}"))
}
