//! Keeps tickets alive. Every waiting ticket needs this every few seconds, so many share a transaction.

use std::borrow::Cow;
use std::collections::HashSet;
use std::time::Duration;

use turnhall_domain::time::Moment;
use turnhall_runtime::Clock;
use turnhall_store::group_commit::BatchWriter;
use turnhall_store::{BatchConnection, StoreError, sql};

pub struct Renewal {
    pub clock: Clock,
    pub ticket_ttl: Duration,
}

impl BatchWriter for Renewal {
    /// A ticket's id.
    type Item = String;
    /// The ticket's new `end_time`. `None` if it has stopped waiting or has expired.
    type Verdict = Option<Moment>;

    fn key(id: &String) -> Cow<'_, str> {
        id.into()
    }

    async fn write(&self, connection: &mut BatchConnection, ids: &[String]) -> Result<Vec<Option<Moment>>, StoreError> {
        let now = self.clock.now();
        let mut transaction = connection.database().begin().await?;
        // Locked in the order in which a claim locks them.
        let lock = sql!("SELECT id, state, end_time FROM tickets WHERE id IN").list(ids).then("ORDER BY id");
        let rows: Vec<(String, String, i64)> = transaction.fetch_locking(lock).await?;
        let alive = rows.into_iter().filter(|(_, state, end_time)| state == "waiting" && Moment(*end_time) > now);
        let (alive, end_time): (HashSet<String>, _) = (alive.map(|(id, ..)| id).collect(), now + self.ticket_ttl);
        transaction.execute(sql!("UPDATE tickets SET end_time = $1 WHERE id IN", end_time).list(&alive)).await?;
        transaction.commit().await?;
        Ok(ids.iter().map(|id| alive.contains(id).then_some(end_time)).collect())
    }
}
