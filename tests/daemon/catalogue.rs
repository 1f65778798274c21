use omnipath_exporter::metrics;

use crate::support::assert_current;

#[test]
fn the_reference_page_is_current() {
    assert_current("docs/metrics.md", &metrics::reference());
}
