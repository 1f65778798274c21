//! Whether Slurm gives a job its submitter's limit on locked memory, in place of slurmd's.

use std::path::{Path, PathBuf};

use super::Memlock;
use crate::model::{Failure, Faults};
use crate::schedule::{Blocking, Outcome, Pace, Part, Round, Settings, WholeNode, key_of};
use crate::source::Environment;

/// Without a file of its own, slurmd keeps the controller's at the second.
const USUAL_FILES: [&str; 2] = ["/etc/slurm/slurm.conf", "/run/slurm/conf/slurm.conf"];
const MOST_FILES: usize = 32;

pub struct Propagation(pub bool);

impl Part for Propagation {
    type Subject = WholeNode;
    type Reader = Blocking<WholeNode>;

    fn reader(node: &WholeNode, _: &Settings) -> Option<Self::Reader> {
        Some(Blocking::new(node.clone()))
    }

    async fn read(reader: &mut Self::Reader, round: &Round) -> Outcome<Option<Self>> {
        let Some(slurmd) = slurmd(round) else { return Outcome::default() };
        let read = move |node: &mut WholeNode, _: &mut Faults| -> Result<_, Failure> {
            Ok(settings_of(node, &slurmd).map(|text| Self(propagates(&text))))
        };
        round.run(reader, read).await
    }

    /// The file is often on a server that all nodes share.
    fn pace(settings: &Settings) -> Pace {
        Pace::Every(10 * settings.refresh_interval)
    }

    fn key(round: &Round) -> Option<u64> {
        slurmd(round).map(key_of)
    }
}

fn slurmd(round: &Round) -> Option<PathBuf> {
    round.get::<Memlock>()?.slurmd.clone()
}

/// The text of slurm.conf and of all that it includes, or `None` if any of it cannot be read.
fn settings_of(environment: &Environment, slurmd: &Path) -> Option<String> {
    let read = |path: &Path| environment.machine.read_private(path).ok();
    let arguments = read(&slurmd.join("cmdline")).unwrap_or_default();
    let mut words = arguments.split('\0').skip_while(|word| *word != "-f");
    let variables = read(&slurmd.join("environ")).unwrap_or_default();
    let named =
        words.nth(1).or(variables.split('\0').find_map(|it| it.strip_prefix("SLURM_CONF=")));
    let candidates =
        named.map_or(USUAL_FILES.to_vec(), |file| vec![file]).into_iter().map(Path::new);
    let (file, mut text) = candidates.filter_map(|file| Some((file, read(file)?))).next()?;
    for done in 0..MOST_FILES {
        let Some(name) = text.lines().filter_map(included).nth(done) else { return Some(text) };
        text = format!("{text}\n{}", read(&file.with_file_name("").join(name))?);
    }
    None
}

fn included(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace();
    words.next().filter(|word| word.eq_ignore_ascii_case("include")).and(words.next())
}

/// Slurm passes on every limit, unless one of two settings says otherwise.
fn propagates(settings: &str) -> bool {
    let lines = settings.lines().map(|line| line.split('#').next().unwrap_or_default());
    let text = Vec::from_iter(lines).join(" ").to_uppercase().replace('=', " = ").replace('"', "");
    let words: Vec<_> = text.split_whitespace().collect();
    let names = |setting: &str| {
        let [.., list] =
            words.array_windows().rfind(|[key, sign, _]| [*key, sign] == [setting, "="])?;
        Some(list.split(',').any(|name| matches!(name.trim_prefix("RLIMIT_"), "MEMLOCK" | "ALL")))
    };
    let is_excepted = names("PROPAGATERESOURCELIMITSEXCEPT");
    is_excepted.map(|it| !it).or(names("PROPAGATERESOURCELIMITS")).unwrap_or(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_setting_can_keep_the_limit_back() {
        for (settings, expected) in [
            ("ClusterName=a", true),
            ("#PropagateResourceLimitsExcept=MEMLOCK", true),
            ("PropagateResourceLimitsExcept=CORE", true),
            ("PropagateResourceLimits=STACK,MEMLOCK", true),
            ("PropagateResourceLimits=ALL", true),
            ("A=b\r\npropagateresourcelimitsexcept = \"core,memlock\" # why\r\n", false),
            ("PropagateResourceLimits=NONE", false),
        ] {
            assert_eq!(propagates(settings), expected, "{settings}");
        }
    }
}
