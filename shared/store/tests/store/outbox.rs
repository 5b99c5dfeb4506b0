use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use turnhall_runtime::{Clock, Lifecycle};
use turnhall_store::outbox::{Message, Outbox};
use turnhall_store::{Database, Migration, Migrations};
use turnhall_testkit::{Stores, on_both_back_ends, until};

const SCHEMA: Migrations = Migrations {
    table: "outbox_migrations",
    steps: &[Migration::new(
        "CREATE TABLE outbox (destination TEXT NOT NULL, id TEXT NOT NULL, payload BYTEA NOT NULL, \
              writer TEXT NOT NULL, due_time BIGINT NOT NULL, PRIMARY KEY (destination, id))",
    )],
};
const NOTHING: [&str; 0] = [];

struct Replica {
    database: Database,
    outbox: Outbox,
}

impl Replica {
    async fn new(stores: &Stores, clock: &Clock, destination: &'static str) -> Self {
        let database = stores.migrated(&SCHEMA).await;
        Self { outbox: Outbox::new(database.clone(), clock.clone(), "outbox", destination), database }
    }

    async fn put(&self, ids: impl IntoIterator<Item = impl ToString>) {
        let message = |id: String| Message { payload: id.clone().into(), id };
        let mut transaction = self.database.begin().await.unwrap();
        self.outbox.put(&mut transaction, ids.into_iter().map(|id| message(id.to_string())).collect()).await.unwrap();
        transaction.commit().await.unwrap();
    }

    /// What is offered to a destination that takes all but `declined`.
    async fn offered(&self, declined: &str) -> Vec<String> {
        let offered = Mutex::new(Vec::new());
        let deliver = |messages: Vec<Message>| {
            assert!(messages.iter().all(|message| message.payload == message.id.as_bytes()));
            let ids: Vec<_> = messages.into_iter().map(|message| message.id).collect();
            offered.lock().clone_from(&ids);
            async { Ok::<_, ()>(ids.into_iter().filter(|id| id != declined).collect()) }
        };
        self.outbox.deliver_due(deliver).await.unwrap();
        offered.into_inner()
    }
}

on_both_back_ends!(
    messages_are_offered_oldest_first_until_they_are_taken,
    a_message_that_is_declined_stands_aside_and_comes_back,
    the_messages_of_a_writer_that_died_are_adopted,
    the_relay_delivers_a_backlog_once_the_destination_is_back,
);

async fn messages_are_offered_oldest_first_until_they_are_taken(stores: Stores) {
    let clock = Clock::manual();
    let (here, there) = (Replica::new(&stores, &clock, "here").await, Replica::new(&stores, &clock, "there").await);
    here.put(["b"]).await;
    there.put(["b"]).await;
    clock.advance(Duration::from_millis(1));
    here.put(["a"]).await;

    here.outbox.deliver_due(async |_| Err("down")).await.unwrap_err();
    assert_eq!(here.offered("").await, ["b", "a"]);
    clock.advance(Duration::from_secs(3600));
    assert_eq!(here.offered("").await, NOTHING);
    assert_eq!(there.offered("").await, ["b"]);
}

async fn a_message_that_is_declined_stands_aside_and_comes_back(stores: Stores) {
    let clock = Clock::manual();
    let replica = Replica::new(&stores, &clock, "here").await;
    replica.put(["a"]).await;
    assert_eq!(replica.offered("a").await, ["a"]);
    replica.put(["b"]).await;
    assert_eq!(replica.offered("a").await, ["b"]);
    clock.advance(Duration::from_secs(5));
    assert_eq!(replica.offered("").await, ["a"]);
}

async fn the_messages_of_a_writer_that_died_are_adopted(stores: Stores) {
    let clock = Clock::manual();
    Replica::new(&stores, &clock, "here").await.put(["a"]).await;
    let heir = Replica::new(&stores, &clock, "here").await;
    // A server that runs alone knows that the writer is dead. A replica gives it time.
    if heir.database.is_shared() {
        assert_eq!(heir.offered("").await, NOTHING);
        clock.advance(Duration::from_secs(2));
    }
    assert_eq!(heir.offered("").await, ["a"]);
}

async fn the_relay_delivers_a_backlog_once_the_destination_is_back(stores: Stores) {
    let replica = Replica::new(&stores, &Clock::manual(), "here").await;
    let backlog: Vec<String> = (1000..1600).map(|id| id.to_string()).collect();
    replica.put(&backlog).await;

    // Nothing until the first call, which fails.
    let taken = Arc::new(Mutex::new(None::<Vec<String>>));
    let destination = taken.clone();
    replica.outbox.relay(&Lifecycle::default(), "the relay", move |messages| {
        let ids: Vec<_> = messages.into_iter().map(|message| message.id).collect();
        let mut taken = destination.lock();
        let outcome = taken.as_mut().map(|taken| taken.extend(ids.clone())).map(|()| ids);
        taken.get_or_insert_default();
        async { outcome.ok_or("down") }
    });
    until("the backlog", async || taken.lock().as_ref() == Some(&backlog)).await;
}
