# Alerts for omnipath-exporter. They need recording.yml, and Prometheus 2.42 or later.
#
# Hold times outlast a reboot's link training. keep_firing_for carries an alert across a missed
# scrape or an exporter restart. Joining omnipath:port_link:info adds the switch port and cable.
groups:
  - name: omnipath-outages
    rules:
      # A tenth of the ports, ten of them beyond the worst switch. The two outage alerts fire before
      # the per-port ones and resolve after them, so that they can inhibit them.
      - alert: OmniPathFabricOutage
        expr: |
          count by (fabric) (omnipath:port_down:state) >= 0.1 * count by (fabric) (
            omnipath:port_used:info or on (fabric, instance, device, port) omnipath:port_down:state
          )
          and
          count by (fabric) (omnipath:port_down:state) - (
            max by (fabric) (omnipath:switch_ports_down:count) or 0 * count by (fabric) (omnipath:port_down:state)
          ) >= 10
        for: 4m
        keep_firing_for: 10m
        labels: {severity: critical}
        annotations:
          summary: Omni-Path ports are down across the fabric.
          description: >-
            {{ $value }} ports{{ with $labels.fabric }} of fabric {{ . }}{{ end }} are down or stuck in Init,
            more than one switch explains. Check the Fabric Manager and the switches' power.
          runbook: docs/runbook.md#omnipathfabricoutage

      - alert: OmniPathSwitchOutage
        expr: |
          (omnipath:switch_ports_down:count >= 4)
          >= 0.25 * count by (fabric, neighbor_guid, neighbor_name) (omnipath:port_link:info)
        for: 4m
        keep_firing_for: 10m
        labels: {severity: critical}
        annotations:
          summary: Many Omni-Path ports are down on one switch.
          description: >-
            {{ $value }} ports on switch {{ or $labels.neighbor_name $labels.neighbor_guid }}{{ with $labels.fabric }} of fabric {{ . }}{{ end }}
            are down or stuck in Init. Check the switch before any cable.
          runbook: docs/runbook.md#omnipathswitchoutage

      - alert: OmniPathPortDown
        expr: |
          max by (fabric, instance, device, port) (omnipath:port_down:state)
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 5m
        keep_firing_for: 5m
        labels: {severity: critical}
        annotations:
          summary: An Omni-Path port is down or stuck in Init.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            is {{ if eq $value 2.0 }}stuck in Init{{ else if eq $value 3.0 }}stuck in Armed{{ else }}down{{ end }}.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathportdown

      - alert: OmniPathLinkFlapping
        expr: |
          max by (fabric, instance, device, port) (omnipath:port_link_downs:increase1h >= 3)
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 5m
        keep_firing_for: 5m
        labels: {severity: critical}
        annotations:
          summary: An Omni-Path link keeps going down.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            went down {{ $value }} times in the last hour.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathlinkflapping

      # The hosts' queries fail, or none of them runs a Fabric Manager any more.
      - alert: OmniPathNoMasterFabricManager
        expr: |
          (
            group by (fabric, subnet_prefix) (omnipath:manager_host:running
              and on (fabric, instance, device, port) omnipath_fabric_manager_query_success{query="managers"} == 0)
            or max by (fabric, subnet_prefix) (omnipath:manager_host:running) == 0
          )
          unless on (fabric, subnet_prefix) omnipath:manager:state == 3
        for: 5m
        keep_firing_for: 5m
        labels: {severity: critical}
        annotations:
          summary: No master Fabric Manager answers.
          description: >-
            No master answers on subnet {{ $labels.subnet_prefix }}{{ with $labels.fabric }} of fabric {{ . }}{{ end }}.
            New jobs may hang, and ports that come up stay in Init.
          runbook: docs/runbook.md#omnipathnomasterfabricmanager

      - alert: OmniPathFabricManagerGone
        expr: |
          omnipath:manager:last_seen_seconds unless omnipath:manager:state
          and on (fabric, subnet_prefix) omnipath:manager:state == 3
        for: 10m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: A standby Fabric Manager has gone.
          description: >-
            The master{{ with $labels.fabric }} of fabric {{ . }}{{ end }} no longer knows the Fabric Manager
            on port {{ $labels.manager_guid }}, so that one cannot take over.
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
            is Inactive and cannot take over. Its version or configuration probably differs from the master's.
          runbook: docs/runbook.md#omnipathfabricmanagerinactive

      - alert: OmniPathAdapterGone
        expr: omnipath:node_cards:expected - omnipath:node_cards:count > 0
        for: 10m
        keep_firing_for: 5m
        labels: {severity: critical}
        annotations:
          summary: An Omni-Path adapter has disappeared.
          description: >-
            {{ $labels.instance }} has lost {{ $value }} of its Omni-Path adapters from the PCI bus.
          runbook: docs/runbook.md#omnipathadaptergone

      - alert: OmniPathDriverMissing
        expr: omnipath_driverless_device_info
        for: 10m
        keep_firing_for: 5m
        labels: {severity: critical}
        annotations:
          summary: An Omni-Path card has no driver.
          description: >-
            {{ $labels.instance }} has an Omni-Path card at {{ $labels.pci_address }} with no driver bound to it.
          runbook: docs/runbook.md#omnipathdrivermissing

  - name: omnipath-links
    rules:
      - alert: OmniPathLinkQualityBad
        expr: |
          max by (fabric, instance, device, port) (0 < omnipath_port_link_quality < 3)
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 5m
        keep_firing_for: 5m
        labels: {severity: critical}
        annotations:
          summary: An Omni-Path link has poor or bad quality.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            has link quality {{ $value }} of 5: reseat or replace the cable.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathlinkqualitybad

      # Also catches a link that wavers, and so never holds the critical alert's condition.
      - alert: OmniPathLinkQualityMarginal
        expr: |
          max by (fabric, instance, device, port) (
            (
              0 < omnipath_port_link_quality <= 3
              or omnipath_port_link_quality > 0 and omnipath:port_low_quality:ratio_rate10m > 0.25
            )
            unless max_over_time(omnipath_port_link_quality[5m]) < 3
          )
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 10m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path link has marginal quality.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            is at link quality 3 of 5, or keeps dipping that low.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathlinkqualitymarginal

      - alert: OmniPathLaneLost
        expr: |
          max by (fabric, instance, device, port) (
            0 < omnipath_port_transmit_lanes < omnipath_port_trained_lanes
            or 0 < omnipath_port_receive_lanes < omnipath_port_trained_lanes
          )
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 5m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path link has lost a lane.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            has lost a lane and runs on {{ $value }}.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathlanelost

      - alert: OmniPathLinkNarrow
        expr: |
          max by (fabric, instance, device, port) (0 < omnipath_port_trained_lanes < omnipath_port_enabled_lanes)
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 5m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path link trained with too few lanes.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            trained with only {{ $value }} of its lanes.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathlinknarrow

      - alert: OmniPathLinkSlow
        expr: |
          max by (fabric, instance, device, port) (8 * (omnipath_port_lane_speed_bytes_per_second < omnipath_port_enabled_lane_speed_bytes_per_second))
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 5m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path link trained below its best speed.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            trained at only {{ $value | humanize }}b/s per lane.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathlinkslow

  - name: omnipath-signal
    rules:
      - alert: OmniPathLinkErrors
        expr: |
          (omnipath:port_errors:increase15m > 0)
          * on (fabric, instance, device, port) group_left (neighbor_guid, neighbor_name, switch_port, cable_serial)
            topk by (fabric, instance, device, port) (1, omnipath:port_link:info)
        for: 1m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path port counts new errors.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            counted {{ $value | printf "%.0f" }} {{ $labels.counter }} errors in 15 minutes.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathlinkerrors

      # The vendor's tools flag more than 10.
      - alert: OmniPathConstraintErrors
        expr: |
          max by (fabric, instance, device, port) (
            increase(omnipath_port_receive_constraint_errors_total[15m]) > 10
            or increase(omnipath_port_transmit_constraint_errors_total[15m]) > 10
          )
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 5m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path port refuses packets for their partition key or source.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            refused {{ $value | printf "%.0f" }} packets in 15 minutes for their partition key or source LID.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathconstrainterrors

      - alert: OmniPathCableHot
        expr: |
          max by (fabric, instance, device, port) (
            omnipath_cable_temperature_celsius
            >= ignoring (threshold) omnipath_cable_temperature_threshold_celsius{threshold="high_warning"}
          )
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 15m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path cable is too hot.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            has a cable at {{ $value | printf "%.0f" }} °C, past the cable's own warning threshold.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathcablehot

      # A link that is down is dark anyway.
      - alert: OmniPathOpticalPowerLow
        expr: |
          max by (fabric, instance, device, port) (
            1e6 * min without (lane) (omnipath_cable_receive_power_watts)
            < ignoring (threshold) 1e6 * omnipath_cable_receive_power_threshold_watts{threshold="low_warning"}
            and omnipath_port_state > 1
            or
            1e6 * min without (lane) (omnipath_cable_transmit_power_watts)
            < ignoring (threshold) 1e6 * omnipath_cable_transmit_power_threshold_watts{threshold="low_warning"}
            and omnipath_port_state > 1
          )
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 15m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path optical cable has a dim lane.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            has a lane at {{ $value | printf "%.0f" }} µW, below the cable's own warning threshold.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathopticalpowerlow

  - name: omnipath-performance
    rules:
      - alert: OmniPathVirtualLaneStalled
        expr: |
          (
            rate(omnipath_vl_transmit_wait_flits_total[5m]) > 0
            and rate(omnipath_vl_transmit_packets_total[5m]) == 0
            and on (fabric, instance, device, port) omnipath_port_state == 4
          )
          * on (fabric, instance, device, port) group_left (neighbor_guid, neighbor_name, switch_port, cable_serial)
            topk by (fabric, instance, device, port) (1, omnipath:port_link:info)
        for: 10m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path virtual lane waits and sends nothing.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            has data waiting on VL{{ $labels.vl }} and sends none of it.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathvirtuallanestalled

      - alert: OmniPathCongestion
        expr: |
          max by (fabric, instance, device, port) (omnipath:port_transmit_wait:ratio_rate5m > 0.25)
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 30m
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: An Omni-Path port is congested.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            waits to send {{ $value | humanizePercentage }} of the time.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathcongestion

      # One a second is a bit error rate of about 1e-11 at 100 Gb/s.
      - alert: OmniPathReplaysRising
        expr: |
          max by (fabric, instance, device, port) (omnipath:port_replays:rate5m > 1)
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 30m
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: An Omni-Path link replays often.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            has {{ $value | printf "%.0f" }} replays a second. No data is lost, but the link is noisy.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathreplaysrising

      - alert: OmniPathVerbsTimeouts
        expr: |
          max by (fabric, instance, device, port) (60 * rate(omnipath_port_verbs_timeouts_total[5m]) > 1)
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 15m
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: Verbs requests on an Omni-Path port time out.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            has {{ $value | printf "%.0f" }} verbs timeouts a minute.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathverbstimeouts

      - alert: OmniPathVerbsRetries
        expr: |
          max by (fabric, instance, device, port) (rate(omnipath_port_verbs_sequence_naks_total[5m]) > 1)
          * on (fabric, instance, device, port) group_right () omnipath:port_link:info
        for: 15m
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: Verbs packets from a port get lost and are sent again.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            is asked for lost packets {{ $value | printf "%.0f" }} times a second.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathverbsretries

  - name: omnipath-nodes
    rules:
      - alert: OmniPathPCIeNarrow
        expr: omnipath_pcie_lanes < omnipath_pcie_max_lanes
        for: 10m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path adapter has too few PCIe lanes.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} runs at PCIe x{{ $value }}, narrower than it can.
          runbook: docs/runbook.md#omnipathpcienarrow

      - alert: OmniPathPCIeSlow
        expr: omnipath_pcie_transfers_per_second < omnipath_pcie_max_transfers_per_second
        for: 10m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path adapter has a slow PCIe link.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} runs PCIe at {{ $value | humanize }}T/s, slower than it can.
          runbook: docs/runbook.md#omnipathpcieslow

      - alert: OmniPathAdapterHot
        expr: |
          omnipath_device_temperature_celsius
          >= ignoring (threshold) omnipath_device_temperature_threshold_celsius{threshold="high"}
        for: 10m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path adapter is too hot.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} is at {{ $value | printf "%.0f" }} °C, past its own limit.
          runbook: docs/runbook.md#omnipathadapterhot

      - alert: OmniPathMemlockLimited
        expr: |
          omnipath_process_memlock_limit_bytes{process!="omnipath-exporter"} < +Inf
          and on (fabric, instance) omnipath_devices > 0
        for: 10m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: A daemon's locked-memory limit will break MPI jobs.
          description: >-
            {{ $labels.process }} on {{ $labels.instance }} may lock only {{ $value | humanize1024 }}B.
            Its jobs inherit that limit, and PSM2 needs it to be unlimited.
          runbook: docs/runbook.md#omnipathmemlocklimited

      - alert: OmniPathNodeDescriptionUnset
        expr: omnipath_device_info{node_description=~"localhost([. ].*)?"}
        for: 30m
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: An Omni-Path adapter calls itself localhost.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} calls itself "{{ $labels.node_description }}",
            so the fabric's tools cannot say which node it is.
          runbook: docs/runbook.md#omnipathnodedescriptionunset

  - name: omnipath-consistency
    rules:
      # A subnet is expected if it is the largest, or a usual one among dual-rail nodes.
      - alert: OmniPathSubnetMismatch
        expr: |
          (
            omnipath:port_subnet:info
            unless on (fabric, link_layer, subnet_prefix, sm_lid)
              omnipath:subnet_ports:count
              >= on (fabric, link_layer) group_left () max by (fabric, link_layer) (omnipath:subnet_ports:count)
            unless on (fabric, link_layer, subnet_prefix, sm_lid)
              2 * omnipath:subnet_dual_rail_ports:count
              >= on (fabric, link_layer) group_left () max by (fabric, link_layer) (omnipath:subnet_dual_rail_ports:count)
          )
          * on (fabric, instance, device, port) group_left (neighbor_guid, neighbor_name, switch_port, cable_serial)
            topk by (fabric, instance, device, port) (1, omnipath:port_link:info)
        for: 15m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path port is on another subnet than its peers.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            has subnet prefix {{ $labels.subnet_prefix }} and SM LID {{ $labels.sm_lid }}, unlike the rest of the fabric.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathsubnetmismatch

      - alert: OmniPathFirmwareSkew
        expr: |
          omnipath_device_info and on (fabric, board, firmware_version)
            omnipath:firmware_devices:count < on (fabric, board) group_left () max by (fabric, board) (omnipath:firmware_devices:count)
        for: 30m
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: An Omni-Path adapter runs another firmware version than its peers.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} runs firmware {{ $labels.firmware_version }},
            unlike most adapters of its model.
          runbook: docs/runbook.md#omnipathfirmwareskew

      - alert: OmniPathDriverSkew
        expr: |
          omnipath_device_info and on (fabric, board, driver_version)
            omnipath:driver_devices:count < on (fabric, board) group_left () max by (fabric, board) (omnipath:driver_devices:count)
        for: 30m
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: An Omni-Path adapter runs another driver version than its peers.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} runs driver {{ $labels.driver_version }},
            unlike most adapters of its model.
          runbook: docs/runbook.md#omnipathdriverskew

      - alert: OmniPathIPoIBMismatch
        expr: |
          omnipath:ipoib_settings:info and on (fabric, interface, mode, mtu)
            omnipath:ipoib_settings:count < on (fabric, interface) group_left () max by (fabric, interface) (omnipath:ipoib_settings:count)
        for: 30m
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: An IPoIB interface is set up unlike its peers.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            has {{ $labels.interface }} in {{ $labels.mode }} mode with MTU {{ $labels.mtu }}, unlike most nodes.
          runbook: docs/runbook.md#omnipathipoibmismatch

      # A site that does not use IPoIB leaves it down everywhere.
      - alert: OmniPathIPoIBDown
        expr: |
          omnipath_ipoib_up == 0
          and on (fabric, instance, device, port) omnipath_port_state == 4
          and on (fabric, interface) avg by (fabric, interface) (omnipath_ipoib_up) >= 0.5
        for: 30m
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: An IPoIB interface is down on an Active port.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            is Active, but {{ $labels.interface }} is down.
          runbook: docs/runbook.md#omnipathipoibdown

  - name: omnipath-monitoring
    rules:
      # Any target that once served Omni-Path metrics, whatever its job is called.
      - alert: OmniPathExporterDown
        expr: omnipath:node_cards:expected unless on (job, instance) omnipath_devices
        for: 15m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An omnipath-exporter has stopped answering.
          description: >-
            {{ $labels.instance }} no longer serves Omni-Path metrics, so faults on its links go unseen.
          runbook: docs/runbook.md#omnipathexporterdown

      - alert: OmniPathCollectorFailing
        expr: omnipath_collector_success{collector!="fabric-manager"} == 0
        for: 15m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An omnipath-exporter collector is failing.
          description: >-
            The {{ $labels.collector }} collector on {{ $labels.instance }} is failing, so its values are missing.
          runbook: docs/runbook.md#omnipathcollectorfailing

      # One for the fabric, since the cause is seldom in the node.
      - alert: OmniPathFabricManagerQueriesFailing
        expr: 1 - avg by (fabric) (omnipath_collector_success{collector="fabric-manager"}) >= 0.1
        for: 1h
        keep_firing_for: 5m
        labels: {severity: info}
        annotations:
          summary: Many nodes get no answer from the Fabric Manager.
          description: >-
            {{ $value | humanizePercentage }} of the nodes{{ with $labels.fabric }} of fabric {{ . }}{{ end }}
            that ask for names get none.
          runbook: docs/runbook.md#omnipathfabricmanagerqueriesfailing

      - alert: OmniPathCounterSaturated
        expr: |
          omnipath_port_saturated
          * on (fabric, instance, device, port) group_left (neighbor_guid, neighbor_name, switch_port, cable_serial)
            topk by (fabric, instance, device, port) (1, omnipath:port_link:info)
        for: 15m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: An Omni-Path counter is stuck at its cap.
          description: >-
            {{ $labels.instance }} {{ $labels.device }} port {{ $labels.port }}
            has {{ $labels.counter }} stuck at its cap, so new events go uncounted.
            Switch {{ $labels.switch_port }}, cable {{ $labels.cable_serial }}.
          runbook: docs/runbook.md#omnipathcountersaturated

      - alert: OmniPathLinkQualityUnavailable
        expr: |
          count by (fabric) (
            omnipath_port_state == 4
            unless omnipath_port_link_quality
            unless on (fabric, instance, device, port) omnipath_port_info{link_layer="infiniband"}
          )
        for: 15m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: Link quality cannot be read on some Omni-Path ports.
          description: >-
            Link quality is unknown on {{ $value }} of the Active ports{{ with $labels.fabric }} of fabric {{ . }}{{ end }},
            so bad cables and lost lanes go unseen there. The exporter probably lacks umad access.
          runbook: docs/runbook.md#omnipathlinkqualityunavailable

      - alert: OmniPathRecordingRulesMissing
        expr: count by (fabric) (omnipath_port_state) unless count by (fabric) (omnipath:port_link:info)
        for: 15m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: The Omni-Path recording rules give no results.
          description: >-
            No link alert can fire for {{ $value }} ports{{ with $labels.fabric }} of fabric {{ . }}{{ end }},
            because recording.yml is not loaded or is failing.
          runbook: docs/runbook.md#omnipathrecordingrulesmissing
