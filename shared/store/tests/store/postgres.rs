//! What only a database across a network can do.

use std::time::Duration;

use futures_util::future::join_all;
use sqlx::Executor;
use turnhall_store::{Database, StoreError, health, sql};
use turnhall_testkit::{Postgres, Proxy, Stores, eventually, until};

use crate::batches::Batches;
use crate::{SCHEMA, insert_note, migrated, notes, number, outsider};

const OPEN_TRANSACTIONS: &str = "SELECT count(*) FROM pg_stat_activity WHERE state LIKE 'idle in transaction%'";

async fn setting(database: &Database, name: &str) -> String {
    database.fetch_optional::<(String,)>(sql!("SELECT current_setting($1)", name)).await.unwrap().unwrap().0
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn many_calls_with_tiny_deadlines_on_one_connection_leave_nothing_idle_in_a_transaction() {
    let stores = Stores::cluster();
    let (observer, database) = (stores.migrated(&SCHEMA).await, stores.database_with(1).await);
    for round in 0..100 {
        let call = async |caller: u64| {
            let work = async {
                database.execute(insert_note(&format!("{round}-{caller}"))).await?;
                database.fetch::<(i64,)>(sql!("SELECT count(*) FROM notes")).await
            };
            if let Ok(outcome) = tokio::time::timeout(Duration::from_millis((round + caller) % 8), work).await {
                outcome.unwrap();
            }
        };
        join_all((0..5).map(call)).await;
        // The answer comes over the one connection, so whatever was left on that has been dealt with.
        let is_fresh = "SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'transactionid'";
        assert_eq!(number(&database, is_fresh).await, 0);
        assert_eq!(number(&observer, OPEN_TRANSACTIONS).await, 0);
    }
}

#[tokio::test]
async fn commits_are_synced_even_on_a_server_that_is_set_not_to() {
    // A deferred trigger runs as its transaction commits.
    const RECORD: &str = "CREATE TABLE used (setting TEXT); \
        CREATE FUNCTION record() RETURNS trigger LANGUAGE plpgsql AS \
        $$ BEGIN INSERT INTO used VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$; \
        CREATE CONSTRAINT TRIGGER record AFTER INSERT ON notes INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION record()";
    let postgres = Postgres::start();
    migrated(&postgres.url(), 1).await;
    postgres.sql(RECORD);
    for (configured, used) in [("off", "on"), ("remote_apply", "remote_apply")] {
        postgres.sql(&format!("TRUNCATE notes, used; ALTER ROLE turnhall SET synchronous_commit = {configured}"));
        let database = Database::postgres(&postgres.url(), 1).unwrap();
        for (name, handle) in [("pinned", &database.pinned().await.unwrap()), ("plain", &database)] {
            handle.execute(insert_note(&format!("{name} write"))).await.unwrap();
            Batches::on(handle).insert_note(&format!("{name} batch")).await.unwrap();
        }
        assert_eq!(postgres.sql("SELECT setting FROM used"), [used; 4].join("\n"));
        assert_eq!(setting(&database, "fsync").await, "on");
    }
}

#[tokio::test]
async fn writes_that_meet_on_a_row_all_count_whatever_the_default_isolation() {
    const OLDER: &str = "UPDATE notes SET age = age + 1";
    let postgres = Postgres::start();
    migrated(&postgres.url(), 1).await.execute(insert_note("a")).await.unwrap();
    for isolation in ["repeatable read", "serializable"] {
        let reset = "UPDATE notes SET age = 0";
        postgres.sql(&format!("{reset}; ALTER ROLE turnhall SET default_transaction_isolation = '{isolation}'"));
        let database = Database::postgres(&postgres.url(), 4).unwrap();
        let batches = Batches::on(&database);
        let mut first = outsider(&postgres, "BEGIN; UPDATE notes SET age = 1").await;
        let (write, batch, ()) =
            tokio::join!(database.execute(sql!(OLDER)), batches.commit("a", vec![sql!(OLDER)]), async {
                let waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'";
                until("both to wait", async || number(&database, waiting).await == 2).await;
                first.execute("COMMIT").await.unwrap();
            });
        write.and(batch).unwrap();
        assert_eq!(number(&database, "SELECT age FROM notes").await, 3, "{isolation}");
    }
}

#[tokio::test]
async fn a_frozen_replica_loses_its_locks_and_cannot_commit() {
    let stores = Stores::cluster();
    let mut frozen = stores.migrated(&SCHEMA).await.begin().await.unwrap();
    frozen.execute(insert_note("a")).await.unwrap();
    assert_eq!(stores.database().await.execute(insert_note("a")).await.unwrap(), 1);
    assert!(matches!(frozen.commit().await, Err(StoreError::Interrupted(_))));
}

#[tokio::test]
async fn connections_that_are_cut_or_go_silent_are_replaced() {
    let stores = Stores::cluster();
    stores.migrated(&SCHEMA).await;
    let proxy = Proxy::to(stores.postgres().address()).await;
    let database = Database::postgres(&stores.postgres().url_through(proxy.address()), 1).unwrap();
    for (id, fault) in [("a", Proxy::cut as fn(&Proxy)), ("b", Proxy::go_silent)] {
        notes(&database).await;
        // At once, so that the fault may catch the connection on its way back to the pool.
        fault(&proxy);
        eventually("a write", async || database.execute(insert_note(id)).await.ok()).await;
    }
    assert_eq!(notes(&database).await, ["a", "b"]);
}

#[tokio::test]
async fn tls_works_through_the_url_and_checks_the_certificate() {
    let postgres = Postgres::start_with_tls();
    let database = Database::postgres(&postgres.url(), 1).unwrap();
    assert_eq!(number(&database, "SELECT count(*) FROM pg_stat_ssl WHERE pid = pg_backend_pid() AND ssl").await, 1);

    let url = postgres.url();
    let (untrusting, _) = url.split_once("&sslrootcert").unwrap();
    let cause = health::diagnose(&Database::postgres(untrusting, 1).unwrap()).await.unwrap();
    assert!(cause.contains("certificate"), "{cause}");
}

#[tokio::test]
async fn errors_give_the_cause_and_never_the_password() {
    for url in ["mysql://me:hunter2@127.0.0.1/x", "postgres://me:hunter2@127.0.0.1:port/x", "hunter2", ""] {
        assert!(!Database::postgres(url, 1).err().unwrap().to_string().contains("hunter2"));
    }
    let postgres = Postgres::start();
    let database = Database::postgres(&format!("postgres://stranger:hunter2@{}/x", postgres.address()), 1).unwrap();
    let told = format!("{} {:?}", health::diagnose(&database).await.unwrap(), database.begin().await.err());
    assert!(told.contains("stranger") && !told.contains("hunter2"), "{told}");

    postgres.crash();
    until("the new cause", async || health::diagnose(&database).await.unwrap().contains("refused")).await;
}
