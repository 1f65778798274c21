//! InfiniBand ports are watched like the others, but under settings and a ledger of their own.
//! So they get no datagram, and their faults count against no other collector.

use std::sync::Arc;

use super::{Context, Settings};
use crate::model::{Collector, CollectorStatus, Source};

const COLLECTORS: [Collector; 3] = [Collector::COUNTERS, Collector::LINK, Collector::DIAGNOSTICS];

/// `None` unless the collector is on.
pub fn context(node: &Context) -> Option<Arc<Context>> {
    let settings = &node.settings;
    let own_settings = || Settings {
        source: Some(Source::Sysfs),
        collectors: COLLECTORS.into_iter().filter(|&it| settings.collects(it)).collect(),
        ..settings.clone()
    };
    let context =
        || Context::new(Arc::clone(&node.environment), own_settings(), Arc::clone(&node.workers));
    settings.collects(Collector::INFINIBAND).then(context)
}

pub fn status(context: &Context, all_were_read: bool) -> CollectorStatus {
    let parts = || context.ledger.statuses();
    CollectorStatus {
        collector: Collector::INFINIBAND,
        success: all_were_read && parts().all(|part| part.success),
        duration: parts().map(|part| part.duration).sum(),
        errors: parts().map(|part| part.errors).sum(),
    }
}
