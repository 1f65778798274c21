# Recording rules for omnipath-exporter. alerts.yml and the dashboards need them.
#
# A node is (cluster, fabric, instance), of which the first two are optional. `job` is dropped, as
# several may scrape one node. A rule that reads its own result remembers for as long as the cause
# lasts, and across a Prometheus outage of up to two hours.
groups:
  # Sorts the nodes' findings into outages and faults of their own. The order in this group matters.
  - name: omnipath-findings
    interval: 1m
    rules:
      # A finding outlasts a few scrapes that fail.
      - record: omnipath:finding:info
        expr: |
          group without (job) (
            omnipath_finding{scope=""}
            or last_over_time(omnipath_finding{scope=""}[3m]) unless on (cluster, fabric, instance) omnipath_health
            or omnipath:port_odd_subnet:info
          )

      # Targets of the daemon's job that do not answer, and any that has stopped serving our metrics.
      # A node_exporter whose textfile has given way to the daemon on the same host is not one.
      - record: omnipath:node_silent:info
        expr: |
          group without (job) (
            up{job=~".*omni.?path.*"} == 0
            or up == 0 and on (job) (omnipath_devices unless on (job) node_textfile_mtime_seconds)
            or (last_over_time(omnipath_devices[5m]) or last_over_time(omnipath:node_silent:info[2h]))
              and on (cluster, fabric, instance) up
          )
          unless on (cluster, fabric, instance) omnipath_devices
          unless on (cluster, fabric, instance) (
            label_replace(up == 1 unless on (job, instance) omnipath_devices, "host", "$1", "instance", "(.+?)(:\\d+)?")
            and on (cluster, fabric, host) label_replace(omnipath_devices, "host", "$1", "instance", "(.+?)(:\\d+)?")
          )

      - record: omnipath:port_silent:info
        expr: |
          group by (cluster, fabric, instance, device, port, neighbor_guid) (
            (last_over_time(omnipath_port_neighbor_info[5m]) or last_over_time(omnipath:port_silent:info[2h]))
            and on (cluster, fabric, instance) omnipath:node_silent:info
          )

      - record: omnipath:port_newly_silent:info
        expr: omnipath:port_silent:info unless omnipath:port_silent:info offset 3m

      # A node that boots on a dead switch no longer knows which that is.
      - record: omnipath:port_lost:info
        expr: |
          topk by (cluster, fabric, instance, device, port) (1,
            max by (cluster, fabric, instance, device, port, neighbor_guid) (
              3 * omnipath:finding:info{finding=~"no-active-port|too-few-ports|port-down|flapping", neighbor_guid!=""}
              or 2 * last_over_time(omnipath:port_lost:info{neighbor_guid!=""}[2h])
              or 2 * last_over_time(omnipath:port_silent:info[2h])
              or omnipath:finding:info{finding=~"no-active-port|too-few-ports|port-down|flapping", port!=""}
            )
            and on (cluster, fabric, instance, device, port)
            omnipath:finding:info{finding=~"no-active-port|too-few-ports|port-down|flapping"}
          ) > bool 0

      - record: omnipath:switch_ports_lost:count
        expr: count by (cluster, fabric, neighbor_guid) (omnipath:port_lost:info{neighbor_guid!=""})

      - record: omnipath:switch_ports_sound:count
        expr: |
          count by (cluster, fabric, neighbor_guid) (
            group by (cluster, fabric, instance, device, port, neighbor_guid) (omnipath_port_neighbor_info)
            unless omnipath:port_lost:info
          )

      # A tenth of the ports, ten of them beyond the worst switch.
      - record: omnipath:fabric_outage:count
        expr: |
          count by (cluster, fabric) (omnipath:port_lost:info)
          unless 9 * count by (cluster, fabric) (omnipath:port_lost:info) < count by (cluster, fabric) (
            group by (cluster, fabric, instance, device, port) (omnipath_port_state == 4))
          and count by (cluster, fabric) (
            omnipath:port_lost:info
            unless on (cluster, fabric, neighbor_guid) topk by (cluster, fabric) (1, omnipath:switch_ports_lost:count)
          ) >= 10

      # Four ports that are a quarter of the switch's, or one if all its other nodes fell silent with it.
      - record: omnipath:switch_outage:count
        expr: |
          (
            count by (cluster, fabric, neighbor_guid) (omnipath:port_lost:info or omnipath:port_silent:info) >= 4
            and (omnipath:switch_outage:count or count by (cluster, fabric, neighbor_guid) (omnipath:port_newly_silent:info) >= 3)
            and omnipath:switch_ports_lost:count unless omnipath:switch_ports_sound:count
            or omnipath:switch_ports_lost:count >= 4
            unless 3 * omnipath:switch_ports_lost:count < omnipath:switch_ports_sound:count
          )
          unless on (cluster, fabric) omnipath:fabric_outage:count

      - record: omnipath:node_silent_unexplained:info
        expr: |
          omnipath:node_silent:info
          unless on (cluster, fabric) omnipath:fabric_outage:count
          unless on (cluster, fabric, instance) (
            omnipath:port_silent:info and on (cluster, fabric, neighbor_guid) omnipath:switch_outage:count)

      # A switch with no node that answers, and with most of the nodes that fell silent at the time.
      - record: omnipath:switch_silent:count
        expr: |
          topk by (cluster, fabric) (1,
            count by (cluster, fabric, neighbor_guid) (
              omnipath:port_silent:info and on (cluster, fabric, instance) omnipath:node_silent_unexplained:info) >= 4
            unless omnipath:switch_ports_sound:count
            and (
              omnipath:switch_silent:count
              or count by (cluster, fabric, neighbor_guid) (omnipath:port_newly_silent:info) >= 4
              > on (cluster, fabric) group_left () count by (cluster, fabric) (
                group by (cluster, fabric, instance) (omnipath:port_newly_silent:info)) / 2
            )
          )

      # Those that have been silent for longer than a reboot takes.
      - record: omnipath:node_overdue:info
        expr: |
          omnipath:node_silent_unexplained:info and omnipath:node_silent:info offset 11m
          unless on (cluster, fabric) omnipath:switch_silent:count

      # Any node that runs --collector.fabric-manager names its switch for all the others. After a
      # rename the nodes disagree for a while, and the majority keeps the alerts' labels steady.
      - record: omnipath:switch_name:last_seen_seconds
        expr: |
          topk by (cluster, fabric, neighbor_guid) (1,
            time() * (topk by (cluster, fabric, neighbor_guid) (1,
              count by (cluster, fabric, neighbor_guid, neighbor_name) (omnipath_port_neighbor_name_info)) > bool 0)
            or last_over_time(omnipath:switch_name:last_seen_seconds[2h])
          )

      # A lost port has one finding, and none if an outage explains it.
      - record: omnipath:port_fault:info
        expr: |
          (
            omnipath:finding:info{finding="flapping"}
            or on (cluster, fabric, instance, device, port)
            omnipath:finding:info{finding=~"no-active-port|too-few-ports|port-down", port!=""}
          )
          unless on (cluster, fabric, instance, device, port) (
            omnipath:port_lost:info and on (cluster, fabric, neighbor_guid) omnipath:switch_outage:count)
          unless on (cluster, fabric) omnipath:fabric_outage:count
          or omnipath:finding:info{port!=""} unless on (cluster, fabric, instance, device, port) omnipath:port_lost:info

      # What --collector.fabric finds on links, on whichever host the master runs. It outlasts a failover.
      - record: omnipath:link_finding:info
        expr: |
          group by (cluster, fabric, finding, severity, counter, neighbor_guid, neighbor_port, neighbor_name, node_name, node_port, cable_label) (
            last_over_time(omnipath_finding{scope="fabric"}[3m]))

      # The node at the other end of such a link, if we scrape it.
      - record: omnipath:link_node:info
        expr: |
          topk by (cluster, fabric, neighbor_guid, neighbor_port) (1, label_replace(
            group by (cluster, fabric, instance, device, port, neighbor_guid, neighbor_port) (
              omnipath_port_neighbor_info and on (cluster, fabric, neighbor_guid, neighbor_port) omnipath:link_finding:info)
            * on (cluster, fabric, instance, device, port) group_left (serial_number)
              topk by (cluster, fabric, instance, device, port) (1, omnipath_cable_info),
          "cable_serial", "$1", "serial_number", "(.*)"))

      # A link's finding is put to that node, or else to the name of the other end. It gives way to
      # a node that finds the same, or has lost the port.
      - record: omnipath:link_fault:info
        expr: |
          label_join(group without (node_name, node_port) (
            (
              omnipath:link_finding:info{severity!="info"}
              * on (cluster, fabric, neighbor_guid, neighbor_port) group_left (instance, device, port, cable_serial) omnipath:link_node:info
              or on (cluster, fabric, neighbor_guid, neighbor_port) label_replace(label_replace(
                omnipath:link_finding:info{severity!="info"}, "instance", "$1", "node_name", "(.*)"), "port", "$1", "node_port", "(.*)")
            )
            unless on (cluster, fabric, neighbor_guid, neighbor_port, finding) omnipath:finding:info
            unless on (cluster, fabric, neighbor_guid, neighbor_port)
              omnipath:finding:info{finding=~"no-active-port|too-few-ports|port-down|flapping", neighbor_guid!=""}
          ), "switch_port", " port ", "neighbor_name", "neighbor_port")

      # The findings that alert, with the words that a technician needs.
      - record: omnipath:fault:info
        expr: |
          omnipath:finding:info{port=""}
          or label_replace(label_replace(
            label_join(
              omnipath:port_fault:info * on (cluster, fabric, neighbor_guid) group_left (neighbor_name)
                (topk by (cluster, fabric, neighbor_guid) (1, omnipath:switch_name:last_seen_seconds) >= bool 0),
              "switch_port", " port ", "neighbor_name", "neighbor_port")
            or ignoring (neighbor_name, switch_port)
            label_join(omnipath:port_fault:info, "switch_port", " port ", "neighbor_guid", "neighbor_port")
            or omnipath:link_fault:info,
          "switch_port", "unknown", "neighbor_guid", ""), "cable_serial", "unknown", "cable_serial", "")

  - name: omnipath-managers
    interval: 1m
    rules:
      # Each Fabric Manager's state, by whichever of their hosts the master answers.
      - record: omnipath:manager:state
        expr: |
          max by (cluster, fabric, subnet_prefix, manager_guid) (
            omnipath_fabric_manager_state * on (cluster, fabric, instance, device, port) group_left (subnet_prefix)
              topk by (cluster, fabric, instance, device, port) (1,
                omnipath_port_info and on (cluster, fabric, instance) omnipath_fabric_manager_state))

      # A Fabric Manager is forgotten after a week, and its host also when that is no longer a target.
      - record: omnipath:manager:last_seen_seconds
        expr: |
          time() * group without () (omnipath:manager:state)
          or last_over_time(omnipath:manager:last_seen_seconds[2h]) > time() - 7 * 86400

      - record: omnipath:manager_host:last_seen_seconds
        expr: |
          topk by (cluster, fabric, instance, device, port) (1,
            time() * group by (cluster, fabric, instance, device, port, subnet_prefix) (
              omnipath_port_info and on (cluster, fabric, instance, device, port) (
                omnipath_fabric_manager_running == 1 unless omnipath_port_state != 4))
            or last_over_time(omnipath:manager_host:last_seen_seconds[2h]) > time() - 7 * 86400
              and on (cluster, fabric, instance) up
          )

  - name: omnipath-subnets
    interval: 2m
    rules:
      - record: omnipath:port_subnet:info
        expr: |
          group by (cluster, fabric, instance, device, port, link_layer, subnet_prefix, sm_lid) (
            omnipath_port_info{subnet_prefix!="", sm_lid!=""}
            and on (cluster, fabric, instance, device, port) omnipath_port_state == 4)

      - record: omnipath:subnet_ports:count
        expr: count without (instance, device, port) (omnipath:port_subnet:info)

      # The same, for the nodes that sit on more than one subnet.
      - record: omnipath:subnet_dual_rail_ports:count
        expr: |
          count without (instance, device, port) (
            omnipath:port_subnet:info and on (cluster, fabric, instance, link_layer)
              count without (subnet_prefix, sm_lid) (group without (device, port) (omnipath:port_subnet:info)) > 1)

      # A subnet is expected if it is the largest, or a usual one among dual-rail nodes. A port on
      # another gets the finding that --expect-subnet-prefix would give it.
      - record: omnipath:port_odd_subnet:info
        labels: {finding: wrong-subnet, severity: warning}
        expr: |
          group without (job, port_guid, lid, link_layer) (
            omnipath_port_info and on (cluster, fabric, link_layer, subnet_prefix, sm_lid) (
              omnipath:subnet_ports:count
              < on (cluster, fabric, link_layer) group_left () max by (cluster, fabric, link_layer) (omnipath:subnet_ports:count)
              unless 2 * omnipath:subnet_dual_rail_ports:count >= on (cluster, fabric, link_layer) group_left ()
                max by (cluster, fabric, link_layer) (omnipath:subnet_dual_rail_ports:count)
            )
            unless on (cluster, fabric, instance, device, port) (omnipath_port_state != 4 or omnipath_finding{finding="wrong-subnet"})
          )

  - name: omnipath-traffic
    interval: 1m
    rules:
      - record: omnipath:fabric_nodes:count
        expr: count by (cluster, fabric) (group by (cluster, fabric, instance) (omnipath_devices))
      - record: omnipath:fabric_transmit_bytes:rate5m
        expr: sum by (cluster, fabric) (max without (job) (rate(omnipath_port_transmit_bytes_total[5m])))
      - record: omnipath:fabric_receive_bytes:rate5m
        expr: sum by (cluster, fabric) (max without (job) (rate(omnipath_port_receive_bytes_total[5m])))
      - record: omnipath:fabric_vl_transmit_bytes:rate5m
        expr: sum by (cluster, fabric, vl) (max without (job) (rate(omnipath_vl_transmit_bytes_total[5m])))

  # The cable worklist: a higher rank is more urgent. From 70 a symptom is a critical alert, from
  # 30 a warning, and below that only worth watching.
  - name: omnipath-worklist
    interval: 1m
    rules:
      # Generated from here on, by `cargo run --example dashboards`.
      - record: omnipath:port_symptom:rank
        labels: {symptom: Down or stuck in Init}
        expr: 90 * group without (alertname, alertstate, severity, counter) (ALERTS{alertname=~"OmniPathPortDown", alertstate="firing"})
      - record: omnipath:port_symptom:rank
        labels: {symptom: Link quality 1 or 2}
        expr: 80 * group without (alertname, alertstate, severity, counter) (ALERTS{alertname=~"OmniPathLinkQualityBad", alertstate="firing"})
      - record: omnipath:port_symptom:rank
        labels: {symptom: Flapping}
        expr: 70 * group without (alertname, alertstate, severity, counter) (ALERTS{alertname=~"OmniPathLinkFlapping", alertstate="firing"})
      - record: omnipath:port_symptom:rank
        labels: {symptom: Lane lost}
        expr: 60 * group without (alertname, alertstate, severity, counter) (ALERTS{alertname=~"OmniPathLaneLost", alertstate="firing"})
      - record: omnipath:port_symptom:rank
        labels: {symptom: Trained narrow or slow}
        expr: 55 * group without (alertname, alertstate, severity, counter) (ALERTS{alertname=~"OmniPathLink(Narrow|Slow)", alertstate="firing"})
      - record: omnipath:port_symptom:rank
        labels: {symptom: Link errors}
        expr: 50 * group without (alertname, alertstate, severity, counter) (ALERTS{alertname=~"OmniPathLinkErrors", alertstate="firing"})
      - record: omnipath:port_symptom:rank
        labels: {symptom: Very many replays}
        expr: 48 * group without (alertname, alertstate, severity, counter) (ALERTS{alertname=~"OmniPathReplaysHigh", alertstate="firing"})
      - record: omnipath:port_symptom:rank
        labels: {symptom: Link quality 3}
        expr: 45 * group without (alertname, alertstate, severity, counter) (ALERTS{alertname=~"OmniPathLinkQualityMarginal", alertstate="firing"})
      - record: omnipath:port_symptom:rank
        labels: {symptom: Low optical power}
        expr: 40 * group without (alertname, alertstate, severity, counter) (ALERTS{alertname=~"OmniPathOpticalPowerLow", alertstate="firing"})
      - record: omnipath:port_symptom:rank
        labels: {symptom: Not cabled as planned}
        expr: 35 * group without (alertname, alertstate, severity, counter) (ALERTS{alertname=~"OmniPathMiscabled", alertstate="firing"})
      - record: omnipath:port_symptom:rank
        labels: {symptom: Cable hot}
        expr: 30 * group without (alertname, alertstate, severity, counter) (ALERTS{alertname=~"OmniPathCableHot", alertstate="firing"})
      - record: omnipath:port_symptom:rank
        labels: {symptom: Many replays}
        expr: 20 * group without (alertname, alertstate, severity, counter) (ALERTS{alertname=~"OmniPathReplaysRising", alertstate="firing"})
