//! InfiniBand ports are watched like the others, but under settings and a ledger of their own.
//! So they get no datagram, and their faults count against no other collector.

use std::sync::Arc;

use super::{Context, Settings};
use crate::model::{Collector, CollectorStatus, Source};

const COLLECTORS: [Collector; 3] = [Collector::Counters, Collector::Link, Collector::Diagnostics];

/// `None` unless the collector is on.
pub fn context(node: &Context) -> Option<Arc<Context>> {
    let settings = &node.settings;
    let context = || Context {
        environment: Arc::clone(&node.environment),
        settings: Settings {
            source: Some(Source::Sysfs),
            collectors: COLLECTORS.into_iter().filter(|&it| settings.collects(it)).collect(),
            ..settings.clone()
        },
        workers: Arc::clone(&node.workers),
        ledger: Arc::default(),
    };
    settings.collects(Collector::InfiniBand).then(|| Arc::new(context()))
}

pub fn status(context: &Context, all_were_read: bool) -> CollectorStatus {
    let parts = COLLECTORS.map(|collector| context.ledger.status(collector));
    CollectorStatus {
        collector: Collector::InfiniBand,
        success: all_were_read && parts.iter().all(|part| part.success),
        duration: parts.iter().map(|part| part.duration).sum(),
        errors: parts.iter().map(|part| part.errors).sum(),
    }
}
