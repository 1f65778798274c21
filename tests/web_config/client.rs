//! A client that shows what an HTTP library would hide: connections, and what TLS agreed on.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rustix::net::{AddressFamily, SocketType};
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use crate::authority::{Authority, Identity};
use crate::site::PATIENCE;

pub struct Client {
    server: SocketAddr,
    own_address: Ipv4Addr,
    authority: Option<String>,
    identity: Option<Identity>,
    headers: String,
}

pub struct Session {
    stream: BufReader<Box<dyn Stream>>,
    request: String,
    /// The version, cipher suite and curve.
    pub agreed: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
}

trait Stream: Read + Write {}

impl<T: Read + Write> Stream for T {}

impl Client {
    pub fn new(server: SocketAddr) -> Self {
        let own_address = Ipv4Addr::LOCALHOST;
        Self { server, own_address, authority: None, identity: None, headers: String::new() }
    }

    pub fn trusting(self, authority: &Authority) -> Self {
        Self { authority: Some(authority.certificate()), ..self }
    }

    pub fn showing(self, identity: Identity) -> Self {
        Self { identity: Some(identity), ..self }
    }

    pub fn authorized_by(self, value: &str) -> Self {
        Self { headers: format!("Authorization: {value}\r\n"), ..self }
    }

    pub fn logging_in(self, user: &str, password: &str) -> Self {
        self.authorized_by(&format!("Basic {}", STANDARD.encode(format!("{user}:{password}"))))
    }

    pub fn on_another_address(self) -> Self {
        Self { own_address: Ipv4Addr::new(127, 0, 0, 2), ..self }
    }

    /// The status of one scrape, or `None` if TLS refuses it.
    pub fn status(&self) -> Option<u16> {
        self.connect().and_then(|mut session| session.scrape()).ok().map(|reply| reply.status)
    }

    pub fn connect(&self) -> io::Result<Session> {
        let socket = rustix::net::socket(AddressFamily::INET, SocketType::STREAM, None)?;
        rustix::net::bind(&socket, &SocketAddr::from((self.own_address, 0)))?;
        rustix::net::connect(&socket, &self.server)?;
        let mut socket = TcpStream::from(socket);
        socket.set_read_timeout(Some(PATIENCE))?;
        let (stream, agreed): (Box<dyn Stream>, _) = match &self.authority {
            None => (Box::new(socket), String::new()),
            Some(authority) => {
                let mut tls = self.tls(authority);
                tls.complete_io(&mut socket)?;
                let (suite, curve) =
                    (tls.negotiated_cipher_suite(), tls.negotiated_key_exchange_group());
                let agreed = format!("{:?} {suite:?} {curve:?}", tls.protocol_version());
                (Box::new(StreamOwned::new(tls, socket)), agreed)
            }
        };
        let request = format!("GET /metrics HTTP/1.1\r\nHost: node\r\n{}\r\n", self.headers);
        Ok(Session { stream: BufReader::new(stream), request, agreed })
    }

    fn tls(&self, authority: &str) -> ClientConnection {
        let certificate = |pem: &str| CertificateDer::from_pem_slice(pem.as_bytes()).unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(certificate(authority)).unwrap();
        #[expect(deprecated, reason = "the exporter's own provider")]
        let config = ClientConfig::builder_with_provider(ring::default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots);
        let config = match &self.identity {
            None => config.with_no_client_auth(),
            Some(own) => {
                let key = PrivateKeyDer::from_pem_slice(own.key.as_bytes()).unwrap();
                config.with_client_auth_cert(vec![certificate(&own.certificate)], key).unwrap()
            }
        };
        ClientConnection::new(Arc::new(config), self.server.ip().into()).unwrap()
    }
}

impl Session {
    pub fn send(&mut self) -> io::Result<()> {
        self.stream.get_mut().write_all(self.request.as_bytes())
    }

    /// Fails the test unless the metrics come with status 200, and only with that.
    pub fn scrape(&mut self) -> io::Result<Reply> {
        self.send()?;
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if self.stream.read_line(&mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.unwrap().parse().unwrap()];
        self.stream.read_exact(&mut body)?;
        let status = head.split(' ').nth(1).unwrap().parse().unwrap();
        let has_metrics = String::from_utf8(body).unwrap().contains("omnipath_port_link_quality");
        assert_eq!(has_metrics, status == 200, "{head}");
        Ok(Reply { status, head })
    }
}
