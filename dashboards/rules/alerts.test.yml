# Each alert of a single node fires. A check lists all that is firing, so nothing else may.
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
  - name: a port goes down, and the text keeps the switch port and the cable that was pulled
    interval: 1m
    input_series:
      - {series: 'up{instance="n1"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x4 1x55'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x4 0x55'}
      - &lid {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_neighbor_info{instance="n1",device="hfi1_0",port="1",neighbor_guid="0xa",neighbor_port="17"}', values: '1x4 stale'}
      - {series: 'omnipath_cable_info{instance="n1",device="hfi1_0",port="1",serial_number="SN1"}', values: '1x4 stale'}
    promql_expr_test:
      - expr: &firing count by (alertname, severity, instance) (ALERTS{alertstate="firing"})
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="OmniPathPortDown",severity="critical",instance="n1"}', value: 1}
    alert_rule_test:
      - eval_time: 60m
        alertname: OmniPathPortDown
        exp_alerts:
          - exp_labels: {severity: critical, instance: n1, device: hfi1_0, port: "1", neighbor_guid: "0xa", switch_port: 0xa port 17, cable_serial: SN1}
            exp_annotations:
              summary: An Omni-Path port is down or stuck in Init.
              description: n1 hfi1_0 port 1 is down. Switch 0xa port 17, cable SN1.
              runbook: docs/runbook.md#omnipathportdown

  - name: the only port never gets a LID, and target labels reach the alert
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1",job="any",rack="r7"}', values: '2x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x0",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath",job="any",rack="r7"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="OmniPathPortDown",severity="critical",instance="n1"}', value: 1}
    alert_rule_test:
      - eval_time: 5m
        alertname: OmniPathPortDown
        exp_alerts:
          - exp_labels: {severity: critical, job: any, rack: r7, instance: n1, device: hfi1_0, port: "1", switch_port: unknown, cable_serial: unknown}
            exp_annotations:
              summary: An Omni-Path port is down or stuck in Init.
              description: n1 hfi1_0 port 1 is stuck in Init. Switch unknown, cable unknown.
              runbook: docs/runbook.md#omnipathportdown

  - name: one rail of two goes down
    interval: 1m
    input_series:
      - &active {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - &quality {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x60'}
      - *lid
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_1",port="1"}', values: '1x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="OmniPathPortDown",severity="critical",instance="n1"}', value: 1}

  - name: a port that goes down does not make its uncabled twin alert
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '1x60'}
      - *lid
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="2"}', values: '1x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="2",lid="0x0",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="OmniPathPortDown",severity="critical",instance="n1"}', value: 1}

  - name: of two ports that never came up, only the cabled one alerts
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '1x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x0",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_cable_present{instance="n1",device="hfi1_0",port="1"}', values: '0x60'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="2"}', values: '1x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="2",lid="0x0",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_cable_present{instance="n1",device="hfi1_0",port="2"}', values: '1x60'}
    promql_expr_test:
      - expr: count by (port) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{port="2"}', value: 1}

  - name: an Active InfiniBand port does not excuse the Omni-Path one
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '1x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x0",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n1",device="mlx5_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n1",device="mlx5_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="infiniband"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="OmniPathPortDown",severity="critical",instance="n1"}', value: 1}

  - name: a rail that a reboot leaves down alerts until its cable is taken out
    interval: 1m
    input_series:
      - {series: 'up{instance="n1"}', values: '1x60'}
      - *active
      - *quality
      - *lid
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_1",port="1"}', values: '4x4 1x55'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x4 stale'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_1",port="1",lid="0x0",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '_x5 1x55'}
      - {series: 'omnipath_cable_present{instance="n1",device="hfi1_1",port="1"}', values: '1x30 0x29'}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="OmniPathPortDown",severity="critical",instance="n1"}', value: 1}
      - expr: *firing
        eval_time: 40m
        exp_samples: []

  - name: link quality 1 and 2
    interval: 1m
    input_series:
      - *active
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x4 2x20 1x34'}
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkQualityBad",severity="critical",instance="n1"}', value: 1}
      - expr: *firing
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkQualityBad",severity="critical",instance="n1"}', value: 1}

  - name: link quality 3
    interval: 1m
    input_series:
      - *active
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '3x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkQualityMarginal",severity="warning",instance="n1"}', value: 1}

  - name: link quality wavers between 2 and 3
    interval: 1m
    input_series:
      - *active
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '2 2 3 2 2 3 2 2 3 2 2 3 2 2 3 2 2 3'}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkQualityMarginal",severity="warning",instance="n1"}', value: 1}

  - name: link quality keeps dipping between scrapes
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_link_quality_seconds_total{instance="n1",device="hfi1_0",port="1",quality="2"}', values: '0+20x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkQualityMarginal",severity="warning",instance="n1"}', value: 1}

  - name: three link-downs in an hour, for any mix of reasons
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x90'}
      - {series: 'omnipath_port_link_quality{instance="n1",device="hfi1_0",port="1"}', values: '5x90'}
      - {series: 'omnipath_port_link_down_events_total{instance="n1",device="hfi1_0",port="1",reason="link_error"}', values: '0x9 1x19 2x60'}
      - {series: 'omnipath_port_link_down_events_total{instance="n1",device="hfi1_0",port="1",reason="unknown"}', values: '0x39 1x50'}
    promql_expr_test:
      - expr: *firing
        eval_time: 39m
        exp_samples: []
      - expr: *firing
        eval_time: 45m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkFlapping",severity="critical",instance="n1"}', value: 1}
      - expr: *firing
        eval_time: 80m
        exp_samples: []

  - name: three link-downs without the poller
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_link_downed_total{instance="n1",device="hfi1_0",port="1"}', values: '7x9 8x9 9x9 10x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkFlapping",severity="critical",instance="n1"}', value: 1}

  - name: one adapter of two disappears
    interval: 1m
    input_series:
      - {series: 'omnipath_devices{instance="n1"}', values: '2x4 1x55'}
      - {series: 'omnipath_driverless_devices{instance="n1"}', values: '0x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 14m
        exp_samples: []
      - expr: *firing
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="OmniPathAdapterGone",severity="critical",instance="n1"}', value: 1}

  - name: a card loses its driver
    interval: 1m
    input_series:
      - {series: 'omnipath_devices{instance="n1"}', values: '1x4 0x55'}
      - {series: 'omnipath_driverless_devices{instance="n1"}', values: '0x4 1x55'}
      - {series: 'omnipath_driverless_device_info{instance="n1",pci_address="0000:18:00.0"}', values: '_x5 1x55'}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="OmniPathDriverMissing",severity="critical",instance="n1"}', value: 1}

  - name: a transmit lane is lost
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_trained_lanes{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_transmit_lanes{instance="n1",device="hfi1_0",port="1"}', values: '3x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="OmniPathLaneLost",severity="warning",instance="n1"}', value: 1}

  - name: a receive lane is lost
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_trained_lanes{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_receive_lanes{instance="n1",device="hfi1_0",port="1"}', values: '3x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="OmniPathLaneLost",severity="warning",instance="n1"}', value: 1}

  - name: the link trains at two lanes
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_enabled_lanes{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_trained_lanes{instance="n1",device="hfi1_0",port="1"}', values: '2x60'}
      - {series: 'omnipath_port_transmit_lanes{instance="n1",device="hfi1_0",port="1"}', values: '2x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkNarrow",severity="warning",instance="n1"}', value: 1}

  - name: the link trains at half speed
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_enabled_lane_speed_bytes_per_second{instance="n1",device="hfi1_0",port="1"}', values: '3125000000x60'}
      - {series: 'omnipath_port_lane_speed_bytes_per_second{instance="n1",device="hfi1_0",port="1"}', values: '1562500000x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkSlow",severity="warning",instance="n1"}', value: 1}

  - name: one new error of each kind
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_receive_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '3x19 4x40'}
      - {series: 'omnipath_port_uncorrectable_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '3x19 4x40'}
      - {series: 'omnipath_port_excessive_buffer_overruns_total{instance="n1",device="hfi1_0",port="1"}', values: '3x19 4x40'}
      - {series: 'omnipath_port_fm_config_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '3x19 4x40'}
    promql_expr_test:
      - expr: *firing
        eval_time: 19m
        exp_samples: []
      - expr: *firing
        eval_time: 22m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkErrors",severity="warning",instance="n1"}', value: 4}
      - expr: *firing
        eval_time: 45m
        exp_samples: []

  - name: errors that link-up wiped before the scrape
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_receive_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '0x60'}
      - {series: 'omnipath_port_polled_receive_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '0x19 9x40'}
      - {series: 'omnipath_port_excessive_buffer_overruns_total{instance="n1",device="hfi1_0",port="1"}', values: '0x60'}
      - {series: 'omnipath_port_polled_excessive_buffer_overruns_total{instance="n1",device="hfi1_0",port="1"}', values: '0x19 1x40'}
    promql_expr_test:
      - expr: *firing
        eval_time: 22m
        exp_samples:
          - {labels: '{alertname="OmniPathLinkErrors",severity="warning",instance="n1"}', value: 2}

  - name: transmit constraint errors
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_transmit_constraint_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '0+2x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="OmniPathConstraintErrors",severity="warning",instance="n1"}', value: 1}

  - name: receive constraint errors
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_receive_constraint_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '0+2x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="OmniPathConstraintErrors",severity="warning",instance="n1"}', value: 1}

  - name: PCIe at 5 GT/s x8
    interval: 1m
    input_series:
      - {series: 'omnipath_pcie_lanes{instance="n1",device="hfi1_0"}', values: '8x60'}
      - {series: 'omnipath_pcie_max_lanes{instance="n1",device="hfi1_0"}', values: '16x60'}
      - {series: 'omnipath_pcie_transfers_per_second{instance="n1",device="hfi1_0"}', values: '5000000000x60'}
      - {series: 'omnipath_pcie_max_transfers_per_second{instance="n1",device="hfi1_0"}', values: '8000000000x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="OmniPathPCIeNarrow",severity="warning",instance="n1"}', value: 1}
          - {labels: '{alertname="OmniPathPCIeSlow",severity="warning",instance="n1"}', value: 1}

  - name: the adapter heats up
    interval: 1m
    input_series:
      - {series: 'omnipath_device_temperature_celsius{instance="n1",device="hfi1_0"}', values: '60x9 106x50'}
      - {series: 'omnipath_device_temperature_threshold_celsius{instance="n1",device="hfi1_0",threshold="high"}', values: '105x60'}
      - {series: 'omnipath_device_temperature_threshold_celsius{instance="n1",device="hfi1_0",threshold="critical"}', values: '115x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 19m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="OmniPathAdapterHot",severity="warning",instance="n1"}', value: 1}

  - name: the cable heats up
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_cable_temperature_celsius{instance="n1",device="hfi1_0",port="1"}', values: '40x9 72x50'}
      - {series: 'omnipath_cable_temperature_threshold_celsius{instance="n1",device="hfi1_0",port="1",threshold="high_warning"}', values: '70x60'}
      - {series: 'omnipath_cable_temperature_threshold_celsius{instance="n1",device="hfi1_0",port="1",threshold="low_warning"}', values: '5x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 24m
        exp_samples: []
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="OmniPathCableHot",severity="warning",instance="n1"}', value: 1}

  - name: one lane's transmit power fades
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_cable_transmit_power_watts{instance="n1",device="hfi1_0",port="1",lane="1"}', values: '0.0008x60'}
      - {series: 'omnipath_cable_transmit_power_watts{instance="n1",device="hfi1_0",port="1",lane="2"}', values: '0.0008x9 0.00005x50'}
      - {series: 'omnipath_cable_transmit_power_threshold_watts{instance="n1",device="hfi1_0",port="1",threshold="low_warning"}', values: '0.0001x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 24m
        exp_samples: []
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="OmniPathOpticalPowerLow",severity="warning",instance="n1"}', value: 1}

  - name: one lane's receive power fades
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_cable_receive_power_watts{instance="n1",device="hfi1_0",port="1",lane="1"}', values: '0.0008x60'}
      - {series: 'omnipath_cable_receive_power_watts{instance="n1",device="hfi1_0",port="1",lane="2"}', values: '0.0008x9 0.00005x50'}
      - {series: 'omnipath_cable_receive_power_threshold_watts{instance="n1",device="hfi1_0",port="1",threshold="low_warning"}', values: '0.0001x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 24m
        exp_samples: []
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="OmniPathOpticalPowerLow",severity="warning",instance="n1"}', value: 1}

  - name: slurmd's memlock is limited
    interval: 1m
    input_series:
      - {series: 'omnipath_devices{instance="n1"}', values: '1x60'}
      - {series: 'omnipath_process_memlock_limit_bytes{instance="n1",process="slurmd"}', values: '65536x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="OmniPathMemlockLimited",severity="warning",instance="n1"}', value: 1}

  - name: two VLs wait and send nothing
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_vl_transmit_wait_flits_total{instance="n1",device="hfi1_0",port="1",vl="0"}', values: '0+1000x60'}
      - {series: 'omnipath_vl_transmit_packets_total{instance="n1",device="hfi1_0",port="1",vl="0"}', values: '0+500x60'}
      - {series: 'omnipath_vl_transmit_wait_flits_total{instance="n1",device="hfi1_0",port="1",vl="1"}', values: '0+1000x60'}
      - {series: 'omnipath_vl_transmit_packets_total{instance="n1",device="hfi1_0",port="1",vl="1"}', values: '70x60'}
      - {series: 'omnipath_vl_transmit_wait_flits_total{instance="n1",device="hfi1_0",port="1",vl="2"}', values: '0+1000x60'}
      - {series: 'omnipath_vl_transmit_packets_total{instance="n1",device="hfi1_0",port="1",vl="2"}', values: '0x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="OmniPathVirtualLaneStalled",severity="warning",instance="n1"}', value: 2}

  - name: the exporter stops answering, and an unrelated target does too
    interval: 1m
    input_series:
      - {series: 'up{instance="n1",job="any"}', values: '1x4 0x55'}
      - {series: 'omnipath_devices{instance="n1",job="any"}', values: '1x4 stale'}
      - {series: 'up{instance="n1",job="other"}', values: '0x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 19m
        exp_samples: []
      - expr: *firing
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="OmniPathExporterDown",severity="warning",instance="n1"}', value: 1}

  - name: a collector fails
    interval: 1m
    input_series:
      - {series: 'omnipath_collector_success{instance="n1",collector="cable"}', values: '0x60'}
      - {series: 'omnipath_collector_success{instance="n1",collector="link"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="OmniPathCollectorFailing",severity="warning",instance="n1"}', value: 1}

  - name: a counter sits at its cap
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_saturated{instance="n1",device="hfi1_0",port="1",counter="uncorrectable_errors"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="OmniPathCounterSaturated",severity="warning",instance="n1"}', value: 1}

  - name: the node description is localhost
    interval: 1m
    input_series:
      - {series: 'omnipath_device_info{instance="n1",device="hfi1_0",node_description="localhost hfi1_0"}', values: '1x60'}
      - {series: 'omnipath_device_info{instance="n2",device="hfi1_0",node_description="n2 hfi1_0"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="OmniPathNodeDescriptionUnset",severity="info",instance="n1"}', value: 1}

  - name: the port waits 40% of the time
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_transmit_wait_seconds_total{instance="n1",device="hfi1_0",port="1"}', values: '0+24x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: []
      - expr: *firing
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="OmniPathCongestion",severity="info",instance="n1"}', value: 1}

  - name: ten replays a second
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_local_link_integrity_errors_total{instance="n1",device="hfi1_0",port="1"}', values: '0+600x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="OmniPathReplaysRising",severity="info",instance="n1"}', value: 1}

  - name: verbs time out
    interval: 1m
    input_series:
      - *active
      - *quality
      - {series: 'omnipath_port_verbs_timeouts_total{instance="n1",device="hfi1_0",port="1"}', values: '0+30x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="OmniPathVerbsTimeouts",severity="info",instance="n1"}', value: 1}
