# Alerts for omnipath-exporter. They need recording.yml, and Prometheus 2.42 or later.
#
# Hold times outlast a reboot's link training. Where one alert can give way to another, it keeps
# firing for as long as the other is held.
groups:
  - name: omnipath-outages
    interval: 1m
    rules:
      - alert: OmniPathFabricOutage
        expr: omnipath:fabric_outage:count
        for: 4m
        keep_firing_for: 4m
        labels: {severity: critical}
        annotations:
          summary: Omni-Path ports are down across the fabric.
          description: >-
            {{ $value }} ports{{ with $labels.fabric }} of fabric {{ . }}{{ end }} are down, flapping or stuck in Init,
            more than one switch explains.
          action: Check the Fabric Manager and the switches' power.
          runbook: docs/runbook.md#omnipathfabricoutage

      - alert: OmniPathSwitchOutage
        expr: |
          omnipath:switch_outage:count * on (cluster, fabric, neighbor_guid) group_left (neighbor_name)
            (topk by (cluster, fabric, neighbor_guid) (1, omnipath:switch_name:last_seen_seconds) >= bool 0)
          or ignoring (neighbor_name) omnipath:switch_outage:count
        for: 4m
        keep_firing_for: 4m
        labels: {severity: critical}
        annotations:
          summary: Many Omni-Path ports are down on one switch.
          description: >-
            {{ $value }} ports on switch {{ or $labels.neighbor_name $labels.neighbor_guid }}{{ with $labels.fabric }} of fabric {{ . }}{{ end }}
            are down, flapping or stuck in Init.
          action: Check the switch before any cable.
          runbook: docs/runbook.md#omnipathswitchoutage

      - alert: OmniPathSwitchOutage
        expr: |
          omnipath:switch_silent:count * on (cluster, fabric, neighbor_guid) group_left (neighbor_name)
            (topk by (cluster, fabric, neighbor_guid) (1, omnipath:switch_name:last_seen_seconds) >= bool 0)
          or ignoring (neighbor_name) omnipath:switch_silent:count
        for: 10m
        keep_firing_for: 4m
        labels: {severity: warning}
        annotations:
          summary: No node on one Omni-Path switch answers.
          description: >-
            All {{ $value }} nodes on switch {{ or $labels.neighbor_name $labels.neighbor_guid }}{{ with $labels.fabric }} of fabric {{ . }}{{ end }}
            are silent. The switch may be dead, or it may be power saving.
          action: Check the switch, unless Slurm has powered these nodes down.
          runbook: docs/runbook.md#omnipathswitchoutage

      # It names the node only if there is just one.
      - alert: OmniPathExporterDown
        expr: |
          count by (cluster, fabric) (omnipath:node_overdue:info) > 1
          or on (cluster, fabric) omnipath:node_overdue:info
        for: 4m
        keep_firing_for: 4m
        labels: {severity: warning}
        annotations:
          summary: An omnipath-exporter does not answer.
          description: >-
            {{ with $labels.instance }}{{ . }} serves{{ else }}{{ $value }} nodes serve{{ end }} no Omni-Path metrics,
            so faults there go unseen. It may be power saving.
          action: Start the exporter, unless Slurm has powered the node down. The Fabric dashboard lists silent nodes.
          runbook: docs/runbook.md#omnipathexporterdown

      - alert: OmniPathNoMasterFabricManager
        expr: |
          group by (cluster, fabric, subnet_prefix) (omnipath:manager_host:last_seen_seconds)
          unless on (cluster, fabric, subnet_prefix) omnipath:manager:state == 3
        for: 5m
        keep_firing_for: 5m
        labels: {severity: critical}
        annotations:
          summary: No master Fabric Manager answers.
          description: >-
            No master answers on subnet {{ $labels.subnet_prefix }}{{ with $labels.fabric }} of fabric {{ . }}{{ end }}.
            New jobs may hang, and ports that come up stay in Init.
          action: Check the Fabric Managers' hosts, and opafm on them.
          runbook: docs/runbook.md#omnipathnomasterfabricmanager

      - alert: OmniPathFabricManagerGone
        expr: |
          omnipath:manager:last_seen_seconds unless omnipath:manager:state
          and on (cluster, fabric, subnet_prefix) omnipath:manager:state == 3
        for: 10m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: A standby Fabric Manager has gone.
          description: >-
            The master{{ with $labels.fabric }} of fabric {{ . }}{{ end }} no longer knows the Fabric Manager
            on port {{ $labels.manager_guid }}, so that one cannot take over.
          action: Start it again.
          runbook: docs/runbook.md#omnipathfabricmanagergone

      - alert: OmniPathFabricManagerInactive
        expr: omnipath:manager:state == 0
        for: 10m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: A Fabric Manager is Inactive.
          description: >-
            The Fabric Manager on port {{ $labels.manager_guid }}{{ with $labels.fabric }} of fabric {{ . }}{{ end }}
            is Inactive and cannot take over.
          action: Give it the master's version and configuration.
          runbook: docs/runbook.md#omnipathfabricmanagerinactive

  - name: omnipath-peers
    interval: 5m
    rules:
      - alert: OmniPathFirmwareSkew
        expr: |
          group without (job) (omnipath_device_info and on (cluster, fabric, board, firmware_version)
            count by (cluster, fabric, board, firmware_version) (omnipath_device_info{firmware_version!=""})
            < ignoring (firmware_version) group_left () max without (firmware_version) (
              count by (cluster, fabric, board, firmware_version) (omnipath_device_info{firmware_version!=""})))
        for: 30m
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: An Omni-Path adapter runs another firmware version than its peers.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} runs firmware {{ $labels.firmware_version }},
            unlike most adapters of its model.
          action: Compare its packages and initramfs with a peer's.
          runbook: docs/runbook.md#omnipathfirmwareskew

      - alert: OmniPathDriverSkew
        expr: |
          group without (job) (omnipath_device_info and on (cluster, fabric, board, driver_version)
            count by (cluster, fabric, board, driver_version) (omnipath_device_info{driver_version!=""})
            < ignoring (driver_version) group_left () max without (driver_version) (
              count by (cluster, fabric, board, driver_version) (omnipath_device_info{driver_version!=""})))
        for: 30m
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: An Omni-Path adapter runs another driver version than its peers.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} runs driver {{ $labels.driver_version }},
            unlike most adapters of its model.
          action: Compare its kernel and packages with a peer's.
          runbook: docs/runbook.md#omnipathdriverskew

      - alert: OmniPathIPoIBMismatch
        expr: |
          group without (job) (
            omnipath_ipoib_info unless on (cluster, fabric, interface, mode) topk by (cluster, fabric, interface) (1,
              count by (cluster, fabric, interface, mode) (omnipath_ipoib_info))
            or on (cluster, fabric, instance, interface) count_values without () ("mtu",
              omnipath_ipoib_mtu_bytes != on (cluster, fabric, interface) group_left ()
                quantile by (cluster, fabric, interface) (0.5, omnipath_ipoib_mtu_bytes))
          )
        for: 30m
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: An IPoIB interface is set up unlike its peers.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }} has {{ $labels.interface }}
            {{ with $labels.mode }}in {{ . }} mode{{ else }}at MTU {{ $labels.mtu }}{{ end }}, unlike most nodes.
          action: Give it the mode and MTU of its peers.
          runbook: docs/runbook.md#omnipathipoibmismatch

      # A site that does not use IPoIB leaves it down everywhere.
      - alert: OmniPathIPoIBDown
        expr: |
          group without (job) (
            omnipath_ipoib_up == 0
            and on (cluster, fabric, instance, device, port) omnipath_port_state == 4
            and on (cluster, fabric, interface) avg by (cluster, fabric, interface) (omnipath_ipoib_up) >= 0.5
          )
        for: 30m
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: An IPoIB interface is down on an Active port.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            is Active, but {{ $labels.interface }} is down.
          action: Bring the interface up.
          runbook: docs/runbook.md#omnipathipoibdown

  - name: omnipath-monitoring
    interval: 1m
    rules:
      - alert: OmniPathTextfileStale
        expr: |
          max without (job, file) (time() - node_textfile_mtime_seconds{file=~".*omnipath.*"}) > 600
          unless on (cluster, fabric, instance) (omnipath_devices unless on (job) node_textfile_mtime_seconds)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The Omni-Path textfile has stopped changing.
          description: The metrics of {{ $labels.instance }} are {{ $value | humanizeDuration }} old, so faults there go unseen.
          action: Start omnipath-exporter-dump.timer, or remove the file.
          runbook: docs/runbook.md#omnipathtextfilestale

      # The rest are one for the fabric, since the cause is seldom in the node.
      - alert: OmniPathExporterOutdated
        expr: |
          count by (cluster, fabric) (
            group by (cluster, fabric, instance) (omnipath_devices) unless on (cluster, fabric, instance) omnipath_health)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Some nodes export no Omni-Path findings.
          description: >-
            No alert can fire for {{ $value }} of the nodes{{ with $labels.fabric }} of fabric {{ . }}{{ end }}.
          action: Upgrade omnipath-exporter there. A scrape with collect[] must name findings.
          runbook: docs/runbook.md#omnipathexporteroutdated

      - alert: OmniPathLinkQualityUnavailable
        expr: count by (cluster, fabric) (omnipath:finding:info{finding="link-quality-unknown"})
        for: 15m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: Link quality cannot be read on some Omni-Path ports.
          description: >-
            Link quality is unknown on {{ $value }} of the ports{{ with $labels.fabric }} of fabric {{ . }}{{ end }},
            so bad cables and lost lanes go unseen there.
          action: Give the exporter access to umad.
          runbook: docs/runbook.md#omnipathlinkqualityunavailable

      - alert: OmniPathFabricManagerQueriesFailing
        expr: 1 - avg by (cluster, fabric) (omnipath_collector_success{collector="fabric-manager"}) >= 0.1
        for: 1h
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: Many nodes get no answer from the Fabric Manager.
          description: >-
            {{ $value | humanizePercentage }} of the nodes{{ with $labels.fabric }} of fabric {{ . }}{{ end }}
            that ask for names get none.
          action: Read the exporter's log on one of them.
          runbook: docs/runbook.md#omnipathfabricmanagerqueriesfailing

      - alert: OmniPathFabricManagerUnread
        expr: group without (job, collector) (omnipath_collector_success{collector="fabric"} == 0)
        for: 15m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: The Omni-Path switches' links cannot be judged.
          description: >-
            {{ $labels.instance }} gets no whole and recent sweep from its Fabric Manager, or cannot use its topology file.
          action: Read the exporter's log there.
          runbook: docs/runbook.md#omnipathfabricmanagerunread

      - alert: OmniPathRecordingRulesMissing
        expr: count by (cluster, fabric) (omnipath_devices) unless omnipath:fabric_nodes:count
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The Omni-Path recording rules give no results.
          description: No alert can fire for {{ $value }} nodes{{ with $labels.fabric }} of fabric {{ . }}{{ end }}.
          action: Load recording.yml, or read its error on Prometheus's Rules page.
          runbook: docs/runbook.md#omnipathrecordingrulesmissing

  # Each has the severity of its finding, which a site can raise with --fail-on.
  - name: omnipath-nodes
    interval: 1m
    rules:
      # Generated from here on, by `cargo run --example dashboards`.
      - alert: OmniPathPortDown
        expr: 'group without (finding) (omnipath:fault:info{finding=~"no-active-port|too-few-ports|port-down", port!=""})'
        for: 5m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: down or stuck in Init.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: down or stuck in Init{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: '{{ if $labels.device }}Run `omnipath-exporter status` on the node. If it blames the cable: {{ end }}Reseat the cable at both ends, and replace it if that does not help.'
          cable_length: &length '{{ if $labels.port }}{{ with printf "last_over_time(omnipath_cable_length_meters{cluster=%q, fabric=%q, instance=%q, device=%q, port=%q}[24h])" $labels.cluster $labels.fabric $labels.instance $labels.device $labels.port | query }}{{ . | first | value }} m{{ end }}{{ end }}'
          runbook: docs/runbook.md#omnipathportdown

      - alert: OmniPathDriverMissing
        expr: 'group without (finding) (omnipath:fault:info{finding=~"no-driver"})'
        for: 10m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: driver missing.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: driver missing{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Run `modprobe hfi1`, and read `dmesg | grep hfi`.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathdrivermissing

      - alert: OmniPathLinkQualityBad
        expr: 'group without (finding) (omnipath:fault:info{finding=~"link-quality-bad"})'
        for: 5m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: bad link quality.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: bad link quality{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Fix it soon. Reseat the cable at both ends, and replace it if that does not help.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathlinkqualitybad

      - alert: OmniPathLinkFlapping
        expr: 'group without (finding) (omnipath:fault:info{finding=~"flapping"})'
        for: 5m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: link flapping.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: link flapping{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Reseat the cable at both ends, and replace it if that does not help.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathlinkflapping

      - alert: OmniPathCollectorFailing
        expr: 'group without (finding, severity) (omnipath:fault:info{finding=~"unreadable|collector-failing"})'
        for: 15m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Omni-Path: collector fails.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: collector fails{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'The log names the cause. For a command, give --log.level=info.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathcollectorfailing

      - alert: OmniPathAdapterGone
        expr: 'group without (finding) ((omnipath:fault:info{finding=~"no-active-port|too-few-ports", port=""} unless on (cluster, fabric, instance) omnipath:fault:info{finding=~"no-driver"}) or on (cluster, fabric, instance) omnipath:fault:info{finding=~"adapter-gone"})'
        for: 10m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: adapter gone.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: adapter gone{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Power-cycle the node, and reseat the card if it stays away.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathadaptergone

      - alert: OmniPathLinkQualityMarginal
        expr: 'group without (finding) (omnipath:fault:info{finding=~"link-quality-low|link-quality-dips"})'
        for: 10m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: link quality 3, or dips that low.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: link quality 3, or dips that low{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Fix in the next maintenance window. Reseat the cable at both ends, and replace it if that does not help.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathlinkqualitymarginal

      - alert: OmniPathLaneLost
        expr: 'group without (finding) (omnipath:fault:info{finding=~"lane-lost"})'
        for: 5m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: lane lost.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: lane lost{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Reseat the cable at both ends, and replace it if that does not help.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathlanelost

      - alert: OmniPathLinkNarrow
        expr: 'group without (finding) (omnipath:fault:info{finding=~"link-narrow"})'
        for: 5m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: link narrow.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: link narrow{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Reseat the cable at both ends, and replace it if that does not help.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathlinknarrow

      - alert: OmniPathLinkSlow
        expr: 'group without (finding) (omnipath:fault:info{finding=~"rate-low"} unless on (cluster, fabric, instance, device, port) omnipath:fault:info{finding=~"lane-lost|link-narrow"} or omnipath:fault:info{finding=~"link-slow"})'
        for: 5m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: link slow.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: link slow{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Check the switch port''s speed setting. Reseat the cable at both ends, and replace it if that does not help.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathlinkslow

      - alert: OmniPathLinkErrors
        expr: 'group without (finding) (omnipath:fault:info{finding=~"link-errors|symbol-errors"})'
        for: 5m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: link errors.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: link errors{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Reseat the cable at both ends, and replace it if that does not help.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathlinkerrors

      - alert: OmniPathReplaysHigh
        expr: 'group without (finding) (omnipath:fault:info{finding=~"replays-high"})'
        for: 5m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: many replays.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: many replays{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Reseat the cable at both ends, and replace it if that does not help.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathreplayshigh

      - alert: OmniPathCableHot
        expr: 'group without (finding) (omnipath:fault:info{finding=~"cable-hot"})'
        for: 15m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: cable hot.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: cable hot{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Check the airflow at the back of the node.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathcablehot

      - alert: OmniPathOpticalPowerLow
        expr: 'group without (finding) (omnipath:fault:info{finding=~"optical-power-low"})'
        for: 15m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: dim light.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: dim light{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Look for a tight bend. Reseat the cable at both ends, and replace it if that does not help.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathopticalpowerlow

      - alert: OmniPathMiscabled
        expr: 'group without (finding) (omnipath:fault:info{finding=~"link-missing|link-unexpected|link-miscabled"})'
        for: 15m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: not cabled as planned.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: not cabled as planned{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Cable it as the topology file says, or correct the file. `opareport -o verifylinks -T FILE` shows both.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathmiscabled

      - alert: OmniPathSubnetMismatch
        expr: 'group without (finding) (omnipath:fault:info{finding=~"wrong-subnet"})'
        for: 15m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: wrong subnet.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: wrong subnet{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Check which fabric the cable leads to, and the Fabric Manager''s SubnetPrefix.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathsubnetmismatch

      - alert: OmniPathPKeyMissing
        expr: 'group without (finding) (omnipath:fault:info{finding=~"pkey-missing"})'
        for: 15m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: P_Key missing.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: P_Key missing{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Check the node''s vFabric membership in the Fabric Manager.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathpkeymissing

      - alert: OmniPathConstraintErrors
        expr: 'group without (finding) (omnipath:fault:info{finding=~"constraint-errors"})'
        for: 5m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: packets refused.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: packets refused{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Check the node''s vFabric membership in the Fabric Manager.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathconstrainterrors

      - alert: OmniPathVirtualLaneStalled
        expr: 'group without (finding) (omnipath:fault:info{finding=~"vl-stalled"})'
        for: 10m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: VL stalled.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: VL stalled{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Check the VL''s buffers, and its vFabric''s bandwidth in the Fabric Manager.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathvirtuallanestalled

      - alert: OmniPathCounterSaturated
        expr: 'group without (finding) (omnipath:fault:info{finding=~"counter-saturated"})'
        for: 15m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: counter stuck.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: counter stuck{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'It hides further errors. Find out why it got there, and then clear the port''s counters with `opapmaquery -h ADAPTER -p PORT -o clearportstatus`.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathcountersaturated

      - alert: OmniPathPCIeSlow
        expr: 'group without (finding) (omnipath:fault:info{finding=~"pcie-slow", shortfall=""})'
        for: 10m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: slow PCIe.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: slow PCIe{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Reseat the card, and check that its slot and the BIOS allow its full speed and width.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathpcieslow

      - alert: OmniPathPCIeNarrow
        expr: 'group without (finding) (omnipath:fault:info{finding=~"pcie-slow", shortfall="lanes"})'
        for: 10m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: narrow PCIe.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: narrow PCIe{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Reseat the card, and check that its slot and the BIOS allow its full speed and width.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathpcienarrow

      - alert: OmniPathPCIeErrors
        expr: 'group without (finding) (omnipath:fault:info{finding=~"pcie-errors"})'
        for: 5m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: PCIe errors.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: PCIe errors{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Read `journalctl -k | grep -iE ''hfi|aer''`, and reseat the card. Replace it if that does not help.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathpcieerrors

      - alert: OmniPathChipErrors
        expr: 'group without (finding) (omnipath:fault:info{finding=~"chip-errors"})'
        for: 5m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: chip errors.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: chip errors{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Read `journalctl -k | grep -iE ''hfi|aer''`, and reseat the card. Replace it if that does not help.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathchiperrors

      - alert: OmniPathSDMAHalts
        expr: 'group without (finding) (omnipath:fault:info{finding=~"sdma-halts"})'
        for: 5m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: SDMA halts.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: SDMA halts{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Find the cause with `dmesg | grep -i sdma`. A job that sends bad packets can be one.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathsdmahalts

      - alert: OmniPathAdapterHot
        expr: 'group without (finding) (omnipath:fault:info{finding=~"adapter-hot"})'
        for: 10m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: adapter hot.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: adapter hot{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Check the node''s fans and airflow.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathadapterhot

      - alert: OmniPathMemlockLimited
        expr: 'group without (finding) (omnipath:fault:info{finding=~"memlock-limited"})'
        for: 10m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: memlock limited.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: memlock limited{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'PSM2 fails in its jobs. Set LimitMEMLOCK=infinity for that daemon and restart it. For Slurm, also set PropagateResourceLimitsExcept=MEMLOCK in slurm.conf.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathmemlocklimited

      - alert: OmniPathMemlockPropagated
        expr: 'group without (finding) (omnipath:fault:info{finding=~"memlock-propagated"})'
        for: 30m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: memlock spreads.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: memlock spreads{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'PSM2 fails in a job whose submitter has a low limit. Set PropagateResourceLimitsExcept=MEMLOCK in slurm.conf, and restart slurmd.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathmemlockpropagated

      - alert: OmniPathPSM2Unusable
        expr: 'group without (finding) (omnipath:fault:info{finding=~"psm2-unusable"})'
        for: 10m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: PSM2 unusable.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: PSM2 unusable{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Install libpsm2, whose udev rule opens the file to all, and reload the driver.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathpsm2unusable

      - alert: OmniPathNodeDescriptionUnset
        expr: 'group without (finding) (omnipath:fault:info{finding=~"node-description"})'
        for: 30m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: node unnamed.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: node unnamed{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Start rdma-ndd, so that fabric tools show this node''s name.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathnodedescriptionunset

      - alert: OmniPathReplaysRising
        expr: 'group without (finding) (omnipath:fault:info{finding=~"replays-rising"})'
        for: 30m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: replays rising.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: replays rising{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'No data is lost. If they keep rising: Reseat the cable at both ends, and replace it if that does not help.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathreplaysrising

      - alert: OmniPathCongestion
        expr: 'group without (finding) (omnipath:fault:info{finding=~"congestion"})'
        for: 30m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: congestion.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: congestion{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Look downstream, for many senders to one receiver or a slow link.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathcongestion

      - alert: OmniPathVerbsTimeouts
        expr: 'group without (finding) (omnipath:fault:info{finding=~"verbs-timeouts"})'
        for: 15m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: verbs timeouts.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: verbs timeouts{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Look for a bad link on the way with `opareport -o errors`.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathverbstimeouts

      - alert: OmniPathVerbsRetries
        expr: 'group without (finding) (omnipath:fault:info{finding=~"verbs-retries"})'
        for: 15m
        keep_firing_for: 5m
        annotations:
          summary: 'Omni-Path: verbs retries.'
          description: '{{ $labels.instance }}{{ with $labels.device }} {{ . }}{{ end }}{{ with $labels.port }} port {{ . }}{{ end }}: verbs retries{{ with or $labels.counter $labels.vl $labels.pci_address $labels.process $labels.collector }} ({{ . }}){{ end }}.{{ with $labels.switch_port }} Switch {{ . }}, cable {{ $labels.cable_serial }}{{ with $labels.cable_label }}, labelled {{ . }}{{ end }}.{{ end }}'
          action: 'Look for a bad link on the way with `opareport -o errors`.'
          cable_length: *length
          runbook: docs/runbook.md#omnipathverbsretries
