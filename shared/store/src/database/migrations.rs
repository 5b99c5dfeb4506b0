//! Brings schemas up to date, and keeps a release off one that has left it behind.

use std::time::Duration;

use sha2::{Digest, Sha256};
use sqlx::{AnyConnection, Connection, Executor};

use super::connection::STATEMENT_TIMEOUT;
use super::{Database, Dialect, Sql, epoch, scrub};
use crate::{StoreError, release, row, sql};

/// A row for each step that has run. Every release reads these columns, so they never change.
const BOOKKEEPING: &str = "(step BIGINT NOT NULL PRIMARY KEY, checksum BYTEA NOT NULL, applied_by TEXT NOT NULL, oldest_release TEXT NOT NULL)";
/// Lets replicas and jobs start together. It goes with its transaction, which PostgreSQL ends if the holder freezes.
/// Every release takes the same number, which spells "Turnhall".
const TRY_LOCK: &str = "SELECT CAST(1 AS BIGINT) WHERE pg_try_advisory_xact_lock(6085896289984277612)";
const LOCK_PAUSE: Duration = Duration::from_millis(25);

/// One service's schema. Steps are only ever added at the end: a step that has run is never changed.
pub struct Migrations {
    /// The service's own bookkeeping table, whose name ends in `_migrations`.
    pub table: &'static str,
    pub steps: &'static [Migration],
}

pub struct Migration {
    sql: &'static str,
    oldest_release: &'static str,
}

impl Migration {
    /// A step that leaves every earlier release working.
    pub const fn new(sql: &'static str) -> Self {
        Self { sql, oldest_release: release::ANY }
    }

    /// Shuts out the releases before this one, which must be no later than the one before the step's own.
    pub const fn needs(self, oldest_release: &'static str) -> Self {
        Self { oldest_release, ..self }
    }

    fn record(&self, table: &'static str, number: i64) -> Sql {
        let record = sql!("INSERT INTO").then(table).then("(step, checksum, applied_by, oldest_release)");
        record.rows([row![number, self.checksum(), release::CURRENT, self.oldest_release]])
    }

    /// Blind to line endings, which depend on the checkout that was built.
    fn checksum(&self) -> Vec<u8> {
        Sha256::digest(self.sql.replace('\r', "")).to_vec()
    }
}

/// What a run of migrations found and did.
#[derive(Debug, Default, PartialEq)]
pub struct Migrated {
    pub applied: usize,
    /// A later release whose steps the database has, and which this one can run beside.
    pub ahead: Option<String>,
}

impl Database {
    /// Applies all the missing steps, or none.
    pub async fn migrate(&self, schemas: &[&Migrations]) -> Result<Migrated, StoreError> {
        // Out of the pool, so that no other work meets what is left if this is dropped.
        let pooled = self.writers.acquire().await.map_err(|error| StoreError::Unreachable(error.to_string()))?;
        let mut connection = pooled.detach();
        let mut outcome = run(&mut connection, self.dialect, schemas).await;
        if outcome.is_ok() && self.dialect == Dialect::Sqlite {
            outcome = scrub::vacuum_once(&mut connection).await.and(outcome);
        }
        let _ = connection.close().await;
        outcome
    }
}

/// The store's own schema, and then the services'.
pub(super) fn with_own<'a>(schemas: &[&'a Migrations]) -> Vec<&'a Migrations> {
    [&[&epoch::MIGRATIONS], schemas].concat()
}

/// For the rest of the transaction.
pub(super) async fn lock(transaction: &mut AnyConnection, dialect: Dialect) -> Result<(), StoreError> {
    while dialect == Dialect::Postgres
        && timed(dialect, sql!(TRY_LOCK).fetch_on::<(i64,)>(transaction)).await?.is_empty()
    {
        tokio::time::sleep(LOCK_PAUSE).await;
    }
    Ok(())
}

pub(super) async fn run(
    connection: &mut AnyConnection,
    dialect: Dialect,
    schemas: &[&Migrations],
) -> Result<Migrated, StoreError> {
    let mut transaction = timed(dialect, connection.begin()).await?;
    lock(&mut transaction, dialect).await?;
    let mut migrated = Migrated::default();
    for schema in with_own(schemas) {
        let done = timed(dialect, schema.check(&mut transaction, &mut migrated)).await?;
        for (number, step) in (1..).zip(schema.steps).skip(done) {
            transaction.execute(step.sql).await?;
            timed(dialect, step.record(schema.table, number).run_on(&mut transaction)).await?;
            migrated.applied += 1;
        }
    }
    timed(dialect, epoch::begin_first().run_on(&mut transaction)).await?;
    timed(dialect, transaction.commit()).await?;
    Ok(migrated)
}

/// A step may take any time, but in the rest, silence from PostgreSQL is a lost connection.
async fn timed<T, E>(dialect: Dialect, work: impl Future<Output = Result<T, E>>) -> Result<T, StoreError>
where
    StoreError: From<E>,
{
    let limit = if dialect == Dialect::Postgres { STATEMENT_TIMEOUT } else { Duration::MAX };
    let outcome = tokio::time::timeout(limit, work).await;
    Ok(outcome.map_err(|_| StoreError::Interrupted("a statement timed out".to_owned()))??)
}

impl Migrations {
    /// Returns how many steps have run.
    async fn check(&self, connection: &mut AnyConnection, migrated: &mut Migrated) -> Result<usize, StoreError> {
        sql!("CREATE TABLE IF NOT EXISTS").then(self.table).then(BOOKKEEPING).run_on(connection).await?;
        let read = sql!("SELECT checksum, applied_by, oldest_release FROM").then(self.table).then("ORDER BY step");
        let done: Vec<(Vec<u8>, String, String)> = read.fetch_on(connection).await?;
        // The latest step that objects has the most to ask.
        for (_, applied_by, oldest_release) in done.iter().rev() {
            release::check("the database", applied_by, oldest_release)?;
        }
        for (number, (step, (checksum, applied_by, _))) in (1..).zip(self.steps.iter().zip(&done)) {
            if step.checksum() != *checksum {
                return Err(StoreError::Unfit(format!(
                    "step {number} of {} was applied by a build of Turnhall {applied_by} that differs from this one, of {}",
                    self.table,
                    release::CURRENT
                )));
            }
        }
        if let Some((_, applied_by, _)) = done.iter().skip(self.steps.len()).next_back() {
            migrated.ahead = Some(applied_by.clone());
        }
        Ok(done.len())
    }
}
