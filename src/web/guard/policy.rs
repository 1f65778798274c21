//! What a configuration asks of clients.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::http::{HeaderName, HeaderValue};

use super::format::{Config, Text, given, shown};
use super::passwords::{Users, is_hash};
use super::tls::Tls;

/// The headers that may be set, with their values where the format limits those.
const HEADERS: [(&str, &[&str]); 5] = [
    ("Content-Security-Policy", &[]),
    ("Strict-Transport-Security", &[]),
    ("X-Content-Type-Options", &["nosniff"]),
    ("X-Frame-Options", &["deny", "sameorigin"]),
    ("X-XSS-Protection", &[]),
];

/// Something that stands between a stranger and the metrics.
pub struct Protection {
    pub name: &'static str,
    /// Shows that a file asks for it, even one that cannot be parsed.
    pub keyword: &'static str,
    pub applies: fn(&Policy) -> bool,
}

pub const PROTECTIONS: [Protection; 4] = [
    Protection { name: "TLS", keyword: "tls_server_config", applies: |it| it.tls.is_some() },
    Protection {
        name: "client certificates",
        keyword: "RequireAndVerifyClientCert",
        applies: |it| it.tls.as_ref().is_some_and(|tls| tls.requires_certificate),
    },
    Protection {
        name: "allowed client names",
        keyword: "client_allowed_sans",
        applies: |it| it.tls.as_ref().is_some_and(|tls| tls.allowed_names.is_some()),
    },
    Protection {
        name: "passwords",
        keyword: "basic_auth_users",
        applies: |it| !it.users.is_empty(),
    },
];

/// By default it lets everyone in.
#[derive(Clone, Default)]
pub struct Policy {
    pub tls: Option<Arc<Tls>>,
    pub users: Users,
    pub headers: Vec<(HeaderName, HeaderValue)>,
    /// The file asks for a protection that cannot be had yet.
    pub refuses_all: bool,
}

impl Policy {
    /// All but TLS, which depends on other files.
    pub fn without_tls(config: &Config) -> Result<Self, String> {
        let headers = config.http_server_config.iter().flat_map(|http| &http.headers).flatten();
        Ok(Self {
            users: config.basic_auth_users.as_ref().map_or(Ok(Users::new()), users)?,
            headers: headers
                .filter_map(|(name, value)| header(name, value).transpose())
                .collect::<Result<_, _>>()?,
            ..Self::default()
        })
    }

    /// Whether a connection that was made under `earlier` has passed too weak a handshake.
    pub fn adds_to(&self, earlier: &Self) -> bool {
        let [of_handshake @ .., _passwords] = &PROTECTIONS;
        of_handshake.iter().any(|it| (it.applies)(self) && !(it.applies)(earlier))
    }
}

fn users(accounts: &BTreeMap<String, Text>) -> Result<Users, String> {
    let complaint = "it must be a bcrypt hash, as `htpasswd -nB` prints after the colon";
    let user = |(name, hash): (&String, &Text)| match given(hash) {
        Some(hash) if is_hash(hash) => Ok((name.clone(), hash.to_owned())),
        _ => Err(format!("basic_auth_users.{}: {complaint}", shown(name))),
    };
    accounts.iter().map(user).collect()
}

fn header(name: &str, value: &Text) -> Result<Option<(HeaderName, HeaderValue)>, String> {
    let error =
        |complaint: &str| format!("http_server_config.headers.{}: {complaint}", shown(name));
    let (name, allowed) = HEADERS
        .into_iter()
        .find(|(known, _)| *known == name)
        .ok_or_else(|| error("this key is unknown or not supported"))?;
    let Some(value) = given(value) else { return Ok(None) };
    if !allowed.is_empty() && !allowed.contains(&value) {
        return Err(error(&format!("it must be {}", allowed.join(" or "))));
    }
    let value = value.parse().map_err(|_| error("it must be one line"))?;
    Ok(Some((name.parse().expect("the table holds valid names"), value)))
}
