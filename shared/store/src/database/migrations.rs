//! Brings schemas up to date, and stops a release from using a schema that is too new for it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use sha2::{Digest, Sha256};
use tokio::time::{Instant, sleep};

use super::postgres::{self, Server};
use super::session::Session;
use super::timeouts::{CONNECT_TIMEOUT, STATEMENT_TIMEOUT};
use super::{Database, Dialect, Sql, epoch, indexes, scrub};
use crate::{StoreError, health, release, row, sql};

/// A row for each step that has run. Every release reads these columns, so they never change.
const BOOKKEEPING: &str = "(step BIGINT NOT NULL PRIMARY KEY, checksum BYTEA NOT NULL, applied_by TEXT NOT NULL, oldest_release TEXT NOT NULL)";
/// The lock that lets replicas and jobs start together. It ends with its transaction, which PostgreSQL ends if the
/// holder freezes. Every release uses the same number, which spells "Turnhall".
const TRY_LOCK: &str = "SELECT CAST(1 AS BIGINT) WHERE pg_try_advisory_xact_lock(6085896289984277612)";
const LOCK_PAUSE: Duration = Duration::from_millis(25);
const INDEX_PAUSE: Duration = Duration::from_millis(250);
const POSTGRES_SETTINGS: &str = "SET LOCAL statement_timeout = 0; SET LOCAL client_min_messages = warning";
pub(super) const EPOCH_MIGRATIONS: Migrations = Migrations {
    table: "history_migrations",
    steps: &[Migration::new("CREATE TABLE history (id BIGINT NOT NULL PRIMARY KEY, epoch TEXT NOT NULL)")],
};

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
    ///
    /// If it has only `CREATE INDEX` and `DROP INDEX`, and names each index once, PostgreSQL takes writes while it runs.
    pub const fn new(sql: &'static str) -> Self {
        Self { sql, oldest_release: release::ANY }
    }

    /// Shuts out releases older than `oldest_release`, which must be no later than the release before this step's own.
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

/// Applies the missing steps in one transaction, except that PostgreSQL commits before each step of indexes.
pub async fn migrate(database: &Database, schemas: &[&Migrations]) -> Result<Migrated, StoreError> {
    // Not a pooled connection, so that no other work inherits its open transaction if this future is dropped.
    let mut session = database.writers.connect().await?;
    let outcome = match database.writers.server() {
        Some(server) => run_beside_writers(server, &mut session, schemas).await,
        None => match run_whole(&mut session, schemas).await {
            Ok(migrated) => scrub::vacuum_once(&mut session).await.map(|()| migrated),
            failure => failure,
        },
    };
    let _ = session.close().await;
    if database.is_shared() && matches!(outcome, Err(StoreError::Interrupted(_))) {
        // So that a full disk is reported as one.
        health::try_write(database).await;
    }
    outcome
}

/// The store's own schema, and then the services'.
pub(super) fn with_own<'a>(schemas: &[&'a Migrations]) -> Vec<&'a Migrations> {
    [&[&EPOCH_MIGRATIONS], schemas].concat()
}

/// Begins a transaction that no other migration runs beside. After an error, the caller must close the session.
pub(super) async fn begin(session: &mut Session) -> Result<(), StoreError> {
    let dialect = session.dialect();
    if dialect == Dialect::Sqlite {
        // Take the write lock first. Once a transaction has read, SQLite fails it instead of waiting for that lock.
        return Ok(session.script(sql!("BEGIN IMMEDIATE")).await.map(drop)?);
    }
    let try_lock = postgres::begin().then(";").then(POSTGRES_SETTINGS).then(";").then(TRY_LOCK);
    while timed(dialect, session.script(try_lock.clone())).await?.rows::<(i64,)>()?.is_empty() {
        // The building of an index would wait for a transaction that was left open.
        timed(dialect, session.script(sql!("ROLLBACK"))).await?;
        sleep(LOCK_PAUSE).await;
    }
    Ok(())
}

async fn commit(session: &mut Session) -> Result<(), StoreError> {
    timed(session.dialect(), session.script(sql!("COMMIT"))).await.map(drop)
}

/// Applies all the missing steps, or none.
pub(super) async fn run_whole(session: &mut Session, schemas: &[&Migrations]) -> Result<Migrated, StoreError> {
    begin(session).await?;
    let migrated = apply_all(session, schemas).await?;
    commit(session).await.map(|()| migrated)
}

/// Applies all the missing steps in the transaction that has [begun](begin).
pub(super) async fn apply_all(session: &mut Session, schemas: &[&Migrations]) -> Result<Migrated, StoreError> {
    let mut migrated = Migrated::default();
    apply(session, schemas, Indexes::InTransaction, &mut migrated).await.map(|_| migrated)
}

async fn run_beside_writers(
    server: &Server,
    session: &mut Session,
    schemas: &[&Migrations],
) -> Result<Migrated, StoreError> {
    let mut migrated = Migrated::default();
    loop {
        begin(session).await?;
        let is_busy = timed(Dialect::Postgres, indexes::is_running(session)).await?;
        let indexes = if is_busy { Indexes::BeingChanged } else { Indexes::Concurrently };
        match apply(session, schemas, indexes, &mut migrated).await? {
            Next::Nothing => return commit(session).await.map(|()| migrated),
            Next::Wait => {
                commit(session).await?;
                sleep(INDEX_PAUSE).await;
            }
            Next::Run(statement) => commit_and_run(server, session, &statement).await?,
        }
    }
}

/// Keeps the lock until other replicas can see that the statement is running.
async fn commit_and_run(server: &Server, session: &mut Session, statement: &str) -> Result<(), StoreError> {
    tracing::info!("migrating: {statement}");
    let builder = server.connect_without_limits().await?;
    let has_ended = AtomicBool::new(false);
    let run = async {
        let outcome = indexes::run(statement, builder).await;
        has_ended.store(true, Relaxed);
        Ok(outcome)
    };
    let let_go = async {
        // A pooler that has no other connection to give holds the statement back until the commit.
        let deadline = Instant::now() + CONNECT_TIMEOUT;
        while !has_ended.load(Relaxed)
            && Instant::now() < deadline
            && !timed(Dialect::Postgres, indexes::is_running(session)).await?
        {
            sleep(LOCK_PAUSE).await;
        }
        commit(session).await
    };
    tokio::try_join!(run, let_go)?.0
}

/// How to treat a step that holds only indexes.
#[derive(Clone, Copy, PartialEq)]
enum Indexes {
    InTransaction,
    Concurrently,
    /// Another replica is changing an index. Wait, since any step might block on that table while it has others locked.
    BeingChanged,
}

/// What is left to do once the transaction has been committed.
enum Next {
    Nothing,
    Wait,
    Run(String),
}

async fn apply(
    session: &mut Session,
    schemas: &[&Migrations],
    indexes: Indexes,
    migrated: &mut Migrated,
) -> Result<Next, StoreError> {
    let (dialect, mut next) = (session.dialect(), Next::Nothing);
    for schema in with_own(schemas) {
        let done = timed(dialect, schema.check(session, migrated)).await?;
        for (number, step) in (1..).zip(schema.steps).skip(done) {
            if indexes == Indexes::BeingChanged {
                return Ok(Next::Wait);
            }
            // Nobody is writing to the tables of a schema that is new.
            match indexes::changes_in(step.sql).filter(|_| indexes == Indexes::Concurrently && done > 0) {
                Some(changes) => {
                    if let Some(statement) = timed(dialect, indexes::next_statement(&changes, session)).await? {
                        next = Next::Run(statement);
                        break;
                    }
                }
                None => _ = session.script(sql!(step.sql)).await?,
            }
            timed(dialect, step.record(schema.table, number).run_on(session)).await?;
            migrated.applied += 1;
        }
    }
    timed(dialect, epoch::begin_first().run_on(session)).await.map(|()| next)
}

/// Limits the time of anything but a step itself, so that a lost connection to PostgreSQL is noticed.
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
    async fn check(&self, connection: &mut Session, migrated: &mut Migrated) -> Result<usize, StoreError> {
        sql!("CREATE TABLE IF NOT EXISTS").then(self.table).then(BOOKKEEPING).run_on(connection).await?;
        let read = sql!("SELECT checksum, applied_by, oldest_release FROM").then(self.table).then("ORDER BY step");
        let done: Vec<(Vec<u8>, String, String)> = read.fetch_on(connection).await?;
        // Newest first, since the latest step that refuses this release names the highest version needed.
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
