//! What an operator decides about the public port.

mod origins;
mod proxies;
mod tls;

use std::time::Duration;

pub use self::origins::Origins;
pub use self::proxies::Proxies;
pub use self::tls::{Tls, TlsError};
use crate::{RateLimits, Switch};

#[derive(Clone)]
pub struct Settings {
    pub rate_limits: RateLimits,
    pub trusted_proxies: Proxies,
    pub origins: Origins,
    pub switched_off: Vec<Switch>,
    pub tls: Option<Tls>,
    pub connections: Most,
    pub streams: Most,
    /// For a new connection's TLS handshake, and again for the head of its first request.
    pub handshake_timeout: Duration,
    /// For every other wait on a client: for its next request, for a body, or for it to read a reply.
    pub client_timeout: Duration,
}

/// How much of something may be held at once.
#[derive(Clone, Copy)]
pub struct Most {
    pub in_all: usize,
    pub per_address: usize,
    pub per_player: usize,
}

impl Most {
    /// For what is held before anyone is known as a player.
    pub const fn new(in_all: usize, per_address: usize) -> Self {
        Self { in_all, per_address, per_player: usize::MAX }
    }
}
