//! Deleted rows leave no bytes in SQLite's files.

use std::collections::HashSet;
use std::path::PathBuf;

use sqlx::{ConnectOptions, Connection, Executor};
use tempfile::TempDir;
use turnhall_runtime::Lifecycle;
use turnhall_store::{Database, migrate, row, scrub, sql};
use turnhall_testkit::until;

use crate::{SCHEMA, insert_note, notes, number};

const ID_LENGTH: usize = 9;

struct Folder(TempDir);

impl Folder {
    async fn with_database() -> (Self, Database) {
        let folder = Self(TempDir::new().unwrap());
        let database = Database::sqlite(&folder.file()).await.unwrap();
        (folder, database)
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("test.db")
    }

    /// A connection with SQLite's own settings.
    async fn connect(&self) -> sqlx::SqliteConnection {
        sqlx::sqlite::SqliteConnectOptions::new().filename(self.file()).connect().await.unwrap()
    }

    /// The ids, such as `<0123abc>`, that can be read in the files.
    fn ids(&self) -> HashSet<String> {
        let files = ["test.db", "test.db-wal"].map(|name| std::fs::read(self.0.path().join(name)).unwrap_or_default());
        let ids = files.iter().flat_map(|bytes| bytes.windows(ID_LENGTH));
        let ids = ids.filter(|id| id[0] == b'<' && id[ID_LENGTH - 1] == b'>');
        ids.map(|id| String::from_utf8_lossy(id).into_owned()).collect()
    }
}

#[tokio::test]
async fn rows_that_sqlite_has_moved_between_pages_leave_no_copy() {
    let (folder, database) = Folder::with_database().await;
    migrate(&database, &[&SCHEMA]).await.unwrap();
    // In no order and of many lengths, so that pages are split and rebuilt.
    let id = |age: i64| format!("<{:07x}>", age * 2_654_435_761 % (1 << 28));
    let rows = (0..4000).map(|age| row![id(age) + &" ".repeat((age * age % 97) as usize), age]);
    database.execute(sql!("INSERT INTO notes (id, age)").rows(rows)).await.unwrap();
    database.execute(sql!("DELETE FROM notes WHERE age % 2 = 0")).await.unwrap();
    let (kept, gone) = (notes(&database).await, (0..4000).step_by(2).map(id).collect::<HashSet<_>>());
    folder.connect().await.execute("PRAGMA wal_checkpoint(TRUNCATE)").await.unwrap();
    assert!(!folder.ids().is_disjoint(&gone), "secure_delete was enough, so tables may need no rewrite");

    scrub::keep_scrubbed(&database, &Lifecycle::default(), vec!["notes"]);
    until("the scrub", async || folder.ids().is_disjoint(&gone)).await;
    assert_eq!(notes(&database).await, kept);
}

#[tokio::test]
async fn a_deletion_soon_after_a_large_rewrite_empties_the_log_and_rewrites_nothing() {
    const FIRST: &str = "SELECT rowid FROM notes ORDER BY rowid LIMIT 1";
    let (folder, database) = Folder::with_database().await;
    migrate(&database, &[&SCHEMA]).await.unwrap();
    let many = "WITH RECURSIVE up(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM up WHERE n < 20000) \
                INSERT INTO notes (rowid, id, age) SELECT n, n, 0 FROM up";
    database.execute(sql!(many)).await.unwrap();
    scrub::keep_scrubbed(&database, &Lifecycle::default(), vec!["notes"]);
    let log = folder.0.path().join("test.db-wal");
    let log_is_empty = || std::fs::metadata(&log).unwrap().len() == 0;
    until("the rewrite", async || number(&database, FIRST).await == 1 && log_is_empty()).await;

    database.execute(sql!("DELETE FROM notes WHERE rowid = 1")).await.unwrap();
    database.scrub_soon();
    until("the scrub", async || log_is_empty()).await;
    assert_eq!(number(&database, FIRST).await, 2);
}

#[tokio::test]
async fn a_scrub_outwaits_a_long_reader_and_lets_writes_go_on() {
    let (folder, database) = Folder::with_database().await;
    migrate(&database, &[&SCHEMA]).await.unwrap();
    database.execute(insert_note("<private>")).await.unwrap();
    let mut reader = folder.connect().await;
    reader.execute("BEGIN; SELECT * FROM notes").await.unwrap();
    database.execute(sql!("DELETE FROM notes")).await.unwrap();
    database.execute(insert_note("a")).await.unwrap();
    database.execute(sql!("UPDATE notes SET rowid = 100")).await.unwrap();

    scrub::keep_scrubbed(&database, &Lifecycle::default(), vec!["notes"]);
    until("the rewrite", async || number(&database, "SELECT rowid FROM notes").await == 1).await;
    for id in ["b", "c"] {
        database.execute(insert_note(id)).await.unwrap();
    }
    assert!(folder.ids().contains("<private>"));
    reader.close().await.unwrap();
    until("the scrub", async || !folder.ids().contains("<private>")).await;
}

#[tokio::test]
async fn what_was_deleted_without_secure_delete_goes_with_the_first_migration_alone() {
    let (folder, database) = Folder::with_database().await;
    let leave_a_trace = async || {
        let mut old = folder.connect().await;
        let script = "CREATE TABLE old AS SELECT '<private>' AS id; DROP TABLE old; PRAGMA wal_checkpoint(TRUNCATE)";
        old.execute(script).await.unwrap();
        old.close().await.unwrap();
        assert!(folder.ids().contains("<private>"));
    };
    // No step is left to reuse the page.
    migrate(&database, &[]).await.unwrap();
    folder.connect().await.execute("PRAGMA user_version = 0").await.unwrap();
    for is_first in [true, false] {
        leave_a_trace().await;
        migrate(&database, &[]).await.unwrap();
        folder.connect().await.execute("PRAGMA wal_checkpoint(TRUNCATE)").await.unwrap();
        assert_eq!(folder.ids().contains("<private>"), !is_first);
    }
}
