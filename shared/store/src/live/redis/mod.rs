//! The connection to Redis: made in the background, checked all the time, and moved after a failover.

mod address;
mod cluster;
mod connection;
mod fault;
mod monitor;
mod pubsub;
mod queue;

use std::sync::Arc;
use std::time::Duration;

use address::{Address, Names};
pub use connection::Connection;
use connection::{Link, Master, connect};
use fault::Fault;
pub(super) use pubsub::shared_bus;
pub use queue::RedisQueue;
use redis::RedisError;
use tokio::sync::watch;
use turnhall_runtime::Lifecycle;

use crate::StoreError;

/// A server that is silent for this long is treated as gone.
const TIMEOUT: Duration = Duration::from_secs(2);
const CHECK_PAUSE: Duration = Duration::from_millis(500);

/// A handle on Redis. While Redis is away, using it fails at once.
#[derive(Clone)]
pub struct Redis {
    link: watch::Receiver<Result<Link, String>>,
    /// Separate from `link`, since a Redis that refuses some commands stays connected: others may free its memory, or
    /// keep bots playing.
    fault: watch::Receiver<Option<Fault>>,
    names: Arc<Names>,
}

impl From<RedisError> for StoreError {
    fn from(error: RedisError) -> Self {
        let cause = format!("Redis: {error}");
        if Fault::refusal(&error).is_some() { Self::Unreachable(cause) } else { Self::Interrupted(cause) }
    }
}

impl Redis {
    /// Starts connecting. The error describes the URL's proper form, and never quotes it.
    pub fn connect(url: &str, lifecycle: &Lifecycle) -> Result<Self, &'static str> {
        // It fails if the program has chosen a provider already, and then that one serves.
        #[allow(
            deprecated,
            reason = "it lacks post-quantum key exchange, but sqlx uses it, and it builds without CMake"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let (address, names) = Address::parse(url)?;
        let (link, fault) = (watch::Sender::new(Err("not tried yet".to_owned())), watch::Sender::new(None));
        let redis = Self { link: link.subscribe(), fault: fault.subscribe(), names: Arc::new(names) };
        lifecycle.spawn_helper(monitor::keep_connected(address, redis.names.clone(), link, fault));
        Ok(redis)
    }

    /// What this deployment calls a key in Redis. Every key must come from here.
    pub fn key(&self, name: impl std::fmt::Display) -> String {
        self.names.key(name)
    }

    pub fn connection(&self) -> Result<Connection, StoreError> {
        self.link
            .borrow()
            .as_ref()
            .map(|link| link.shared.clone())
            .map_err(|cause| StoreError::Unreachable(format!("Redis: {cause}")))
    }

    /// Drops the failures that the monitor logs already, so that a chore that uses only Redis does not log them again.
    pub fn unless_logged(outcome: Result<(), StoreError>) -> Result<(), StoreError> {
        outcome.or_else(|error| if matches!(error, StoreError::Unreachable(_)) { Ok(()) } else { Err(error) })
    }

    /// Waits until Redis is there, telling `report` each new reason why it is not.
    pub async fn wait(&self, report: impl Fn(&str)) {
        let mut state = self.link.clone();
        while state.changed().await.is_ok() {
            match &*state.borrow_and_update() {
                Ok(_) => return,
                Err(cause) => report(cause),
            }
        }
    }

    /// Reports any fault of Redis in readiness from now on. Only a process that `needs_queue` becomes unready.
    pub fn keep_reported(&self, needs_queue: bool, lifecycle: &Lifecycle) {
        let (mut faults, life) = (self.fault.clone(), lifecycle.clone());
        let report = move |fault: &Option<Fault>| {
            let (obstacle, warning) = match fault {
                Some(fault) if needs_queue && fault.stops_bots() => (Some(fault.summary), None),
                fault => (None, fault.as_ref().map(|fault| fault.summary)),
            };
            life.set_obstacle("redis", obstacle.map(|summary| format!("waiting for Redis, which {summary}")));
            life.set_warning("redis", warning.map(|summary| format!("Redis {summary}")));
        };
        report(&faults.borrow_and_update());
        lifecycle.spawn_helper(async move {
            while faults.changed().await.is_ok() {
                report(&faults.borrow_and_update());
            }
        });
    }

    /// Waits for the current master. The receiver changes when that is lost or replaced.
    async fn master(&self) -> (Master, watch::Receiver<Result<Link, String>>) {
        let mut state = self.link.clone();
        let master = state.wait_for(Result::is_ok).await.ok().and_then(|link| Some(link.as_ref().ok()?.master.clone()));
        match master {
            Some(master) => (master, state),
            // The server is stopping.
            None => std::future::pending().await,
        }
    }
}

async fn in_time<T>(work: impl Future<Output = Result<T, RedisError>>) -> Result<T, RedisError> {
    tokio::time::timeout(TIMEOUT, work).await.map_err(std::io::Error::from)?
}
