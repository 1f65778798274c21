//! Joins the flags, the environment and the settings file, which rank in that order.
//!
//! Each variable is checked as the flag that it stands for, and then becomes that flag's default.

mod file;
mod names;

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};

use self::file::Content;
use super::cli::{self, Cli, DEFAULT_CONFIG_FILE};
use super::collector_flags::with_optional_value;

/// What the file may ask of the service and the timer, but not of a command that a person types.
const NOT_FOR_TYPED_COMMANDS: [&str; 3] = ["collector.fabric-manager", "output", "log.level"];

/// Flags that only make sense for one run.
const NO_SETTINGS: [&str; 5] = ["timer", "brief", "no_header", "reason", "replay"];

/// The values of flags, by their names.
type Values = BTreeMap<String, Vec<String>>;

/// The settings, and the variables for the vendor's tool.
pub type Resolved = (Values, BTreeMap<String, String>);

pub struct Loaded {
    /// Without the settings that are wrong.
    pub cli: Cli,
    /// The same, for a command to hand to its reader. The file might not give them twice.
    pub resolved: Resolved,
    pub found: Found,
}

#[derive(Default)]
pub struct Found {
    /// The first wrong setting, which must stop the program.
    pub mistake: Option<String>,
    pub warnings: Vec<String>,
}

/// Fails if the command line itself is wrong, or asks for help.
pub fn load() -> Result<Loaded, clap::Error> {
    let mut loaded = Found::default();
    let mut typed = None;
    let resolved: Resolved = match std::env::var(super::reader::VARIABLE) {
        Ok(of_parent) => serde_json::from_str(&of_parent).unwrap_or_default(),
        Err(_) => {
            let mut program = cli::definition();
            let mut reader = Reader::new(&program);
            let typed = typed.insert(program.try_get_matches_from_mut(std::env::args_os())?);
            let values = reader.all(typed);
            loaded = reader.found;
            (values, reader.others)
        }
    };
    let (values, tool_variables) = &resolved;
    let matches = match typed.filter(|_| values.is_empty()) {
        Some(typed) => typed,
        None => with_defaults(values).try_get_matches()?,
    };
    Ok(Loaded {
        cli: Cli { tool_variables: tool_variables.clone(), ..Cli::from_arg_matches(&matches)? },
        resolved,
        found: loaded,
    })
}

fn is_timer(command: &ArgMatches) -> bool {
    matches!(command.try_get_one("timer"), Ok(Some(true)))
}

fn config_file<'a>(typed: &'a ArgMatches, of_environment: &'a Values) -> &'a Path {
    match of_environment.get("config.file") {
        Some(file) if typed.value_source("config_file") != Some(ValueSource::CommandLine) => {
            file[0].as_ref()
        }
        _ => typed.get_one::<std::path::PathBuf>("config_file").expect("it has a default"),
    }
}

fn with_defaults(values: &Values) -> Command {
    let apply = |flag: Arg| match flag.get_long().and_then(|name| values.get(name)) {
        Some(values) => flag.default_values(values),
        None => flag,
    };
    cli::definition().mut_args(apply).mut_subcommands(|command| command.mut_args(apply))
}

struct Reader {
    /// The flags of the daemon and of every command, side by side.
    flags: Command,
    others: BTreeMap<String, String>,
    found: Found,
}

impl Reader {
    fn new(program: &Command) -> Self {
        let commands = program.get_subcommands().chain([program]);
        let mut all: BTreeMap<_, _> =
            commands.flat_map(Command::get_arguments).map(|it| (it.get_id(), it.clone())).collect();
        all.retain(|id, _| !NO_SETTINGS.contains(&id.as_str()));
        let flags = all.into_values().map(|flag| match flag.get_action() {
            ArgAction::SetTrue => with_optional_value(flag),
            _ => flag,
        });
        let flags = Command::new("").no_binary_name(true).disable_help_flag(true).args(flags);
        Self { flags, others: BTreeMap::new(), found: Found::default() }
    }

    fn all(&mut self, typed: &ArgMatches) -> Values {
        let of_environment = self.environment();
        let mut values = self.file(config_file(typed, &of_environment));
        if typed.subcommand().is_some_and(|(_, flags)| !is_timer(flags)) {
            values.retain(|flag, _| !NOT_FOR_TYPED_COMMANDS.contains(&flag.as_str()));
        }
        values.extend(of_environment);
        values
    }

    fn environment(&mut self) -> Values {
        let mut values = Values::new();
        for (name, value) in std::env::vars_os() {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            if !names::normal(&name).starts_with(names::PREFIX) {
                continue;
            }
            // Kubernetes, for one, sets variables that are named after a service.
            match self.variable(&name, &value, false) {
                Ok(Some(found)) => values.extend(found),
                Ok(None) => {
                    self.found.warnings.push(format!("{name} is no setting, and is ignored"))
                }
                Err(mistake) => _ = self.found.mistake.get_or_insert(mistake),
            }
        }
        settle_switches(values)
    }

    fn file(&mut self, path: &Path) -> Values {
        let (mut values, shown) = (Values::new(), path.display());
        let lines = file::read(path).unwrap_or_else(|error| {
            if error.kind() != ErrorKind::NotFound || path != DEFAULT_CONFIG_FILE {
                self.found.mistake.get_or_insert(format!("cannot read {shown}: {error}"));
            }
            Vec::new()
        });
        for line in lines {
            let place = format!("{shown}, line {}", line.number);
            match line.content.map_err(str::to_owned).and_then(|it| self.line(it, &place)) {
                Ok(found) => values.extend(found),
                Err(mistake) => _ = self.found.mistake.get_or_insert(format!("{place}: {mistake}")),
            }
        }
        settle_switches(values)
    }

    fn line(&mut self, content: Content, place: &str) -> Result<Values, String> {
        let values = match content {
            Content::Flags(words) => self.parse(words)?,
            Content::Variable { name, value } => {
                let found = self.variable(&name, &value, names::looks_like_ours(&name, &value))?;
                found.unwrap_or_else(|| {
                    let warning =
                        format!("{place}: {name} is no setting; only opapmaquery gets it");
                    self.found.warnings.push(warning);
                    self.others.insert(name, value);
                    Values::new()
                })
            }
        };
        (!values.contains_key("config.file")).ok_or("a settings file cannot name another")?;
        Ok(values)
    }

    /// `None` for a name that may belong to something else.
    fn variable(
        &mut self,
        name: &str,
        value: &str,
        is_ours: bool,
    ) -> Result<Option<Values>, String> {
        let Some(flag) = names::flag_of(&self.flags, name) else {
            let (nearest, is_slip) = names::nearest(&self.flags, name);
            (!is_ours && !is_slip)
                .ok_or(format!("{name} is no setting; the nearest is {nearest}"))?;
            return Ok(None);
        };
        let long = flag.get_long().unwrap_or_default();
        let items = value.split(|it| Some(it) == flag.get_value_delimiter()).map(str::trim);
        let words: Vec<_> =
            items.filter(|it| !it.is_empty()).map(|item| format!("--{long}={item}")).collect();
        self.parse(words).map(Some).map_err(|mistake| format!("{name}: {mistake}"))
    }

    fn parse(&mut self, words: Vec<String>) -> Result<Values, String> {
        let matches =
            self.flags.try_get_matches_from_mut(words).map_err(|it| cli::one_line(&it))?;
        let given = |flag: &Arg| {
            let id = flag.get_id().as_str();
            let raw = matches.get_raw(id)?.map(|value| value.to_string_lossy().into_owned());
            let values = match matches.try_get_one::<bool>(id) {
                Ok(switch) => vec![switch?.to_string()],
                Err(_) => raw.collect(),
            };
            let is_given = matches.value_source(id) == Some(ValueSource::CommandLine);
            is_given.then_some((flag.get_long()?.to_owned(), values))
        };
        Ok(self.flags.get_arguments().filter_map(given).collect())
    }
}

/// Leaves one value for each collector, so that a higher rank can overrule it. "Off" wins.
fn settle_switches(mut values: Values) -> Values {
    let negations: Vec<_> = values.extract_if(.., |flag, _| flag.starts_with("no-")).collect();
    for (flag, value) in negations {
        let (flag, is_off) = (flag.trim_prefix("no-").to_owned(), value == ["true"]);
        if is_off || !values.contains_key(&flag) {
            values.insert(flag, vec![(!is_off).to_string()]);
        }
    }
    values
}
