//! Adds events to the feed, and forgets the old ones.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use prost::Message as _;
use turnhall_domain::time::Moment;
use turnhall_proto::v1::FeedEvent;
use turnhall_runtime::{Clock, Lifecycle};
use turnhall_store::live::Tails;
use turnhall_store::outbox::{Message, Outbox};
use turnhall_store::{Database, StoreError, Transaction, row, sql};

use super::{Ends, KEY, events};
use crate::players::{Account, DELETED};

const FORGOTTEN_AT_ONCE: i64 = 1000;

pub struct FeedWriter {
    pub database: Database,
    pub clock: Clock,
    pub tails: Arc<Tails>,
    /// Queues the events of single players' transactions, which would commit one at a time if each took the feed's
    /// lock.
    pub outbox: Outbox,
    /// Absent while the feed is switched off.
    pub retention: Option<Duration>,
}

impl FeedWriter {
    /// Commits a transaction together with the events that it causes.
    pub async fn commit(&self, transaction: Transaction, events: &[FeedEvent]) -> Result<(), StoreError> {
        let row =
            |(index, it): (usize, &FeedEvent)| row![index, &it.id, &it.r#type, it.encode_to_vec(), events::author(it)];
        let rows = self.retention.and_then(|_| self.database.rows(events.iter().enumerate().map(row)));
        let Some(rows) = rows else { return transaction.commit().await };
        let take = "INSERT INTO feed_ends (id, forgotten, newest) VALUES ($1, 0, $2) \
                    ON CONFLICT (id) DO UPDATE SET newest = feed_ends.newest + excluded.newest RETURNING newest";
        let insert = "INSERT INTO feed_events (number, store_time, id, type, content, author_id) \
                      SELECT (SELECT newest FROM feed_ends) - $1 + column1, $2, column2, column3, column4, column5 FROM";
        let statements = [sql!(take, KEY, events.len()), sql!(insert, events.len() - 1, self.clock.now()).and(rows)];
        for (newest,) in transaction.commit_fetching(statements.into()).await? {
            self.tails.announce(KEY, newest, &[]);
        }
        Ok(())
    }

    /// Adds those of an outbox's events that are new. If another replica adds one meanwhile, this fails and is repeated.
    pub async fn add(&self, mut events: Vec<FeedEvent>) -> Result<(), StoreError> {
        let ids = self.retention.and_then(|_| self.database.rows(events.iter().map(|event| row![&event.id])));
        let Some(ids) = ids else { return Ok(()) };
        let known = sql!("SELECT id FROM feed_events WHERE id IN (SELECT column1 FROM").and(ids).then(")");
        let mut known: HashSet<String> = self.database.fetch(known).await?.into_iter().map(|(id,)| id).collect();
        events.retain(|event| known.insert(event.id.clone()));
        let mut transaction = self.database.begin().await?;
        // Deleting a player ends their games, so those events may arrive later. Erase the player's text from them.
        let authors = Vec::from_iter(events.iter().map(events::author).filter(|id| !id.is_empty()).map(str::to_owned));
        if !authors.is_empty() {
            let states = Account::lock_all(&mut transaction, authors.iter()).await?;
            let is_orphan =
                |event: &&mut FeedEvent| states.get(events::author(event)).is_some_and(|state| state == DELETED);
            events.iter_mut().filter(is_orphan).for_each(events::erase_authors_text);
        }
        self.commit(transaction, &events).await
    }

    /// Erases a player's own text from stored events. The transaction must have locked their row.
    pub async fn erase_text_of(&self, transaction: &mut Transaction, player_id: &str) -> Result<(), StoreError> {
        let read = sql!("SELECT number, content FROM feed_events WHERE author_id = $1 AND author_id <> ''", player_id);
        for (number, content) in transaction.fetch::<(i64, Vec<u8>)>(read).await? {
            let Ok(mut event) = FeedEvent::decode(&*content) else { continue };
            events::erase_authors_text(&mut event);
            let update = "UPDATE feed_events SET content = $1, author_id = '' WHERE number = $2";
            transaction.execute(sql!(update, event.encode_to_vec(), number)).await?;
        }
        Ok(())
    }

    /// Expires every existing cursor, since the feed misses whatever happens while it is switched off.
    async fn mark_gap(&self) -> Result<(), StoreError> {
        let skip = "INSERT INTO feed_ends (id, forgotten, newest) VALUES ($1, 1, 1) \
                    ON CONFLICT (id) DO UPDATE SET newest = feed_ends.newest + 1, forgotten = feed_ends.newest + 1";
        self.database.execute(sql!(skip, KEY)).await?;
        self.database
            .purge("feed_events", "number", sql!("number <= $1", Ends::read(&self.database).await?.forgotten))
            .await
    }

    /// Queues an event to be added soon after the transaction. Call [`Self::wake`] once that has committed.
    pub async fn add_later(&self, transaction: &mut Transaction, event: FeedEvent) -> Result<(), StoreError> {
        let message = self.retention.map(|_| Message { payload: event.encode_to_vec(), id: event.id });
        self.outbox.put(transaction, Vec::from_iter(message)).await
    }

    pub fn wake(&self) {
        self.outbox.wake();
    }

    pub fn relay(self: &Arc<Self>, lifecycle: &Lifecycle) {
        if self.retention.is_none() {
            let writer = self.clone();
            lifecycle.spawn_helper(async move {
                while writer.mark_gap().await.is_err() {
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
            });
        }
        let writer = self.clone();
        self.outbox.relay_all(lifecycle, "adding players' events to the feed", move |events| {
            let writer = writer.clone();
            async move { writer.add(events).await }
        });
    }

    pub async fn forget_old(&self) -> Result<(), StoreError> {
        let cutoff = self.clock.now() - self.retention.unwrap_or_default();
        loop {
            let Ends { forgotten, .. } = Ends::read(&self.database).await?;
            let oldest = "SELECT number, store_time FROM feed_events WHERE number > $1 ORDER BY number LIMIT $2";
            let oldest: Vec<(i64, i64)> = self.database.fetch(sql!(oldest, forgotten, FORGOTTEN_AT_ONCE)).await?;
            let old = oldest.into_iter().take_while(|&(_, time)| Moment(time) < cutoff);
            let Some((last, _)) = old.last() else { return Ok(()) };
            let mut transaction = self.database.begin().await?;
            transaction.execute(sql!("DELETE FROM feed_events WHERE number <= $1", last)).await?;
            transaction.execute(sql!("UPDATE feed_ends SET forgotten = $1 WHERE forgotten < $1", last)).await?;
            transaction.commit().await?;
        }
    }
}
