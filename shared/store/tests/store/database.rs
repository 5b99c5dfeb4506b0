use std::task::Poll;
use std::time::Duration;

use turnhall_runtime::Clock;
use turnhall_store::{Database, StoreError, health, migrate, row, sql};
use turnhall_testkit::{Stores, on_both_back_ends, until};

use crate::{SCHEMA, insert_note, notes, number};

on_both_back_ends!(
    values_come_back_as_they_went_in,
    a_transaction_is_unseen_until_it_commits_and_undone_if_dropped,
    a_transaction_with_a_failed_statement_cannot_commit,
    the_statements_that_go_with_a_commit_give_their_rows_or_undo_it_all,
    a_write_cancelled_at_any_await_is_whole_or_absent,
    a_purge_deletes_all_that_match_and_nothing_else,
    a_system_clock_follows_the_database_and_a_manual_one_does_not,
);

async fn values_come_back_as_they_went_in(stores: Stores) {
    type Sample = (i64, f64, String, Vec<u8>);
    let database = stores.database().await;
    let create = "CREATE TABLE samples (whole BIGINT, part DOUBLE PRECISION, words TEXT, octets BYTEA, absent BIGINT)";
    database.execute(sql!(create)).await.unwrap();
    let samples: [Sample; 4] = [
        (i64::MIN, -0.1, String::new(), Vec::new()),
        (0, 1500.0, "007".into(), b"12".into()),
        (1 << 40, 1_516.123_456_789_012_3, "é♞ '; -- $1".into(), vec![0, 255, 0]),
        (i64::MAX, f64::MAX, "x".repeat(100_000), vec![7; 100_000]),
    ];
    let rows = samples.iter().map(|(whole, part, words, octets)| row![*whole, *part, words, &**octets]);
    assert_eq!(database.execute(sql!("INSERT INTO samples (whole, part, words, octets)").rows(rows)).await.unwrap(), 4);

    let all = sql!("SELECT whole, part, words, octets FROM samples ORDER BY whole");
    assert_eq!(database.fetch::<Sample>(all).await.unwrap(), samples);
    for (wanted, found) in [(vec![], 0), (vec![0], 1), (vec![0, 5, i64::MAX], 2)] {
        let some = sql!("SELECT absent FROM samples WHERE whole IN").list(wanted);
        assert_eq!(database.fetch::<(Option<i64>,)>(some).await.unwrap(), vec![(None,); found]);
    }
}

async fn a_transaction_is_unseen_until_it_commits_and_undone_if_dropped(stores: Stores) {
    let database = stores.migrated(&SCHEMA).await;
    let mut dropped = database.begin().await.unwrap();
    dropped.execute(insert_note("a")).await.unwrap();
    drop(dropped);

    let mut kept = database.begin().await.unwrap();
    kept.execute(insert_note("a")).await.unwrap();
    assert!(notes(&database).await.is_empty());
    kept.commit().await.unwrap();
    assert_eq!(notes(&database).await, ["a"]);
}

async fn the_statements_that_go_with_a_commit_give_their_rows_or_undo_it_all(stores: Stores) {
    let database = stores.migrated(&SCHEMA).await;
    let commit = async |last: &str| {
        let mut transaction = database.begin().await?;
        transaction.execute(insert_note("a")).await?;
        let count = sql!("SELECT COUNT(*) FROM notes");
        transaction.commit_fetching::<(i64,)>(vec![insert_note("b"), count, insert_note(last)]).await
    };
    assert!(matches!(commit("a").await, Err(StoreError::Refused(_))));
    assert!(notes(&database).await.is_empty());
    assert_eq!(commit("c").await.unwrap(), [(2,)]);
    assert_eq!(notes(&database).await, ["a", "b", "c"]);
}

async fn a_transaction_with_a_failed_statement_cannot_commit(stores: Stores) {
    let database = stores.migrated(&SCHEMA).await;
    for bad in [insert_note("a"), sql!("UPDATE notes SET age = -1"), sql!("DELETE FROM nowhere"), sql!("NONSENSE")] {
        let mut transaction = database.begin().await.unwrap();
        transaction.execute(insert_note("a")).await.unwrap();
        assert!(matches!(transaction.execute(bad).await, Err(StoreError::Refused(_))));
        assert!(transaction.commit().await.is_err());
        assert!(notes(&database).await.is_empty());
    }
}

async fn a_write_cancelled_at_any_await_is_whole_or_absent(stores: Stores) {
    stores.migrated(&SCHEMA).await;
    let database = stores.database_with(1).await;
    for polls in 1.. {
        let finished = cancel_after(polls, async {
            let mut transaction = database.begin().await.unwrap();
            transaction.execute(insert_note("a")).await.unwrap();
            transaction.execute(insert_note("b")).await.unwrap();
            transaction.commit().await.unwrap();
        })
        .await;
        // On the same connection, so a transaction that was left open would show its rows here.
        let left = database.execute(sql!("DELETE FROM notes")).await.unwrap();
        assert!(left == 2 || (left == 0 && !finished), "{left} rows are left after {polls} polls");
        if finished {
            break;
        }
    }
}

/// Drops `work` at its nth wait, and says whether it finished before that.
async fn cancel_after(mut polls: usize, work: impl Future<Output = ()>) -> bool {
    let mut work = std::pin::pin!(work);
    std::future::poll_fn(|context| {
        polls -= 1;
        match work.as_mut().poll(context) {
            Poll::Pending if polls > 0 => Poll::Pending,
            outcome => Poll::Ready(outcome.is_ready()),
        }
    })
    .await
}

async fn a_purge_deletes_all_that_match_and_nothing_else(stores: Stores) {
    let database = stores.migrated(&SCHEMA).await;
    let rows = (0..2500).map(|age: i64| row![age.to_string(), age]);
    database.execute(sql!("INSERT INTO notes (id, age)").rows(rows)).await.unwrap();
    database.purge("notes", "id", sql!("age >= $1", 2)).await.unwrap();
    assert_eq!(notes(&database).await, ["0", "1"]);
}

async fn a_system_clock_follows_the_database_and_a_manual_one_does_not(stores: Stores) {
    const DAY: Duration = Duration::from_secs(24 * 60 * 60);
    let database = stores.database().await;
    let (right, ahead, behind, manual) = (Clock::system(), Clock::system(), Clock::system(), Clock::manual());
    ahead.advance(DAY);
    behind.follow(right.now() - DAY, std::time::Instant::now());
    manual.advance(DAY);
    let set_to = manual.now();
    for clock in [&ahead, &behind, &manual] {
        health::probe(&database, clock).await.unwrap();
    }
    for clock in [ahead, behind] {
        assert!(clock.now().0.abs_diff(right.now().0) < 60_000);
    }
    assert_eq!(manual.now(), set_to);
}

#[tokio::test]
async fn sqlite_syncs_every_commit() {
    let stores = Stores::embedded();
    let mut writer = stores.database().await.begin().await.unwrap();
    assert_eq!(writer.fetch::<(String,)>(sql!("PRAGMA journal_mode")).await.unwrap(), [("wal".into(),)]);
    const FULL: i64 = 2;
    assert_eq!(writer.fetch::<(i64,)>(sql!("PRAGMA synchronous")).await.unwrap(), [(FULL,)]);
}

#[tokio::test]
async fn sqlite_keeps_its_data_under_any_file_name() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my games? 100% #1 é.db");
    let database = Database::sqlite(&file).await.unwrap();
    migrate(&database, &[&SCHEMA]).await.unwrap();
    database.execute(insert_note("a")).await.unwrap();
    database.close().await;
    assert!(file.exists());
    assert_eq!(number(&Database::sqlite(&file).await.unwrap(), "SELECT count(*) FROM notes").await, 1);
}

#[tokio::test]
async fn a_file_that_is_no_database_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("letter.db"), "Dear reader, ".repeat(100)).unwrap();
    for name in ["letter.db", "missing/folder.db"] {
        let Err(StoreError::Unfit(cause)) = Database::sqlite(&folder.path().join(name)).await else { panic!() };
        assert!(cause.contains(name), "{cause}");
    }
}

#[tokio::test]
async fn writes_past_the_waiting_room_are_refused_at_once() {
    let stores = Stores::embedded();
    let database = stores.database().await;
    let held = database.begin().await.unwrap();
    let mut waiting = tokio::task::JoinSet::new();
    for database in std::iter::repeat_n(database.clone(), 5000) {
        waiting.spawn(async move { database.begin().await.map(drop) });
    }
    assert!(matches!(waiting.join_next().await.unwrap().unwrap(), Err(StoreError::Overloaded)));
    drop((waiting, held));
    until("writes to work again", async || database.begin().await.is_ok()).await;
}
