# What must never alert, at any moment of an hour.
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
  - name: link quality 4
    interval: 1m
    input_series:
      - &active {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_link_quality_seconds_total{instance="n1",device="hfi1_0",port="1",quality="4"}', values: '0+60x60'}
    promql_expr_test:
      - &never_fired
        expr: count_over_time(ALERTS{alertstate="firing"}[1h])
        eval_time: 60m
        exp_samples: []

  - name: a short dip in link quality
    interval: 1m
    input_series:
      - *active
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x19 1 3 5x38'}
      - {series: 'omnipath_port_link_quality_seconds_total{instance="n1",device="hfi1_0",port="1",quality="1"}', values: '0x19 50x40'}
    promql_expr_test:
      - *never_fired

  - name: a few replays and recoveries
    interval: 1m
    input_series:
      - *active
      - &quality {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x60'}
      - {series: 'omnipath_port_local_link_integrity_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '0+5x60'}
      - {series: 'omnipath_port_transmit_replays_total{instance="n1",device="hfi1_0",port="1"}', values: '0+5x60'}
      - {series: 'omnipath_port_link_error_recoveries_total{instance="n1",device="hfi1_0",port="1"}', values: '0x19 2x40'}
    promql_expr_test:
      - *never_fired

  - name: all contexts in use
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_device_contexts{instance="n1",device="hfi1_0"}', values: '64x60'}
      - {series: 'omnipath_device_free_contexts{instance="n1",device="hfi1_0"}', values: '0x60'}
    promql_expr_test:
      - *never_fired

  - name: old errors, then a counter clear
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_receive_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '200x19 0x40'}
      - {series: 'omnipath_port_uncorrectable_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '200x19 0x40'}
      - {series: 'omnipath_port_excessive_buffer_overruns_total{instance="n1",device="hfi1_0",port="1"}', values: '200x19 0x40'}
      - {series: 'omnipath_port_fm_config_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '200x19 0x40'}
      - {series: 'omnipath_port_link_downed_total{instance="n1",device="hfi1_0",port="1"}', values: '200x19 0x40'}
      - {series: 'omnipath_port_receive_constraint_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '200x19 0x40'}
    promql_expr_test:
      - *never_fired

  - name: a reboot, with the exporter up before the driver and the link slow to train
    interval: 1m
    input_series:
      - {series: 'up{instance="n1"}', values: '1x9 0x7 1x42'}
      - {series: 'omnipath_devices{instance="n1"}', values: '1x9 stale _x7 0 1x41'}
      - {series: 'omnipath_driverless_devices{instance="n1"}', values: '0x9 stale _x7 1 0x41'}
      - {series: 'omnipath_driverless_device_info{instance="n1",pci_address="0000:18:00.0"}', values: '_x18 1 stale'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x8 1 stale _x8 1 1 2 2 4x37'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x9 stale'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x0",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '_x19 1x3 stale'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2b",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '_x23 1x37'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x8 0 stale _x8 0 0 2 3 5x37'}
      - {series: 'omnipath_port_receive_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '12x9 stale _x10 0x39'}
      - {series: 'omnipath_port_link_down_events_total{instance="n1",device="hfi1_0",port="1",reason="unknown"}', values: '0x8 1 stale _x8 0x41'}
      - {series: 'omnipath_device_info{instance="n1",device="hfi1_0",node_description="localhost hfi1_0"}', values: '_x19 1x2 stale'}
    promql_expr_test:
      - *never_fired

  - name: an exporter restart
    interval: 1m
    input_series:
      - {series: 'up{instance="n1"}', values: '1x19 0 1x39'}
      - {series: 'omnipath_devices{instance="n1"}', values: '1x19 stale 1x39'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x19 stale 4x39'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x19 stale 5x39'}
      - {series: 'omnipath_port_receive_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '40x19 stale 40x39'}
      - {series: 'omnipath_port_polled_receive_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '40x19 stale 0x39'}
      - {series: 'omnipath_port_link_down_events_total{instance="n1",device="hfi1_0",port="1",reason="link_error"}', values: '5x19 stale 0x39'}
    promql_expr_test:
      - *never_fired

  - name: a second port that was never cabled
    interval: 1m
    input_series:
      - *active
      - *quality
      - &lid {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="2"}', values: '1x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="2",lid="0x0",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="2"}', values: '0x60'}
      - {series: 'omnipath_port_enabled_lanes{instance="n1",device="hfi1_0",port="2"}', values: '4x60'}
      - {series: 'omnipath_port_trained_lanes{instance="n1",device="hfi1_0",port="2"}', values: '0x60'}
      - {series: 'omnipath_port_transmit_lanes{instance="n1",device="hfi1_0",port="2"}', values: '0x60'}
    promql_expr_test:
      - *never_fired

  - name: a spare port with a dark cable
    interval: 1m
    input_series:
      - *active
      - *quality
      - *lid
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="2"}', values: '1x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="2",lid="0x0",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_cable_present{instance="n1",device="hfi1_0",port="2"}', values: '1x60'}
      - {series: 'omnipath_cable_receive_power_watts{instance="n1",device="hfi1_0",port="2",lane="1"}', values: '0x60'}
      - {series: 'omnipath_cable_receive_power_threshold_watts{instance="n1",device="hfi1_0",port="2",threshold="low_warning"}', values: '0.0001x60'}
    promql_expr_test:
      - *never_fired

  - name: two link-downs just after the first scrape
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_link_down_events_total{instance="n1",device="hfi1_0",port="1",reason="link_error"}', values: '0 2x59'}
    promql_expr_test:
      - *never_fired

  - name: a node with no adapter, and a limited slurmd
    interval: 1m
    input_series:
      - {series: 'up{instance="n1"}', values: '1x60'}
      - {series: 'omnipath_devices{instance="n1"}', values: '0x60'}
      - {series: 'omnipath_process_memlock_limit_bytes{instance="n1",process="slurmd"}', values: '65536x60'}
    promql_expr_test:
      - *never_fired

  - name: unlimited memlock for slurmd, whatever the exporter has
    interval: 1m
    input_series:
      - {series: 'omnipath_devices{instance="n1"}', values: '1x60'}
      - {series: 'omnipath_process_memlock_limit_bytes{instance="n1",process="slurmd"}', values: '+Inf +Inf +Inf +Inf +Inf +Inf +Inf +Inf +Inf +Inf +Inf +Inf +Inf +Inf +Inf'}
      - {series: 'omnipath_process_memlock_limit_bytes{instance="n1",process="omnipath-exporter"}', values: '65536x60'}
    promql_expr_test:
      - *never_fired

  - name: an idle VL
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_vl_transmit_wait_flits_total{instance="n1",device="hfi1_0",port="1",vl="1"}', values: '900x60'}
      - {series: 'omnipath_vl_transmit_packets_total{instance="n1",device="hfi1_0",port="1",vl="1"}', values: '70x60'}
    promql_expr_test:
      - *never_fired

  - name: an InfiniBand port has no link quality
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="mlx5_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n1",device="mlx5_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="infiniband"}', values: '1x60'}
    promql_expr_test:
      - *never_fired

  - name: a target that is taken out of the configuration
    interval: 1m
    input_series:
      - {series: 'up{instance="n1",job="any"}', values: '1x9 stale'}
      - {series: 'omnipath_devices{instance="n1",job="any"}', values: '1x9 stale'}
    promql_expr_test:
      - *never_fired
