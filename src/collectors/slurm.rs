//! The Slurm jobs on this node, from the cgroups that slurmstepd makes for them.
//!
//! Jobs end while we look, so a directory that has gone is simply empty.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::decode::{slurm, sysfs};
use crate::model::{Failure, Faults};
use crate::schedule::{Blocking, Collector, Outcome, Pace, Part, Round, Settings, WholeNode, part};
use crate::schema::{Section, per};
use crate::source::Environment;

pub const COLLECTOR: Collector = Collector {
    name: "slurm",
    description: "The IDs of the Slurm jobs on this node",
    parts: &[part::<Jobs>()],
    is_on_by_default: false,
    sections,
    ..Collector::DEFAULT
};

/// Which of them hold a job depends on the site's plugins.
const V1_CONTROLLERS: [&str; 5] = ["cpuacct", "cpuset", "devices", "freezer", "memory"];

/// Their IDs.
pub struct Jobs(pub BTreeSet<String>);

pub struct Cgroups {
    environment: WholeNode,
    /// The job ID behind each SLUID, as a job's cgroup outlasts the process that tells it.
    memory: HashMap<String, u32>,
}

impl Part for Jobs {
    type Subject = WholeNode;
    type Reader = Blocking<Cgroups>;

    fn reader(node: &WholeNode, _: &Settings) -> Option<Self::Reader> {
        Some(Blocking::within(
            super::READ_TIMEOUT,
            Cgroups { environment: node.clone(), memory: HashMap::new() },
        ))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        round.run(reader, read).await
    }

    fn pace(_: &Settings) -> Pace {
        Pace::Scrape
    }
}

fn read(
    Cgroups { environment, memory }: &mut Cgroups,
    faults: &mut Faults,
) -> Result<Option<Jobs>, Failure> {
    let root = environment.sysfs.join("fs/cgroup");
    let (known, mut ids) = (std::mem::take(memory), BTreeSet::new());
    let mut tree = Tree { environment, faults };
    for entry in environment.list(&root)? {
        let top = entry.name.to_string_lossy();
        for parent in tree.parents_of_jobs(&top, &root.join(&entry.name)) {
            let is_job = |name: &str| slurm::job_id(name).is_some() || slurm::is_sluid(name);
            for job in tree.children(&parent, is_job) {
                let name = job.file_name().unwrap_or_default().to_string_lossy().into_owned();
                if tree.is_deserted(&job) {
                    continue;
                }
                let id = slurm::job_id(&name).or_else(|| known.get(&name).copied());
                let id = id.or_else(|| tree.job_id_of_steps(&job));
                ids.insert(id.map_or_else(|| name.clone(), |id| id.to_string()));
                memory.extend(id.map(|id| (name, id)));
            }
        }
    }
    Ok(Some(Jobs(ids)))
}

fn sections() -> Vec<Section> {
    let jobs = per::<Jobs>("slurm_job_info", "A Slurm job on this node.")
        .labelled(["job_id"], |jobs, series| jobs.0.iter().for_each(|id| series.info([id])));
    vec![Section {
        title: "Slurm jobs",
        about: "Off by default: see [the collectors](collectors.md). Read from cgroups at each \
                scrape.",
        families: vec![jobs],
    }]
}

struct Tree<'a> {
    environment: &'a Environment,
    faults: &'a mut Faults,
}

impl Tree<'_> {
    /// Where several slurmds share a node, their names are part of these.
    fn parents_of_jobs(&mut self, top: &str, path: &Path) -> Vec<PathBuf> {
        if top.ends_with(".slice") {
            return self.children(path, |name| name.ends_with("slurmstepd.scope"));
        }
        if !top.split(',').any(|controller| V1_CONTROLLERS.contains(&controller)) {
            return Vec::new();
        }
        let daemons = self.children(path, |name| name == "slurm" || name.starts_with("slurm_"));
        daemons.iter().flat_map(|it| self.children(it, |name| name.starts_with("uid_"))).collect()
    }

    fn children(&mut self, path: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let entries = self.faults.required(self.environment.list(path)).unwrap_or_default();
        let wanted = entries.iter().filter(|entry| entry.name.to_str().is_some_and(&is_wanted));
        wanted.map(|entry| path.join(&entry.name)).collect()
    }

    /// A slurmstepd that was killed leaves its cgroup behind. Only v2 tells.
    fn is_deserted(&self, job: &Path) -> bool {
        let is_empty = |events: &str| Some(events.lines().any(|line| line == "populated 0"));
        self.environment.read(job, "cgroup.events", is_empty) == Some(true)
    }

    fn job_id_of_steps(&mut self, job: &Path) -> Option<u32> {
        self.children(job, |name| name.starts_with("step_")).iter().find_map(|step| {
            let all = |text: &str| text.lines().map(sysfs::decimal).collect();
            let processes: Vec<u32> =
                self.environment.read(&step.join("slurm"), "cgroup.procs", all)?;
            processes.iter().find_map(|process| {
                let files = self.environment.procfs.join(process.to_string());
                self.environment.read(&files, "cmdline", slurm::job_id_in_title)
            })
        })
    }
}
