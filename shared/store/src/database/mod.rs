//! The SQL database, which holds the truth: SQLite or PostgreSQL, behind one set of statements.

mod batch;
mod connection;
mod dialect;
pub mod epoch;
pub mod health;
mod indexes;
mod inspection;
pub mod metrics;
mod migrations;
mod pool;
mod postgres;
mod rows;
pub mod scrub;
mod session;
mod sql;
pub mod sqlite_file;
mod timeouts;
pub mod transfer;

use std::path::Path;
use std::sync::Arc;

pub use batch::BatchConnection;
use connection::Connection;
pub use connection::Transaction;
use dialect::Dialect;
use health::Health;
pub use inspection::{Contents, inspect};
pub use migrations::{Migrated, Migration, Migrations, migrate};
use pool::{Pool, Source};
use session::Row;
pub use sql::{Sql, Value};
use timeouts::CONNECT_TIMEOUT;
use tokio::sync::{Notify, Semaphore};

use crate::StoreError;

const MOST_WAITING_WRITES: usize = 4096;
const PURGE_STEP: u32 = 1000;
const SQLITE_READERS: u32 = 4;

/// Only `FULL` survives a power cut. `temp_store` is safe in memory, since it holds only single statements' undo data.
const SQLITE_WRITER_SETUP: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -4000; \
    PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON";
/// Every commit empties a reader's cache, so a larger one would only hold memory.
const SQLITE_READER_SETUP: &str = "PRAGMA query_only = ON; PRAGMA cache_size = -250";

/// A handle on the database. Connections are made when they are needed, and again after a failure.
#[derive(Clone)]
pub struct Database {
    dialect: Dialect,
    readers: Arc<Pool>,
    writers: Arc<Pool>,
    /// Ordinary writes queue here, which leaves connections to the batches.
    ordinary_writes: Arc<Semaphore>,
    waiting_room: Arc<Semaphore>,
    health: Arc<Health>,
    scrub_wanted: Arc<Notify>,
    pin: Option<Arc<epoch::Pin>>,
}

impl Database {
    /// Opens or creates a SQLite database. That can make damage worse, so [`inspect`] the file first.
    pub async fn sqlite(file: &Path) -> Result<Self, StoreError> {
        let options = sqlite_file::options_for(file, "rwc")?;
        let source = |setup| Source::Sqlite { options: options.clone(), setup };
        // One writer at a time is all that SQLite has, so a wait for it is a queue and not a fault.
        let writers = Pool::new(source(SQLITE_WRITER_SETUP), 1, CONNECT_TIMEOUT * 5);
        let readers = Pool::new(source(SQLITE_READER_SETUP), SQLITE_READERS, CONNECT_TIMEOUT);
        writers.connect().await.map_err(|error| sqlite_file::unusable(file, error))?.close().await?;
        Ok(Self::new(Dialect::Sqlite, readers, writers, 1))
    }

    /// Prepares to use PostgreSQL through a pool of `connections` connections. It need not be up yet.
    pub fn postgres(url: &str, connections: u32) -> Result<Self, StoreError> {
        let pool = Pool::new(Source::Postgres(postgres::Server::at(url)?), connections, CONNECT_TIMEOUT);
        Ok(Self::new(Dialect::Postgres, pool.clone(), pool, (connections as usize / 2).max(1)))
    }

    fn new(dialect: Dialect, readers: Arc<Pool>, writers: Arc<Pool>, ordinary_writes: usize) -> Self {
        let [ordinary_writes, waiting_room] =
            [ordinary_writes, MOST_WAITING_WRITES].map(|n| Arc::new(Semaphore::new(n)));
        Self {
            dialect,
            readers,
            writers,
            ordinary_writes,
            waiting_room,
            health: Arc::default(),
            scrub_wanted: Arc::default(),
            pin: None,
        }
    }

    /// A handle for one writer that, like a batch, does not queue behind the ordinary writes.
    pub fn ahead_of_queue(&self) -> Self {
        Self { ordinary_writes: Arc::new(Semaphore::new(1)), ..self.clone() }
    }

    /// A handle that refuses to write once the database has been restored.
    pub async fn pinned(&self) -> Result<Self, StoreError> {
        self.health.forget_damage();
        Ok(Self { pin: Some(Arc::new(epoch::Pin::to(self).await?)), ..self.clone() })
    }

    pub fn health(&self) -> &Health {
        &self.health
    }

    pub fn name(&self) -> &'static str {
        self.dialect.name()
    }

    /// Whether other processes may be using the database too.
    pub fn is_shared(&self) -> bool {
        self.dialect == Dialect::Postgres
    }

    /// Reads what is committed.
    pub async fn fetch<T: Row>(&self, sql: Sql) -> Result<Vec<T>, StoreError> {
        self.unless_down(Connection::from(&self.readers, self)).await?.fetch(sql).await
    }

    pub async fn fetch_optional<T: Row>(&self, sql: Sql) -> Result<Option<T>, StoreError> {
        Ok(self.fetch(sql).await?.into_iter().next())
    }

    /// Commits one statement, and returns the number of rows changed.
    pub async fn execute(&self, sql: Sql) -> Result<u64, StoreError> {
        let mut transaction = self.begin().await?;
        let changed = transaction.execute(sql).await?;
        transaction.commit().await?;
        Ok(changed)
    }

    /// Deletes the rows that meet `condition`, a few at a time so that other writes get their turn.
    pub async fn purge(&self, table: &'static str, key: &'static str, condition: Sql) -> Result<(), StoreError> {
        let delete =
            condition.after(&["DELETE FROM", table, "WHERE (", key, ") IN (SELECT", key, "FROM", table, "WHERE"]);
        let delete = delete.then("LIMIT").value(PURGE_STEP).then(")");
        while self.execute(delete.clone()).await? == u64::from(PURGE_STEP) {}
        Ok(())
    }

    /// Call after committing the deletion of personal data. PostgreSQL has nothing like it, so there it does nothing.
    pub fn scrub_soon(&self) {
        self.scrub_wanted.notify_one();
    }

    /// A subquery that gives the rows in order, as `column1`, `column2` and so on. With no rows there is none.
    pub fn rows<const COLUMNS: usize>(&self, rows: impl IntoIterator<Item = [Value; COLUMNS]>) -> Option<Sql> {
        rows::subquery(self.dialect, rows)
    }

    pub async fn begin(&self) -> Result<Transaction, StoreError> {
        let place = self.waiting_room.try_acquire().map_err(|_| StoreError::Overloaded)?;
        // Bounded, or with the database down each write would wait for all those ahead of it to time out.
        let permit = tokio::time::timeout(self.writers.patience, self.ordinary_writes.clone().acquire_owned());
        let permit = permit.await.ok().and_then(Result::ok);
        let permit = permit.ok_or_else(|| StoreError::Unreachable("no connection came free".to_owned()))?;
        drop(place);
        self.unless_down(Transaction::begin(self, permit)).await
    }

    /// Gives up once the database is known to be gone. Otherwise calls that take turns, as those of one game do, would
    /// each wait out a timeout, and the later ones miss their deadlines.
    async fn unless_down<T>(&self, opening: impl Future<Output = Result<T, StoreError>>) -> Result<T, StoreError> {
        let mut outage = self.health.outage.subscribe();
        tokio::select! {
            biased;
            _ = outage.wait_for(|&down| down) => Err(StoreError::Unreachable("it is down".to_owned())),
            opened = opening => opened,
        }
    }

    /// Closes the connections. SQLite folds its log into the main file as the last one goes.
    pub async fn close(&self) {
        let _ = tokio::time::timeout(CONNECT_TIMEOUT, async {
            self.readers.close().await;
            self.writers.close().await;
        })
        .await;
    }
}
