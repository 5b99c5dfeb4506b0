//! Sends one webhook its events, for as long as it has that webhook's lease.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use metrics::counter;
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until};
use turnhall_proto::v1::FeedEvent;
use turnhall_runtime::Clock;
use turnhall_runtime::telemetry::FailureLog;
use turnhall_store::{Database, StoreError, row, sql};

use super::progress::{Attempt, Progress, Refusal};
use super::receiver::Receiver;
use crate::error::Error;
use crate::feed::{FeedReader, Numbered};

/// How long a lease lasts without a save.
pub const LEASE: Duration = Duration::from_secs(5);
/// What was sent since the last save is sent again after a crash.
const SAVE_PAUSE: Duration = Duration::from_secs(1);
const AT_ONCE: usize = 16;
/// So that retries which hang leave room for new events.
const RETRIES_AT_ONCE: usize = AT_ONCE / 2;
const PAGE: usize = 500;
/// After a read that did not fill a page, so that on a busy server the next has many events and not one.
const GATHERING: Duration = Duration::from_millis(60);

pub struct Sender {
    pub database: Database,
    pub clock: Clock,
    pub feed: Arc<FeedReader>,
    pub webhook_id: String,
    pub lease: String,
    pub types: Vec<String>,
    pub receiver: Arc<Receiver>,
    pub progress: Progress,
    /// The number that the webhook's row has.
    pub saved: i64,
    /// New events, and retries.
    pub waiting: [VecDeque<(Attempt, FeedEvent)>; 2],
}

impl Sender {
    pub async fn run(mut self) {
        let (mut tail, mut posts, mut ticks) = (self.feed.follow(), JoinSet::new(), interval(SAVE_PAUSE));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut failures, mut is_stalled) = (FailureLog::new("reading and saving a webhook"), false);
        let (mut retrying, mut next_read) = (0, Instant::now());
        loop {
            let [new, retries] = &mut self.waiting;
            while posts.len() < AT_ONCE
                && let Some((attempt, event)) =
                    retries.pop_front_if(|_| retrying < RETRIES_AT_ONCE).or_else(|| new.pop_front())
            {
                retrying += usize::from(attempt.failed_before.is_some());
                let receiver = self.receiver.clone();
                posts.spawn(async move { (attempt, receiver.post(&event).await) });
            }
            let room = if new.is_empty() && !is_stalled { self.progress.room(PAGE, self.clock.now()) } else { 0 };
            let outcome = tokio::select! {
                Some(posted) = posts.join_next() => {
                    // After a panic, the next sender starts from what has been saved.
                    let Ok((attempt, outcome)) = posted else { return };
                    retrying -= usize::from(attempt.failed_before.is_some());
                    self.note(attempt, outcome);
                    continue;
                }
                _ = async { sleep_until(next_read).await; tail.next_after(self.progress.read).await }, if room > 0 => {
                    let outcome = self.take_new_events(room).await;
                    next_read = Instant::now() + if self.waiting[0].len() < room { GATHERING } else { Duration::ZERO };
                    outcome
                }
                _ = ticks.tick() => match self.save().await {
                    Ok(true) => self.take_retries().await,
                    Ok(false) => return,
                    Err(error) => Err(error.into()),
                },
            };
            is_stalled = failures.note(outcome).is_none();
        }
    }

    fn note(&mut self, attempt: Attempt, outcome: Result<(), Refusal>) {
        attempts(outcome.is_ok()).increment(1);
        self.progress.end(attempt, outcome, self.clock.now());
    }

    async fn take_new_events(&mut self, most: usize) -> Result<(), Error> {
        match self.feed.read(self.progress.read, &self.types, most).await {
            Err(Error::CursorPastRetention) => {
                let missed = self.feed.ends().await?.forgotten - self.progress.read;
                tracing::error!("webhook {} has missed {missed} events, which passed their retention", self.webhook_id);
                self.progress.missed += missed;
                self.progress.read += missed;
            }
            page => {
                let page = page?;
                self.progress.read = page.end;
                self.queue(page.events, |_| None);
            }
        }
        Ok(())
    }

    async fn take_retries(&mut self) -> Result<(), Error> {
        if self.waiting[1].len() >= PAGE {
            return Ok(());
        }
        let due = "SELECT number, attempts FROM webhook_failures JOIN feed_events USING (number) \
                   WHERE webhook_id = $1 AND retry_time <= $2 ORDER BY retry_time LIMIT $3";
        let due: Vec<(i64, i64)> = self.database.fetch(sql!(due, &self.webhook_id, self.clock.now(), PAGE)).await?;
        let due: BTreeMap<_, _> = due.into_iter().filter(|(number, _)| !self.progress.is_retrying(*number)).collect();
        if !due.is_empty() {
            let events = self.feed.find(due.keys().copied()).await?;
            self.queue(events, |number| due.get(&number).map(|&attempts| attempts as usize));
        }
        Ok(())
    }

    fn queue(&mut self, events: Vec<Numbered>, failed_before: impl Fn(i64) -> Option<usize>) {
        for (number, event) in events {
            let attempt = Attempt { number, failed_before: failed_before(number) };
            self.progress.begin(attempt, self.clock.now());
            self.waiting[usize::from(attempt.failed_before.is_some())].push_back((attempt, event));
        }
    }

    /// Also renews the lease. Returns false if that has been lost.
    async fn save(&mut self) -> Result<bool, StoreError> {
        let Self { database, webhook_id: id, progress, .. } = self;
        let (sent, outcomes) = (progress.sent(), &progress.outcomes);
        // A server that runs alone has nobody to keep a lease from.
        if sent == self.saved && outcomes.is_empty() && !database.is_shared() {
            return Ok(true);
        }
        let failures = || outcomes.iter().filter_map(|(&number, failure)| Some((number, failure.as_ref()?)));
        let mut update = sql!("UPDATE webhooks SET sent = $1, missed = missed + $2,", sent, progress.missed);
        if let Some((_, last)) = failures().max_by_key(|(_, failure)| failure.time) {
            update = update.and(sql!("last_error = $1, last_error_time = $2,", &last.error, last.time));
        }
        let own = sql!("lease_time = $1 WHERE id = $2 AND lease = $3", self.clock.now() + LEASE, &*id, &self.lease);
        let mut transaction = database.begin().await?;
        if transaction.execute(update.and(own)).await? == 0 {
            return Ok(false);
        }
        if let Some(numbers) = database.rows(outcomes.keys().map(|&number| row![&*id, number])) {
            let delete = sql!("DELETE FROM webhook_failures WHERE (webhook_id, number) IN (SELECT * FROM");
            transaction.execute(delete.and(numbers).then(")")).await?;
        }
        let rows = failures().map(|(number, it)| row![&*id, number, it.attempts, &it.error, it.time, it.retry_time]);
        if let Some(rows) = database.rows(rows) {
            let insert = "INSERT INTO webhook_failures (webhook_id, number, attempts, error, attempt_time, retry_time)";
            transaction.execute(sql!(insert).then("SELECT * FROM").and(rows)).await?;
        }
        transaction.commit().await?;
        if let Some((_, given_up)) = failures().find(|(_, it)| it.retry_time == turnhall_domain::time::Moment::NEVER) {
            tracing::warn!("webhook {id} has given up on events, until it is replayed: {}", given_up.error);
        }
        progress.outcomes.clear();
        (self.saved, progress.missed) = (sent, 0);
        Ok(true)
    }
}

pub fn attempts(are_accepted: bool) -> metrics::Counter {
    let labels = [("outcome", if are_accepted { "accepted" } else { "failed" })];
    counter!(description: "Attempts to deliver an event to a webhook", "turnhall_webhook_attempts_total", &labels)
}
