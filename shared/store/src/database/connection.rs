//! Statements and transactions on the pool's connections, with time limits.

use std::sync::Arc;

use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::health::Health;
use super::pool::{Lease, Pool};
use super::session::{Output, Protocol, Row, Session};
use super::timeouts::STATEMENT_TIMEOUT;
use super::{Database, Dialect, Sql, postgres};
use crate::error::code_of;
use crate::{StoreError, sql};

const SERIALIZATION_FAILURE: &str = "40001";

/// A connection that is safe to drop at any `await`: it goes back to its pool clean, or not at all.
pub(super) struct Connection {
    lease: Option<Lease>,
    pool: Arc<Pool>,
    dialect: Dialect,
    health: Arc<Health>,
    /// The deadline of the last statement, unless that has succeeded.
    unfinished: Option<Instant>,
    in_transaction: bool,
    /// Whether a statement has failed or been given up.
    spoiled: bool,
}

impl Connection {
    pub async fn from(pool: &Arc<Pool>, database: &Database) -> Result<Self, StoreError> {
        Ok(Self {
            lease: Some(pool.take().await?),
            pool: pool.clone(),
            dialect: database.dialect,
            health: database.health.clone(),
            unfinished: None,
            in_transaction: false,
            spoiled: false,
        })
    }

    /// False once the pool has moved on, as after a failover.
    pub fn is_current(&self) -> bool {
        self.lease.as_ref().is_some_and(|lease| self.pool.still_wants(lease))
    }

    pub async fn fetch<T: Row>(&mut self, sql: Sql) -> Result<Vec<T>, StoreError> {
        self.run(sql, Protocol::Prepared).await?.rows().inspect_err(|_| self.spoiled = true)
    }

    pub async fn execute(&mut self, sql: Sql) -> Result<u64, StoreError> {
        Ok(self.run(sql, Protocol::Prepared).await?.changed)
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
        self.run(script, Protocol::Script).await?.rows()
    }

    async fn run(&mut self, sql: Sql, protocol: Protocol) -> Result<Output, StoreError> {
        let deadline = Instant::now() + STATEMENT_TIMEOUT;
        self.spoiled |= self.unfinished.replace(deadline).is_some();
        let lost = || StoreError::Interrupted("the connection was lost".to_owned());
        let session = self.lease.as_mut().ok_or_else(lost)?.session();
        let sent = timeout_at(deadline, send(session, &mut self.in_transaction, sql, protocol)).await;
        match sent {
            Ok(Ok(output)) => {
                self.unfinished = None;
                Ok(output)
            }
            Ok(Err(error)) => Err(self.fail(error)),
            Err(_) => Err(self.health.note_timeout()),
        }
    }

    fn fail(&mut self, error: sqlx::Error) -> StoreError {
        let code = code_of(&error);
        let error = StoreError::from(error);
        self.health.note_damage(&error);
        if let StoreError::Interrupted(cause) = &error {
            self.health.note_failure(code.as_deref(), cause, &self.pool);
            // An error without a code did not come from the database, so the connection itself is broken.
            if code.is_none() {
                self.lease = None;
            }
        }
        error
    }
}

/// A statement outside a transaction runs at the server's default isolation, which saves it two round trips. If that
/// is stricter than read committed and the statement meets a conflict, it is run again in a transaction.
async fn send(
    session: &mut Session,
    in_transaction: &mut bool,
    sql: Sql,
    protocol: Protocol,
) -> Result<Output, sqlx::Error> {
    if session.dialect() == Dialect::Sqlite {
        return session.run(sql, protocol).await;
    }
    let sql = postgres::marked_as_timed(sql);
    if *in_transaction {
        return session.run(sql, protocol).await;
    }
    match session.run(sql.clone(), protocol).await {
        Err(error) if code_of(&error).as_deref() == Some(SERIALIZATION_FAILURE) => {
            *in_transaction = true;
            session.script(postgres::begin()).await?;
            let output = session.run(sql, protocol).await?;
            session.script(postgres::marked_as_timed(sql!("COMMIT"))).await?;
            *in_transaction = false;
            Ok(output)
        }
        outcome => outcome,
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let Some(mut lease) = self.lease.take() else { return };
        if self.unfinished.is_none() && !self.in_transaction {
            return self.pool.give_back(lease);
        }
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
        let (pool, in_transaction) = (self.pool.clone(), self.in_transaction);
        let deadline = self.unfinished.unwrap_or_else(|| Instant::now() + STATEMENT_TIMEOUT);
        // Closing the connection would not stop its statement, so it keeps its place in the pool until that ends.
        runtime.spawn(async move {
            let is_clean = tokio::select! {
                biased;
                tidied = tidy(lease.session(), in_transaction) => tidied.is_ok(),
                () = found_dead(&pool, deadline) => false,
            };
            if is_clean {
                pool.give_back(lease);
            }
        });
    }
}

/// Waits for the last statement to end, and rolls back.
async fn tidy(session: &mut Session, in_transaction: bool) -> Result<(), StoreError> {
    // The first ping may get that statement's error.
    if session.ping().await.is_err() {
        session.ping().await?;
    }
    if !in_transaction {
        return Ok(());
    }
    match session.script(sql!("ROLLBACK")).await.map_err(StoreError::from) {
        // SQLite refuses it if an error has rolled the transaction back already.
        Ok(_) | Err(StoreError::Refused(_)) => Ok(()),
        Err(error) => Err(error),
    }
}

/// Resolves if a connection is silent past its deadline and PostgreSQL is running nothing slow. Never on SQLite.
async fn found_dead(pool: &Pool, deadline: Instant) {
    let Some(server) = pool.server() else { return std::future::pending().await };
    sleep_until(deadline).await;
    server.end_overdue_statements().await;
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
            Dialect::Sqlite => sql!("BEGIN IMMEDIATE"),
            Dialect::Postgres => postgres::begin(),
        };
        match &database.pin {
            Some(pin) => pin.begin(&mut connection, dialect, begin).await?,
            None => _ = connection.run(begin, Protocol::Script).await?,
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
    pub async fn commit(self) -> Result<(), StoreError> {
        self.commit_after(Vec::new()).await
    }

    /// Runs the last statements and commits. On SQLite that is one round trip, since moves wait while a transaction is open.
    pub async fn commit_after(self, last: Vec<Sql>) -> Result<(), StoreError> {
        self.commit_fetching::<(i64,)>(last).await.map(drop)
    }

    /// The same, and returns all their rows.
    pub async fn commit_fetching<T: Row>(mut self, last: Vec<Sql>) -> Result<Vec<T>, StoreError> {
        // Refuse to commit after a failed statement. PostgreSQL would roll back yet report success, and SQLite would
        // commit the other statements.
        if self.connection.spoiled || self.connection.unfinished.is_some() {
            return Err(StoreError::Refused("a statement of the transaction did not succeed".to_owned()));
        }
        let (mut rows, mut script) = (Vec::new(), sql!(""));
        for statement in last {
            match self.connection.dialect {
                Dialect::Sqlite => script = script.and(statement).then(";"),
                Dialect::Postgres => rows.extend(self.connection.fetch(statement).await?),
            }
        }
        rows.extend(self.connection.fetch(script.then("COMMIT")).await?);
        self.connection.in_transaction = false;
        Ok(rows)
    }
}
