use std::time::Duration;

use sqlx::any::AnyRow;
use sqlx::pool::PoolConnection;
use sqlx::{Any, AnyConnection, AnyPool, Executor, FromRow};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;

use super::damage::Damage;
use super::{Database, Dialect, Sql};
use crate::StoreError;

/// A database that is silent for this long is treated as gone, and the connection is dropped.
pub(super) const STATEMENT_TIMEOUT: Duration = Duration::from_secs(5);

/// What a row can be read as: a tuple of `i64`, `f64`, `String` and `Vec<u8>`.
pub trait Row: for<'r> FromRow<'r, AnyRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, AnyRow> + Send + Unpin> Row for T {}

/// A connection that is safe to drop at any `await`: it goes back to its pool clean, or not at all.
pub(super) struct Connection {
    pooled: Option<PoolConnection<Any>>,
    dialect: Dialect,
    damage: Damage,
    in_statement: bool,
    in_transaction: bool,
    /// Whether a statement has failed or been given up.
    spoiled: bool,
}

impl Connection {
    pub async fn from(pool: &AnyPool, database: &Database) -> Result<Self, StoreError> {
        let pooled = pool.acquire().await.map_err(|error| StoreError::Unreachable(error.to_string()))?;
        let (dialect, damage) = (database.dialect, database.damage.clone());
        Ok(Self { pooled: Some(pooled), dialect, damage, in_statement: false, in_transaction: false, spoiled: false })
    }

    pub async fn fetch<T: Row>(&mut self, sql: Sql) -> Result<Vec<T>, StoreError> {
        let (text, arguments) = sql.suited_to(self.dialect).into_parts()?;
        let outcome = timeout(STATEMENT_TIMEOUT, sqlx::query_as_with(text, arguments).fetch_all(self.start()?)).await;
        self.finish(outcome.ok())
    }

    pub async fn execute(&mut self, sql: Sql) -> Result<u64, StoreError> {
        let (text, arguments) = sql.suited_to(self.dialect).into_parts()?;
        let outcome = timeout(STATEMENT_TIMEOUT, sqlx::query_with(text, arguments).execute(self.start()?)).await;
        Ok(self.finish(outcome.ok())?.rows_affected())
    }

    /// Runs what begins and commits its own transaction.
    pub async fn execute_whole(&mut self, script: Sql) -> Result<(), StoreError> {
        // SQLite's transaction stays open if the script breaks off.
        self.in_transaction = self.dialect == Dialect::Sqlite;
        self.execute(script).await?;
        self.in_transaction = false;
        Ok(())
    }

    /// Runs several statements that have no parameters.
    pub async fn fetch_script<T: Row>(&mut self, script: Sql) -> Result<Vec<T>, StoreError> {
        let (text, _) = script.into_parts()?;
        let outcome = timeout(STATEMENT_TIMEOUT, self.start()?.fetch_all(sqlx::raw_sql(text))).await;
        self.finish(outcome.ok().map(|rows| rows?.iter().map(T::from_row).collect()))
    }

    fn start(&mut self) -> Result<&mut AnyConnection, StoreError> {
        self.spoiled |= self.in_statement;
        self.in_statement = true;
        self.pooled.as_deref_mut().ok_or_else(|| StoreError::Interrupted("the connection was lost".to_owned()))
    }

    fn finish<T>(&mut self, outcome: Option<Result<T, sqlx::Error>>) -> Result<T, StoreError> {
        self.in_statement = false;
        let outcome = match outcome {
            Some(outcome) => outcome.map_err(StoreError::from),
            None => Err(StoreError::Interrupted("a statement timed out".to_owned())),
        };
        if let Err(error) = &outcome {
            self.spoiled = true;
            self.damage.note(error);
        }
        if matches!(outcome, Err(StoreError::Interrupted(_))) {
            drop(self.pooled.take().map(PoolConnection::detach));
        }
        outcome
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let Some(mut pooled) = self.pooled.take() else { return };
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return drop(pooled.detach()) };
        let tidy = if self.in_transaction { Some("ROLLBACK") } else { self.in_statement.then_some("SELECT 1") };
        runtime.spawn(async move {
            if let Some(tidy) = tidy
                && !matches!(timeout(STATEMENT_TIMEOUT, sqlx::query(tidy).execute(&mut *pooled)).await, Ok(Ok(_)))
            {
                return drop(pooled.detach());
            }
            // The pool pings what it takes back, with no timeout, so a silent connection would keep its place for ever.
            let _ = timeout(STATEMENT_TIMEOUT, pooled.return_to_pool()).await;
        });
    }
}

/// A write transaction, rolled back unless it is committed. It must not span a call to anything but the database.
pub struct Transaction {
    connection: Connection,
    _permit: OwnedSemaphorePermit,
}

impl Transaction {
    pub(super) async fn begin(database: &Database, permit: OwnedSemaphorePermit) -> Result<Self, StoreError> {
        let (mut connection, dialect) = (Connection::from(&database.writers, database).await?, database.dialect);
        // Set first, so that a caller who gives up during BEGIN still causes a rollback.
        connection.in_transaction = true;
        let begin = match dialect {
            Dialect::Sqlite => "BEGIN IMMEDIATE",
            Dialect::Postgres => "BEGIN ISOLATION LEVEL READ COMMITTED",
        };
        match &database.pin {
            Some(pin) => pin.begin(&mut connection, dialect, crate::sql!(begin)).await?,
            None => _ = connection.execute(crate::sql!(begin)).await?,
        }
        Ok(Self { connection, _permit: permit })
    }

    pub async fn fetch<T: Row>(&mut self, sql: Sql) -> Result<Vec<T>, StoreError> {
        self.connection.fetch(sql).await
    }

    pub async fn fetch_optional<T: Row>(&mut self, sql: Sql) -> Result<Option<T>, StoreError> {
        Ok(self.fetch(sql).await?.into_iter().next())
    }

    /// Reads rows, and keeps other writers from them until the transaction ends. SQLite has no other writer.
    pub async fn fetch_locking<T: Row>(&mut self, select: Sql) -> Result<Vec<T>, StoreError> {
        self.fetch(if self.connection.dialect == Dialect::Postgres { select.then("FOR UPDATE") } else { select }).await
    }

    /// Returns the number of rows changed.
    pub async fn execute(&mut self, sql: Sql) -> Result<u64, StoreError> {
        self.connection.execute(sql).await
    }

    /// Returns once the transaction is on disk.
    pub async fn commit(mut self) -> Result<(), StoreError> {
        // PostgreSQL would roll back and call that a success, and SQLite would commit the other statements.
        if self.connection.spoiled || self.connection.in_statement {
            return Err(StoreError::Refused("a statement of the transaction did not succeed".to_owned()));
        }
        self.connection.execute(crate::sql!("COMMIT")).await?;
        self.connection.in_transaction = false;
        Ok(())
    }
}
