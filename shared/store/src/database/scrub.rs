//! Removes the last copies of deleted rows from SQLite's files.
//!
//! Writers run with `secure_delete`, which overwrites a row as it is deleted. Three kinds of copy escape that:
//! - Old versions of the row's page, in the write-ahead log (WAL) or the file. A checkpoint removes them.
//! - The copy that SQLite sometimes leaves in a page's unused space when it moves a row. Rewriting the table removes it.
//! - Whatever was deleted without `secure_delete`. One `VACUUM` removes it.

use std::time::Duration;

use tokio::time::Instant;
use turnhall_runtime::Lifecycle;
use turnhall_runtime::telemetry::FailureLog;

use super::connection::Connection;
use super::session::Session;
use super::{Database, Dialect};
use crate::{StoreError, sql};

/// Other writes wait while a table is rewritten, so a larger one is left as it is.
const MOST_ROWS_REWRITTEN: usize = 50_000;
/// A short wait, so that one scrub covers what all the services delete for a player.
const GATHERING: Duration = Duration::from_millis(250);
const REST: Duration = Duration::from_secs(1);
/// The pause between rewrites, for each row rewritten. A row takes about 4 µs, so writes wait at most 0.1% of the time.
const REWRITE_PAUSE_PER_ROW: Duration = Duration::from_millis(4);
const FAILURE_PAUSE: Duration = Duration::from_secs(30);
const READER_PAUSE: Duration = Duration::from_secs(5);

/// Does what [`Database::scrub_soon`] asks for, in the background. `tables` are those that hold personal data.
pub fn keep_scrubbed(database: &Database, lifecycle: &Lifecycle, tables: Vec<&'static str>) {
    if database.dialect != Dialect::Sqlite {
        return;
    }
    // The last run may have ended between a deletion and its scrub.
    database.scrub_soon();
    let database = database.clone();
    lifecycle.spawn_helper(async move {
        let mut failures = FailureLog::new("scrubbing deleted data");
        let (mut owes_rewrite, mut next_rewrite) = (false, Instant::now());
        loop {
            tokio::select! {
                () = database.scrub_wanted.notified() => owes_rewrite = true,
                () = tokio::time::sleep_until(next_rewrite), if owes_rewrite => {}
            }
            tokio::time::sleep(GATHERING).await;
            // Until then a scrub is only a checkpoint, which is quick and removes nearly every copy.
            let rewrites = Instant::now() >= next_rewrite;
            let Some(rows) = failures.note(scrub(&database, if rewrites { &tables } else { &[] }).await) else {
                database.scrub_soon();
                tokio::time::sleep(FAILURE_PAUSE).await;
                continue;
            };
            if rewrites {
                (owes_rewrite, next_rewrite) = (false, Instant::now() + REWRITE_PAUSE_PER_ROW * rows);
            }
            tokio::time::sleep(REST).await;
        }
    });
}

/// Returns the number of rows rewritten.
async fn scrub(database: &Database, tables: &[&'static str]) -> Result<u32, StoreError> {
    // The checkpoint does most of the good, so it goes ahead even if a full disk has stopped the rewrite.
    let rewritten = rewrite(database, tables).await;
    while !empty_wal(database).await? {
        tokio::time::sleep(READER_PAUSE).await;
    }
    rewritten
}

/// Frees all of each table's pages, which overwrites them, and puts the rows back.
async fn rewrite(database: &Database, tables: &[&'static str]) -> Result<u32, StoreError> {
    let mut rows = 0;
    for &table in tables {
        let row_past_limit = sql!("SELECT 1 FROM").then(table).then("LIMIT 1 OFFSET").value(MOST_ROWS_REWRITTEN);
        if database.fetch_optional::<(i64,)>(row_past_limit).await?.is_some() {
            continue;
        }
        let mut transaction = database.begin().await?;
        transaction.execute(sql!("CREATE TEMP TABLE kept AS SELECT * FROM").then(table)).await?;
        transaction.execute(sql!("DELETE FROM").then(table)).await?;
        rows += transaction.execute(sql!("INSERT INTO").then(table).then("SELECT * FROM temp.kept")).await?;
        transaction.execute(sql!("DROP TABLE temp.kept")).await?;
        transaction.commit().await?;
    }
    Ok(rows.try_into().unwrap_or(u32::MAX))
}

/// Returns false if a reader, such as a backup, still needs the WAL.
async fn empty_wal(database: &Database) -> Result<bool, StoreError> {
    let mut writer = Connection::from(&database.writers, database).await?;
    // Every write waits while the checkpoint waits for readers. 5 s is the driver's own timeout.
    writer.execute(sql!("PRAGMA busy_timeout = 50")).await?;
    let outcome = writer.fetch::<(i64, i64, i64)>(sql!("PRAGMA wal_checkpoint(TRUNCATE)")).await;
    let restored = writer.execute(sql!("PRAGMA busy_timeout = 5000")).await;
    let is_empty = outcome?.iter().all(|&(busy, _, _)| busy == 0);
    restored.map(|_| is_empty)
}

/// Rebuilds a file that was written without `secure_delete`, as Turnhall 0.1.0 did. `user_version` says that it is done.
pub(super) async fn vacuum_once(connection: &mut Session) -> Result<(), StoreError> {
    if sql!("PRAGMA user_version").fetch_on::<(i64,)>(connection).await? != [(0,)] {
        return Ok(());
    }
    // The copy that it makes may not fit in memory.
    let vacuum = "PRAGMA temp_store = FILE; VACUUM; PRAGMA user_version = 1";
    match connection.script(sql!(vacuum)).await.map_err(StoreError::from) {
        Err(error @ StoreError::Damaged(_)) => return Err(error),
        // A lack of room for the copy is no reason not to serve.
        Err(error) => tracing::warn!("deleted data may stay in the database file until the next start: {error}"),
        Ok(_) => {}
    }
    Ok(())
}
