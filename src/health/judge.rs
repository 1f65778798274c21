//! A node whose snapshots come with a verdict, and the notes through which processes share history.

use std::any::TypeId;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::history::History;
use super::switches::SwitchHistory;
use super::{Evidence, Kind, LinkFindings, Policy, Verdict, sight};
use crate::collectors::fabric;
use crate::model::{AnyValue, Snapshot, Source};
use crate::schedule::{Node, Purpose, Settings};
use crate::source::Environment;
use crate::system::{Notes, SEATS};

/// What `collect[]` calls the verdict.
const FINDINGS: &str = "findings";
const NOTE_OF_DUMP: &str = "history-dump";
/// In seconds. Any news is noted at once.
const NOTE_INTERVAL: f64 = 60.0;
/// In seconds: how long the timer may have been silent, and still count as watching.
const LONGEST_SILENCE: f64 = 300.0;

pub struct Judge {
    node: Node,
    policy: Policy,
    history: Mutex<History>,
    /// `None` while its collector is off.
    switches: Option<Mutex<SwitchHistory>>,
    /// Where the history is kept. A command only reads it.
    note: Option<(Notes, String)>,
    is_watched: bool,
}

impl Judge {
    pub fn new(mut environment: Environment, mut settings: Settings, mut policy: Policy) -> Self {
        // Before any reading, so that no count in it is newer than ours.
        let (history, is_watched) = recall(&environment);
        let name = match settings.purpose {
            Purpose::Daemon => Some(note_of_daemon(environment.notes.take_seat())),
            Purpose::Dump => Some(NOTE_OF_DUMP.to_owned()),
            Purpose::Report => None,
        };
        let note = name.map(|name| (environment.notes.clone(), name));
        settings.reads_p_keys |= !policy.expect_p_keys.is_empty();
        policy
            .ignore
            .extend((settings.source == Some(Source::Sysfs)).then_some(Kind::LinkQualityUnknown));
        let switches = settings.collects(fabric::COLLECTOR.name).then(Mutex::default);
        let (node, is_watched) = (Node::new(environment, settings), is_watched || note.is_some());
        Self { node, policy, history: history.into(), switches, note, is_watched }
    }

    /// The names that a scrape can ask for.
    pub fn collectors(&self) -> Vec<&'static str> {
        [self.node.collectors(), vec![FINDINGS]].concat()
    }

    pub async fn snapshot(&self, time_limit: Duration) -> Snapshot {
        let mut snapshot = self.node.snapshot(time_limit).await;
        let history = self.observe(&snapshot);
        let evidence = Evidence { snapshot: &snapshot, history: &history, policy: &self.policy };
        let can_see = |kind| sight::can_see(kind, evidence, self.is_watched);
        let verdict = self.policy.apply(evidence.findings(), can_see);
        snapshot.values.set(TypeId::of::<Verdict>(), Some(Arc::new(verdict)));
        let of_links = self.observe_switches(&snapshot);
        snapshot.values.set(TypeId::of::<LinkFindings>(), of_links);
        snapshot
    }

    /// A verdict takes every collector, even if the scrape shows only some.
    pub async fn snapshot_of(&self, collectors: &[&str], time_limit: Duration) -> Snapshot {
        if !collectors.contains(&FINDINGS) {
            return self.node.snapshot_of(collectors, time_limit).await;
        }
        let mut snapshot = self.snapshot(time_limit).await;
        snapshot.collectors.retain(|status| collectors.contains(&status.name));
        snapshot
    }

    /// Polls and refreshes for ever, and waits in between with `sleep`.
    pub async fn watch<F: Future>(&self, sleep: impl Fn(Duration) -> F) -> ! {
        let see = |polled: &Snapshot| drop((self.observe_switches(polled), self.observe(polled)));
        self.node.watch(sleep, see).await
    }

    fn observe_switches(&self, snapshot: &Snapshot) -> Option<AnyValue> {
        Some(self.switches.as_ref()?.lock().unwrap().observe(snapshot, &self.policy))
    }

    fn observe(&self, snapshot: &Snapshot) -> MutexGuard<'_, History> {
        let mut history = self.history.lock().unwrap();
        let turn = |history: &History| (history.observed_at / NOTE_INTERVAL) as u64;
        let (before, is_keeper) = (turn(&history), self.note.is_some());
        let is_news = history.observe(snapshot, &self.policy, is_keeper);
        if let Some((notes, name)) = &self.note
            && (is_news || turn(&history) != before || !history.is_noted)
        {
            notes.write(name, &serde_json::to_string(&*history).expect("every key is plain"));
            history.is_noted = true;
        }
        history
    }
}

fn note_of_daemon(seat: usize) -> String {
    format!("history-{seat}")
}

/// The best history that is noted, and whether somebody keeps it up. Each keeper begins with that,
/// so the newest holds all that the others do. A daemon that runs knows most.
fn recall(Environment { notes, machine, .. }: &Environment) -> (History, bool) {
    let read = |name: &str| serde_json::from_str::<History>(&notes.read(name)?).ok();
    let of_daemons = (0..SEATS).filter_map(|seat| Some((read(&note_of_daemon(seat))?, Some(seat))));
    let all = of_daemons.chain(read(NOTE_OF_DUMP).map(|history| (history, None)));
    let ranked = all.map(|(history, seat)| {
        let is_running = seat.is_some_and(|seat| notes.is_taken(seat));
        let is_recent =
            (machine.time().as_secs_f64() - history.observed_at).abs() < LONGEST_SILENCE;
        (is_running, history, is_recent && (is_running || seat.is_none()))
    });
    let best =
        ranked.max_by_key(|(is_running, history, _)| (*is_running, history.observed_at.to_bits()));
    best.map_or_default(|(_, history, is_watched)| (history, is_watched))
}

impl Snapshot {
    /// `None` unless a [`Judge`] has given it one.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.values.get()
    }
}
