//! Messages that are committed with the change that causes them, and then delivered at least once.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use metrics::gauge;
use tokio::sync::Notify;
use turnhall_domain::time::Moment;
use turnhall_runtime::telemetry::FailureLog;
use turnhall_runtime::telemetry::prometheus::poll;
use turnhall_runtime::{Clock, Lifecycle, ids};

use crate::{Database, Sql, StoreError, Transaction, row, sql};

const LARGEST_BATCH: usize = 256;
const POLL: Duration = Duration::from_millis(500);
/// The pause after a delivery, so that a busy server sends messages in batches and not one by one.
const GATHERING: Duration = Duration::from_millis(100);
/// A replica delivers its own rows at once, and anyone's once they are this old: their writer may have died.
const ADOPTION_AGE: Duration = Duration::from_secs(2);
/// How long a message that its destination did not take is postponed, so that the others get their turn.
const SETBACK: Duration = Duration::from_secs(5);

/// A row of the outbox.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// Unique for the destination.
    pub id: String,
    pub payload: Vec<u8>,
}

/// Why a batch was not delivered.
#[derive(Debug, thiserror::Error)]
pub enum RelayError<E> {
    #[error("{0}")]
    Destination(E),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// The messages of one service for one destination. The table's columns are
/// `destination TEXT, id TEXT, payload BYTEA, writer TEXT, due_time BIGINT`, with the first two as its key.
#[derive(Clone)]
pub struct Outbox {
    database: Database,
    clock: Clock,
    table: &'static str,
    destination: &'static str,
    writer: Arc<str>,
    wake: Arc<Notify>,
}

impl Outbox {
    pub fn new(database: Database, clock: Clock, table: &'static str, destination: &'static str) -> Self {
        // With no other replica, the rows from before a restart are this one's too.
        let writer = if database.is_shared() { ids::new_id() } else { String::new() };
        Self { database, clock, table, destination, writer: writer.into(), wake: Arc::default() }
    }

    pub async fn put(&self, transaction: &mut Transaction, messages: Vec<Message>) -> Result<(), StoreError> {
        self.put_off(transaction, messages, Duration::ZERO).await
    }

    /// Puts messages that are not delivered until `delay` has passed.
    pub async fn put_off(
        &self,
        transaction: &mut Transaction,
        messages: Vec<Message>,
        delay: Duration,
    ) -> Result<(), StoreError> {
        if let Some(insert) = self.insert(&messages, delay) {
            transaction.execute(insert).await?;
        }
        Ok(())
    }

    /// The statement that puts the messages, if there are any.
    pub fn insert<'a>(&self, messages: impl IntoIterator<Item = &'a Message>, delay: Duration) -> Option<Sql> {
        let rows = self.database.rows(messages.into_iter().map(|message| row![&message.id, &message.payload[..]]))?;
        let insert = sql!("INSERT INTO").then(self.table).then("(id, payload, destination, writer, due_time)");
        let due = self.clock.now() + delay;
        Some(
            insert
                .and(sql!("SELECT column1, column2, $1, $2, $3 FROM", self.destination, &*self.writer, due))
                .and(rows),
        )
    }

    /// Takes back a message, unless it is delivered or on its way.
    pub async fn withdraw(&self, transaction: &mut Transaction, id: &str) -> Result<(), StoreError> {
        let delete = sql!("DELETE FROM").then(self.table).then("WHERE destination =").value(self.destination);
        transaction.execute(delete.then("AND id =").value(id)).await?;
        Ok(())
    }

    /// Whether a message has yet to be acknowledged.
    pub async fn holds(&self, id: &str) -> Result<bool, StoreError> {
        let find = sql!("SELECT id FROM").then(self.table).and(sql!(
            "WHERE destination = $1 AND id = $2",
            self.destination,
            id
        ));
        Ok(self.database.fetch_optional::<(String,)>(find).await?.is_some())
    }

    /// Call after the commit, so that delivery does not wait for the next poll.
    pub fn wake(&self) {
        self.wake.notify_one();
    }

    /// Delivers messages for as long as the server runs. See [`Self::deliver_due`].
    pub fn relay<F, E: Display + Send>(
        &self,
        lifecycle: &Lifecycle,
        subject: &'static str,
        deliver: impl Fn(Vec<Message>) -> F + Send + Sync + 'static,
    ) where
        F: Future<Output = Result<Vec<String>, E>> + Send,
    {
        self.keep_gauges(lifecycle);
        let outbox = self.clone();
        lifecycle.spawn_helper(async move {
            let mut failures = FailureLog::new(subject);
            loop {
                match failures.note(outbox.deliver_due(&deliver).await) {
                    Some(LARGEST_BATCH) => {}
                    Some(0) => drop(tokio::time::timeout(POLL, outbox.wake.notified()).await),
                    Some(_) => tokio::time::sleep(GATHERING).await,
                    None => tokio::time::sleep(POLL).await,
                }
            }
        });
    }

    fn keep_gauges(&self, lifecycle: &Lifecycle) {
        let labels = [("table", self.table), ("destination", self.destination)];
        let gauges = [
            gauge!(description: "Messages that are not yet delivered", "turnhall_outbox_messages", &labels),
            gauge!(description: "How long the oldest of them has been due", "turnhall_outbox_lag_seconds", &labels),
        ];
        poll(lifecycle, gauges, self.clone(), async |outbox: Self| {
            let now = outbox.clock.now();
            let read = sql!("SELECT COUNT(*), COALESCE(MIN(due_time), $1) FROM", now).then(outbox.table);
            let read = read.then("WHERE destination =").value(outbox.destination);
            let (count, oldest): (i64, i64) = outbox.database.fetch_optional(read).await?.unwrap_or((0, now.0));
            Ok::<_, StoreError>([count as f64, now.since(Moment(oldest)).as_secs_f64()])
        });
    }

    /// Like [`Self::relay`], for protobuf payloads and a destination that takes all of a batch or none of it.
    pub fn relay_all<M, F, T, E: Display + Send>(
        &self,
        lifecycle: &Lifecycle,
        subject: &'static str,
        deliver: impl Fn(Vec<M>) -> F + Send + Sync + 'static,
    ) where
        M: prost::Message + Default,
        F: Future<Output = Result<T, E>> + Send,
    {
        self.relay(lifecycle, subject, move |messages| {
            let decode = |Message { id, payload }| Some((id, M::decode(&*payload).ok()?));
            let (ids, decoded) = messages.into_iter().filter_map(decode).unzip();
            let delivery = deliver(decoded);
            async move { delivery.await.map(|_| ids) }
        });
    }

    /// Offers one batch, oldest first, to `deliver`, which returns the ids that were taken. Those are deleted.
    /// Returns the size of the batch.
    pub async fn deliver_due<F, E>(&self, deliver: impl Fn(Vec<Message>) -> F) -> Result<usize, RelayError<E>>
    where
        F: Future<Output = Result<Vec<String>, E>>,
    {
        let now = self.clock.now();
        let due = sql!("SELECT id, payload FROM").then(self.table).then("WHERE destination =").value(self.destination);
        let due = due.then("AND due_time <=").value(now).then("AND (writer =").value(&*self.writer);
        let due = due
            .then("OR due_time <=")
            .value(now - ADOPTION_AGE)
            .then(") ORDER BY due_time, id LIMIT")
            .value(LARGEST_BATCH);
        let rows: Vec<(String, Vec<u8>)> = self.database.fetch(due).await?;
        if rows.is_empty() {
            return Ok(0);
        }

        let mut left: Vec<String> = rows.iter().map(|(id, _)| id.clone()).collect();
        let offered = left.len();
        let taken = deliver(rows.into_iter().map(|(id, payload)| Message { id, payload }).collect()).await;
        let taken = HashSet::<String>::from_iter(taken.map_err(RelayError::Destination)?);
        left.retain(|id| !taken.contains(id));

        let these = |statement: Sql, ids: Vec<String>| {
            let these = sql!("WHERE destination = $1 AND id IN (SELECT column1 FROM", self.destination);
            Some(statement.and(these).and(self.database.rows(ids.into_iter().map(|id| row![id]))?).then(")"))
        };
        let mut statements = Vec::from_iter(these(sql!("DELETE FROM").then(self.table), Vec::from_iter(taken)));
        if !left.is_empty() {
            tracing::warn!("{} did not take {left:?}, which will be offered again", self.destination);
            let postpone = sql!("UPDATE").then(self.table).then("SET due_time =").value(now + SETBACK);
            statements.extend(these(postpone, left));
        }
        self.database.begin().await?.commit_after(statements).await?;
        Ok(offered)
    }
}
