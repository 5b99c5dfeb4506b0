//! A database that answers but takes no writes is reported with the cause, until it takes them again.

use turnhall_store::{Database, health, sql};
use turnhall_testkit::{Postgres, Stores, WithStandby, eventually, until};

use crate::batches::Batches;
use crate::{SCHEMA, insert_note, migrated, notes};

async fn assert_stays_down(database: &Database, cause: &str) {
    for _ in 0..3 {
        assert_eq!((health::check_writes(database).await, database.health().is_up()), (Some(cause), false));
    }
}

async fn assert_recovers(database: &Database) {
    until("writes to be taken", async || health::check_writes(database).await.is_none()).await;
    assert!(database.health().is_up());
    database.execute(insert_note("after")).await.unwrap();
}

#[tokio::test]
async fn a_read_only_postgresql_is_noticed_without_a_write_and_still_read() {
    let postgres = Postgres::start();
    let database = migrated(&postgres.url(), 4).await;
    database.execute(insert_note("a")).await.unwrap();
    postgres.sql("ALTER SYSTEM SET default_transaction_read_only = on");
    postgres.sql("SELECT pg_reload_conf()");
    eventually("the cause", async || health::check_writes(&database).await).await;
    assert_stays_down(&database, "it is read-only").await;
    assert_eq!(notes(&database).await, ["a"]);

    postgres.sql("ALTER SYSTEM RESET default_transaction_read_only");
    postgres.sql("SELECT pg_reload_conf()");
    assert_recovers(&database).await;
}

#[tokio::test]
async fn sessions_that_began_read_only_are_replaced() {
    let postgres = Postgres::start();
    migrated(&postgres.url(), 1).await;
    postgres.sql("ALTER DATABASE postgres SET default_transaction_read_only = on");
    let database = Database::postgres(&postgres.url(), 4).unwrap();
    tokio::join!(notes(&database), notes(&database), notes(&database));
    assert_stays_down(&database, "it is read-only").await;
    postgres.sql("BEGIN READ WRITE; ALTER DATABASE postgres RESET default_transaction_read_only; COMMIT");
    assert_recovers(&database).await;
    for id in ["a", "b", "c", "d"] {
        database.execute(insert_note(id)).await.unwrap();
    }
}

#[tokio::test]
async fn postgresql_without_room_is_down_until_a_trial_write_succeeds() {
    // Triggers give the error of a full disk to new rows and new tables. Only the runs with faults can fill a real one.
    const FILL: &str = "CREATE FUNCTION no_row() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$; \
        CREATE FUNCTION no_table() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$; \
        CREATE TRIGGER no_row BEFORE INSERT ON notes EXECUTE FUNCTION no_row(); \
        CREATE EVENT TRIGGER no_table ON ddl_command_end WHEN TAG IN ('CREATE TABLE AS') EXECUTE FUNCTION no_table()";
    let postgres = Postgres::start();
    let database = migrated(&postgres.url(), 4).await;
    postgres.sql(FILL);
    assert!(Batches::on(&database).insert_note("a").await.is_err());
    assert_stays_down(&database, "its disk is full").await;
    postgres.sql("DROP FUNCTION no_row, no_table CASCADE");
    assert_recovers(&database).await;
    assert_eq!(postgres.sql("SELECT count(*) FROM pg_tables WHERE tablename LIKE 'trial%'"), "0");
}

#[tokio::test]
async fn sqlite_without_room_is_down_until_there_is_room() {
    let stores = Stores::embedded();
    let database = stores.migrated(&SCHEMA).await;
    assert_eq!(health::check_writes(&database).await, None);
    // SQLite gives the same error at this limit as on a full disk.
    database.execute(sql!("PRAGMA max_page_count = 20")).await.unwrap();
    assert!(Batches::on(&database).insert_note(&"x".repeat(100_000)).await.is_err());
    assert_stays_down(&database, "its disk is full").await;
    database.execute(sql!("PRAGMA max_page_count = 100000")).await.unwrap();
    assert_recovers(&database).await;
    assert_eq!(crate::number(&database, "SELECT count(*) FROM sqlite_schema WHERE name LIKE 'trial%'").await, 0);
}

#[tokio::test]
async fn a_url_of_several_hosts_follows_the_primary() {
    let folder = std::env::temp_dir();
    let pair = WithStandby::start_in([&folder, &folder]);
    let (standby, primary) = (pair.standby().address(), pair.primary().address());
    let database = migrated(&format!("postgres://turnhall@{standby},{primary}/postgres"), 4).await;
    let batches = Batches::on(&database);
    batches.insert_note("a").await.unwrap();

    let strict = Database::postgres(&format!("{}?target_session_attrs=read-write", pair.standby().url()), 1).unwrap();
    assert_eq!(health::diagnose(&strict).await.unwrap(), "host 1: it is read-only");
    pair.primary().crash();
    let cause = health::diagnose(&database).await.unwrap();
    assert!(cause.starts_with("host 1: it is read-only; host 2:"), "{cause}");

    // The old primary's address comes back as the standby.
    pair.promote_standby();
    pair.replace_standby();
    eventually("the new primary", async || health::probe(&database, &turnhall_runtime::Clock::manual()).await.ok())
        .await;
    batches.insert_note("b").await.unwrap();
    assert_eq!((notes(&database).await, health::check_writes(&database).await), (vec!["a".into(), "b".into()], None));
}
