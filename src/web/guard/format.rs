//! The file of Prometheus's exporter-toolkit. No error quotes a value, as any may be a secret.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Error;

const LONGEST_SHOWN_NAME: usize = 48;

/// An empty value is the same as none.
pub type Text = Option<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub tls_server_config: Option<TlsConfig>,
    pub http_server_config: Option<HttpConfig>,
    pub basic_auth_users: Option<BTreeMap<String, Text>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TlsConfig {
    pub cert: Text,
    pub cert_file: Text,
    pub key: Text,
    pub key_file: Text,
    pub client_ca: Text,
    pub client_ca_file: Text,
    pub client_auth_type: Text,
    pub client_allowed_sans: Option<Vec<String>>,
    pub min_version: Text,
    pub max_version: Text,
    pub cipher_suites: Option<Vec<String>>,
    pub curve_preferences: Option<Vec<String>>,
    pub prefer_server_cipher_suites: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HttpConfig {
    pub headers: Option<BTreeMap<String, Text>>,
    /// It only permits HTTP/2, and every client falls back to HTTP/1.1.
    #[serde(rename = "http2")]
    _http2: Option<bool>,
}

/// Any key asks for TLS, even with no value, as when a template was left unfilled.
#[derive(Default, Deserialize)]
struct TlsKeys {
    tls_server_config: Option<BTreeMap<String, IgnoredAny>>,
}

impl Config {
    pub fn parse(text: &str) -> Result<Self, String> {
        // A parser may take a NUL for the end, and drop any passwords after it.
        (!text.contains('\0')).ok_or("it is not text")?;
        let mut config: Self = document(text)?;
        let keys = document::<TlsKeys>(text)?.tls_server_config.unwrap_or_default();
        config.tls_server_config.take_if(|_| keys.is_empty());
        Ok(config)
    }
}

fn document<T: Default + for<'a> Deserialize<'a>>(text: &str) -> Result<T, String> {
    let documents: Vec<Option<T>> =
        serde_saphyr::from_str_multiple(text).map_err(|error| describe(&error, text))?;
    let mut documents = documents.into_iter().flatten();
    let first = documents.next().unwrap_or_default();
    documents
        .next()
        .is_none()
        .ok_or("it holds several YAML documents; remove the --- between them")?;
    Ok(first)
}

fn describe(error: &Error, text: &str) -> String {
    let complaint = match error.without_snippet() {
        Error::SerdeUnknownField { field, expected, .. } => {
            let nearest = expected.iter().min_by_key(|key| strsim::levenshtein(key, field));
            format!(
                "this key is unknown, misplaced or not supported; the nearest is {}",
                nearest.unwrap_or(&"")
            )
        }
        Error::DuplicateMappingKey { .. } => "a key appears twice".to_owned(),
        Error::InvalidScalar { ty, .. } => format!("it must be a {ty}"),
        Error::Unexpected { expected, .. } => format!("{expected} was expected"),
        _ => "this is not valid YAML; check the indentation, colons and quotes".to_owned(),
    };
    let Some(number) = error.location().map(|place| place.line()) else { return complaint };
    let line = text.lines().nth((number as usize).saturating_sub(1)).unwrap_or_default();
    match line.split_once(':') {
        Some((key, _)) => format!("line {number}: {}: {complaint}", shown(key.trim())),
        None => format!("line {number}: {complaint}"),
    }
}

/// A name as far as it is plain, since a lost space or colon joins it with its value.
pub fn shown(name: &str) -> String {
    let is_plain = |character: &char| character.is_alphanumeric() || "_-.@<".contains(*character);
    let plain: String = name.chars().take_while(is_plain).take(LONGEST_SHOWN_NAME).collect();
    if plain == name { plain } else { format!("{plain}...") }
}

pub fn given(text: &Text) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// What the value under `key` stands for.
pub fn choice<T: Copy>(key: &str, text: &Text, all: &[(&str, T)]) -> Result<Option<T>, String> {
    let Some(text) = given(text) else { return Ok(None) };
    let names: Vec<_> = all.iter().map(|(name, _)| *name).collect();
    let found = all.iter().find(|(name, _)| *name == text).map(|(_, value)| Some(*value));
    found.ok_or(format!("{key}: it must be one of {}", names.join(", ")))
}
