//! A statement that has been given up does not run on, and costs no further connection.

use std::time::Duration;

use futures_util::future::join_all;
use turnhall_store::{Database, StoreError, health, migrate, sql};
use turnhall_testkit::{PgBouncer, Postgres, WithStandby, eventually, until};

use crate::batches::Batches;
use crate::{SCHEMA, insert_note, migrated, notes, number, outsider};

const POOL: u32 = 4;
const BLOCKED: &str = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' OR wait_event = 'SyncRep'";

#[tokio::test]
async fn statements_behind_a_lock_are_cancelled() {
    let postgres = Postgres::start();
    give_up_behind_a_lock(&postgres, &postgres.url()).await;
}

#[tokio::test]
#[ignore = "slow"]
async fn statements_behind_a_lock_are_cancelled_through_pgbouncer() {
    let postgres = Postgres::start();
    let pooler = PgBouncer::current(&postgres, "pool_mode = transaction");
    give_up_behind_a_lock(&postgres, &pooler.url()).await;
}

async fn give_up_behind_a_lock(postgres: &Postgres, url: &str) {
    let (observer, database) = (migrated(&postgres.url(), 1).await, migrated(url, POOL).await);
    let locker = outsider(postgres, "BEGIN; LOCK TABLE notes").await;
    let batches = Batches::on(&database);
    // Each caller leaves early, which is when a statement is most easily forgotten.
    let read = async || {
        let read = database.fetch::<(String,)>(sql!("SELECT id FROM notes"));
        assert!(!matches!(tokio::time::timeout(Duration::from_secs(1), read).await, Ok(Ok(_))));
    };
    let (write, batch, _) =
        tokio::join!(database.execute(insert_note("a")), batches.insert_note("b"), join_all([read(), read()]));
    assert!(write.is_err() && batch.is_err());
    until("the statements to be cancelled", async || {
        let blocked = number(&observer, BLOCKED).await;
        assert!(blocked <= i64::from(POOL), "{blocked} statements are waiting");
        blocked == 0
    })
    .await;

    drop(locker);
    eventually("a write", async || batches.insert_note("c").await.ok()).await;
    assert_eq!(notes(&database).await, ["c"]);
}

#[tokio::test]
#[ignore = "slow"]
async fn a_batch_is_cancelled_even_if_its_last_write_is_what_waits() {
    let postgres = Postgres::start();
    let database = migrated(&postgres.url(), POOL).await;
    let _holder = outsider(&postgres, "BEGIN; INSERT INTO notes VALUES ('held', 0)").await;
    assert!(Batches::on(&database).commit("a", ["a", "held", "b"].map(insert_note).into()).await.is_err());
    until("the batch to be cancelled", async || number(&database, BLOCKED).await == 0).await;
}

#[tokio::test]
async fn with_the_standby_away_commits_stay_unseen_and_keep_their_connections() {
    let folder = std::env::temp_dir();
    let pair = WithStandby::start_in([&folder, &folder]);
    let (observer, database) = (migrated(&pair.primary().url(), 1).await, migrated(&pair.primary().url(), 2).await);
    pair.standby().crash();

    let batches = Batches::on(&database);
    let (write, batch) = tokio::join!(database.execute(insert_note("a")), batches.insert_note("b"));
    assert!(write.is_err() && batch.is_err());
    assert!(matches!(database.execute(insert_note("c")).await, Err(StoreError::Unreachable(_))));
    let cause = eventually("the cause", async || health::check_writes(&database).await).await;
    assert!(cause.contains("synchronous standby") && !database.health().is_up(), "{cause}");
    assert_eq!(number(&observer, BLOCKED).await, 2);
    assert!(notes(&observer).await.is_empty());

    pair.standby().resume();
    until("writes to be taken", async || health::check_writes(&database).await.is_none()).await;
    migrate(&database, &[&SCHEMA]).await.unwrap();
    batches.insert_note("d").await.unwrap();
    assert_eq!(notes(&database).await, ["a", "b", "d"]);
    assert!(!pair.primary().log().contains("canceling"), "{}", pair.primary().log());
}

#[tokio::test]
#[ignore = "slow"]
async fn callers_who_keep_coming_to_a_lock_stay_within_the_pool() {
    let postgres = Postgres::start();
    let (observer, database) = (migrated(&postgres.url(), 1).await, migrated(&postgres.url(), POOL).await);
    let _locker = outsider(&postgres, "BEGIN; LOCK TABLE notes").await;
    let read = async |database: &Database| {
        let mut timeouts = 0;
        while timeouts < 3 {
            let outcome = database.fetch::<(String,)>(sql!("SELECT id FROM notes")).await;
            timeouts += i32::from(matches!(outcome, Err(StoreError::Interrupted(_))));
            assert!(number(&observer, BLOCKED).await <= i64::from(POOL));
        }
    };
    join_all((0..POOL).map(|_| read(&database))).await;
}
