//! The flags of the public port.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use turnhall_gateway::{Most, Origins, Proxies, RateLimits, Settings, Switch, Tls, TlsError};

use super::{DAY, time};
use crate::StartError;

#[derive(Args, Clone)]
pub struct Gateway {
    /// `default`, changes such as chat=5/10s,import=off, or `off`, which also lifts the caps for one address
    #[arg(long, env = "TURNHALL_RATE_LIMITS", default_value = "default", value_name = "LIMITS")]
    rate_limits: RateLimits,
    /// The addresses or ranges, separated by commas, whose X-Forwarded-For is believed [default: none]
    #[arg(long, env = "TURNHALL_TRUSTED_PROXIES", value_name = "RANGES")]
    trusted_proxies: Option<Proxies>,
    /// The origins, separated by commas, whose pages may call
    #[arg(long, env = "TURNHALL_CORS_ORIGINS", default_value = "any", value_name = "ORIGINS")]
    cors_origins: Origins,
    /// The kinds of sign-in that exist, separated by commas
    #[arg(
        long,
        env = "TURNHALL_SIGN_INS",
        default_value = "guest,password,external",
        value_delimiter = ',',
        value_name = "KINDS"
    )]
    sign_ins: Vec<SignIn>,
    /// What players may create themselves, separated by commas, or `none`
    #[arg(
        long,
        env = "TURNHALL_PLAYERS_MAY_CREATE",
        default_value = "games,tournaments,imports",
        value_delimiter = ',',
        value_name = "KINDS"
    )]
    players_may_create: Vec<Creation>,
    /// Whether to serve the bundled site
    #[arg(long, env = "TURNHALL_SITE", default_value = "on", value_name = "SWITCH")]
    site: Site,
    /// Serve TLS with this PEM certificate chain
    #[arg(long, env = "TURNHALL_TLS_CERT", value_name = "FILE")]
    tls_cert: Option<PathBuf>,
    /// The certificate's PEM private key
    #[arg(long, env = "TURNHALL_TLS_KEY", hide_env_values = true, value_name = "FILE")]
    tls_key: Option<PathBuf>,
    /// The most connections to one gateway
    #[arg(long, env = "TURNHALL_MAX_CONNECTIONS", default_value = "50000", value_name = "COUNT")]
    max_connections: NonZeroUsize,
    /// The most of them from one address that is not a trusted proxy
    #[arg(long, env = "TURNHALL_MAX_CONNECTIONS_PER_ADDRESS", default_value = "1000", value_name = "COUNT")]
    max_connections_per_address: NonZeroUsize,
    /// The most open streams on one gateway
    #[arg(long, env = "TURNHALL_MAX_STREAMS", default_value = "200000", value_name = "COUNT")]
    max_streams: NonZeroUsize,
    /// The most of them from one address
    #[arg(long, env = "TURNHALL_MAX_STREAMS_PER_ADDRESS", default_value = "4000", value_name = "COUNT")]
    max_streams_per_address: NonZeroUsize,
    /// The most of them of one player
    #[arg(long, env = "TURNHALL_MAX_STREAMS_PER_PLAYER", default_value = "500", value_name = "COUNT")]
    max_streams_per_player: NonZeroUsize,
    /// How long a new connection gets for its TLS handshake, and again for the head of its first request
    #[arg(long, env = "TURNHALL_HANDSHAKE_TIMEOUT", default_value = "10s", value_parser = time(0, DAY), value_name = "TIME")]
    handshake_timeout: Duration,
    /// How long a client may stay idle, take over a request's body, or leave a reply unread
    #[arg(long, env = "TURNHALL_CLIENT_TIMEOUT", default_value = "60s", value_parser = time(0, DAY), value_name = "TIME")]
    client_timeout: Duration,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SignIn {
    Guest,
    Password,
    External,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Creation {
    Games,
    Tournaments,
    Imports,
    None,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Site {
    On,
    Off,
}

impl Gateway {
    pub fn has_site(&self) -> bool {
        self.site == Site::On
    }

    fn switched_off(&self) -> Vec<Switch> {
        let (has, may) = (|kind| self.sign_ins.contains(&kind), |kind| self.players_may_create.contains(&kind));
        let switches = [
            (Switch::Guests, has(SignIn::Guest)),
            (Switch::Passwords, has(SignIn::Password)),
            (Switch::ExternalSessions, has(SignIn::External)),
            (Switch::Games, may(Creation::Games)),
            (Switch::Rematches, may(Creation::Games)),
            (Switch::SeatedImports, may(Creation::Games)),
            (Switch::Tournaments, may(Creation::Tournaments)),
            (Switch::Imports, may(Creation::Imports)),
        ];
        switches.into_iter().filter(|(_, is_on)| !is_on).map(|(switch, _)| switch).collect()
    }

    pub fn has_tls(&self) -> bool {
        self.tls_cert.is_some()
    }

    /// Reads the certificate and its key, if there are any.
    pub fn load(&self) -> Result<Settings, StartError> {
        let tls = match (&self.tls_cert, &self.tls_key) {
            (None, None) => None,
            (Some(_), None) => return Err(StartError::flag("tls-key", "is needed with --tls-cert")),
            (None, Some(_)) => return Err(StartError::flag("tls-cert", "is needed with --tls-key")),
            (Some(certificate), Some(key)) => Some(Tls::load(certificate, key).map_err(|error| match error {
                TlsError::Certificate(problem) => StartError::flag("tls-cert", problem),
                TlsError::Key(problem) => StartError::flag("tls-key", problem),
            })?),
        };
        Ok(Settings {
            rate_limits: self.rate_limits.clone(),
            trusted_proxies: self.trusted_proxies.clone().unwrap_or_default(),
            origins: self.cors_origins.clone(),
            switched_off: self.switched_off(),
            tls,
            connections: Most::new(self.max_connections.get(), self.max_connections_per_address.get()),
            streams: Most {
                in_all: self.max_streams.get(),
                per_address: self.max_streams_per_address.get(),
                per_player: self.max_streams_per_player.get(),
            },
            handshake_timeout: self.handshake_timeout,
            client_timeout: self.client_timeout,
        })
    }
}
