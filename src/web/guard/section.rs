//! Takes YAML apart key by key. No error quotes a value, as any may be a misplaced secret.

use std::fmt::Display;

use yaml_rust2::{ScanError, Yaml, YamlLoader};

const LONGEST_SHOWN_NAME: usize = 48;

/// A mapping, without the keys that have been taken. A missing key and an empty value are the same.
pub struct Section {
    /// The keys that lead here, each followed by a dot.
    prefix: String,
    entries: Vec<(String, Yaml)>,
}

impl Section {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        // The parser would take a NUL for the end, and drop any passwords after it.
        let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let text = text.ok_or("it is not text in UTF-8")?;
        let mut documents =
            YamlLoader::load_from_str(text.trim_start_matches('\u{feff}')).map_err(describe)?;
        documents.retain(|document| !is_empty(document));
        if documents.len() > 1 {
            return Err("it holds several YAML documents; remove the --- between them".into());
        }
        let top = Self::new(String::new(), documents.pop().unwrap_or(Yaml::Null));
        top.ok_or_else(|| "it must consist of `key: value` lines".into())
    }

    fn new(prefix: String, yaml: Yaml) -> Option<Self> {
        let entries = if is_empty(&yaml) { Default::default() } else { yaml.into_hash()? };
        let entries = entries.into_iter().map(|(key, value)| Some((scalar(key)?, value)));
        Some(Self { prefix, entries: entries.collect::<Option<_>>()? })
    }

    pub fn is_empty(&self) -> bool {
        self.entries.iter().all(|(_, value)| is_empty(value))
    }

    pub fn keys(&self) -> Vec<String> {
        self.entries.iter().map(|(key, _)| key.clone()).collect()
    }

    pub fn section(&mut self, key: &str) -> Result<Self, String> {
        let section =
            Self::new(format!("{}{key}.", self.prefix), self.take(key).unwrap_or(Yaml::Null));
        section.ok_or_else(|| self.error(key, "it must be followed by indented `key: value` lines"))
    }

    pub fn text(&mut self, key: &str) -> Result<Option<String>, String> {
        self.convert(key, "it must be a single value", scalar)
    }

    pub fn list(&mut self, key: &str) -> Result<Option<Vec<String>>, String> {
        let texts = |yaml: Yaml| yaml.into_vec()?.into_iter().map(scalar).collect();
        self.convert(key, "it must be a list, as in [one, two]", texts)
    }

    /// Go's YAML library also takes YAML 1.1's words.
    pub fn flag(&mut self, key: &str) -> Result<Option<bool>, String> {
        self.convert(key, "it must be true or false", |yaml| {
            match scalar(yaml)?.to_lowercase().as_str() {
                "true" | "yes" | "y" | "on" => Some(true),
                "false" | "no" | "n" | "off" => Some(false),
                _ => None,
            }
        })
    }

    pub fn choice<T: Copy>(&mut self, key: &str, all: &[(&str, T)]) -> Result<Option<T>, String> {
        let names: Vec<_> = all.iter().map(|(name, _)| *name).collect();
        self.convert(key, &format!("it must be one of {}", names.join(", ")), |yaml| {
            all.iter().find(|(name, _)| yaml.as_str() == Some(name)).map(|(_, value)| *value)
        })
    }

    /// Refuses the keys that nobody has taken.
    pub fn finish(&self) -> Result<(), String> {
        let complaint = "this key is unknown, misplaced or not supported";
        self.entries.first().map_or(Ok(()), |(key, _)| Err(self.error(key, complaint)))
    }

    pub fn error(&self, key: &str, complaint: impl Display) -> String {
        format!("{}{}: {complaint}", self.prefix, shown(key))
    }

    fn convert<T>(
        &mut self,
        key: &str,
        complaint: &str,
        convert: impl FnOnce(Yaml) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let value = self.take(key);
        value.map(|yaml| convert(yaml).ok_or_else(|| self.error(key, complaint))).transpose()
    }

    fn take(&mut self, key: &str) -> Option<Yaml> {
        let index = self.entries.iter().position(|(name, _)| name == key)?;
        Some(self.entries.remove(index).1).filter(|value| !is_empty(value))
    }
}

/// A name as far as it is plain, since a lost space or colon joins it with its value.
pub fn shown(name: &str) -> String {
    let is_plain = |character: &char| character.is_alphanumeric() || "_-.@<".contains(*character);
    let plain: String = name.chars().take_while(is_plain).take(LONGEST_SHOWN_NAME).collect();
    if plain == name { plain } else { format!("{plain}...") }
}

fn is_empty(yaml: &Yaml) -> bool {
    yaml.is_null() || yaml.as_str() == Some("")
}

fn scalar(yaml: Yaml) -> Option<String> {
    match yaml {
        Yaml::String(text) | Yaml::Real(text) => Some(text),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(flag) => Some(flag.to_string()),
        _ => None,
    }
}

fn describe(error: ScanError) -> String {
    // The parser's only message that quotes more than a character.
    let is_repeat = error.info().ends_with("duplicated key in mapping");
    let account = if is_repeat { "a key appears twice" } else { error.info() };
    format!("line {}: {account}", error.marker().line())
}
