//! What a configuration file asks for. The format is that of Prometheus's exporter-toolkit.

use axum::http::{HeaderName, HeaderValue};

use super::config::Inputs;
use super::passwords::{Users, is_hash};
use super::section::Section;
use super::tls::Tls;

/// The headers that may be set, with their values where the format limits those.
const HEADERS: [(&str, &[&str]); 5] = [
    ("Content-Security-Policy", &[]),
    ("Strict-Transport-Security", &[]),
    ("X-Content-Type-Options", &["nosniff"]),
    ("X-Frame-Options", &["deny", "sameorigin"]),
    ("X-XSS-Protection", &[]),
];

pub struct Policy {
    pub tls: Option<Tls>,
    pub users: Users,
    pub headers: Vec<(HeaderName, HeaderValue)>,
}

impl Policy {
    pub fn parse(text: &[u8], inputs: &mut Inputs) -> Result<Self, String> {
        let mut top = Section::parse(text)?;
        let tls = top.section("tls_server_config")?;
        let mut http = top.section("http_server_config")?;
        let accounts = top.section("basic_auth_users")?;
        top.finish()?;

        let headers = headers(http.section("headers")?)?;
        // It only permits HTTP/2, and every client falls back to HTTP/1.1.
        http.flag("http2")?;
        http.finish()?;
        Ok(Self { tls: Tls::parse(tls, inputs)?, users: users(accounts)?, headers })
    }

    /// What stands between a stranger and the metrics.
    pub fn protections(&self) -> Vec<&'static str> {
        let tls = self.tls.as_ref();
        let all = [
            ("TLS", tls.is_some()),
            ("client certificates", tls.is_some_and(|tls| tls.requires_certificate)),
            ("allowed client names", tls.is_some_and(|tls| tls.allowed_names.is_some())),
            ("passwords", !self.users.is_empty()),
        ];
        all.into_iter().filter_map(|(name, applies)| applies.then_some(name)).collect()
    }
}

fn users(mut section: Section) -> Result<Users, String> {
    let complaint = "it must be a bcrypt hash, as `htpasswd -nB` prints after the colon";
    let names = section.keys();
    let user = |name: String| match section.text(&name)? {
        Some(hash) if is_hash(hash.trim()) => Ok((name, hash.trim().to_owned())),
        _ => Err(section.error(&name, complaint)),
    };
    names.into_iter().map(user).collect()
}

fn headers(mut section: Section) -> Result<Vec<(HeaderName, HeaderValue)>, String> {
    let mut headers = Vec::new();
    for (name, values) in HEADERS {
        let Some(value) = section.text(name)? else { continue };
        if !values.is_empty() && !values.contains(&value.as_str()) {
            return Err(section.error(name, format_args!("it must be {}", values.join(" or "))));
        }
        let value = value.trim().parse().map_err(|_| section.error(name, "it must be one line"))?;
        headers.push((name.parse().expect("the table holds valid names"), value));
    }
    section.finish()?;
    Ok(headers)
}
