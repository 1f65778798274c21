# The alerts that compare nodes, or stand for many of them.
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
  - name: four ports go down on one switch and three on another
    interval: 1m
    input_series:
      - {series: 'up{instance="n1"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x4 1x9'}
      - {series: 'omnipath_port_neighbor_info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="1"}', values: '1x4 stale'}
      - {series: 'up{instance="n2"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '4x4 1x9'}
      - {series: 'omnipath_port_neighbor_info{instance="n2",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="2"}', values: '1x4 stale'}
      - {series: 'up{instance="n3"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '4x4 1x9'}
      - {series: 'omnipath_port_neighbor_info{instance="n3",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="3"}', values: '1x4 stale'}
      - {series: 'up{instance="n4"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n4",device="hfi1_0",port="1"}', values: '4x4 1x9'}
      - {series: 'omnipath_port_neighbor_info{instance="n4",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="4"}', values: '1x4 stale'}
      - {series: 'up{instance="n5"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n5",device="hfi1_0",port="1"}', values: '4x4 1x9'}
      - {series: 'omnipath_port_neighbor_info{instance="n5",device="hfi1_0",port="1",neighbor_guid="0xb",neighbor_port="5"}', values: '1x4 stale'}
      - {series: 'up{instance="n6"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n6",device="hfi1_0",port="1"}', values: '4x4 1x9'}
      - {series: 'omnipath_port_neighbor_info{instance="n6",device="hfi1_0",port="1",neighbor_guid="0xb",neighbor_port="6"}', values: '1x4 stale'}
      - {series: 'up{instance="n7"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n7",device="hfi1_0",port="1"}', values: '4x4 1x9'}
      - {series: 'omnipath_port_neighbor_info{instance="n7",device="hfi1_0",port="1",neighbor_guid="0xb",neighbor_port="7"}', values: '1x4 stale'}
    promql_expr_test:
      - expr: &by_switch count by (alertname, neighbor_guid) (ALERTS{alertstate="firing"})
        eval_time: 9m
        exp_samples:
          - {labels: '{alertname="OmniPathSwitchOutage",neighbor_guid="0xa"}', value: 1}
      - expr: *by_switch
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="OmniPathSwitchOutage",neighbor_guid="0xa"}', value: 1}
          - {labels: '{alertname="OmniPathPortDown",neighbor_guid="0xa"}', value: 4}
          - {labels: '{alertname="OmniPathPortDown",neighbor_guid="0xb"}', value: 3}
    alert_rule_test:
      - eval_time: 10m
        alertname: OmniPathSwitchOutage
        exp_alerts:
          - exp_labels: {severity: critical, neighbor_guid: "0xa"}
            exp_annotations:
              summary: Many Omni-Path ports are down on one switch.
              description: 4 ports on switch 0xa are down or stuck in Init. Check the switch before any cable.
              runbook: docs/runbook.md#omnipathswitchoutage

  - name: a whole switch of a small cluster is no fabric outage
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '2x14'}
      - {series: 'omnipath_port_neighbor_info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="1"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '2x14'}
      - {series: 'omnipath_port_neighbor_info{instance="n2",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="2"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '2x14'}
      - {series: 'omnipath_port_neighbor_info{instance="n3",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="3"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n4",device="hfi1_0",port="1"}', values: '2x14'}
      - {series: 'omnipath_port_neighbor_info{instance="n4",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="4"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n5",device="hfi1_0",port="1"}', values: '2x14'}
      - {series: 'omnipath_port_neighbor_info{instance="n5",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="5"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n6",device="hfi1_0",port="1"}', values: '2x14'}
      - {series: 'omnipath_port_neighbor_info{instance="n6",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="6"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n7",device="hfi1_0",port="1"}', values: '2x14'}
      - {series: 'omnipath_port_neighbor_info{instance="n7",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="7"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n8",device="hfi1_0",port="1"}', values: '2x14'}
      - {series: 'omnipath_port_neighbor_info{instance="n8",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="8"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n9",device="hfi1_0",port="1"}', values: '2x14'}
      - {series: 'omnipath_port_neighbor_info{instance="n9",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="9"}', values: '1x14'}
      - {series: 'omnipath_port_state{instance="n10",device="hfi1_0",port="1"}', values: '2x14'}
      - {series: 'omnipath_port_neighbor_info{instance="n10",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="10"}', values: '1x14'}
    promql_expr_test:
      - expr: *by_switch
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="OmniPathSwitchOutage",neighbor_guid="0xa"}', value: 1}
          - {labels: '{alertname="OmniPathPortDown",neighbor_guid="0xa"}', value: 10}

  - name: ten ports are stuck in Init in one fabric, and one in another
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1",fabric="a"}', values: '2x14'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1",fabric="a"}', values: '2x14'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1",fabric="a"}', values: '2x14'}
      - {series: 'omnipath_port_state{instance="n4",device="hfi1_0",port="1",fabric="a"}', values: '2x14'}
      - {series: 'omnipath_port_state{instance="n5",device="hfi1_0",port="1",fabric="a"}', values: '2x14'}
      - {series: 'omnipath_port_state{instance="n6",device="hfi1_0",port="1",fabric="a"}', values: '2x14'}
      - {series: 'omnipath_port_state{instance="n7",device="hfi1_0",port="1",fabric="a"}', values: '2x14'}
      - {series: 'omnipath_port_state{instance="n8",device="hfi1_0",port="1",fabric="a"}', values: '2x14'}
      - {series: 'omnipath_port_state{instance="n9",device="hfi1_0",port="1",fabric="a"}', values: '2x14'}
      - {series: 'omnipath_port_state{instance="n10",device="hfi1_0",port="1",fabric="a"}', values: '2x14'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1",fabric="b"}', values: '2x14'}
    promql_expr_test:
      - expr: count by (alertname, fabric) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="OmniPathFabricOutage",fabric="a"}', value: 1}

  - name: link quality is unavailable on three nodes
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '4x60'}
    promql_expr_test:
      - expr: &firing count by (alertname, severity, instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkQualityUnavailable",severity="warning"}', value: 1}

  - name: one node has another subnet prefix, and one another SM
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe81",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n2",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x9",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n3",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n3",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n4",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n4",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n4",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="OmniPathSubnetMismatch",severity="warning",instance="n1"}', value: 1}
          - {labels: '{alertname="OmniPathSubnetMismatch",severity="warning",instance="n2"}', value: 1}

  - name: two fabrics differ, and share a node name
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1",fabric="a"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1",fabric="a"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath",fabric="a"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1",fabric="a"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n2",device="hfi1_0",port="1",fabric="a"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath",fabric="a"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1",fabric="b"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1",fabric="b"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe81",sm_lid="0x1",link_layer="omnipath",fabric="b"}', values: '1x60'}
      - {series: 'omnipath_device_info{instance="n1",device="hfi1_0",fabric="a",firmware_version="1.27"}', values: '1x60'}
      - {series: 'omnipath_device_info{instance="n2",device="hfi1_0",fabric="a",firmware_version="1.27"}', values: '1x60'}
      - {series: 'omnipath_device_info{instance="n1",device="hfi1_0",fabric="b",firmware_version="1.26"}', values: '1x60'}
    promql_expr_test:
      - &never_fired
        expr: count_over_time(ALERTS{alertstate="firing"}[1h])
        eval_time: 60m
        exp_samples: []

  - name: one dual-rail node among single-rail ones
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_1",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_1",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe81",sm_lid="0x2",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n2",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n3",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n3",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
    promql_expr_test:
      - *never_fired

  - name: three dual-rail nodes, one with a rail on a third subnet
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_1",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_1",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe99",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n2",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_1",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n2",device="hfi1_1",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe81",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n3",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n3",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_1",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n3",device="hfi1_1",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n3",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe81",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="OmniPathSubnetMismatch",severity="warning",instance="n1"}', value: 1}

  - name: a dual-rail node loses its first rail
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '1x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_1",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_1",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe81",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n2",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_1",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n2",device="hfi1_1",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe81",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n3",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n3",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n4",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n4",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n4",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="OmniPathPortDown",severity="critical",instance="n1"}', value: 1}

  - name: the standby SM takes over, and reaches one node late
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x14 stale'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x2",link_layer="omnipath"}', values: '_x15 1x45'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n2",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x9 stale'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x2",link_layer="omnipath"}', values: '_x10 1x50'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n3",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_info{instance="n3",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x9 stale'}
      - {series: 'omnipath_port_info{instance="n3",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x2",link_layer="omnipath"}', values: '_x10 1x50'}
    promql_expr_test:
      - *never_fired

  - name: firmware and driver skew, within a model
    interval: 1m
    input_series:
      - {series: 'omnipath_device_info{instance="n1",device="hfi1_0",board="a",firmware_version="1.26",driver_version="10.14"}', values: '1x60'}
      - {series: 'omnipath_device_info{instance="n2",device="hfi1_0",board="a",firmware_version="1.27",driver_version="10.11"}', values: '1x60'}
      - {series: 'omnipath_device_info{instance="n3",device="hfi1_0",board="a",firmware_version="1.27",driver_version="10.14"}', values: '1x60'}
      - {series: 'omnipath_device_info{instance="n4",device="hfi1_0",board="b",firmware_version="2.0",driver_version="12.0"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="OmniPathFirmwareSkew",severity="info",instance="n1"}', value: 1}
          - {labels: '{alertname="OmniPathDriverSkew",severity="info",instance="n2"}', value: 1}

  - name: IPoIB has another mode on one node and another MTU on a second
    interval: 1m
    input_series:
      - {series: 'omnipath_ipoib_info{instance="n1",device="hfi1_0",port="1",interface="ib0",mode="datagram"}', values: '1x60'}
      - {series: 'omnipath_ipoib_mtu_bytes{instance="n1",device="hfi1_0",port="1",interface="ib0"}', values: '65520x60'}
      - {series: 'omnipath_ipoib_info{instance="n2",device="hfi1_0",port="1",interface="ib0",mode="connected"}', values: '1x60'}
      - {series: 'omnipath_ipoib_mtu_bytes{instance="n2",device="hfi1_0",port="1",interface="ib0"}', values: '2044x60'}
      - {series: 'omnipath_ipoib_info{instance="n3",device="hfi1_0",port="1",interface="ib0",mode="connected"}', values: '1x60'}
      - {series: 'omnipath_ipoib_mtu_bytes{instance="n3",device="hfi1_0",port="1",interface="ib0"}', values: '65520x60'}
      - {series: 'omnipath_ipoib_info{instance="n4",device="hfi1_0",port="1",interface="ib0",mode="connected"}', values: '1x60'}
      - {series: 'omnipath_ipoib_mtu_bytes{instance="n4",device="hfi1_0",port="1",interface="ib0"}', values: '65520x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="OmniPathIPoIBMismatch",severity="info",instance="n1"}', value: 1}
          - {labels: '{alertname="OmniPathIPoIBMismatch",severity="info",instance="n2"}', value: 1}

  - name: IPoIB is down on one node
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_ipoib_up{instance="n1",device="hfi1_0",port="1",interface="ib0"}', values: '0x60'}
      - {series: 'omnipath_ipoib_up{instance="n2",device="hfi1_0",port="1",interface="ib0"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="OmniPathIPoIBDown",severity="info",instance="n1"}', value: 1}

  - name: the site does not use IPoIB
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_ipoib_up{instance="n1",device="hfi1_0",port="1",interface="ib0"}', values: '0x60'}
    promql_expr_test:
      - *never_fired
