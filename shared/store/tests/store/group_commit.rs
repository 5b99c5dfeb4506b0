use std::borrow::Cow;
use std::sync::Arc;

use futures_util::future::join_all;
use futures_util::poll;
use parking_lot::Mutex;
use turnhall_runtime::Lifecycle;
use turnhall_runtime::error::StoreFailure;
use turnhall_store::group_commit::{BatchWriter, GroupCommit};
use turnhall_store::{BatchConnection, Database, StoreError, epoch, row, sql};
use turnhall_testkit::{Proxy, Stores, eventually, on_both_back_ends, until};

use crate::{SCHEMA, insert_note, notes};

/// A note's id and age. A negative age breaks a constraint.
type Note = (&'static str, i64);

/// Writes notes, with the verdict that the stored note is this one, and records what it was asked.
#[derive(Clone, Default)]
struct Writer {
    batches: Arc<Mutex<Vec<Vec<Note>>>>,
    told: Arc<Mutex<Vec<Note>>>,
    /// While a test holds this, a batch waits.
    gate: Arc<tokio::sync::Mutex<()>>,
}

impl BatchWriter for Writer {
    type Item = Note;
    type Verdict = bool;

    fn key(note: &Note) -> Cow<'_, str> {
        note.0.into()
    }

    async fn write(&self, connection: &mut BatchConnection, batch: &[Note]) -> Result<Vec<bool>, StoreError> {
        self.batches.lock().push(batch.to_vec());
        drop(self.gate.lock().await);
        assert!(batch.iter().all(|note| note.0 != "panic-in-write"));
        let insert = |&(id, age): &Note| sql!("INSERT INTO notes VALUES ($1, $2) ON CONFLICT DO NOTHING", id, age);
        connection.commit(insert(&batch[0]), batch[1..].iter().map(insert)).await?;
        let stored: Vec<(String, i64)> = connection.database().fetch(sql!("SELECT id, age FROM notes")).await?;
        Ok(batch.iter().map(|&(id, age)| stored.contains(&(id.to_owned(), age))).collect())
    }
}

struct Group(GroupCommit<Writer>, Writer);

impl Group {
    async fn submit(&self, note: Note) -> Result<bool, StoreError> {
        let told = self.1.told.clone();
        let tell = move |note: Note, _: &bool| {
            assert_ne!(note.0, "panic-when-told");
            told.lock().push(note);
        };
        self.0.submit(note, tell).await
    }
}

fn start(database: &Database) -> (Group, Writer) {
    let writer = Writer::default();
    (Group(GroupCommit::start(database, writer.clone(), &Lifecycle::default()), writer.clone()), writer)
}

/// With enough connections for only one committer, so that all notes share its batches.
async fn small_pool(stores: &Stores) -> Database {
    stores.migrated(&SCHEMA).await;
    stores.database_with(4).await
}

/// Submits the notes while an earlier commit is under way. `None` is a failure.
async fn submit_together(group: &Group, writer: &Writer, notes: &[Note]) -> Vec<Option<bool>> {
    let gate = writer.gate.lock().await;
    assert!(poll!(Box::pin(group.submit(("earlier", 0)))).is_pending());
    until("the earlier commit to begin", async || !std::mem::take(&mut *writer.batches.lock()).is_empty()).await;
    let mut submissions = Box::pin(join_all(notes.iter().map(async |&note| group.submit(note).await.ok())));
    assert!(poll!(&mut submissions).is_pending());
    drop(gate);
    submissions.await
}

on_both_back_ends!(
    what_arrives_during_a_commit_shares_the_next_in_key_order,
    a_batch_holds_one_item_for_each_key,
    a_bad_item_fails_alone,
    a_batch_goes_ahead_of_ordinary_writes,
    a_batch_is_not_written_into_another_history,
    rows_come_back_as_they_were_given,
);

async fn a_batch_is_not_written_into_another_history(stores: Stores) {
    let database = stores.migrated(&SCHEMA).await;
    let (group, writer) = start(&database.pinned().await.unwrap());
    group.submit(("before", 0)).await.unwrap();
    epoch::change(&database).await.unwrap();
    assert!(matches!(group.submit(("before", 0)).await, Err(StoreError::Unreachable(_))));
    assert!(matches!(group.submit(("after", 0)).await, Err(StoreError::Unreachable(_))));
    assert_eq!((notes(&database).await, writer.told.lock().len()), (vec!["before".to_owned()], 1));
}

async fn rows_come_back_as_they_were_given(stores: Stores) {
    let database = stores.migrated(&SCHEMA).await;
    let given = vec![
        ("$1 ? ' \" \\ \\u0000 \n é 🂡".to_owned(), i64::MAX, 0.5, vec![0, 255]),
        ("12".to_owned(), i64::MIN + 1, -1e300, vec![7]),
        (String::new(), 0, 0.0, Vec::new()),
    ];
    let rows = database.rows(given.iter().cloned().map(|(text, whole, real, bytes)| row![text, whole, real, bytes]));
    let read = sql!("SELECT * FROM").and(rows.unwrap());
    assert_eq!(database.fetch::<(String, i64, f64, Vec<u8>)>(read).await.unwrap(), given);
}

async fn what_arrives_during_a_commit_shares_the_next_in_key_order(stores: Stores) {
    let (group, writer) = start(&small_pool(&stores).await);
    assert_eq!(submit_together(&group, &writer, &[("c", 0), ("a", 0), ("b", 0)]).await, [Some(true); 3]);
    assert_eq!(*writer.batches.lock(), [[("a", 0), ("b", 0), ("c", 0)]]);
    // The earlier note's submitter has gone, and it is told of all the same.
    writer.told.lock().sort();
    assert_eq!(*writer.told.lock(), [("a", 0), ("b", 0), ("c", 0), ("earlier", 0)]);
}

async fn a_batch_holds_one_item_for_each_key(stores: Stores) {
    let (group, writer) = start(&small_pool(&stores).await);
    let verdicts = submit_together(&group, &writer, &[("a", 1), ("a", 2), ("b", 1), ("a", 3)]).await;
    assert_eq!(verdicts, [true, false, true, false].map(Some));
    assert_eq!(*writer.batches.lock(), [vec![("a", 1), ("b", 1)], vec![("a", 2)], vec![("a", 3)]]);
}

async fn a_bad_item_fails_alone(stores: Stores) {
    let database = small_pool(&stores).await;
    let (group, writer) = start(&database);
    let items = [("a", 0), ("b", -1), ("panic-in-write", 0), ("panic-when-told", 0), ("z", 0)];
    assert_eq!(submit_together(&group, &writer, &items).await, [Some(true), None, None, Some(true), Some(true)]);
    assert_eq!(notes(&database).await, ["a", "earlier", "panic-when-told", "z"]);
    assert_eq!(*writer.told.lock(), [("earlier", 0), ("a", 0), ("z", 0)]);
}

async fn a_batch_goes_ahead_of_ordinary_writes(stores: Stores) {
    stores.migrated(&SCHEMA).await;
    let database = stores.database_with(1).await;
    let (group, _) = start(&database);
    let held = database.begin().await.unwrap();
    let mut ordinary = Box::pin(join_all(["a", "b", "c"].map(|id| database.execute(insert_note(id)))));
    assert!(poll!(&mut ordinary).is_pending());
    let mut urgent = Box::pin(group.submit(("urgent", 0)));
    assert!(poll!(&mut urgent).is_pending());
    drop(held);

    // The ordinary writes came first, and stay in their queue for as long as they are not polled.
    assert!(urgent.await.unwrap());
    assert_eq!(notes(&database).await, ["urgent"]);
    assert!(ordinary.await.iter().all(Result::is_ok));
}

#[tokio::test]
async fn a_commit_whose_reply_is_lost_is_settled_and_told_once() {
    let stores = Stores::cluster();
    let direct = stores.migrated(&SCHEMA).await;
    let proxy = Proxy::to(stores.postgres().address()).await;
    let (group, writer) = start(&Database::postgres(&stores.postgres().url_through(proxy.address()), 2).unwrap());
    proxy.drop_reply_to_commit();
    let tries = async |count| until("a try", async || writer.batches.lock().len() == count).await;
    let gate = writer.gate.lock().await;
    let (verdict, ()) = tokio::join!(group.submit(("a", 1)), async {
        tries(1).await;
        drop(gate);
        // The gate is fair, so this lets the first try through and holds the second.
        let _gate = writer.gate.lock().await;
        tries(2).await;
        assert_eq!((notes(&direct).await, writer.told.lock().len()), (vec!["a".to_owned()], 0));
    });
    assert_eq!((verdict.unwrap(), writer.told.lock().len()), (true, 1));
}

#[tokio::test]
async fn with_postgres_down_every_write_fails_together_and_then_work_resumes() {
    let stores = Stores::cluster();
    let database = stores.migrated(&SCHEMA).await;
    let (group, writer) = start(&database);
    group.submit(("before", 0)).await.unwrap();
    stores.postgres().crash();

    // If each waited for a timeout of its own, these would take half an hour.
    let batched = join_all((0..1000).map(async |age| group.submit(("during", age)).await.map(drop)));
    let ordinary = join_all((0..1000).map(async |_| database.execute(insert_note("during")).await.map(drop)));
    let (batched, ordinary) = tokio::join!(batched, ordinary);
    for outcome in batched.into_iter().chain(ordinary) {
        assert!(matches!(outcome.unwrap_err().failure(), StoreFailure::Down(_)));
    }

    stores.postgres().resume();
    eventually("a commit", async || group.submit(("after", 0)).await.ok()).await;
    assert_eq!(notes(&database).await, ["after", "before"]);
    assert_eq!(*writer.told.lock(), [("before", 0), ("after", 0)]);
}
