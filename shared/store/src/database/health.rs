//! Finds out why the database cannot be reached or takes no writes, and when that is over.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::pool::Pool;
use super::postgres::{ConnectError, Server};
use super::{Database, Dialect};
use crate::error::{WriteFault, write_fault};
use crate::{StoreError, sql};

/// A cause is logged again only after it has been absent for this long.
const QUIET_TIME: Duration = Duration::from_secs(60);
/// Each asks for 1 MB of new room, since a small write may fit in a page that is there already.
const SQLITE_TRIAL: &str = "CREATE TABLE trial_write AS SELECT zeroblob(1000000); DROP TABLE trial_write";
const POSTGRES_TRIAL: &str =
    "CREATE UNLOGGED TABLE trial_write AS SELECT repeat('x', 1000) AS filler FROM generate_series(1, 1000)";

/// The faults that this process's statements have run into.
#[derive(Default)]
pub(super) struct Health {
    /// Set by a write that fails, and cleared when a trial write succeeds.
    fault: Mutex<Option<WriteFault>>,
    /// The verdict of the last [check](Database::check_writes).
    refuses_writes: AtomicBool,
    /// When each cause was last met.
    causes: Mutex<HashMap<String, Instant>>,
}

impl Health {
    /// Notes a failure that is the database's and not the statement's.
    pub fn note_failure(&self, code: Option<&str>, cause: &str, pool: &Pool) {
        self.log_once(code.unwrap_or("connection"), cause);
        if let Some(fault) = code.and_then(write_fault) {
            self.note_fault(fault, pool);
        }
    }

    pub fn note_timeout(&self) -> StoreError {
        self.log_once("timeout", "it timed out");
        StoreError::Interrupted("a statement timed out".to_owned())
    }

    fn note_fault(&self, fault: WriteFault, pool: &Pool) {
        *self.fault.lock() = Some(fault);
        // Reconnect: another host may be the primary by now, or the read-only setting, which a session keeps, may be
        // off.
        if let Some(server) = pool.server().filter(|_| fault == WriteFault::ReadOnly) {
            server.retire_connections();
        }
    }

    fn log_once(&self, kind: &str, cause: &str) {
        let last = self.causes.lock().insert(kind.to_owned(), Instant::now());
        if last.is_none_or(|last| last.elapsed() > QUIET_TIME) {
            tracing::warn!("the database failed a statement: {cause}");
        }
    }
}

impl Database {
    /// Says why the database cannot be reached. If it cannot, every use fails at once until a [probe](Self::probe)
    /// gets through.
    pub async fn diagnose(&self) -> Option<String> {
        let cause = self.try_connection().await.err().map(|error| match error {
            StoreError::Unreachable(cause) => cause,
            other => other.to_string(),
        });
        self.outage.send_replace(cause.is_some());
        cause
    }

    /// Tells a server that is not there from one that turns down the user, the password or the database's name, or is
    /// not safe to use.
    pub async fn try_connection(&self) -> Result<(), StoreError> {
        match self.writers.connect().await {
            Ok(session) => _ = session.close().await,
            Err(ConnectError::Absent(cause)) => return Err(StoreError::Unreachable(cause)),
            Err(ConnectError::TurnedDown(cause) | ConnectError::Unsafe(cause)) => return Err(StoreError::Unfit(cause)),
        }
        Ok(())
    }

    /// Says why a database that can be reached takes no writes. It writes nothing itself until a write has failed.
    pub async fn check_writes(&self) -> Option<&'static str> {
        let cause = if self.writers.server().is_some_and(Server::awaits_standby) {
            Some("its commits are waiting for a synchronous standby")
        } else {
            self.find_write_fault().await.map(WriteFault::describe)
        };
        if self.health.refuses_writes.swap(cause.is_some(), Relaxed) && cause.is_none() {
            tracing::info!("{} takes writes again", self.name());
            self.health.causes.lock().clear();
        }
        cause
    }

    /// Whether the database can be reached and takes writes, as far as the last checks could tell.
    pub fn is_up(&self) -> bool {
        !*self.outage.borrow() && !self.health.refuses_writes.load(Relaxed)
    }

    async fn find_write_fault(&self) -> Option<WriteFault> {
        if self.is_read_only().await {
            self.health.note_fault(WriteFault::ReadOnly, &self.writers);
        } else if self.health.fault.lock().is_some() {
            self.try_write().await;
        }
        *self.health.fault.lock()
    }

    async fn is_read_only(&self) -> bool {
        let read_only = sql!("SELECT CAST(1 AS BIGINT) WHERE current_setting('transaction_read_only') = 'on'");
        self.is_shared() && matches!(self.fetch_optional::<(i64,)>(read_only).await, Ok(Some(_)))
    }

    /// Clears the fault if a write succeeds. If it fails, it notes its fault as any statement does.
    pub(super) async fn try_write(&self) {
        let trial = async {
            let mut transaction = self.begin().await?;
            match self.dialect {
                // SQLite takes the room only as it commits.
                Dialect::Sqlite => {
                    transaction.execute(sql!(SQLITE_TRIAL)).await?;
                    transaction.commit().await
                }
                Dialect::Postgres => transaction.execute(sql!(POSTGRES_TRIAL)).await.map(drop),
            }
        };
        // A trial that lacks the privileges proves nothing, and must not keep the process unready for ever.
        if let Ok(()) | Err(StoreError::Refused(_)) = trial.await {
            *self.health.fault.lock() = None;
        }
    }
}
