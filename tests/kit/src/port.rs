use std::net::SocketAddr;

use tokio::net::TcpSocket;

/// A loopback port that the system picked, and gives to nobody else while this value lives. For servers that restart
/// or cannot bind port 0.
///
/// It is held by a socket that never listens. Linux lets a server listen beside it if both set `SO_REUSEADDR`, as
/// servers do. While none listens, connections are refused.
pub struct Port(TcpSocket);

impl Port {
    pub fn reserve() -> Self {
        Self::hold(0).expect("a free port")
    }

    /// A port, and the one that is `distance` above it. For a server that derives a second port from its first.
    pub(crate) fn reserve_two(distance: u16) -> (Self, Self) {
        let with_second = |first: Self| Self::hold(first.number().checked_add(distance)?).map(|second| (first, second));
        (0..1000).find_map(|_| with_second(Self::reserve())).expect("two free ports")
    }

    fn hold(number: u16) -> Option<Self> {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], number).into()).ok()?;
        // Only after binding, so that binding fails if another test holds the port.
        socket.set_reuseaddr(true).unwrap();
        Some(Self(socket))
    }

    pub fn number(&self) -> u16 {
        self.address().port()
    }

    pub fn address(&self) -> SocketAddr {
        self.0.local_addr().unwrap()
    }
}

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use super::*;

    #[test]
    fn a_port_stays_reserved_while_its_server_starts_and_stops() {
        let port = Port::reserve();
        for _ in 0..2 {
            assert!(Port::hold(port.number()).is_none());
            assert!(TcpStream::connect(port.address()).is_err());
            let _server = TcpListener::bind(port.address()).unwrap();
            TcpStream::connect(port.address()).unwrap();
        }
    }
}
