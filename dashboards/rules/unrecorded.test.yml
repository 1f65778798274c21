# alerts.yml says so when it is loaded without recording.yml.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'omnipath_port_state{instance="n1",device="hfi1_0",port="1"}', values: '1x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="OmniPathRecordingRulesMissing"}', value: 1}
