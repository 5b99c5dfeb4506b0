//! The right to send one webhook its events, and the reads and writes of the sender that has it.
//!
//! These run on the server's own threads. At a sender's low priority they would hold connections that moves need.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio_util::task::AbortOnDropHandle;
use turnhall_runtime::Clock;
use turnhall_store::{Database, row, sql};

use super::progress::Progress;
use crate::error::Error;
use crate::feed::{FeedPage, FeedReader, Numbered};

/// How long a lease lasts without a save.
pub const LEASE: Duration = Duration::from_secs(5);

pub struct Lease {
    pub id: String,
    pub webhook_id: String,
    pub types: Arc<[String]>,
    pub database: Database,
    pub clock: Clock,
    pub feed: Arc<FeedReader>,
    pub server: Handle,
}

impl Lease {
    pub async fn events_after(&self, number: i64, most: usize) -> Result<FeedPage, Error> {
        let (feed, types) = (self.feed.clone(), self.types.clone());
        self.run(async move { feed.read(number, &types, most).await }).await
    }

    /// The number of the last event that has passed its retention.
    pub async fn forgotten(&self) -> Result<i64, Error> {
        let feed = self.feed.clone();
        self.run(async move { Ok(feed.ends().await?.forgotten) }).await
    }

    /// The events that are due for a retry, by number, each with how often it has failed.
    pub async fn due_retries(&self, most: usize) -> Result<BTreeMap<i64, i64>, Error> {
        let due = "SELECT number, attempts FROM webhook_failures JOIN feed_events USING (number) \
                   WHERE webhook_id = $1 AND retry_time <= $2 ORDER BY retry_time LIMIT $3";
        let (database, due) = (self.database.clone(), sql!(due, &self.webhook_id, self.clock.now(), most));
        self.run(async move { Ok(database.fetch(due).await?.into_iter().collect()) }).await
    }

    pub async fn events(&self, numbers: Vec<i64>) -> Result<Vec<Numbered>, Error> {
        let feed = self.feed.clone();
        self.run(async move { feed.find(numbers.into_iter()).await }).await
    }

    /// Also renews the lease. Returns false if that has been lost.
    pub async fn save(&self, progress: &Progress) -> Result<bool, Error> {
        let (database, id) = (self.database.clone(), &self.webhook_id);
        let mut update = sql!("UPDATE webhooks SET sent = $1, missed = missed + $2,", progress.sent(), progress.missed);
        if let Some((_, last)) = progress.failures().max_by_key(|(_, failure)| failure.time) {
            update = update.and(sql!("last_error = $1, last_error_time = $2,", &last.error, last.time));
        }
        let own = sql!("lease_time = $1 WHERE id = $2 AND lease = $3", self.clock.now() + LEASE, id, &self.id);

        let delete = sql!("DELETE FROM webhook_failures WHERE (webhook_id, number) IN (SELECT * FROM");
        let numbers = database.rows(progress.outcomes.keys().map(|&number| row![id, number]));
        let insert =
            sql!("INSERT INTO webhook_failures (webhook_id, number, attempts, error, attempt_time, retry_time)");
        let rows =
            progress.failures().map(|(number, it)| row![id, number, it.attempts, &it.error, it.time, it.retry_time]);
        let statements = [
            numbers.map(|numbers| delete.and(numbers).then(")")),
            database.rows(rows).map(|rows| insert.then("SELECT * FROM").and(rows)),
        ];
        self.run(async move {
            let mut transaction = database.begin().await?;
            let is_held = transaction.execute(update.and(own)).await? > 0;
            if is_held {
                transaction.commit_after(Vec::from_iter(statements.into_iter().flatten())).await?;
            }
            Ok(is_held)
        })
        .await
    }

    async fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> Result<T, Error> {
        AbortOnDropHandle::new(self.server.spawn(work)).await.map_err(Error::internal)?
    }
}
