//! Listening addresses, written as for node_exporter.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;
use std::{fmt, io};

use rustix::net::sockopt::set_ipv6_v6only;
use tokio::net::{TcpListener, TcpSocket};

/// Clients wait here while we are at our limit of connections.
const BACKLOG: u32 = 4096;

/// `:PORT` for every interface, or `HOST:PORT`.
#[derive(Debug, Clone, PartialEq)]
pub struct ListenAddress {
    host: String,
    port: u16,
}

impl FromStr for ListenAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (host, port) = text.trim().rsplit_once(':').ok_or("write it as :PORT or HOST:PORT")?;
        let port = port.parse().map_err(|_| "the port must be a number up to 65535")?;
        if host.contains(':') && !host.starts_with('[') {
            return Err("put an IPv6 address in brackets, as in [::1]:19315");
        }
        Ok(Self { host: host.to_owned(), port })
    }
}

impl fmt::Display for ListenAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}

pub fn bind(address: &ListenAddress) -> io::Result<TcpListener> {
    if address.host.is_empty() {
        // Clusters often boot with IPv6 switched off.
        let Ok(socket) = TcpSocket::new_v6() else {
            return listen(TcpSocket::new_v4()?, (Ipv4Addr::UNSPECIFIED, address.port).into());
        };
        set_ipv6_v6only(&socket, false)?;
        return listen(socket, (Ipv6Addr::UNSPECIFIED, address.port).into());
    }
    let resolved = address.to_string().to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6);
    let resolved = resolved.ok_or(io::ErrorKind::AddrNotAvailable)?;
    listen(if resolved.is_ipv6() { TcpSocket::new_v6()? } else { TcpSocket::new_v4()? }, resolved)
}

fn listen(socket: TcpSocket, address: SocketAddr) -> io::Result<TcpListener> {
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}
