//! Finds out why the database cannot be reached or takes no writes, and when that is over.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;
use turnhall_domain::time::Moment;
use turnhall_runtime::Clock;

use super::connection::Connection;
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
pub struct Health {
    /// Set when a diagnosis finds the database unreachable, and cleared when a probe gets through.
    pub(super) outage: watch::Sender<bool>,
    /// The first damage that was met. A later success does not clear it, since most statements never read the bad page.
    damage: watch::Sender<Option<StoreError>>,
    /// Set by a write that fails, and cleared when a trial write succeeds.
    fault: Mutex<Option<WriteFault>>,
    /// The verdict of the last [check](check_writes).
    refuses_writes: AtomicBool,
    /// When each cause was last met.
    causes: Mutex<HashMap<String, Instant>>,
}

impl Health {
    /// Whether the database can be reached and takes writes, as far as the last checks could tell.
    pub fn is_up(&self) -> bool {
        !*self.outage.borrow() && !self.refuses_writes.load(Relaxed)
    }

    /// The damage that this process has met since a handle was last [pinned](Database::pinned), as after a restore.
    pub fn watch_damage(&self) -> watch::Receiver<Option<StoreError>> {
        self.damage.subscribe()
    }

    pub(super) fn note_damage(&self, error: &StoreError) {
        if matches!(error, StoreError::Damaged(_)) && self.damage.borrow().is_none() {
            self.damage.send_replace(Some(error.clone()));
        }
    }

    pub(super) fn forget_damage(&self) {
        self.damage.send_if_modified(|damage| damage.take().is_some());
    }

    /// Notes a failure that is the database's and not the statement's.
    pub(super) fn note_failure(&self, code: Option<&str>, cause: &str, pool: &Pool) {
        self.log_once(code.unwrap_or("connection"), cause);
        if let Some(fault) = code.and_then(write_fault) {
            self.note_fault(fault, pool);
        }
    }

    pub(super) fn note_timeout(&self) -> StoreError {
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

/// Checks that the database answers, and keeps `clock` in step with it so that all replicas agree on the time.
pub async fn probe(database: &Database, clock: &Clock) -> Result<(), StoreError> {
    let statement = match database.dialect {
        Dialect::Sqlite => "SELECT CAST(unixepoch('subsec') * 1000 AS BIGINT)",
        Dialect::Postgres => "SELECT CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)",
    };
    let mut connection = Connection::from(&database.readers, database).await?;
    database.health.outage.send_if_modified(std::mem::take);
    let asked = Instant::now();
    for (time,) in connection.fetch::<(i64,)>(sql!(statement)).await? {
        clock.follow_wall_clock(Moment(time), asked, Instant::now());
    }
    Ok(())
}

/// Says why the database cannot be reached. If it cannot, every use fails at once until a [`probe`] gets
/// through.
pub async fn diagnose(database: &Database) -> Option<String> {
    let cause = try_connection(database).await.err().map(|error| match error {
        StoreError::Unreachable(cause) => cause,
        other => other.to_string(),
    });
    database.health.outage.send_replace(cause.is_some());
    cause
}

/// Tells a server that is not there from one that turns down the user, the password or the database's name, or is
/// not safe to use.
pub async fn try_connection(database: &Database) -> Result<(), StoreError> {
    match database.writers.connect().await {
        Ok(session) => _ = session.close().await,
        Err(ConnectError::Absent(cause)) => return Err(StoreError::Unreachable(cause)),
        Err(ConnectError::TurnedDown(cause) | ConnectError::Unsafe(cause)) => return Err(StoreError::Unfit(cause)),
    }
    Ok(())
}

/// Says why a database that can be reached takes no writes. It writes nothing itself until a write has failed.
pub async fn check_writes(database: &Database) -> Option<&'static str> {
    let cause = if database.writers.server().is_some_and(Server::awaits_standby) {
        Some("its commits are waiting for a synchronous standby")
    } else {
        find_write_fault(database).await.map(WriteFault::describe)
    };
    if database.health.refuses_writes.swap(cause.is_some(), Relaxed) && cause.is_none() {
        tracing::info!("{} takes writes again", database.name());
        database.health.causes.lock().clear();
    }
    cause
}

async fn find_write_fault(database: &Database) -> Option<WriteFault> {
    if is_read_only(database).await {
        database.health.note_fault(WriteFault::ReadOnly, &database.writers);
    } else if database.health.fault.lock().is_some() {
        try_write(database).await;
    }
    *database.health.fault.lock()
}

async fn is_read_only(database: &Database) -> bool {
    let read_only = sql!("SELECT CAST(1 AS BIGINT) WHERE current_setting('transaction_read_only') = 'on'");
    database.is_shared() && matches!(database.fetch_optional::<(i64,)>(read_only).await, Ok(Some(_)))
}

/// Clears the fault if a write succeeds. If it fails, it notes its fault as any statement does.
pub(super) async fn try_write(database: &Database) {
    let trial = async {
        let mut transaction = database.begin().await?;
        match database.dialect {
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
        *database.health.fault.lock() = None;
    }
}
