//! The variable that stands for each flag, and what to make of any other name.

use clap::{Arg, Command};
use strsim::normalized_damerau_levenshtein as likeness;

pub const PREFIX: &str = "OMNIPATH_EXPORTER_";
/// About one slip in five letters.
const ALIKE: f64 = 0.79;
/// Ignoring a name with one of these could leave the port open.
const GUARDING_WORDS: [&str; 6] = ["WEB", "LISTEN", "PASSWORD", "AUTH", "TLS", "CERT"];

pub fn normal(name: &str) -> String {
    name.to_uppercase().replace(['.', '-'], "_")
}

pub fn variable(flag: &str) -> String {
    format!("{PREFIX}{}", normal(flag))
}

pub fn flag_of<'a>(flags: &'a Command, name: &str) -> Option<&'a Arg> {
    let name = normal(name);
    flags.get_arguments().find(|flag| flag.get_long().is_some_and(|it| variable(it) == name))
}

/// The variable that is most like `name`, and whether `name` is surely a slip for a setting.
pub fn nearest(flags: &Command, name: &str) -> (String, bool) {
    let name = normal(name);
    let score = |known: &String| {
        let whole = if name.starts_with(PREFIX) { 0.0 } else { likeness(known, &name) };
        whole.max(likeness(known.trim_prefix(PREFIX), name.trim_prefix(PREFIX)))
    };
    let known = flags.get_arguments().filter_map(Arg::get_long).map(variable);
    let nearest = known.max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or_default();
    let guards = name.split('_').any(|word| GUARDING_WORDS.contains(&word));
    let is_slip = score(&nearest) > ALIKE || guards && !name.starts_with("SSL_");
    (nearest, is_slip)
}

/// Whether a word in a value is a flag, or sets something that must not go unnoticed.
pub fn is_setting(word: &str) -> bool {
    let marks = ["WEB_", PREFIX, "=_"];
    word.starts_with('-') || word.contains('=') && marks.iter().any(|it| normal(word).contains(it))
}

/// Whether a variable in the settings file cannot have been meant for another program.
pub fn looks_like_ours(name: &str, value: &str) -> bool {
    let name = normal(name);
    ["OMNI", "EXPORTER"].iter().any(|part| name.contains(part))
        || [".yml", ".yaml"].iter().any(|ending| value.ends_with(ending))
}
