//! The connection to Redis: made in the background, checked all the time, and moved when Sentinel names a new master.

mod address;
mod pubsub;
mod queue;

use std::time::Duration;

use address::Address;
pub(super) use pubsub::shared_bus;
pub use queue::RedisQueue;
use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, Pipeline, RedisError};
use tokio::sync::watch;
use turnhall_runtime::Lifecycle;
use turnhall_runtime::telemetry::FailureLog;

use crate::StoreError;

/// A server that is silent for this long is treated as gone.
const TIMEOUT: Duration = Duration::from_secs(2);
const CHECK_PAUSE: Duration = Duration::from_millis(500);

/// A handle on Redis. While Redis is away, using it fails at once.
#[derive(Clone)]
pub struct Redis(watch::Receiver<Result<Link, String>>);

#[derive(Clone)]
struct Link {
    /// Makes the connections that cannot be shared.
    client: Client,
    shared: MultiplexedConnection,
}

impl From<RedisError> for StoreError {
    fn from(error: RedisError) -> Self {
        Self::Interrupted(format!("Redis: {error}"))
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
        let address = Address::parse(url)?;
        let (state, watcher) = watch::channel(Err("not tried yet".to_owned()));
        lifecycle.spawn_helper(keep_connected(address, state));
        Ok(Self(watcher))
    }

    pub fn connection(&self) -> Result<MultiplexedConnection, StoreError> {
        self.0
            .borrow()
            .as_ref()
            .map(|link| link.shared.clone())
            .map_err(|cause| StoreError::Unreachable(format!("Redis: {cause}")))
    }

    /// Waits until Redis is there, telling `report` each new reason why it is not.
    pub async fn wait(&self, report: impl Fn(&str)) {
        let mut state = self.0.clone();
        while state.changed().await.is_ok() {
            match &*state.borrow_and_update() {
                Ok(_) => return,
                Err(cause) => report(cause),
            }
        }
    }

    /// For commands whose loss their senders allow for, and which would be of no use later.
    async fn run_or_drop(&self, pipeline: &Pipeline) {
        if let Ok(mut connection) = self.connection() {
            let _ = pipeline.exec_async(&mut connection).await;
        }
    }

    /// Waits for the current master. The receiver changes when that is lost or replaced.
    async fn master(&self) -> (Client, watch::Receiver<Result<Link, String>>) {
        let mut state = self.0.clone();
        let client = state.wait_for(Result::is_ok).await.ok().and_then(|link| Some(link.as_ref().ok()?.client.clone()));
        match client {
            Some(client) => (client, state),
            // The server is stopping.
            None => std::future::pending().await,
        }
    }
}

async fn keep_connected(mut address: Address, state: watch::Sender<Result<Link, String>>) {
    let mut failures = FailureLog::new("Redis");
    let up = metrics::gauge!(description: "Whether this process can reach Redis", "turnhall_redis_up");
    loop {
        let current = state.borrow().clone();
        let checked = check(&mut address, current.as_ref().ok().cloned()).await.map_err(|error| error.to_string());
        let wait = if checked.is_err() && current.is_ok() { Duration::ZERO } else { CHECK_PAUSE };
        failures.note(checked.as_ref());
        up.set(u8::from(checked.is_ok()));
        match checked {
            Ok(None) => {}
            Ok(Some(link)) => _ = state.send_replace(Ok(link)),
            Err(cause) if current.as_ref().err() == Some(&cause) => {}
            Err(cause) => _ = state.send_replace(Err(cause)),
        }
        tokio::time::sleep(wait).await;
    }
}

/// Returns a new link, or nothing if the current one is still right.
async fn check(address: &mut Address, current: Option<Link>) -> Result<Option<Link>, RedisError> {
    let client = match (address.master().await, &current) {
        (Ok(client), _) => client,
        // With every sentinel away, the master that answers is still the best guess.
        (Err(_), Some(link)) => link.client.clone(),
        (Err(error), None) => return Err(error),
    };
    let unmoved = |link: &Link| link.client.get_connection_info().addr() == client.get_connection_info().addr();
    let (mut link, is_new) = match current.filter(unmoved) {
        Some(link) => (link, false),
        None => (Link { shared: connect(&client, TIMEOUT).await?, client }, true),
    };
    // A write that changes nothing, since a master that has been demoted still answers a PING.
    redis::Cmd::del("probe").exec_async(&mut link.shared).await?;
    Ok(is_new.then_some(link))
}

async fn connect(client: &Client, reply_timeout: Duration) -> Result<MultiplexedConnection, RedisError> {
    let config =
        AsyncConnectionConfig::new().set_connection_timeout(Some(TIMEOUT)).set_response_timeout(Some(reply_timeout));
    client.get_multiplexed_async_connection_with_config(&config).await
}

async fn in_time<T>(work: impl Future<Output = Result<T, RedisError>>) -> Result<T, RedisError> {
    tokio::time::timeout(TIMEOUT, work).await.map_err(std::io::Error::from)?
}
