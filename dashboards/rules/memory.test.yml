# Faults that last for days, evaluated hourly.
rule_files: [recording.yml, alerts.yml]
evaluation_interval: 1h
group_eval_order:
  - omnipath-memory
  - omnipath-memory-ports
  - omnipath-memory-nodes
  - omnipath-errors
  - omnipath-traffic
  - omnipath-peers
  - omnipath-outages
  - omnipath-links
  - omnipath-signal
  - omnipath-performance
  - omnipath-nodes
  - omnipath-consistency
  - omnipath-monitoring
  - omnipath-worklist
tests:
  - name: a port stays down for ten days, and its node is off for one of them
    interval: 1h
    input_series:
      - {series: 'up{instance="n1"}', values: '1x47 0x23 1x168'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4 1x46 stale _x23 1x168'}
      - {series: 'omnipath_port_neighbor_info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="17"}', values: '1 stale'}
      - {series: 'omnipath_cable_info{instance="n1",device="hfi1_0",port="1",serial_number="SN1"}', values: '1 stale'}
    promql_expr_test:
      - expr: &firing count by (alertname, severity, instance) (ALERTS{alertstate="firing"})
        eval_time: 240h
        exp_samples:
          - {labels: '{alertname="OmniPathPortDown",severity="critical",instance="n1"}', value: 1}
    alert_rule_test:
      - eval_time: 240h
        alertname: OmniPathPortDown
        exp_alerts:
          - exp_labels: {severity: critical, instance: n1, device: hfi1_0, port: "1", neighbor_guid: "0xa", switch_port: 0xa port 17, cable_serial: SN1}
            exp_annotations:
              summary: An Omni-Path port is down or stuck in Init.
              description: n1 hfi1_0 port 1 is down. Switch 0xa port 17, cable SN1.
              runbook: docs/runbook.md#omnipathportdown

  - name: an exporter stays silent for ten days
    interval: 1h
    input_series:
      - {series: 'up{instance="n1",job="any"}', values: '1 0x240'}
      - {series: 'omnipath_devices{instance="n1",job="any"}', values: '1 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 240h
        exp_samples:
          - {labels: '{alertname="OmniPathExporterDown",severity="warning",instance="n1"}', value: 1}

  - name: a missing adapter alerts for a week
    interval: 1h
    input_series:
      - {series: 'up{instance="n1"}', values: '1x240'}
      - {series: 'omnipath_devices{instance="n1"}', values: '2 1x240'}
    promql_expr_test:
      - expr: *firing
        eval_time: 167h
        exp_samples:
          - {labels: '{alertname="OmniPathAdapterGone",severity="critical",instance="n1"}', value: 1}
      - expr: *firing
        eval_time: 175h
        exp_samples: []
      - expr: *firing
        eval_time: 240h
        exp_samples: []
