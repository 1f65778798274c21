//! Keeps the [`facts`](crate::facts) about one adapter, or about the node.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::Context;
use super::background::{Background, When};
use crate::facts::{Listed, Reader};
use crate::model::{AnyFact, Facts};

/// If a read for a snapshot hangs, the value before it holds for three times this.
const FRESH_INTERVAL: Duration = Duration::from_secs(5);

pub struct FactWatch {
    in_background: Vec<Kept>,
    fresh: Vec<Kept>,
}

type Kept = Background<Option<AnyFact>, Reader>;

impl FactWatch {
    pub fn new<S>(
        context: &Arc<Context>,
        list: &[Listed<S>],
        subject: &Arc<S>,
        name: impl Display,
    ) -> Self {
        let mut watch = Self { in_background: Vec::new(), fresh: Vec::new() };
        for fact in list.iter().filter(|fact| context.settings.collects(fact.collector)) {
            let (kept, interval) = match fact.collector.runs_in_background {
                true => (&mut watch.in_background, context.settings.refresh_interval),
                false => (&mut watch.fresh, FRESH_INTERVAL),
            };
            let reader = (fact.reader)(Arc::clone(subject), Arc::clone(&context.environment));
            kept.push(Background::every(interval, context, fact.collector, &name, reader));
        }
        watch
    }

    pub fn refresh(&self, when: When) {
        start(&self.in_background, when);
    }

    /// Starts the reads that each snapshot needs anew.
    pub fn begin_snapshot(&self) {
        start(&self.fresh, When::Now);
    }

    pub async fn get(&self, deadline: Instant) -> Facts {
        let mut facts = Facts::default();
        for kept in self.in_background.iter().chain(&self.fresh) {
            facts.0.extend(kept.get(deadline).await.flatten());
        }
        facts
    }
}

fn start(facts: &[Kept], when: When) {
    facts.iter().for_each(|kept| kept.refresh(when, |read, faults| read(faults)));
}
