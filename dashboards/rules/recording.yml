# Recording rules for omnipath-exporter. alerts.yml and the dashboards need them.
#
# A port is identified by (fabric, instance, device, port); `fabric` is optional. The "one" side
# of every join is aggregated first, so an info series that changes labels cannot break it.
groups:
  # Facts that a fault erases. Each rule reads its own last result, so it remembers for as long
  # as the target is configured, and across a Prometheus outage of up to two hours.
  - name: omnipath-memory
    rules:
      - record: omnipath:port_neighbor:last_seen_seconds
        expr: |
          topk by (fabric, instance, device, port) (1,
            label_join(
              max by (fabric, instance, device, port, neighbor_guid, neighbor_port) (timestamp(omnipath_port_neighbor_info)),
              "switch_port", " port ", "neighbor_guid", "neighbor_port")
            or (last_over_time(omnipath:port_neighbor:last_seen_seconds[2h]) and on (fabric, instance) up)
            or label_replace(0 * group by (fabric, instance, device, port) (omnipath_port_state), "switch_port", "unknown", "", "")
          )

      # Any node that runs --collector.fabric-manager names its switch for all the others. After a
      # rename the nodes disagree for a while, and the majority keeps the alerts' labels steady.
      - record: omnipath:switch_name:last_seen_seconds
        expr: |
          topk by (fabric, neighbor_guid) (1,
            time() * (topk by (fabric, neighbor_guid) (1,
              count by (fabric, neighbor_guid, neighbor_name) (omnipath_port_neighbor_name_info)) > bool 0)
            or (last_over_time(omnipath:switch_name:last_seen_seconds[2h])
              and on (fabric, neighbor_guid) omnipath:port_neighbor:last_seen_seconds)
          )

      - record: omnipath:port_cable:last_seen_seconds
        expr: |
          topk by (fabric, instance, device, port) (1,
            max by (fabric, instance, device, port, cable_serial) (
              label_join(timestamp(omnipath_cable_info{serial_number!=""}), "cable_serial", "", "serial_number"))
            or (last_over_time(omnipath:port_cable:last_seen_seconds[2h]) and on (fabric, instance) up)
            or label_replace(0 * group by (fabric, instance, device, port) (omnipath_port_state), "cable_serial", "unknown", "", "")
          )

      # 1 for every port, with its target's labels and where its cable was last seen to lead.
      - record: omnipath:port_link:info
        expr: |
          group without () (omnipath_port_state)
          * on (fabric, instance, device, port) group_left (neighbor_guid, neighbor_name, switch_port)
            (topk by (fabric, instance, device, port) (1,
              label_join(
                omnipath:port_neighbor:last_seen_seconds * on (fabric, neighbor_guid) group_left (neighbor_name)
                  topk by (fabric, neighbor_guid) (1, omnipath:switch_name:last_seen_seconds),
                "switch_port", " port ", "neighbor_name", "neighbor_port")
              or on (fabric, instance, device, port) omnipath:port_neighbor:last_seen_seconds
            ) >= bool 0)
          * on (fabric, instance, device, port) group_left (cable_serial)
            (topk by (fabric, instance, device, port) (1, omnipath:port_cable:last_seen_seconds) >= bool 0)

  # The same, in two more groups so that each takes under a second at 1,000 nodes.
  - name: omnipath-memory-ports
    rules:
      - record: omnipath:port_active:last_seen_seconds
        expr: |
          time() * group by (fabric, instance, device, port) (omnipath_port_state == 4)
          or (last_over_time(omnipath:port_active:last_seen_seconds[2h]) and on (fabric, instance) up)

      # A port has been in use if it holds a LID. A reboot wipes that, so having been Active also
      # counts, until the cable is taken out.
      - record: omnipath:port_used:info
        expr: |
          group by (fabric, instance, device, port, link_layer) (
            omnipath_port_info{lid!~"0x0|0xffff|"}
            or omnipath_port_info and on (fabric, instance, device, port) (
              omnipath_port_state == 4
              or omnipath_cable_present == 1 and on (fabric, instance, device, port) omnipath:port_active:last_seen_seconds)
          )

      # The state of each port that should be Active and is not. On a node where no port has been
      # in use that is all of them, but for an empty socket beside a cabled one.
      - record: omnipath:port_down:state
        expr: |
          (omnipath_port_state != 4)
          unless on (fabric, instance, device, port) (
            (
              omnipath_port_info and on (fabric, instance, link_layer) omnipath:port_used:info
              or omnipath_cable_present == 0 and on (fabric, instance) omnipath_cable_present == 1
            )
            unless on (fabric, instance, device, port) omnipath:port_used:info
          )

      - record: omnipath:switch_ports_down:count
        expr: |
          count by (fabric, neighbor_guid, neighbor_name) (
            omnipath:port_link:info{neighbor_guid!=""} and on (fabric, instance, device, port) omnipath:port_down:state)

  - name: omnipath-memory-nodes
    rules:
      # Each Fabric Manager's state, by whichever of their hosts the master answers.
      - record: omnipath:manager:state
        expr: |
          max by (fabric, subnet_prefix, manager_guid) (
            omnipath_fabric_manager_state * on (fabric, instance, device, port) group_left (subnet_prefix)
              topk by (fabric, instance, device, port) (1, omnipath_port_info and on (fabric, instance) omnipath_fabric_manager_state))

      # A Fabric Manager and its host are forgotten after a week.
      - record: omnipath:manager:last_seen_seconds
        expr: |
          time() * group without () (omnipath:manager:state)
          or last_over_time(omnipath:manager:last_seen_seconds[2h]) > time() - 7 * 86400

      - record: omnipath:manager_host:last_seen_seconds
        expr: |
          time() * group by (fabric, instance, device, port) (omnipath_fabric_manager_running == 1)
          or last_over_time(omnipath:manager_host:last_seen_seconds[2h]) > time() - 7 * 86400

      - record: omnipath:manager_host:running
        expr: |
          max by (fabric, instance, device, port) (omnipath_fabric_manager_running)
          * on (fabric, instance, device, port) group_left (subnet_prefix) topk by (fabric, instance, device, port) (1,
            omnipath_port_info and on (fabric, instance, device, port) omnipath:manager_host:last_seen_seconds)

      - record: omnipath:node_cards:count
        expr: (omnipath_devices + omnipath_driverless_devices) or omnipath_devices

      # The most cards that a node has had. A lower number is accepted after a week.
      - record: omnipath:node_cards:expected
        expr: |
          (last_over_time(omnipath:node_cards:expected[2h]) > omnipath:node_cards:count
            unless time() - last_over_time(omnipath:node_cards_complete:last_seen_seconds[2h]) > 7 * 86400)
          or omnipath:node_cards:count
          or on (job, instance) (last_over_time(omnipath:node_cards:expected[2h]) and on (job, instance) up)

      # When that week began. It begins anew when a node is switched on.
      - record: omnipath:node_cards_complete:last_seen_seconds
        expr: |
          (last_over_time(omnipath:node_cards_complete:last_seen_seconds[2h])
            and omnipath:node_cards:count < omnipath:node_cards:expected)
          or time() * group without () (omnipath:node_cards:expected)

  - name: omnipath-errors
    rules:
      # The poller's sums survive link-up, which wipes the hardware's counters.
      - record: omnipath:port_errors:increase15m
        expr: increase(omnipath_port_polled_receive_errors_total[15m]) or increase(omnipath_port_receive_errors_total[15m])
        labels: {counter: receive}
      - record: omnipath:port_errors:increase15m
        expr: |
          increase(omnipath_port_polled_excessive_buffer_overruns_total[15m])
          or increase(omnipath_port_excessive_buffer_overruns_total[15m])
        labels: {counter: buffer overrun}
      - record: omnipath:port_errors:increase15m
        expr: increase(omnipath_port_uncorrectable_errors_total[15m])
        labels: {counter: uncorrectable}
      - record: omnipath:port_errors:increase15m
        expr: increase(omnipath_port_fm_config_errors_total[15m])
        labels: {counter: FM config}

      # Without routine work. Rounded, because increase() extrapolates. The hardware's counter stands in for the poller.
      - record: omnipath:port_link_downs:increase1h
        expr: |
          round(
            sum without (reason) (increase(omnipath_port_link_down_events_total{reason!~"disconnected|reboot|administrative"}[1h]))
            or increase(omnipath_port_link_downed_total[1h])
          )

      # The share of time at link quality 1 to 3, dips between scrapes included.
      - record: omnipath:port_low_quality:ratio_rate10m
        expr: sum without (quality) (rate(omnipath_port_link_quality_seconds_total{quality=~"1|2|3"}[10m]))

      - record: omnipath:port_replays:rate5m
        expr: |
          (rate(omnipath_port_local_link_integrity_errors_total[5m]) + rate(omnipath_port_transmit_replays_total[5m]))
          or rate(omnipath_port_local_link_integrity_errors_total[5m])

  - name: omnipath-traffic
    rules:
      # sysfs knows only the nominal rate.
      - record: omnipath:port_capacity:bytes_per_second
        expr: omnipath_port_capacity_bytes_per_second or omnipath_port_nominal_rate_bytes_per_second

      - record: omnipath:port_transmit_wait:ratio_rate5m
        expr: rate(omnipath_port_transmit_wait_seconds_total[5m])

      - record: omnipath:fabric_transmit_bytes:rate5m
        expr: sum by (fabric) (rate(omnipath_port_transmit_bytes_total[5m]))
      - record: omnipath:fabric_receive_bytes:rate5m
        expr: sum by (fabric) (rate(omnipath_port_receive_bytes_total[5m]))
      - record: omnipath:fabric_vl_transmit_bytes:rate5m
        expr: sum by (fabric, vl) (rate(omnipath_vl_transmit_bytes_total[5m]))

  # What the nodes of a fabric have in common, to find the ones that differ.
  - name: omnipath-peers
    rules:
      - record: omnipath:port_subnet:info
        expr: |
          group by (fabric, instance, device, port, link_layer, subnet_prefix, sm_lid) (
            omnipath_port_info{subnet_prefix!="", sm_lid!=""} and on (fabric, instance, device, port) omnipath_port_state == 4)

      - record: omnipath:subnet_ports:count
        expr: count without (instance, device, port) (omnipath:port_subnet:info)

      # The same, for the nodes that sit on more than one subnet.
      - record: omnipath:subnet_dual_rail_ports:count
        expr: |
          count without (instance, device, port) (
            omnipath:port_subnet:info and on (fabric, instance, link_layer)
              count without (subnet_prefix, sm_lid) (group without (device, port) (omnipath:port_subnet:info)) > 1)

      - record: omnipath:firmware_devices:count
        expr: count by (fabric, board, firmware_version) (omnipath_device_info{firmware_version!=""})
      - record: omnipath:driver_devices:count
        expr: count by (fabric, board, driver_version) (omnipath_device_info{driver_version!=""})

      - record: omnipath:ipoib_settings:info
        expr: |
          count_values without () ("mtu", omnipath_ipoib_mtu_bytes)
          * on (fabric, instance, interface) group_left (mode) topk by (fabric, instance, interface) (1, omnipath_ipoib_info)
      - record: omnipath:ipoib_settings:count
        expr: count by (fabric, interface, mode, mtu) (omnipath:ipoib_settings:info)

  # The cable worklist: a higher rank is more urgent. From 70 a symptom is a critical alert, from
  # 30 a warning, and below that only worth watching.
  - name: omnipath-worklist
    rules:
      - record: omnipath:port_symptom:rank
        expr: 90 * group without (alertname, alertstate, severity) (ALERTS{alertname="OmniPathPortDown", alertstate="firing"})
        labels: {symptom: Down or stuck in Init}
      - record: omnipath:port_symptom:rank
        expr: 80 * group without (alertname, alertstate, severity) (ALERTS{alertname="OmniPathLinkQualityBad", alertstate="firing"})
        labels: {symptom: Link quality 1 or 2}
      - record: omnipath:port_symptom:rank
        expr: 70 * group without (alertname, alertstate, severity) (ALERTS{alertname="OmniPathLinkFlapping", alertstate="firing"})
        labels: {symptom: Flapping}
      - record: omnipath:port_symptom:rank
        expr: 60 * group without (alertname, alertstate, severity) (ALERTS{alertname="OmniPathLaneLost", alertstate="firing"})
        labels: {symptom: Lane lost}
      - record: omnipath:port_symptom:rank
        expr: 55 * group without (alertname, alertstate, severity) (ALERTS{alertname=~"OmniPathLink(Narrow|Slow)", alertstate="firing"})
        labels: {symptom: Trained narrow or slow}
      - record: omnipath:port_symptom:rank
        expr: 50 * group without (alertname, alertstate, severity, counter) (ALERTS{alertname="OmniPathLinkErrors", alertstate="firing"})
        labels: {symptom: Link errors}
      - record: omnipath:port_symptom:rank
        expr: 45 * group without (alertname, alertstate, severity) (ALERTS{alertname="OmniPathLinkQualityMarginal", alertstate="firing"})
        labels: {symptom: Link quality 3}
      - record: omnipath:port_symptom:rank
        expr: 40 * group without (alertname, alertstate, severity) (ALERTS{alertname="OmniPathOpticalPowerLow", alertstate="firing"})
        labels: {symptom: Low optical power}
      - record: omnipath:port_symptom:rank
        expr: 30 * group without (alertname, alertstate, severity) (ALERTS{alertname="OmniPathCableHot", alertstate="firing"})
        labels: {symptom: Cable hot}
      - record: omnipath:port_symptom:rank
        expr: 20 * group without (alertname, alertstate, severity) (ALERTS{alertname="OmniPathReplaysRising", alertstate="firing"})
        labels: {symptom: Many replays}
      - record: omnipath:port_symptom:rank
        expr: 15 * omnipath:port_link:info and on (fabric, instance, device, port) omnipath:port_link_downs:increase1h > 0
        labels: {symptom: Went down in the last hour}
      - record: omnipath:port_symptom:rank
        expr: 10 * omnipath:port_link:info and on (fabric, instance, device, port) omnipath:port_low_quality:ratio_rate10m > 0
        labels: {symptom: Link quality dipped}
      - record: omnipath:port_symptom:rank
        expr: 5 * omnipath:port_link:info and on (fabric, instance, device, port) omnipath_port_link_quality == 4
        labels: {symptom: Link quality 4}
