# An example alertmanager.yml. Copy inhibit_rules, and the grouping, into your own.
route:
  receiver: administrators
  # One message for each kind of fault, however many nodes have it.
  group_by: [alertname, fabric]
  # Gives an outage alert time to arrive before the ports' alerts are sent.
  group_wait: 1m
  group_interval: 5m
  repeat_interval: 12h

receivers:
  - name: administrators # add your email_configs, webhook_configs or the like

inhibit_rules:
  - source_matchers: [alertname = OmniPathFabricOutage]
    target_matchers: ['alertname =~ "OmniPath(SwitchOutage|PortDown|LinkFlapping|LinkErrors)"']
    equal: [fabric]

  - source_matchers: [alertname = OmniPathSwitchOutage]
    target_matchers: ['alertname =~ "OmniPath(PortDown|LinkFlapping|LinkErrors)"']
    equal: [fabric, neighbor_guid]

  # A link with a critical fault needs one visit, whatever else is wrong with its signal.
  - source_matchers: ['alertname =~ "OmniPath(PortDown|LinkFlapping|LinkQualityBad)"']
    target_matchers: ['alertname =~ "OmniPath(LinkQualityMarginal|LinkErrors|ReplaysRising|VerbsTimeouts|VerbsRetries)"']
    equal: [fabric, instance, device, port]
