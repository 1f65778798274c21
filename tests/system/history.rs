//! What the poller keeps of events between two scrapes.

use crate::harness::Node;

#[test]
fn a_dip_of_seven_seconds_shows_in_the_next_scrape() {
    let poor = r#"port_link_quality_seconds_total{quality="2"}"#;
    let node = Node::new();
    let exporters = [node.start(&[]), node.start_on(9101, &["SOURCE=opapmaquery"])];
    for exporter in &exporters {
        assert_eq!(exporter.scrape().value(poor), Some(0.0));
    }
    node.run("hfi-chip set lqi=2; sleep 7; hfi-chip set lqi=5");
    for exporter in &exporters {
        let seconds = exporter.scrape().value(poor).unwrap();
        println!("{seconds} s at quality 2");
        assert!(seconds > 0.0 && seconds < 15.0, "{seconds}");
        exporter.wait_for("port_link_quality", 5.0);
    }
}

#[test]
fn an_outage_of_seven_seconds_shows_in_the_next_scrape_with_its_reason() {
    let node = Node::new();
    let exporter = node.start(&[]);
    let series = r#"port_link_down_events_total{reason="width_policy"}"#;
    assert_eq!(exporter.scrape().value(series), Some(0.0));
    // The subnet manager erases the reason as it brings the link back.
    node.run("hfi-chip set polling_ms=7000; hfi-chip drop 41; hfi-chip await Polling; hfi-chip await ACTIVE");
    assert_eq!(exporter.scrape().link_downs(), [("width_policy", 1.0)]);

    node.wait_for_queries(1);
    let later = exporter.wait_for("port_state", 4.0);
    assert_eq!(later.link_downs(), [("width_policy", 1.0)]);
    let journal = exporter.journal();
    assert!(journal.contains("=41"), "no exact code in:\n{journal}");
}

#[test]
fn a_flap_between_two_polls_counts_and_the_errors_that_it_wipes_are_kept() {
    let node = Node::new();
    let exporter = node.start(&[]);
    exporter.wait_for("port_polled_receive_errors_total", 0.0);
    node.chip("add DCC_ERR_PORTRCV_ERR_CNT=7");
    exporter.wait_for("port_polled_receive_errors_total", 7.0);

    // Stopped, the exporter is sure to miss the moment when the link is down.
    let pid = exporter.property("MainPID");
    node.run(&format!(
        "kill -STOP {pid}; hfi-chip link down; hfi-chip link active
        hfi-chip add DCC_ERR_PORTRCV_ERR_CNT=2; kill -CONT {pid}"
    ));
    let scrape = exporter.wait_for("port_polled_receive_errors_total", 9.0);
    assert_eq!(scrape.value("port_receive_errors_total"), Some(2.0));
    assert_eq!(scrape.link_downs(), [("unknown", 1.0)]);
}
