//! Deployments that share a Redis keep apart.

use turnhall_runtime::Lifecycle;
use turnhall_store::live::{Job, Tails};
use turnhall_testkit::{Redis, Stores, live_on, on_both_back_ends, until};

use crate::live::Listener;
use crate::queue::job;
use crate::{SCHEMA, insert_note, sql};

on_both_back_ends!(an_announced_item_counts_only_if_the_table_has_it);

#[tokio::test]
async fn deployments_with_their_own_database_number_or_prefix_share_no_message_and_no_job() {
    let (redis, lifecycle) = (Redis::start(), Lifecycle::default());
    let mut deployments = Vec::new();
    for ending in ["", "/1", "?prefix=staging", "/1?prefix=staging"] {
        let url = redis.url() + ending;
        let (sender, receiver) = (live_on(&url, &lifecycle).await, live_on(&url, &lifecycle).await);
        let listener = Listener::on(receiver.bus(), "events");
        listener.sync_with(sender.bus()).await;
        deployments.push((url.into_bytes(), sender, receiver, listener));
    }
    for (name, sender, _, listener) in &deployments {
        sender.bus().publish("events", name);
        sender.bot_queue().push(Job { payload: name.clone(), ..job("owner", 1) });
        assert_eq!(listener.sync_with(sender.bus()).await, [&name[..]]);
    }
    for (name, sender, receiver, listener) in deployments.iter().rev() {
        assert!(listener.sync_with(sender.bus()).await.is_empty());
        assert_eq!(&receiver.bot_queue().pull().await.job.payload, name);
    }
}

async fn an_announced_item_counts_only_if_the_table_has_it(stores: Stores) {
    let (database, lifecycle) = (stores.migrated(&SCHEMA).await, Lifecycle::default());
    let replica = async || {
        let (bus, query) = (stores.live(&lifecycle).await.bus().clone(), "SELECT id, age FROM notes WHERE id IN");
        Tails::new(bus, "notes", database.clone(), query, &lifecycle)
    };
    let (here, elsewhere) = (replica().await, replica().await);
    database.execute(insert_note("note")).await.unwrap();
    let mut tail = here.follow("note");

    database.execute(sql!("UPDATE notes SET age = 1")).await.unwrap();
    until("an announcement to be heard", async || {
        elsewhere.announce("note", 1, b"not what the table has");
        elsewhere.announce("note", 99, b"not in the table");
        tail.newest() > 0
    })
    .await;
    assert_eq!((tail.newest(), tail.next_after(0).await), (1, None));

    here.announce("note", 2, b"written here");
    assert_eq!(tail.next_after(1).await.unwrap(), b"written here");
}
