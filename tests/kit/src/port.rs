use std::fs::File;
use std::net::{SocketAddr, TcpListener};
use std::ops::Range;

/// Below the ephemeral ports, so that no outgoing connection takes one while its server restarts.
const PORTS: Range<u16> = 20_000..32_000;

/// A loopback port that no other test takes while this value lives. For servers that restart or cannot bind port 0.
pub struct Port {
    number: u16,
    _lock: File,
}

impl Port {
    pub fn reserve() -> Self {
        PORTS.into_iter().find_map(Self::claim).expect("a free port")
    }

    /// Two ports that are this far apart.
    pub(crate) fn reserve_two(distance: u16) -> (Self, Self) {
        let claim_both = |number| Some((Self::claim(number)?, Self::claim(number + distance)?));
        (PORTS.start..PORTS.end - distance).find_map(claim_both).expect("two free ports")
    }

    fn claim(number: u16) -> Option<Self> {
        let locks = std::env::temp_dir().join(format!("turnhall-ports-{}", rustix::process::getuid().as_raw()));
        std::fs::create_dir_all(&locks).unwrap();
        let lock = File::create(locks.join(number.to_string())).ok()?;
        lock.try_lock().ok()?;
        TcpListener::bind(("127.0.0.1", number)).ok()?;
        Some(Self { number, _lock: lock })
    }

    pub fn number(&self) -> u16 {
        self.number
    }

    pub fn address(&self) -> SocketAddr {
        ([127, 0, 0, 1], self.number).into()
    }
}
