//! Narrows the TLS versions, cipher suites and curves to those that the file allows.
//!
//! It uses Go's names. A list may also allow what we never offer, such as TLS 1.0 or CBC.

use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::version::{TLS12, TLS13};
use tokio_rustls::rustls::{SupportedCipherSuite, SupportedProtocolVersion};

use super::format::{TlsConfig, choice, shown};

const VERSIONS: [(&str, u8); 4] = [("TLS10", 10), ("TLS11", 11), ("TLS12", 12), ("TLS13", 13)];

pub fn versions(config: &TlsConfig) -> Result<Vec<&'static SupportedProtocolVersion>, String> {
    let oldest = choice("min_version", &config.min_version, &VERSIONS)?.unwrap_or(12);
    let newest = choice("max_version", &config.max_version, &VERSIONS)?.unwrap_or(13);
    let allowed = |(number, version)| (oldest..=newest).contains(&number).then_some(version);
    let versions: Vec<_> = [(13, &TLS13), (12, &TLS12)].into_iter().filter_map(allowed).collect();
    if versions.is_empty() {
        return Err("max_version: it must be at least TLS12 and min_version".to_owned());
    }
    Ok(versions)
}

pub fn provider(config: &TlsConfig) -> Result<CryptoProvider, String> {
    #[expect(deprecated, reason = "ring lacks post-quantum algorithms, but is the small provider")]
    let mut provider = ring::default_provider();

    // As in Go, the list has no say over the suites of TLS 1.3.
    let (modern, older): (Vec<_>, Vec<_>) =
        provider.cipher_suites.into_iter().partition(|suite| suite.tls13().is_some());
    let named = |suite: SupportedCipherSuite| (suite.suite().as_str().unwrap_or_default(), suite);
    let older: Vec<_> = older.into_iter().map(named).collect();
    let never_offered = |name: &str| {
        ["TLS_RSA_WITH_", "TLS_AES_", "TLS_CHACHA20_"].iter().any(|start| name.starts_with(start))
            || name.starts_with("TLS_ECDHE_") && name.contains("_CBC_SHA")
    };
    provider.cipher_suites =
        [modern, narrow("cipher_suites", &config.cipher_suites, &older, never_offered)?].concat();

    let curves = [
        ("X25519", ring::kx_group::X25519),
        ("CurveP256", ring::kx_group::SECP256R1),
        ("CurveP384", ring::kx_group::SECP384R1),
    ];
    provider.kx_groups = narrow("curve_preferences", &config.curve_preferences, &curves, |name| {
        name == "CurveP521"
    })?;
    Ok(provider)
}

/// Those of `offered` that the list under `key` names, in its order. Without a list, all of them.
fn narrow<T: Copy>(
    key: &str,
    names: &Option<Vec<String>>,
    offered: &[(&str, T)],
    never_offered: impl Fn(&str) -> bool,
) -> Result<Vec<T>, String> {
    let Some(names) = names.as_ref().filter(|names| !names.is_empty()) else {
        return Ok(offered.iter().map(|(_, item)| *item).collect());
    };
    let mut chosen = Vec::new();
    for name in names.iter().filter(|name| !never_offered(name)) {
        let item = offered.iter().find(|(known, _)| known == name);
        let unknown = || format!("{key}: {} is unknown", shown(name));
        chosen.push(item.ok_or_else(unknown)?.1);
    }
    if chosen.is_empty() {
        let names: Vec<_> = offered.iter().map(|(name, _)| *name).collect();
        return Err(format!("{key}: it must include one of {}", names.join(", ")));
    }
    Ok(chosen)
}
