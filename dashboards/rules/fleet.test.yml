# The alerts that compare nodes. Outages are in tests/monitoring/days.rs.
rule_files: [recording.yml, alerts.yml]
evaluation_interval: 1m
tests:
  - name: one node has another subnet prefix, and one another SM
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe81",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x9",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n3",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n4",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n4",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
    promql_expr_test:
      - expr: &firing count by (alertname, severity, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="OmniPathSubnetMismatch",severity="warning",instance="n1"}', value: 1}
          - {labels: '{alertname="OmniPathSubnetMismatch",severity="warning",instance="n2"}', value: 1}

  - name: two fabrics differ, and share a node name
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1",fabric="a"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath",fabric="a"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1",fabric="a"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath",fabric="a"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1",fabric="b"}', values: '4x60'}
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
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_1",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe81",sm_lid="0x2",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n3",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
    promql_expr_test:
      - *never_fired

  - name: three dual-rail nodes, one with a rail on a third subnet
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_1",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe99",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_1",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe81",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n3",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_1",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n3",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe81",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="OmniPathSubnetMismatch",severity="warning",instance="n1"}', value: 1}

  - name: a dual-rail node loses its first rail
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '1x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_1",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe81",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_1",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_1",port="1",lid="0x2a",subnet_prefix="0xfe81",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n3",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
      - {series: 'omnipath_port_state{instance="n4",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n4",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x60'}
    promql_expr_test:
      - *never_fired

  - name: the standby SM takes over, and reaches one node late
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x14 stale'}
      - {series: 'omnipath_port_info{instance="n1",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x2",link_layer="omnipath"}', values: '_x15 1x45'}
      - {series: 'omnipath_port_state{instance="n2",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x1",link_layer="omnipath"}', values: '1x9 stale'}
      - {series: 'omnipath_port_info{instance="n2",device="hfi1_0",port="1",lid="0x2a",subnet_prefix="0xfe80",sm_lid="0x2",link_layer="omnipath"}', values: '_x10 1x50'}
      - {series: 'omnipath_port_state{instance="n3",device="hfi1_0",port="1"}', values: '4x60'}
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
        eval_time: 35m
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
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="OmniPathIPoIBMismatch",severity="info",instance="n1"}', value: 1}
          - {labels: '{alertname="OmniPathIPoIBMismatch",severity="info",instance="n2"}', value: 1}

  - name: IPoIB is down on one node
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_ipoib_up{instance="n1",device="hfi1_0",port="1",interface="ib0"}', values: '0x60'}
      - {series: 'omnipath_ipoib_up{instance="n2",device="hfi1_0",port="1",interface="ib0"}', values: '1x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="OmniPathIPoIBDown",severity="info",instance="n1"}', value: 1}

  - name: the site does not use IPoIB
    interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '4x60'}
      - {series: 'omnipath_ipoib_up{instance="n1",device="hfi1_0",port="1",interface="ib0"}', values: '0x60'}
    promql_expr_test:
      - *never_fired
