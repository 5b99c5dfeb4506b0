//! Copies a SQLite database into an empty PostgreSQL one, in one transaction.
//!
//! Tables and columns come from SQLite's catalogue, so none can be forgotten.

mod table;

use std::path::Path;

use self::table::Table;
use super::session::Session;
use super::{Database, Migrated, Migrations, epoch, migrations, sqlite_file};
use crate::{StoreError, release, sql};

const POSTGRES_TABLES: &str =
    "SELECT CAST(tablename AS TEXT) FROM pg_tables WHERE schemaname = current_schema() ORDER BY tablename";
const NO_TIME_LIMIT: &str = "SET LOCAL idle_in_transaction_session_timeout = 0";

/// How far a transfer has come, in rows of all tables.
#[derive(Clone, Copy, Default)]
pub struct Transferred {
    pub tables: usize,
    pub rows: u64,
    pub copied: u64,
    pub verified: u64,
}

/// Takes in all of `file`, which nothing else may be using, under a new epoch. `file` is migrated first.
pub async fn from_sqlite(
    database: &Database,
    file: &Path,
    schemas: &[&Migrations],
    report: impl Fn(Transferred),
) -> Result<Transferred, StoreError> {
    let mut source = sqlite_file::open(file, "rw").await?;
    let mut target = database.writers.connect().await?;
    migrations::begin(&mut target).await?;
    target.script(sql!(NO_TIME_LIMIT)).await?;
    let transferred = transfer(&mut source, &mut target, schemas, report).await;
    source.close().await?;
    let transferred = transferred?;
    target.script(sql!("COMMIT")).await?;
    let _ = target.close().await;
    Ok(transferred)
}

async fn transfer(
    source: &mut Session,
    target: &mut Session,
    schemas: &[&Migrations],
    report: impl Fn(Transferred),
) -> Result<Transferred, StoreError> {
    let bookkeeping: Vec<_> = migrations::with_own(schemas).iter().map(|it| it.table).chain([epoch::TABLE]).collect();
    for name in data_tables(target, POSTGRES_TABLES, &bookkeeping).await? {
        table::lock_empty(target, &name).await?;
    }
    sqlite_file::read_epoch(source).await?;
    require_same_steps("SQLite", migrations::run_whole(source, schemas).await?)?;
    require_same_steps("PostgreSQL", migrations::apply_all(target, schemas).await?)?;

    let (known, mut tables) = (data_tables(target, POSTGRES_TABLES, &bookkeeping).await?, Vec::new());
    for name in data_tables(source, sqlite_file::TABLES, &bookkeeping).await? {
        if !known.contains(&name) {
            return Err(StoreError::Unfit(format!("the table {name:?} is not Turnhall's, and would be left behind")));
        }
        tables.push(Table::describe(source, name).await?);
    }
    let rows = tables.iter().map(|table| table.rows).sum();
    let mut progress = Transferred { tables: tables.len(), rows, ..Default::default() };
    for table in &tables {
        let copy = table.copy(source, target, |rows| {
            progress.copied += rows;
            report(progress);
        });
        let written = copy.await?;
        let verify = table.verify(target, written, |rows| {
            progress.verified += rows;
            report(progress);
        });
        verify.await?;
    }
    epoch::begin_next().run_on(target).await?;
    Ok(progress)
}

/// Both sides must have the very same steps, or a later upgrade would run one on rows that have been through it.
fn require_same_steps(name: &str, migrated: Migrated) -> Result<(), StoreError> {
    let Some(later) = migrated.ahead else { return Ok(()) };
    Err(StoreError::Unfit(format!(
        "the {name} database was written by Turnhall {later}, and only that release can move it; this is Turnhall {}",
        release::CURRENT
    )))
}

async fn data_tables(
    connection: &mut Session,
    catalogue: &'static str,
    bookkeeping: &[&str],
) -> Result<Vec<String>, StoreError> {
    let names = sql!(catalogue).fetch_on::<(String,)>(connection).await?.into_iter().map(|(name,)| name);
    Ok(names.filter(|name| !bookkeeping.contains(&name.as_str())).collect())
}
