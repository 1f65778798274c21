# An example prometheus.yml. docs/monitoring.md explains it.
global:
  scrape_interval: 30s
  evaluation_interval: 1m

rule_files:
  - ../rules/recording.yml
  - ../rules/alerts.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["localhost:9093"]

scrape_configs:
  - job_name: omnipath # any name will do
    static_configs:
      - targets: ["node001:19315", "node002:19315"]
        labels:
          fabric: main # optional: nodes are compared with others of the same fabric
    relabel_configs:
      # Alerts then say "node001", not "node001:19315".
      - source_labels: [__address__]
        regex: (.+):\d+
        target_label: instance
