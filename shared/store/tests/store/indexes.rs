//! Steps that hold only indexes, which PostgreSQL builds beside writes.

use futures_util::future::join_all;
use sqlx::Executor;
use turnhall_store::{Database, Migration, Migrations, StoreError, migrate, sql};
use turnhall_testkit::{PgBouncer, Postgres, Stores, on_both_back_ends, until};

use crate::{insert_note, number, outsider};

const TABLE: Migration = Migration::new("CREATE TABLE notes (id TEXT, age BIGINT); CREATE INDEX old ON notes (age)");
const INDEXES: Migration = Migration::new(
    "-- Why; and how.\nCREATE UNIQUE INDEX by_id ON notes (id);\nCREATE INDEX by_age ON notes (age, id);\nDROP INDEX old;\n",
);
const LATER: Migration = Migration::new("ALTER TABLE notes ADD COLUMN later BIGINT");
const BEFORE: Migrations = Migrations { table: "note_migrations", steps: &[TABLE] };
const AFTER: Migrations = Migrations { table: "note_migrations", steps: &[TABLE, INDEXES, LATER] };
const BUILDERS: &str = "FROM pg_stat_activity WHERE query ~ '^/.*CONCURRENTLY' AND wait_event_type = 'Lock'";

on_both_back_ends!(an_index_that_cannot_be_built_is_built_once_its_rows_are_mended);

fn assert_built(postgres: &Postgres) {
    let indexes = "SELECT CAST(indexrelid AS regclass) || ' ' || indisvalid FROM pg_index \
                   WHERE indrelid = CAST('notes' AS regclass) ORDER BY 1";
    assert_eq!(postgres.sql(indexes), "by_age true\nby_id true");
    assert_eq!(postgres.sql("SELECT count(*) FROM note_migrations"), "3");
}

/// A build first waits for the transactions that have written to its table.
async fn await_build(observer: &Database) {
    let builders = async || observer.fetch::<(i64,)>(sql!("SELECT count(*)").then(BUILDERS)).await.unwrap();
    until("the build to begin", async || builders().await == [(1,)]).await;
}

#[tokio::test]
async fn writes_and_the_last_release_go_on_while_replicas_wait_for_one_build() {
    let postgres = Postgres::start();
    build_beside_writes(&postgres, &postgres.url()).await;
}

#[tokio::test]
async fn indexes_are_built_through_pgbouncer() {
    let postgres = Postgres::start();
    let pooler = PgBouncer::current(&postgres, "pool_mode = transaction");
    build_beside_writes(&postgres, &pooler.url()).await;
}

async fn build_beside_writes(postgres: &Postgres, url: &str) {
    postgres.sql("ALTER ROLE turnhall SET default_transaction_isolation = 'repeatable read'");
    let old = Database::postgres(url, 2).unwrap();
    migrate(&old, &[&BEFORE]).await.unwrap();
    let mut writer = outsider(postgres, "BEGIN; INSERT INTO notes VALUES ('open', 0)").await;
    let replica = async |_| migrate(&Database::postgres(url, 1).unwrap(), &[&AFTER]).await.unwrap().applied;
    let (applied, ()) = tokio::join!(join_all((0..4).map(replica)), async {
        await_build(&old).await;
        old.execute(insert_note("a")).await.unwrap();
        assert_eq!(migrate(&old, &[&BEFORE]).await.unwrap().applied, 0);
        writer.execute("COMMIT").await.unwrap();
    });
    assert_eq!(applied.iter().sum::<usize>(), 2);
    assert_built(postgres);
    assert!(!postgres.log().contains("ERROR"), "{}", postgres.log());
}

#[tokio::test]
async fn a_build_that_broke_off_is_made_again() {
    let stores = Stores::cluster();
    let (database, postgres) = (stores.migrated(&BEFORE).await, stores.postgres());
    let writer = outsider(postgres, "BEGIN; INSERT INTO notes VALUES ('open', 0)").await;
    let (outcome, ()) = tokio::join!(migrate(&database, &[&AFTER]), async {
        await_build(&database).await;
        postgres.sql(&format!("SELECT pg_terminate_backend(pid) {BUILDERS}"));
    });
    assert!(matches!(outcome, Err(StoreError::Interrupted(_))), "{outcome:?}");
    assert_eq!(number(&database, "SELECT count(*) FROM pg_index WHERE NOT indisvalid").await, 1);
    drop(writer);
    assert_eq!(migrate(&database, &[&AFTER]).await.unwrap().applied, 2);
    assert_built(postgres);
}

#[tokio::test]
async fn a_build_whose_replica_has_died_is_awaited_and_kept() {
    let stores = Stores::cluster();
    let (database, postgres) = (stores.migrated(&BEFORE).await, stores.postgres());
    let writer = outsider(postgres, "BEGIN; INSERT INTO notes VALUES ('open', 0)").await;
    tokio::select! {
        outcome = migrate(&database, &[&AFTER]) => panic!("{outcome:?}"),
        () = await_build(&database) => {}
    }
    let first_build = postgres.sql("SELECT CAST(to_regclass('by_id') AS oid)");
    let (outcome, ()) = tokio::join!(migrate(&database, &[&AFTER]), async {
        database.execute(insert_note("a")).await.unwrap();
        drop(writer);
    });
    assert_eq!(outcome.unwrap().applied, 2);
    assert_built(postgres);
    assert_eq!(postgres.sql("SELECT CAST(to_regclass('by_id') AS oid)"), first_build);
}

async fn an_index_that_cannot_be_built_is_built_once_its_rows_are_mended(stores: Stores) {
    let database = stores.migrated(&BEFORE).await;
    database.execute(sql!("INSERT INTO notes VALUES ('twin', 0), ('twin', 1)")).await.unwrap();
    assert!(matches!(migrate(&database, &[&AFTER]).await, Err(StoreError::Refused(_))));
    database.execute(sql!("DELETE FROM notes WHERE age = 1")).await.unwrap();
    assert_eq!(migrate(&database, &[&AFTER]).await.unwrap().applied, 2);
    assert!(matches!(database.execute(insert_note("twin")).await, Err(StoreError::Refused(_))));
}
