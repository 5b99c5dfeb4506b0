//! The epoch is an id for a database's history. A restore starts a new one, which voids whatever was read under the
//! old.

use std::time::Duration;

use tokio::sync::Notify;
use turnhall_runtime::ids;

use super::connection::Connection;
use super::{Database, Dialect, Sql};
use crate::{StoreError, sql};

pub(super) const TABLE: &str = "history";
/// Begins a statement that does nothing, except that it breaks a constraint if the condition that follows is true.
pub(super) const FAIL_IF: &str = "INSERT INTO history (id, epoch) SELECT 0, NULL WHERE";
const CHECK_PAUSE: Duration = Duration::from_secs(1);

/// The history that a handle is tied to.
pub(super) struct Pin {
    mark: String,
    doubted: Notify,
}

pub(super) fn begin_first() -> Sql {
    sql!("INSERT INTO history (id, epoch) VALUES (1, $1) ON CONFLICT DO NOTHING", ids::new_id())
}

pub(super) fn begin_next() -> Sql {
    sql!("UPDATE history SET epoch = $1 RETURNING epoch", ids::new_id())
}

pub(super) fn read() -> Sql {
    sql!("SELECT epoch FROM history")
}

/// Includes the table's OID on PostgreSQL. `pg_restore` recreates every table, so that reveals a restore even before
/// the epoch is changed.
fn read_mark(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Sqlite => "SELECT epoch FROM history",
        Dialect::Postgres => "SELECT epoch || ' ' || CAST(tableoid AS TEXT) FROM history",
    }
}

pub async fn current(database: &Database) -> Result<String, StoreError> {
    only(database.fetch_optional(read()).await)
}

/// Starts a new epoch, and returns it.
pub async fn change(database: &Database) -> Result<String, StoreError> {
    let mut transaction = database.begin().await?;
    let epoch = only(transaction.fetch_optional(begin_next()).await)?;
    transaction.commit().await.map(|()| epoch)
}

/// Resolves once the database has been restored since the handle was [pinned](Database::pinned).
pub async fn restored(database: &Database) {
    let Some(pin) = &database.pin else { return std::future::pending().await };
    loop {
        let _ = tokio::time::timeout(CHECK_PAUSE, pin.doubted.notified()).await;
        if mark(database).await.is_ok_and(|mark| mark != pin.mark) {
            return;
        }
    }
}

/// Fails if the database has been restored since the handle was pinned.
pub(super) async fn check_pin(database: &Database) -> Result<(), StoreError> {
    let Some(pin) = &database.pin else { return Ok(()) };
    pin.check(database.fetch(sql!(read_mark(database.dialect))).await)
}

async fn mark(database: &Database) -> Result<String, StoreError> {
    only(database.fetch_optional(sql!(read_mark(database.dialect))).await)
}

impl Pin {
    pub async fn to(database: &Database) -> Result<Self, StoreError> {
        Ok(Self { mark: mark(database).await?, doubted: Notify::new() })
    }

    /// Runs `begin` and checks the history, in one round trip.
    pub async fn begin(&self, connection: &mut Connection, dialect: Dialect, begin: Sql) -> Result<(), StoreError> {
        self.check(connection.fetch_script(begin.then(";").then(read_mark(dialect))).await)
    }

    /// A statement that fails if the history has changed.
    pub fn guard(&self, dialect: Dialect) -> Sql {
        let guard = sql!(FAIL_IF).then("COALESCE((").then(read_mark(dialect));
        guard.then("), '') <>").value(&self.mark)
    }

    fn check(&self, marks: Result<Vec<(String,)>, StoreError>) -> Result<(), StoreError> {
        match marks {
            Ok(marks) if marks.first().is_some_and(|(mark,)| *mark == self.mark) => Ok(()),
            // The read is refused during a restore, while the table is missing.
            Ok(_) | Err(StoreError::Refused(_)) => {
                self.doubted.notify_one();
                Err(StoreError::Unreachable("it is being restored".to_owned()))
            }
            Err(error) => Err(error),
        }
    }
}

pub(super) fn only(row: Result<Option<(String,)>, StoreError>) -> Result<String, StoreError> {
    match row {
        Ok(Some((text,))) => Ok(text),
        Ok(None) => Err(StoreError::Unfit("the database has no epoch".to_owned())),
        Err(StoreError::Refused(cause)) => Err(StoreError::Unfit(format!("the database is not Turnhall's: {cause}"))),
        Err(error) => Err(error),
    }
}
