//! The section `tls_server_config`, and the handshake that it asks for.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;

use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::CryptoProvider;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use tokio_rustls::rustls::server::danger::ClientCertVerifier;
use tokio_rustls::rustls::server::{NoServerSessionStorage, WebPkiClientVerifier};
use tokio_rustls::rustls::{Error, RootCertStore, ServerConfig};
use tokio_rustls::server::TlsStream;
use webpki::EndEntityCert;

use super::algorithms;
use super::config::Inputs;
use super::section::Section;

/// Go's other types take any certificate unchecked, which protects nothing.
const CLIENT_AUTH_TYPES: [(&str, ClientAuth); 3] = [
    ("NoClientCert", ClientAuth::None),
    ("VerifyClientCertIfGiven", ClientAuth::IfGiven),
    ("RequireAndVerifyClientCert", ClientAuth::Required),
];

#[derive(Clone, Copy, PartialEq)]
enum ClientAuth {
    None,
    IfGiven,
    Required,
}

pub struct Tls {
    acceptor: TlsAcceptor,
    pub requires_certificate: bool,
    pub allowed_names: Option<Vec<String>>,
}

/// Certificates or a key, and the key of the section that gave them.
struct Pem {
    key: String,
    text: Vec<u8>,
}

impl Tls {
    pub fn parse(mut section: Section, inputs: &mut Inputs) -> Result<Option<Self>, String> {
        let is_wanted = !section.is_empty();
        let chain = Pem::take(&mut section, "cert", inputs)?;
        let key = Pem::take(&mut section, "key", inputs)?;
        let authorities = Pem::take(&mut section, "client_ca", inputs)?;
        let auth = section.choice("client_auth_type", &CLIENT_AUTH_TYPES)?;
        let auth = auth.unwrap_or(ClientAuth::None);
        let allowed_names = allowed_names(&mut section, auth)?;
        let provider = Arc::new(algorithms::provider(&mut section)?);
        let versions = algorithms::versions(&mut section)?;
        let prefers_own_order = section.flag("prefer_server_cipher_suites")?;
        section.finish()?;
        if !is_wanted {
            return Ok(None);
        }

        let chain = chain.ok_or_else(|| section.error("cert_file", "it is missing"))?;
        let key = key.ok_or_else(|| section.error("key_file", "it is missing"))?;
        let verifier = client_verifier(&section, auth, authorities, &provider)?;
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_protocol_versions(&versions)
            .map_err(|error| section.error("cipher_suites", error))?
            .with_client_cert_verifier(verifier)
            .with_single_cert(chain.certificates(&section)?, key.private_key(&section)?)
            .map_err(|error| match error {
                Error::InconsistentKeys(_) => {
                    section.error(&key.key, "it is another certificate's")
                }
                Error::InvalidCertificate(_) => {
                    section.error(&chain.key, "it must be an X.509 certificate of version 3")
                }
                _ => {
                    section.error(&key.key, "it must be RSA 2048 to 4096, P-256, P-384 or Ed25519")
                }
            })?;
        config.ignore_client_order = prefers_own_order.unwrap_or(true);
        // Scrapers keep their connection, so remembering sessions would only take memory.
        config.session_storage = Arc::new(NoServerSessionStorage {});
        config.send_tls13_tickets = 0;
        let requires_certificate = auth == ClientAuth::Required || allowed_names.is_some();
        Ok(Some(Self { acceptor: Arc::new(config).into(), requires_certificate, allowed_names }))
    }

    /// A client that is refused gives an error of kind `InvalidData`.
    pub async fn accept(&self, stream: TcpStream) -> io::Result<TlsStream<TcpStream>> {
        let stream = self.acceptor.accept(stream).await?;
        let certificate = stream.get_ref().1.peer_certificates().and_then(<[_]>::first);
        let is_named = |name: &String| certificate.is_some_and(|it| has_name(it, name));
        if self.allowed_names.as_ref().is_some_and(|names| !names.iter().any(is_named)) {
            let reason = "the client has none of the names in client_allowed_sans";
            return Err(io::Error::new(io::ErrorKind::InvalidData, reason));
        }
        Ok(stream)
    }
}

impl Pem {
    /// Takes the text under `inline`, or the file that the same key with `_file` names.
    fn take(
        section: &mut Section,
        inline: &str,
        inputs: &mut Inputs,
    ) -> Result<Option<Self>, String> {
        let key = format!("{inline}_file");
        match (section.text(inline)?, section.text(&key)?) {
            (None, None) => Ok(None),
            (Some(text), None) => Ok(Some(Self { key: inline.to_owned(), text: text.into() })),
            (Some(_), Some(_)) => Err(section.error(&key, format_args!("{inline} is set too"))),
            // The error of a file names its path, which here would be the key itself.
            (None, Some(path)) if path.contains("-----") || path.contains('\n') => {
                Err(section.error(&key, format_args!("it must be a path; PEM goes under {inline}")))
            }
            (None, Some(path)) => {
                let text = inputs.read_named(&path).map_err(|error| section.error(&key, error))?;
                Ok(Some(Self { key, text }))
            }
        }
    }

    fn certificates(&self, section: &Section) -> Result<Vec<CertificateDer<'static>>, String> {
        let all: Option<Vec<_>> =
            CertificateDer::pem_slice_iter(&self.text).map(Result::ok).collect();
        let all = all.filter(|all| !all.is_empty());
        all.ok_or_else(|| section.error(&self.key, "it must hold certificates in PEM"))
    }

    /// Drops the parser's error, which may quote the key.
    fn private_key(&self, section: &Section) -> Result<PrivateKeyDer<'static>, String> {
        PrivateKeyDer::from_pem_slice(&self.text)
            .map_err(|_| section.error(&self.key, "it must hold an unencrypted private key in PEM"))
    }
}

fn client_verifier(
    section: &Section,
    auth: ClientAuth,
    authorities: Option<Pem>,
    provider: &Arc<CryptoProvider>,
) -> Result<Arc<dyn ClientCertVerifier>, String> {
    let authorities = match (auth, authorities) {
        (ClientAuth::None, None) => return Ok(WebPkiClientVerifier::no_client_auth()),
        (ClientAuth::None, Some(pem)) => return Err(needs_client_auth(section, &pem.key)),
        (_, None) => return Err(section.error("client_ca_file", "client_auth_type needs it")),
        (_, Some(pem)) => pem,
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(authorities.certificates(section)?);
    let mut verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone());
    if auth == ClientAuth::IfGiven {
        verifier = verifier.allow_unauthenticated();
    }
    verifier.build().map_err(|_| section.error(&authorities.key, "it holds no valid certificate"))
}

fn allowed_names(section: &mut Section, auth: ClientAuth) -> Result<Option<Vec<String>>, String> {
    let key = "client_allowed_sans";
    let Some(names) = section.list(key)? else { return Ok(None) };
    if auth == ClientAuth::None {
        Err(needs_client_auth(section, key))
    } else if names.is_empty() {
        Err(section.error(key, "an empty list would refuse every client"))
    } else if names.iter().any(|name| name.contains('@') && !name.contains(':')) {
        Err(section.error(key, "e-mail addresses are not supported"))
    } else {
        Ok(Some(names))
    }
}

fn needs_client_auth(section: &Section, key: &str) -> String {
    section.error(key, "it needs `client_auth_type: RequireAndVerifyClientCert`")
}

/// Matches exactly, as Go does: a wildcard in the certificate is only a character.
fn has_name(certificate: &CertificateDer, name: &str) -> bool {
    EndEntityCert::try_from(certificate).is_ok_and(|certificate| match name.parse::<IpAddr>() {
        Ok(address) => {
            certificate.verify_is_valid_for_subject_name(&ServerName::from(address)).is_ok()
        }
        Err(_) => {
            certificate.valid_dns_names().chain(certificate.valid_uri_names()).any(|it| it == name)
        }
    })
}
