//! The rules that follow from the table of findings.

use omnipath_exporter::health::{CABLE, Kind, PORT};
use strum::VariantArray;

pub const MARK: &str = "      # Generated from here on, by `cargo run --example dashboards`.\n";

/// The cable worklist, most urgent first.
const SYMPTOMS: [(u8, &str, &str); 12] = [
    (90, "PortDown", "Down or stuck in Init"),
    (80, "LinkQualityBad", "Link quality 1 or 2"),
    (70, "LinkFlapping", "Flapping"),
    (60, "LaneLost", "Lane lost"),
    (55, "Link(Narrow|Slow)", "Trained narrow or slow"),
    (50, "LinkErrors", "Link errors"),
    (48, "ReplaysHigh", "Very many replays"),
    (45, "LinkQualityMarginal", "Link quality 3"),
    (40, "OpticalPowerLow", "Low optical power"),
    (35, "Miscabled", "Not cabled as planned"),
    (30, "CableHot", "Cable hot"),
    (20, "ReplaysRising", "Many replays"),
];

const DESCRIPTION: &str = "{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}\
    {{ with $labels.port }} port {{ . }}{{ end }}: WHAT\
    {{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.\
    {{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}\
    {{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}";

/// A cable that has been pulled has no series, so this looks back.
const CABLE_LENGTH: &str = r#"{{ if $labels.port }}{{ with printf "last_over_time(omnipath_cable_length_meters{cluster=%q, fabric=%q, instance=%q, device=%q, port=%q}[24h])" $labels.cluster $labels.fabric $labels.instance $labels.device $labels.port | query }}{{ . | first | value }} m{{ end }}{{ end }}"#;

pub fn worklist() -> String {
    let rule = |(rank, alerts, symptom): (u8, &str, &str)| {
        let firing = format!(r#"ALERTS{{alertname=~"OmniPath{alerts}", alertstate="firing"}}"#);
        format!(
            "      - record: omnipath:port_symptom:rank\n        labels: {{symptom: {symptom}}}\n        \
            expr: {rank} * group without (alertname, alertstate, severity, counter) ({firing})\n"
        )
    };
    SYMPTOMS.map(rule).concat()
}

pub fn alerts() -> String {
    let mut names: Vec<&str> = Vec::new();
    for name in Kind::VARIANTS.iter().flat_map(|kind| kind.row().alerts) {
        // That one is counted for the whole fabric.
        if !names.contains(name) && *name != "LinkQualityUnavailable" {
            names.push(name);
        }
    }
    let rules: Vec<_> =
        names.into_iter().enumerate().map(|(index, name)| alert(name, index == 0)).collect();
    rules.join("\n")
}

fn alert(name: &str, is_first: bool) -> String {
    let kinds = Kind::VARIANTS.iter().filter(|kind| kind.row().alerts.contains(&name));
    let findings = Vec::from_iter(kinds.clone().map(<&str>::from)).join("|");
    let row = kinds.clone().next_back().expect("the name is from the table").row();
    let of = |findings: &str, more: &str| {
        format!(r#"omnipath:fault:info{{finding=~"{findings}"{more}}}"#)
    };
    let node = "on (cluster, fabric, instance)";
    let series = match name {
        "PortDown" => of(&findings, r#", port!="""#),
        // With no port to name, too few ports mean a card that has gone or has no driver.
        "AdapterGone" => format!(
            "({} unless {node} {}) or {node} {}",
            of("no-active-port|too-few-ports", r#", port="""#),
            of("no-driver", ""),
            of(&findings, ""),
        ),
        "LinkSlow" => format!(
            "{} unless on (cluster, fabric, instance, device, port) {} or {}",
            of("rate-low", ""),
            of("lane-lost|link-narrow", ""),
            of("link-slow", ""),
        ),
        "PCIeNarrow" => of(&findings, r#", shortfall="lanes""#),
        "PCIeSlow" => of(&findings, r#", shortfall="""#),
        _ => of(&findings, ""),
    };
    // Alertmanager has no use for `unknown`, and a failing collector is its business.
    let (dropped, labels) = match name {
        "CollectorFailing" => ("finding, severity", "        labels: {severity: warning}\n"),
        _ => ("finding", ""),
    };
    let what = match name {
        "PortDown" => "down or stuck in Init",
        "PCIeNarrow" => "narrow PCIe",
        "LinkErrors" => "link errors",
        "Miscabled" => "not cabled as planned",
        "LinkQualityMarginal" => "link quality 3, or dips that low",
        "LinkSlow" => "link slow",
        _ => row.headline.trim_prefix("OPA "),
    };
    let reseat = "Reseat the cable at both ends, and replace it if that does not help.";
    let action = match name {
        "PortDown" => {
            let on_node = "Run `omnipath-exporter status` on the node. If it blames the cable: ";
            ["{{ if $labels.device }}", on_node, "{{ end }}", reseat].concat()
        }
        _ => row.advice.replace(CABLE, reseat).replace(PORT, "-h ADAPTER -p PORT"),
    };
    let length =
        if is_first { format!("&length {}", quoted(CABLE_LENGTH)) } else { "*length".to_owned() };
    format!(
        "      - alert: OmniPath{name}
        expr: {}
        for: {}m
        keep_firing_for: 5m
{labels}        annotations:
          summary: {}
          description: {}
          action: {}
          cable_length: {length}
          runbook: docs/runbook.md#omnipath{}\n",
        quoted(&format!("group without ({dropped}) ({series})")),
        row.hold_minutes,
        quoted(&format!("Omni-Path: {what}.")),
        quoted(&DESCRIPTION.replace("WHAT", what)),
        quoted(&action),
        name.to_lowercase(),
    )
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
