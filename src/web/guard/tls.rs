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
use super::files::Files;
use super::format::{Text, TlsConfig, choice, given};

const NEEDS_CLIENT_AUTH: &str = "it needs `client_auth_type: RequireAndVerifyClientCert`";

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
    /// An error begins with its key.
    pub fn new(section: &TlsConfig, files: &mut Files) -> Result<Self, String> {
        let auth = choice("client_auth_type", &section.client_auth_type, &CLIENT_AUTH_TYPES)?;
        let auth = auth.unwrap_or(ClientAuth::None);
        let allowed_names = allowed_names(section, auth)?;
        let provider = Arc::new(algorithms::provider(section)?);
        let versions = algorithms::versions(section)?;
        let chain = Pem::read("cert", &section.cert, &section.cert_file, files)?;
        let key = Pem::read("key", &section.key, &section.key_file, files)?;
        let authorities =
            Pem::read("client_ca", &section.client_ca, &section.client_ca_file, files)?;

        let chain = chain.ok_or("cert_file: it is missing")?;
        let key = key.ok_or("key_file: it is missing")?;
        let verifier = client_verifier(auth, authorities, &provider)?;
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_protocol_versions(&versions)
            .map_err(|error| format!("cipher_suites: {error}"))?
            .with_client_cert_verifier(verifier)
            .with_single_cert(chain.certificates()?, key.private_key()?)
            .map_err(|error| match error {
                Error::InconsistentKeys(_) => key.error("it is another certificate's"),
                Error::InvalidCertificate(_) => {
                    chain.error("it must be an X.509 certificate of version 3")
                }
                _ => key.error("it must be RSA 2048 to 4096, P-256, P-384 or Ed25519"),
            })?;
        config.ignore_client_order = section.prefer_server_cipher_suites.unwrap_or(true);
        // Scrapers keep their connection, so remembering sessions would only take memory.
        config.session_storage = Arc::new(NoServerSessionStorage {});
        config.send_tls13_tickets = 0;
        let requires_certificate = auth == ClientAuth::Required || allowed_names.is_some();
        Ok(Self { acceptor: Arc::new(config).into(), requires_certificate, allowed_names })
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
    fn read(
        inline: &str,
        text: &Text,
        file: &Text,
        files: &mut Files,
    ) -> Result<Option<Self>, String> {
        let key = format!("{inline}_file");
        match (given(text), given(file)) {
            (None, None) => Ok(None),
            (Some(text), None) => Ok(Some(Self { key: inline.to_owned(), text: text.into() })),
            (Some(_), Some(_)) => Err(format!("{key}: {inline} is set too")),
            // The error of a file names its path, which here would be the key itself.
            (None, Some(path)) if path.contains("-----") || path.contains('\n') => {
                Err(format!("{key}: it must be a path; PEM goes under {inline}"))
            }
            (None, Some(path)) => {
                let text = files.read_named(path).map_err(|error| format!("{key}: {error}"))?;
                Ok(Some(Self { key, text }))
            }
        }
    }

    fn certificates(&self) -> Result<Vec<CertificateDer<'static>>, String> {
        let all: Option<Vec<_>> =
            CertificateDer::pem_slice_iter(&self.text).map(Result::ok).collect();
        all.filter(|all| !all.is_empty()).ok_or(self.error("it must hold certificates in PEM"))
    }

    /// Drops the parser's error, which may quote the key.
    fn private_key(&self) -> Result<PrivateKeyDer<'static>, String> {
        PrivateKeyDer::from_pem_slice(&self.text)
            .map_err(|_| self.error("it must hold an unencrypted private key in PEM"))
    }

    fn error(&self, complaint: &str) -> String {
        format!("{}: {complaint}", self.key)
    }
}

fn client_verifier(
    auth: ClientAuth,
    authorities: Option<Pem>,
    provider: &Arc<CryptoProvider>,
) -> Result<Arc<dyn ClientCertVerifier>, String> {
    let authorities = match (auth, authorities) {
        (ClientAuth::None, None) => return Ok(WebPkiClientVerifier::no_client_auth()),
        (ClientAuth::None, Some(pem)) => return Err(pem.error(NEEDS_CLIENT_AUTH)),
        (_, None) => return Err("client_ca_file: client_auth_type needs it".to_owned()),
        (_, Some(pem)) => pem,
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(authorities.certificates()?);
    let mut verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone());
    if auth == ClientAuth::IfGiven {
        verifier = verifier.allow_unauthenticated();
    }
    verifier.build().map_err(|_| authorities.error("it holds no valid certificate"))
}

fn allowed_names(section: &TlsConfig, auth: ClientAuth) -> Result<Option<Vec<String>>, String> {
    let Some(names) = &section.client_allowed_sans else { return Ok(None) };
    let complaint = if auth == ClientAuth::None {
        NEEDS_CLIENT_AUTH
    } else if names.is_empty() {
        "an empty list would refuse every client"
    } else if names.iter().any(|name| name.contains('@') && !name.contains(':')) {
        "e-mail addresses are not supported"
    } else {
        return Ok(Some(names.clone()));
    };
    Err(format!("client_allowed_sans: {complaint}"))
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
