# What the collectors that are off by default add: names, Fabric Managers and InfiniBand.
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
  - name: a switch keeps the name that most nodes last gave it, in the text about another node's port
    interval: 1m
    input_series:
      - {series: 'up{instance="n1"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x4 1x55'}
      - {series: 'omnipath_port_neighbor_info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="17"}', values: '1x4 stale'}
      - {series: 'omnipath_port_neighbor_name_info{instance="n2",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_name="old"}', values: '1x1 stale'}
      - {series: 'omnipath_port_neighbor_name_info{instance="n2",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_name="edge01"}', values: '_x2 1x2 stale'}
      - {series: 'omnipath_port_neighbor_name_info{instance="n3",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_name="edge01"}', values: '_x2 1x2 stale'}
      - {series: 'omnipath_port_neighbor_name_info{instance="n0",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_name="old"}', values: '1x4 stale'}
    alert_rule_test:
      - eval_time: 60m
        alertname: OmniPathPortDown
        exp_alerts:
          - exp_labels: {severity: critical, instance: n1, device: hfi1_0, port: "1", neighbor_guid: "0xa", neighbor_name: edge01, switch_port: edge01 port 17, cable_serial: unknown}
            exp_annotations:
              summary: An Omni-Path port is down or stuck in Init.
              description: n1 hfi1_0 port 1 is down. Switch edge01 port 17, cable unknown.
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

  - name: InfiniBand ports in Init and with retries alert, but not for link quality or an unused port
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="mlx5_0",port="1"}', values: '2x60'}
      - {series: 'omnipath_port_info{instance="n1",device="mlx5_0",port="1",lid="0xffff",link_layer="infiniband"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="mlx5_1",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n2",device="mlx5_1",port="1",lid="0x7",link_layer="infiniband"}', values: '1x60'}
      - {series: 'omnipath_port_verbs_timeouts_total{instance="n2",device="mlx5_1",port="1"}', values: '0+30x60'}
      - {series: 'omnipath_port_verbs_sequence_naks_total{instance="n2",device="mlx5_1",port="1"}', values: '0+600x60'}
      - {series: 'omnipath_port_state{instance="n2",device="mlx5_2",port="1"}', values: '1x60'}
      - {series: 'omnipath_port_info{instance="n2",device="mlx5_2",port="1",lid="0xffff",link_layer="infiniband"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="OmniPathPortDown",device="mlx5_0"}', value: 1}
          - {labels: '{alertname="OmniPathVerbsTimeouts",device="mlx5_1"}', value: 1}
          - {labels: '{alertname="OmniPathVerbsRetries",device="mlx5_1"}', value: 1}
