//! Webhooks. Each is a cursor on the feed, with its own sender and its own retries.

mod lease;
mod progress;
mod receiver;
mod sender;
mod senders;

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
pub use senders::Senders;
use turnhall_domain::time::Moment;
use turnhall_proto::v1::{Webhook, WebhookFailure};
use turnhall_runtime::{Clock, ids, wire};
use turnhall_store::{Database, Sql, row, sql};

use crate::error::Error;
use crate::feed::FeedReader;
use crate::requests::{RequestKey, Requests};

const MOST_WEBHOOKS: i64 = 32;

pub struct Webhooks {
    pub database: Database,
    pub clock: Clock,
    pub requests: Requests,
    pub feed: Arc<FeedReader>,
    pub senders: Arc<Senders>,
}

impl Webhooks {
    /// Returns the webhook with its secret.
    pub async fn create(
        &self,
        url: &str,
        types: &[String],
        request: Option<RequestKey>,
    ) -> Result<(Webhook, String), Error> {
        let (url, newest) = (receiver::read_url(url)?, self.feed.ends().await?.newest);
        let (new_id, mut transaction) = (ids::new_id(), self.database.begin().await?);
        let id = self.requests.claim(&mut transaction, request, &new_id).await?;
        if id == new_id {
            let (count,): (i64,) =
                transaction.fetch_optional(sql!("SELECT COUNT(*) FROM webhooks")).await?.unwrap_or_default();
            if count >= MOST_WEBHOOKS {
                return Err(Error::TooManyWebhooks(MOST_WEBHOOKS));
            }
            let insert = "INSERT INTO webhooks (id, url, types, secret, create_time, sent, missed, last_error, \
                          last_error_time, lease, lease_time)";
            let webhook = row![&id, url, types.join(" "), new_secret()?, self.clock.now(), newest, 0, "", 0, "", 0];
            transaction.execute(sql!(insert).rows([webhook])).await?;
        }
        let secret = transaction.fetch_optional(sql!("SELECT secret FROM webhooks WHERE id = $1", &id)).await?;
        transaction.commit().await?;
        self.senders.wake();
        Ok((self.get(&id).await?, secret.map(|(secret,)| secret).unwrap_or_default()))
    }

    pub async fn list(&self) -> Result<Vec<Webhook>, Error> {
        self.read(sql!("ORDER BY id")).await
    }

    pub async fn delete(&self, id: &str, request: Option<RequestKey>) -> Result<(), Error> {
        let Some(mut transaction) = self.requests.begin_once(request).await? else { return Ok(()) };
        if transaction.execute(sql!("DELETE FROM webhooks WHERE id = $1", checked(id)?)).await? == 0 {
            return Err(Error::WebhookNotFound(id.to_owned()));
        }
        transaction.execute(sql!("DELETE FROM webhook_failures WHERE webhook_id = $1", id)).await?;
        transaction.commit().await?;
        self.senders.wake();
        Ok(())
    }

    /// Resends the failed events, each with a fresh set of retries. With `after`, also resends every event after that
    /// number.
    pub async fn replay(&self, id: &str, after: Option<i64>, request: Option<RequestKey>) -> Result<Webhook, Error> {
        if let Some(mut transaction) = self.requests.begin_once(request).await? {
            // Without its lease the sender stops, and another starts from what is stored.
            let rewind = "UPDATE webhooks SET lease = '', lease_time = 0, sent = CASE WHEN sent < $1 THEN sent ELSE $1 END \
                          WHERE id = $2 RETURNING sent";
            let sent = transaction.fetch_optional(sql!(rewind, after.unwrap_or(i64::MAX), checked(id)?)).await?;
            let (sent,): (i64,) = sent.ok_or_else(|| Error::WebhookNotFound(id.to_owned()))?;
            let forget = "DELETE FROM webhook_failures WHERE webhook_id = $1 AND number > $2";
            transaction.execute(sql!(forget, id, sent)).await?;
            let retry = "UPDATE webhook_failures SET attempts = 0, retry_time = $1 WHERE webhook_id = $2";
            transaction.execute(sql!(retry, self.clock.now(), id)).await?;
            transaction.commit().await?;
            self.senders.wake();
        }
        self.get(id).await
    }

    /// At most `limit` failures after the event number `after`, each with its event's number.
    pub async fn failures(&self, id: &str, after: i64, limit: usize) -> Result<Vec<(i64, WebhookFailure)>, Error> {
        self.get(id).await?;
        let read = "SELECT number, id, type, attempts, error, attempt_time, retry_time FROM webhook_failures \
                    JOIN feed_events USING (number) WHERE webhook_id = $1 AND number > $2 ORDER BY number LIMIT $3";
        let shown = |(number, event_id, r#type, attempts, error, attempted, retry): (i64, _, _, i64, _, i64, i64)| {
            let (attempts, attempt_time) = (wire::count(attempts), Some(wire::timestamp(Moment(attempted))));
            let retry_time = (Moment(retry) != Moment::NEVER).then(|| wire::timestamp(Moment(retry)));
            (number, WebhookFailure { event_id, r#type, attempts, error, attempt_time, retry_time })
        };
        Ok(self.database.fetch(sql!(read, id, after, limit)).await?.into_iter().map(shown).collect())
    }

    async fn get(&self, id: &str) -> Result<Webhook, Error> {
        self.read(sql!("WHERE id = $1", checked(id)?)).await?.pop().ok_or_else(|| Error::WebhookNotFound(id.to_owned()))
    }

    async fn read(&self, which: Sql) -> Result<Vec<Webhook>, Error> {
        type Row = (String, String, String, i64, i64, i64, String, i64, i64);
        let read = "SELECT id, url, types, create_time, sent, missed, last_error, last_error_time, \
                    (SELECT COUNT(*) FROM webhook_failures WHERE webhook_id = id) FROM webhooks";
        let rows: Vec<Row> = self.database.fetch(sql!(read).and(which)).await?;
        let newest = self.feed.ends().await?.newest;
        let shown = |(id, url, types, created, sent, missed, last_error, failed, failures): Row| Webhook {
            id,
            url,
            types: types.split_whitespace().map(str::to_owned).collect(),
            create_time: Some(wire::timestamp(Moment(created))),
            backlog: wire::count(newest - sent),
            failure_count: wire::count(failures),
            last_error,
            last_error_time: (failed != 0).then(|| wire::timestamp(Moment(failed))),
            missed_count: wire::count(missed),
        };
        Ok(rows.into_iter().map(shown).collect())
    }

    /// Forgets the failures whose events the feed has forgotten, and counts them as missed.
    pub async fn forget_old(&self) -> Result<(), turnhall_store::StoreError> {
        let forgotten = self.feed.ends().await?.forgotten;
        for (id,) in self.database.fetch::<(String,)>(sql!("SELECT id FROM webhooks")).await? {
            let some = "DELETE FROM webhook_failures WHERE webhook_id = $1 AND number IN \
                        (SELECT number FROM webhook_failures WHERE webhook_id = $1 AND number <= $2 LIMIT 1000)";
            loop {
                let mut transaction = self.database.begin().await?;
                // Locked first, as its sender does.
                transaction.fetch_locking::<(String,)>(sql!("SELECT id FROM webhooks WHERE id = $1", &id)).await?;
                let missed = transaction.execute(sql!(some, &id, forgotten)).await? as usize;
                if missed == 0 {
                    break;
                }
                transaction
                    .execute(sql!("UPDATE webhooks SET missed = missed + $1 WHERE id = $2", missed, &id))
                    .await?;
                transaction.commit().await?;
                tracing::error!(
                    "webhook {id} has missed {missed} events, which it had not accepted within their retention"
                );
            }
        }
        Ok(())
    }
}

fn checked(id: &str) -> Result<&str, Error> {
    if ids::is_id(id) { Ok(id) } else { Err(Error::WebhookNotFound(id.to_owned())) }
}

fn new_secret() -> Result<String, Error> {
    let mut key = [0; 32];
    getrandom::fill(&mut key).map_err(Error::internal)?;
    Ok(format!("whsec_{}", BASE64_STANDARD.encode(key)))
}
