# alerts.yml says so when it is loaded without recording.yml.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'omnipath_devices{instance="n1"}', values: '1x20'}
      - {series: 'omnipath_health{instance="n1"}', values: '0x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="OmniPathRecordingRulesMissing"}', value: 1}
