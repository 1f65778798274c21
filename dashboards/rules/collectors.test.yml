# The alerts that need --collector.fabric-manager.
rule_files: [recording.yml, alerts.yml]
evaluation_interval: 1m
tests:
  - name: a switch keeps the name that most nodes last gave it, in the text about another node's port
    interval: 1m
    input_series:
      - {series: 'omnipath_finding{instance="n1",rack="r7",finding="no-active-port",severity="critical",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="17"}', values: '_x5 1x55'}
      - {series: 'omnipath_cable_length_meters{instance="n1",device="hfi1_0",port="1"}', values: '3x4 stale'}
      - {series: 'omnipath_port_neighbor_name_info{instance="n2",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_name="old"}', values: '1x1 stale'}
      - {series: 'omnipath_port_neighbor_name_info{instance="n2",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_name="edge01"}', values: '_x2 1x2 stale'}
      - {series: 'omnipath_port_neighbor_name_info{instance="n3",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_name="edge01"}', values: '_x2 1x2 stale'}
      - {series: 'omnipath_port_neighbor_name_info{instance="n0",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_name="old"}', values: '1x4 stale'}
    alert_rule_test:
      - eval_time: 60m
        alertname: OmniPathPortDown
        exp_alerts:
          - exp_labels: {severity: critical, instance: n1, rack: r7, neighbor_port: "17", device: hfi1_0, port: "1", neighbor_guid: "0xa", neighbor_name: edge01, switch_port: edge01 port 17, cable_serial: unknown}
            exp_annotations:
              summary: 'Omni-Path: down or stuck in Init.'
              action: 'Run `omnipath-exporter status` on the node. If it blames the cable: Reseat the cable at both ends, and replace it if that does not help.'
              cable_length: 3 m
              description: 'n1 hfi1_0 port 1: down or stuck in Init. Switch edge01 port 17, cable unknown.'
              runbook: docs/runbook.md#omnipathportdown

  - name: the master stops answering
    interval: 1m
    input_series:
      - &host {series: 'omnipath_port_info{instance="fm1",device="hfi1_0",port="1",subnet_prefix="0xfe80"}', values: '1x90'}
      - &running {series: 'omnipath_fabric_manager_running{instance="fm1",device="hfi1_0",port="1"}', values: '1x90'}
      - {series: 'omnipath_fabric_manager_query_success{instance="fm1",device="hfi1_0",port="1",query="managers"}', values: '1x4 0x55'}
      - &master_at_first {series: 'omnipath_fabric_manager_state{instance="fm1",device="hfi1_0",port="1",manager_guid="0x1"}', values: '3x4 stale'}
      - &standby_at_first {series: 'omnipath_fabric_manager_state{instance="fm1",device="hfi1_0",port="1",manager_guid="0x2"}', values: '2x4 stale'}
    promql_expr_test:
      - expr: &firing count by (alertname, manager_guid, device) (ALERTS{alertstate="firing"})
        eval_time: 9m
        exp_samples: []
      - &no_master
        expr: *firing
        eval_time: 30m
        exp_samples: [{labels: '{alertname="OmniPathNoMasterFabricManager"}', value: 1}]

  - name: the only Fabric Manager stops, so that nothing asks any more
    interval: 1m
    input_series:
      - *host
      - *master_at_first
      - {series: 'up{instance="fm1"}', values: '1x90'}
      - {series: 'omnipath_fabric_manager_running{instance="fm1",device="hfi1_0",port="1"}', values: '1x4 0x55'}
    promql_expr_test: [*no_master]

  - name: a standby goes, another is Inactive, and one host's failing queries hide no master
    interval: 1m
    input_series:
      - *host
      - *running
      - *standby_at_first
      - {series: 'omnipath_fabric_manager_state{instance="fm1",device="hfi1_0",port="1",manager_guid="0x1"}', values: '3x60'}
      - {series: 'omnipath_fabric_manager_state{instance="fm1",device="hfi1_0",port="1",manager_guid="0x3"}', values: '0x60'}
      - {series: 'omnipath_port_info{instance="fm3",device="hfi1_0",port="1",subnet_prefix="0xfe80"}', values: '1x60'}
      - {series: 'omnipath_fabric_manager_running{instance="fm3",device="hfi1_0",port="1"}', values: '1x60'}
      - {series: 'omnipath_fabric_manager_query_success{instance="fm3",device="hfi1_0",port="1",query="managers"}', values: '0x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="OmniPathFabricManagerGone",manager_guid="0x2"}', value: 1}
          - {labels: '{alertname="OmniPathFabricManagerInactive",manager_guid="0x3"}', value: 1}

  - name: failing queries raise one alert for all nodes, and nodes without a manager raise no other
    interval: 1m
    input_series:
      - *host
      - {series: 'omnipath_fabric_manager_running{instance="fm1",device="hfi1_0",port="1"}', values: '0x90'}
      - {series: 'omnipath_collector_success{instance="n1",collector="fabric-manager"}', values: '0x90'}
      - {series: 'omnipath_collector_success{instance="n2",collector="fabric-manager"}', values: '0x90'}
    promql_expr_test:
      - expr: *firing
        eval_time: 70m
        exp_samples: [{labels: '{alertname="OmniPathFabricManagerQueriesFailing"}', value: 1}]
