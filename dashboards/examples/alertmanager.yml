# An example alertmanager.yml. Copy the routes, the template and inhibit_rules into your own.
templates: [omnipath.tmpl]

route:
  receiver: administrators
  # One message for each kind of fault, however many nodes have it.
  group_by: [alertname, cluster, fabric]
  group_wait: 1m
  group_interval: 5m
  repeat_interval: 12h
  routes:
    # One work order for each cable, however many signs of its fault there are.
    - matchers: ['alertname =~ "OmniPath(PortDown|LaneLost|Link(Flapping|Quality(Bad|Marginal)|Narrow|Slow|Errors)|Replays.*|OpticalPowerLow|CableHot)"']
      group_by: [cluster, fabric, instance, device, port]
      group_wait: 2m

receivers:
  - name: administrators
    # Slack, Mattermost or Rocket.Chat. For mail, give email_configs the same two templates.
    slack_configs:
      - api_url: http://localhost:8065/hooks/your-hook
        title: '{{ template "omnipath.title" . }}'
        text: '{{ template "omnipath.text" . }}'

# A cable needs one visit. These keep a lesser sign, which takes longer to alert, from asking for another.
inhibit_rules:
  - source_matchers: ['alertname =~ "OmniPath(PortDown|LinkFlapping|LinkQualityBad)"']
    target_matchers: ['alertname =~ "OmniPath(LaneLost|Link(Narrow|Slow|Errors)|ReplaysHigh)"']
    equal: &link [cluster, fabric, instance, device, port]

  - source_matchers: ['alertname =~ "OmniPath(PortDown|LaneLost|Link(Flapping|QualityBad|Narrow|Slow|Errors)|ReplaysHigh)"']
    target_matchers: ['alertname =~ "OmniPath(LinkQualityMarginal|OpticalPowerLow|CableHot|ReplaysRising|Verbs.*|Congestion|CounterSaturated)"']
    equal: *link

  - source_matchers: ['alertname =~ "OmniPathLinkQualityMarginal"']
    target_matchers: ['alertname =~ "OmniPath(OpticalPowerLow|CableHot)"']
    equal: *link

  - source_matchers: ['alertname =~ "OmniPath(LinkQualityMarginal|OpticalPowerLow|CableHot)"']
    target_matchers: ['alertname =~ "OmniPath(ReplaysRising|Verbs.*)"']
    equal: *link
