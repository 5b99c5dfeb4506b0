//! The flags of `turnhall serve`. Each is also a `TURNHALL_*` variable.
//!
//! Whatever may hold a secret is taken as plain text and checked later, because clap quotes a value that it refuses.
//! It would refuse a key that begins with a hyphen, too. Any URL may hold a password.

mod gateway;
mod monitoring;
mod role;
mod sign_in;

use std::net::SocketAddr;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
pub use role::Role;
use turnhall_runtime::rpc::Service;

#[derive(Args, Clone)]
pub struct Settings {
    /// The address to serve on
    #[arg(long, env = "TURNHALL_LISTEN", default_value = "127.0.0.1:8080", value_name = "ADDRESS")]
    pub listen: SocketAddr,
    /// The folder for the database and the secret of a server that runs alone
    #[arg(long, env = "TURNHALL_DATA_DIR", default_value = "turnhall-data", value_name = "FOLDER")]
    pub data_dir: PathBuf,
    /// How long calls in flight get to finish at shutdown
    #[arg(long, env = "TURNHALL_SHUTDOWN_GRACE", default_value = "10s", value_parser = time(0, 600), value_name = "TIME")]
    pub shutdown_grace: Duration,
    /// How long games and tournaments are kept after their end: `off`, or a time from 2d, such as 365d
    #[arg(long, env = "TURNHALL_RETENTION", default_value = "off", value_parser = retention, value_name = "TIME")]
    pub retention: Retention,
    /// How long the feed keeps an event: a time from 1h, or `off` for no feed and no webhooks
    #[arg(long, env = "TURNHALL_EVENT_RETENTION", default_value = "7d", value_parser = event_retention, value_name = "TIME")]
    pub event_retention: Retention,
    /// How much each player may store, in millions of bytes, or `off`
    #[arg(long, env = "TURNHALL_STORAGE_QUOTA", default_value = "250", value_parser = quota, value_name = "MB")]
    pub storage_quota: Quota,
    /// A folder of scripts to publish at the start: each *.js, and each subfolder that has a rules.js
    #[arg(long, env = "TURNHALL_GAMES", value_name = "FOLDER")]
    pub games: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Gateway")]
    pub gateway: gateway::Gateway,
    #[command(flatten, next_help_heading = "Cluster")]
    pub cluster: Cluster,
    #[command(flatten, next_help_heading = "Keys and sessions")]
    pub keys: Keys,
    #[command(flatten, next_help_heading = "Mail and OpenID")]
    pub sign_in: sign_in::SignIn,
    #[command(flatten, next_help_heading = "Play")]
    pub play: Play,
    #[command(flatten, next_help_heading = "Monitoring")]
    pub monitoring: monitoring::Monitoring,
}

#[derive(Args, Clone)]
pub struct Cluster {
    /// The services to run in this process, separated by commas [default: all]
    #[arg(long, env = "TURNHALL_ROLES", value_delimiter = ',')]
    pub roles: Vec<Role>,
    /// PostgreSQL, as postgres://USER:PASSWORD@HOST/DATABASE
    #[arg(long, env = "TURNHALL_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    pub database_url: Option<String>,
    /// The most connections that this process makes to PostgreSQL
    #[arg(long, env = "TURNHALL_DATABASE_CONNECTIONS", default_value = "8", value_name = "COUNT")]
    pub database_connections: NonZeroU32,
    /// Redis, Redis Cluster or Valkey, as redis://HOST, rediss://HOST or redis+sentinel://HOST,HOST/MASTER
    #[arg(long, env = "TURNHALL_REDIS_URL", hide_env_values = true, value_name = "URL")]
    pub redis_url: Option<String>,
    /// Where accounts runs: URLs separated by commas, each of which may have many addresses
    #[arg(long, env = "TURNHALL_ACCOUNTS_URL", hide_env_values = true, value_name = "URLS")]
    pub accounts_url: Option<String>,
    /// Where matchmaking runs
    #[arg(long, env = "TURNHALL_MATCHMAKING_URL", hide_env_values = true, value_name = "URLS")]
    pub matchmaking_url: Option<String>,
    /// Where the game engine runs
    #[arg(long, env = "TURNHALL_GAME_ENGINE_URL", hide_env_values = true, value_name = "URLS")]
    pub game_engine_url: Option<String>,
    /// Where the AI workers run
    #[arg(long, env = "TURNHALL_AI_WORKER_URL", hide_env_values = true, value_name = "URLS")]
    pub ai_worker_url: Option<String>,
    /// Where the tournament service runs
    #[arg(long, env = "TURNHALL_TOURNAMENT_URL", hide_env_values = true, value_name = "URLS")]
    pub tournament_url: Option<String>,
    /// A private address on which other processes can call the services that share this one with the gateway
    #[arg(long, env = "TURNHALL_INTERNAL_LISTEN", value_name = "ADDRESS")]
    pub internal_listen: Option<SocketAddr>,
}

#[derive(Args, Clone)]
pub struct Keys {
    /// At least 32 characters, from which each key that is not given derives [default: kept in the data folder]
    #[arg(long, env = "TURNHALL_SECRET", hide_env_values = true, allow_hyphen_values = true, value_name = "TEXT")]
    pub secret: Option<String>,
    /// Signs players' tokens. Only accounts needs it
    #[arg(
        long,
        env = "TURNHALL_TOKEN_SIGNING_KEY",
        hide_env_values = true,
        allow_hyphen_values = true,
        value_name = "TEXT"
    )]
    pub token_signing_key: Option<String>,
    /// Check players' tokens, separated by commas. Accounts logs its own at start
    #[arg(
        long,
        env = "TURNHALL_TOKEN_PUBLIC_KEYS",
        hide_env_values = true,
        value_name = "KEYS",
        allow_hyphen_values = true
    )]
    pub token_public_keys: Option<String>,
    /// Lets a cluster's processes call each other. Every role needs it
    #[arg(long, env = "TURNHALL_SERVICE_KEY", hide_env_values = true, allow_hyphen_values = true, value_name = "TEXT")]
    pub service_key: Option<String>,
    /// Lets `turnhall admin` and a game's own backend in. Only accounts and the game engine need it
    #[arg(long, env = "TURNHALL_ADMIN_KEY", hide_env_values = true, allow_hyphen_values = true, value_name = "TEXT")]
    pub admin_key: Option<String>,
    /// How long a guest who does not come back is kept
    #[arg(long, env = "TURNHALL_GUEST_TTL", default_value = "90d", value_parser = time(1, 3650 * DAY), value_name = "TIME")]
    pub guest_ttl: Duration,
    /// How long an access token lasts
    #[arg(long, env = "TURNHALL_ACCESS_TOKEN_TTL", default_value = "15m", value_parser = time(1, DAY), value_name = "TIME")]
    pub access_token_ttl: Duration,
    /// How long a refresh token stays good after its successor's first use
    #[arg(long, env = "TURNHALL_REFRESH_GRACE", default_value = "30s", value_parser = time(0, DAY), value_name = "TIME")]
    pub refresh_grace: Duration,
}

#[derive(Args, Clone)]
pub struct Play {
    /// How long a ticket waits without being read or watched, unless its clock is slow
    #[arg(long, env = "TURNHALL_TICKET_TTL", default_value = "30s", value_parser = time(0, DAY), value_name = "TIME")]
    pub ticket_ttl: Duration,
    /// How far from its rating a new ticket looks
    #[arg(long, env = "TURNHALL_MATCH_WINDOW", default_value = "100", value_name = "POINTS")]
    pub match_window: u32,
    /// How much that window widens at a time
    #[arg(long, env = "TURNHALL_MATCH_WINDOW_STEP", default_value = "100", value_name = "POINTS")]
    pub match_window_step: u32,
    /// How often it widens
    #[arg(long, env = "TURNHALL_MATCH_WINDOW_INTERVAL", default_value = "5s", value_parser = time(0, DAY), value_name = "TIME")]
    pub match_window_interval: Duration,
    /// The wait after a player's third aborted or missed quick match in a day, which doubles with each one more. 0s for none
    #[arg(long, env = "TURNHALL_ABORT_WAIT", default_value = "1m", value_parser = time_or_none(3600), value_name = "TIME")]
    pub abort_wait: Duration,
    /// How long a room waits with nobody joining or leaving. With a slow clock it waits for days
    #[arg(long, env = "TURNHALL_ROOM_TTL", default_value = "1h", value_parser = time(0, 30 * DAY), value_name = "TIME")]
    pub room_ttl: Duration,
    /// The part of each move that is put down to the network, and not charged to the clock
    #[arg(long, env = "TURNHALL_LAG_ALLOWANCE", default_value = "100ms", value_parser = time_or_none(2), value_name = "TIME")]
    pub lag_allowance: Duration,
    /// How long a bot may take over a move, waiting in the queue and committing the move included
    #[arg(long, env = "TURNHALL_BOT_THINK_TIME", default_value = "1s", value_parser = time(0, 2), value_name = "TIME")]
    pub bot_think_time: Duration,
    /// Makes the bots' choice between equal moves the same in every game, for tests [default: random]
    #[arg(long, env = "TURNHALL_BOT_SEED", value_name = "NUMBER")]
    pub bot_seed: Option<u64>,
    /// Search threads in each AI worker [default: one for each core]
    #[arg(long, env = "TURNHALL_AI_THREADS", value_name = "COUNT")]
    pub ai_threads: Option<NonZeroUsize>,
}

pub const DAY: u64 = 24 * 60 * 60;

/// Reads a time such as `30s` or `800ms`, within limits given in seconds. No time may be under a millisecond.
pub fn time(shortest: u64, longest: u64) -> impl Fn(&str) -> Result<Duration, String> + Clone {
    let limits = Duration::from_secs(shortest).max(Duration::from_millis(1))..=Duration::from_secs(longest);
    move |text| match humantime::parse_duration(text).map_err(|error| error.to_string())? {
        time if limits.contains(&time) => Ok(time),
        _ => {
            let [from, to] = [limits.start(), limits.end()].map(|limit| humantime::format_duration(*limit));
            Err(format!("it must be from {from} to {to}"))
        }
    }
}

/// Like [`time`], but zero is allowed.
pub fn time_or_none(longest: u64) -> impl Fn(&str) -> Result<Duration, String> + Clone {
    move |text| {
        if humantime::parse_duration(text) == Ok(Duration::ZERO) { Ok(Duration::ZERO) } else { time(0, longest)(text) }
    }
}

/// Under a name of its own, or clap would take the flag for optional.
type Retention = Option<Duration>;

/// A repeated request must find what it made, and requests are remembered for over a day.
fn retention(text: &str) -> Result<Retention, String> {
    if text == "off" { Ok(None) } else { time(2 * DAY, 100 * 365 * DAY)(text).map(Some) }
}

fn event_retention(text: &str) -> Result<Retention, String> {
    if text == "off" { Ok(None) } else { time(60 * 60, 100 * 365 * DAY)(text).map(Some) }
}

/// In bytes.
type Quota = Option<u64>;

fn quota(text: &str) -> Result<Quota, String> {
    match text.parse::<NonZeroU32>() {
        Ok(megabytes) => Ok(Some(u64::from(megabytes.get()) * 1_000_000)),
        Err(_) if text == "off" => Ok(None),
        Err(_) => Err("it must be a whole number of megabytes from 1, or `off`".to_owned()),
    }
}

impl Settings {
    pub fn has(&self, role: Role) -> bool {
        self.cluster.roles.is_empty() || self.cluster.roles.contains(&role)
    }

    pub fn roles(&self) -> impl Iterator<Item = Role> {
        Role::all().filter(|&role| self.has(role))
    }

    /// What traces call this process.
    pub fn service_name(&self) -> &'static str {
        match self.roles().collect::<Vec<_>>()[..] {
            [role] => role.name(),
            _ => "turnhall",
        }
    }

    /// Whether this process is the whole server, on SQLite.
    pub fn is_alone(&self) -> bool {
        self.cluster.database_url.is_none()
            && self.cluster.redis_url.is_none()
            && Role::all().all(|role| self.has(role))
    }

    pub fn url_of(&self, service: Service) -> Option<&str> {
        match service {
            Service::Accounts => self.cluster.accounts_url.as_deref(),
            Service::Matchmaking => self.cluster.matchmaking_url.as_deref(),
            Service::GameEngine => self.cluster.game_engine_url.as_deref(),
            Service::AiWorker => self.cluster.ai_worker_url.as_deref(),
            Service::Tournament => self.cluster.tournament_url.as_deref(),
        }
    }
}
