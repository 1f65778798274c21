# The alerts that need --collector.fabric.
rule_files: [recording.yml, alerts.yml]
evaluation_interval: 1m
tests:
  - name: a link between switches has one alert, which outlasts a failover
    interval: 1m
    input_series:
      - {series: 'omnipath_finding{instance="fm1",scope="fabric",finding="lane-lost",severity="warning",neighbor_guid="0xa",neighbor_port="47",neighbor_name="edge01",node_guid="0xb",node_port="3",node_name="spine01",cable_label="C17"}', values: '1x19 stale'}
      - {series: 'omnipath_finding{instance="fm2",scope="fabric",finding="lane-lost",severity="warning",neighbor_guid="0xa",neighbor_port="47",neighbor_name="edge01",node_guid="0xb",node_port="3",node_name="spine01",cable_label="C17"}', values: '_x21 1x20'}
    promql_expr_test:
      - expr: count(count_over_time(ALERTS{alertstate="pending"}[20m]))
        eval_time: 35m
        exp_samples: []
      - expr: max by (instance, port, switch_port, cable_label, symptom) (omnipath:port_symptom:rank)
        eval_time: 35m
        exp_samples: [{labels: '{instance="spine01",port="3",switch_port="edge01 port 47",cable_label="C17",symptom="Lane lost"}', value: 60}]
    alert_rule_test:
      - eval_time: 35m
        alertname: OmniPathLaneLost
        exp_alerts:
          - exp_labels: {severity: warning, instance: spine01, port: "3", neighbor_guid: "0xa", neighbor_port: "47", neighbor_name: edge01, switch_port: edge01 port 47, cable_serial: unknown, cable_label: C17}
            exp_annotations:
              summary: 'Omni-Path: lane lost.'
              description: 'spine01 port 3: lane lost. Switch edge01 port 47, cable unknown, labelled C17.'
              action: Reseat the cable at both ends, and replace it if that does not help.
              cable_length: ''
              runbook: docs/runbook.md#omnipathlanelost

  - name: what a node also reports has one alert, and what only the switch sees is put to that node
    interval: 1m
    input_series:
      - {series: 'omnipath_port_neighbor_info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="1"}', values: '1x40'}
      - {series: 'omnipath_cable_info{instance="n1",device="hfi1_0",port="1",serial_number="S1"}', values: '1x40'}
      - {series: 'omnipath_finding{instance="n1",rack="r1",device="hfi1_0",port="1",finding="lane-lost",severity="warning",neighbor_guid="0xa",neighbor_port="1",cable_serial="S1"}', values: '_x2 1x38'}
      - {series: 'omnipath_finding{instance="fm1",scope="fabric",finding="lane-lost",severity="warning",neighbor_guid="0xa",neighbor_port="1",neighbor_name="edge01",node_port="1",node_name="n1 hfi1_0"}', values: '1x40'}
      - {series: 'omnipath_finding{instance="fm1",scope="fabric",finding="link-errors",severity="warning",counter="receive_errors",neighbor_guid="0xa",neighbor_port="1",neighbor_name="edge01",node_port="1",node_name="n1 hfi1_0"}', values: '1x40'}
      - {series: 'omnipath_finding{instance="n2",device="hfi1_0",port="1",finding="no-active-port",severity="critical",neighbor_guid="0xa",neighbor_port="2",cable_serial="S2"}', values: '1x40'}
      - {series: 'omnipath_finding{instance="fm1",scope="fabric",finding="port-down",severity="warning",neighbor_guid="0xa",neighbor_port="2",neighbor_name="edge01",node_port="1",node_name="n2 hfi1_0"}', values: '1x40'}
      - {series: 'omnipath_finding{instance="fm1",scope="fabric",finding="link-missing",severity="info",neighbor_guid="0xa",neighbor_port="3",neighbor_name="edge01",node_port="1",node_name="n3 hfi1_0"}', values: '1x40'}
    promql_expr_test:
      - expr: count by (alertname, instance, device, cable_serial) (count_over_time(ALERTS{alertstate="firing"}[1h]))
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="OmniPathLaneLost",instance="n1",device="hfi1_0",cable_serial="S1"}', value: 1}
          - {labels: '{alertname="OmniPathLinkErrors",instance="n1",device="hfi1_0",cable_serial="S1"}', value: 1}
          - {labels: '{alertname="OmniPathPortDown",instance="n2",device="hfi1_0",cable_serial="S2"}', value: 1}

  - name: a master whose fabric cannot be read, and a standby that has nothing to read
    interval: 1m
    input_series:
      - {series: 'omnipath_collector_success{instance="fm1",collector="fabric"}', values: '0x30'}
      - {series: 'omnipath_collector_success{instance="fm2",collector="fabric"}', values: '1x30'}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="OmniPathFabricManagerUnread",instance="fm1"}', value: 1}]
