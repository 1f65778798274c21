# Joins and the worklist. A series that ends without `stale` lingers beside its successor for
# five minutes, as it does when Prometheus restarts.
rule_files: [recording.yml, alerts.yml]
evaluation_interval: 1m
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
  - name: a new LID, switch port and cable overlap with the old ones
    interval: 1m
    input_series:
      - {series: 'up{instance="n1"}', values: '1x60'}
      - &active {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '2x60'}
      - {series: 'omnipath_port_receive_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '0+1x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x9'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2b",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '_x10 1x50'}
      - {series: 'omnipath_port_neighbor_info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="17"}', values: '1x9'}
      - {series: 'omnipath_port_neighbor_info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xb",neighbor_port="3"}', values: '_x10 1x50'}
      - {series: 'omnipath_cable_info{instance="n1",device="hfi1_0",port="1",serial_number="OLD"}', values: '1x9'}
      - {series: 'omnipath_cable_info{instance="n1",device="hfi1_0",port="1",serial_number="NEW"}', values: '_x10 1x50'}
    promql_expr_test:
      - expr: omnipath:port_link:info
        eval_time: 9m
        exp_samples:
          - {labels: 'omnipath:port_link:info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xa",switch_port="0xa port 17",cable_serial="OLD"}', value: 1}
      - expr: omnipath:port_link:info
        eval_time: 10m
        exp_samples:
          - {labels: 'omnipath:port_link:info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xb",switch_port="0xb port 3",cable_serial="NEW"}', value: 1}
      - expr: count by (alertname, cable_serial) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkQualityBad",cable_serial="NEW"}', value: 1}
          - {labels: '{alertname="OmniPathLinkErrors",cable_serial="NEW"}', value: 1}

  - name: a fallback to sysfs keeps the switch port and cable
    interval: 1m
    input_series:
      - {series: 'up{instance="n1"}', values: '1x60'}
      - *active
      - {series: 'omnipath_port_neighbor_info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="17"}', values: '1x9 stale'}
      - {series: 'omnipath_cable_info{instance="n1",device="hfi1_0",port="1",serial_number="SN1"}', values: '1x9 stale'}
    promql_expr_test:
      - expr: omnipath:port_link:info
        eval_time: 60m
        exp_samples:
          - {labels: 'omnipath:port_link:info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xa",switch_port="0xa port 17",cable_serial="SN1"}', value: 1}

  - name: two jobs scrape one node
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1",job="a"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1",job="a"}', values: '2x60'}
      - {series: 'omnipath_port_receive_errors_total{instance="n1",device="hfi1_0",port="1",job="a"}', values: '0+1x60'}
      - {series: 'omnipath_port_neighbor_info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="17",job="a"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1",job="b"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1",job="b"}', values: '2x60'}
      - {series: 'omnipath_port_receive_errors_total{instance="n1",device="hfi1_0",port="1",job="b"}', values: '0+1x60'}
      - {series: 'omnipath_port_neighbor_info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="17",job="b"}', values: '1x60'}
    promql_expr_test:
      - expr: &firing count by (alertname, severity, instance) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkQualityBad",severity="critical",instance="n1"}', value: 2}
          - {labels: '{alertname="OmniPathLinkErrors",severity="warning",instance="n1"}', value: 2}

  - name: an alert keeps firing through an exporter restart
    interval: 1m
    input_series:
      - {series: 'up{instance="n1"}', values: '1x19 0 0 1x38'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '1x19 stale _ 1x38'}
      - {series: 'omnipath_port_neighbor_info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="17"}', values: '1x4 stale'}
    promql_expr_test:
      - expr: sum by (switch_port) (count_over_time(ALERTS{alertstate="firing"}[1h]))
        eval_time: 60m
        exp_samples:
          - {labels: '{switch_port="0xa port 17"}', value: 56}

  - name: the worklist ranks alerts above what is only worth watching
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n2",device="hfi1_0",port="1"}', values: '2x60'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n3",device="hfi1_0",port="1"}', values: '3x60'}
      - {series: 'omnipath_port_state{instance="n4",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n4",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_state{instance="n5",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n5",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_state{instance="n6",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n6",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_link_downed_total{instance="n5",device="hfi1_0",port="1"}', values: '0x9 1x50'}
    promql_expr_test:
      - expr: max by (instance, symptom) (omnipath:port_symptom:rank)
        eval_time: 20m
        exp_samples:
          - {labels: '{instance="n1",symptom="Down or stuck in Init"}', value: 90}
          - {labels: '{instance="n2",symptom="Link quality 1 or 2"}', value: 80}
          - {labels: '{instance="n3",symptom="Link quality 3"}', value: 45}
          - {labels: '{instance="n5",symptom="Went down in the last hour"}', value: 15}
          - {labels: '{instance="n4",symptom="Link quality 4"}', value: 5}
