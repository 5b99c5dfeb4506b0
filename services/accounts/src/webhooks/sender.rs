//! Sends one webhook its events, for as long as it has that webhook's lease.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use metrics::counter;
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until};
use turnhall_domain::time::Moment;
use turnhall_proto::v1::FeedEvent;
use turnhall_runtime::telemetry::FailureLog;
use turnhall_store::live::Tail;

use super::lease::Lease;
use super::progress::{Attempt, Progress, Refusal};
use super::receiver::Receiver;
use crate::error::Error;
use crate::feed::Numbered;

/// What was sent since the last save is sent again after a crash.
const SAVE_PAUSE: Duration = Duration::from_secs(1);
const AT_ONCE: usize = 16;
/// So that retries which hang leave room for new events.
const RETRIES_AT_ONCE: usize = AT_ONCE / 2;
const PAGE: usize = 500;
/// The pause after a read that did not fill a page, so that a busy server reads events in batches and not one by one.
const GATHERING: Duration = Duration::from_millis(60);

pub struct Sender {
    pub lease: Lease,
    pub receiver: Arc<Receiver>,
    pub progress: Progress,
    /// The progress that was last saved in the webhook's row.
    pub saved: i64,
    /// New events, and retries.
    pub waiting: [VecDeque<(Attempt, FeedEvent)>; 2],
}

impl Sender {
    pub async fn run(mut self, mut tail: Tail) {
        let (mut posts, mut ticks) = (JoinSet::new(), interval(SAVE_PAUSE));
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
            let room = if new.is_empty() && !is_stalled { self.progress.room(PAGE, self.lease.clock.now()) } else { 0 };
            let outcome = tokio::select! {
                Some(posted) = posts.join_next() => {
                    // After a panic, the next sender starts from what has been saved.
                    let Ok((attempt, outcome)) = posted else { return };
                    retrying -= usize::from(attempt.failed_before.is_some());
                    self.note(attempt, outcome);
                    // Linux would let even a thread of low priority finish its time slice, while moves wait for the core.
                    std::thread::yield_now();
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
                    Err(error) => Err(error),
                },
            };
            is_stalled = failures.note(outcome).is_none();
        }
    }

    fn note(&mut self, attempt: Attempt, outcome: Result<(), Refusal>) {
        attempts(outcome.is_ok()).increment(1);
        self.progress.end(attempt, outcome, self.lease.clock.now());
    }

    async fn take_new_events(&mut self, most: usize) -> Result<(), Error> {
        match self.lease.events_after(self.progress.read, most).await {
            Err(Error::CursorPastRetention) => {
                let (id, missed) = (&self.lease.webhook_id, self.lease.forgotten().await? - self.progress.read);
                tracing::error!("webhook {id} has missed {missed} events, which passed their retention");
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
        let mut due = self.lease.due_retries(PAGE).await?;
        due.retain(|&number, _| !self.progress.is_retrying(number));
        if !due.is_empty() {
            let events = self.lease.events(due.keys().copied().collect()).await?;
            self.queue(events, |number| due.get(&number).map(|&attempts| attempts as usize));
        }
        Ok(())
    }

    fn queue(&mut self, events: Vec<Numbered>, failed_before: impl Fn(i64) -> Option<usize>) {
        for (number, event) in events {
            let attempt = Attempt { number, failed_before: failed_before(number) };
            self.progress.begin(attempt, self.lease.clock.now());
            self.waiting[usize::from(attempt.failed_before.is_some())].push_back((attempt, event));
        }
    }

    /// Returns false if the lease has been lost.
    async fn save(&mut self) -> Result<bool, Error> {
        let Self { lease, progress, saved, .. } = self;
        // A lone server need not renew its lease, since no other replica could take it.
        if progress.sent() == *saved && progress.outcomes.is_empty() && !lease.database.is_shared() {
            return Ok(true);
        }
        if !lease.save(progress).await? {
            return Ok(false);
        }
        if let Some((_, given_up)) = progress.failures().find(|(_, it)| it.retry_time == Moment::NEVER) {
            let id = &lease.webhook_id;
            tracing::warn!("webhook {id} has given up on events, until it is replayed: {}", given_up.error);
        }
        progress.outcomes.clear();
        (*saved, progress.missed) = (progress.sent(), 0);
        Ok(true)
    }
}

pub fn attempts(are_accepted: bool) -> metrics::Counter {
    let labels = [("outcome", if are_accepted { "accepted" } else { "failed" })];
    counter!(description: "Attempts to deliver an event to a webhook", "turnhall_webhook_attempts_total", &labels)
}
