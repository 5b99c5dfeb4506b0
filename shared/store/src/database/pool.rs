//! A bounded set of connections.
//!
//! The driver's own pool knows one host only, and has no way to look at a server before it connects to the next.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sqlx::ConnectOptions;
use sqlx::any::AnyConnectOptions;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep, timeout};

use super::postgres::{ConnectError, Server};
use super::session::Session;
use crate::{StoreError, sql};

/// A PostgreSQL backend's memory grows with its age.
const LONGEST_LIFE: Duration = Duration::from_secs(30 * 60);
const RETRY_PAUSE: Duration = Duration::from_millis(200);

/// Where new connections come from.
pub(super) enum Source {
    Sqlite { options: AnyConnectOptions, setup: &'static str },
    Postgres(Server),
}

pub(super) struct Pool {
    source: Source,
    pub size: u32,
    /// How long a caller waits for a connection.
    pub patience: Duration,
    places: Arc<Semaphore>,
    idle: Mutex<VecDeque<Open>>,
}

struct Open {
    session: Session,
    generation: u64,
    since: Instant,
}

/// A connection and its place in the pool. Dropping it closes the connection and frees the place.
pub(super) struct Lease {
    open: Open,
    place: OwnedSemaphorePermit,
}

impl Lease {
    pub fn session(&mut self) -> &mut Session {
        &mut self.open.session
    }
}

impl Pool {
    pub fn new(source: Source, size: u32, patience: Duration) -> Arc<Self> {
        let places = Arc::new(Semaphore::new(size as usize));
        Arc::new(Self { source, size, patience, places, idle: Mutex::default() })
    }

    pub fn server(&self) -> Option<&Server> {
        match &self.source {
            Source::Sqlite { .. } => None,
            Source::Postgres(server) => Some(server),
        }
    }

    /// A new connection, which takes no place in the pool.
    pub async fn connect(&self) -> Result<Session, ConnectError> {
        match &self.source {
            Source::Sqlite { options, setup } => {
                let mut session = Session::Sqlite(options.connect().await?);
                session.script(sql!(setup)).await?;
                Ok(session)
            }
            Source::Postgres(server) => server.connect().await,
        }
    }

    pub async fn take(&self) -> Result<Lease, StoreError> {
        let mut cause = "no connection came free".to_owned();
        let taken = timeout(self.patience, self.take_noting(&mut cause)).await;
        taken.ok().flatten().ok_or(StoreError::Unreachable(cause))
    }

    async fn take_noting(&self, cause: &mut String) -> Option<Lease> {
        let place = self.places.clone().acquire_owned().await.ok()?;
        "it does not answer".clone_into(cause);
        while let Some(mut open) = self.next_idle() {
            if !self.is_current(&open) {
                let _ = Box::pin(open.session.close()).await;
            } else if self.server().is_none() || open.session.ping().await.is_ok() {
                return Some(Lease { open, place });
            }
        }
        loop {
            // Boxed, so that no statement carries the space for a handshake.
            match Box::pin(self.connect()).await {
                Ok(session) => {
                    let open = Open { session, generation: self.generation(), since: Instant::now() };
                    return Some(Lease { open, place });
                }
                Err(error) => {
                    *cause = error.to_string();
                    // A server that is restarting may be back in time.
                    if self.server().is_none() || !matches!(error, ConnectError::Absent(_)) {
                        return None;
                    }
                }
            }
            sleep(RETRY_PAUSE).await;
        }
    }

    fn next_idle(&self) -> Option<Open> {
        self.idle.lock().pop_front()
    }

    /// The connection must have no statement running and no transaction open.
    pub fn give_back(&self, Lease { open, place }: Lease) {
        self.idle.lock().push_back(open);
        drop(place);
    }

    /// Whether a connection that has been kept for long may still be used.
    pub fn still_wants(&self, lease: &Lease) -> bool {
        self.is_current(&lease.open)
    }

    fn is_current(&self, open: &Open) -> bool {
        self.server().is_none_or(|server| open.generation == server.generation() && open.since.elapsed() < LONGEST_LIFE)
    }

    fn generation(&self) -> u64 {
        self.server().map_or(0, Server::generation)
    }

    pub fn busy(&self) -> usize {
        (self.size as usize).saturating_sub(self.places.available_permits())
    }

    pub fn idle(&self) -> usize {
        self.idle.lock().len()
    }

    /// Waits for the connections that are in use.
    pub async fn close(&self) {
        self.close_idle().await;
        let _all = self.places.acquire_many(self.size).await;
        self.places.close();
        self.close_idle().await;
    }

    async fn close_idle(&self) {
        while let Some(open) = self.next_idle() {
            let _ = open.session.close().await;
        }
    }
}
