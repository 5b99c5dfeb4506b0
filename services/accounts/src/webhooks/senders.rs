//! Keeps one sender running for each webhook, on whichever replica first takes its lease.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use metrics::gauge;
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::Notify;
use tokio_util::task::AbortOnDropHandle;
use turnhall_domain::time::Moment;
use turnhall_runtime::telemetry::FailureLog;
use turnhall_runtime::telemetry::prometheus::poll;
use turnhall_runtime::{Clock, Lifecycle, cpu, ids};
use turnhall_store::{Database, StoreError, sql};

use super::lease::{LEASE, Lease};
use super::progress::Progress;
use super::receiver::Receiver;
use super::sender::Sender;
use crate::error::Error;
use crate::feed::FeedReader;

const REVIEW_PAUSE: Duration = Duration::from_secs(1);
/// At this niceness, a sender gets a quarter of a core that moves also want.
const NICENESS: i32 = 5;

/// Senders have threads of their own, at a lower priority, so that a burst of events holds up no move.
static THREADS: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
    Builder::new_multi_thread()
        .worker_threads(std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(4)))
        .thread_name("webhooks")
        .on_thread_start(|| cpu::lower_priority(NICENESS))
        .enable_all()
        .build()
});

/// This replica's senders, by their leases.
type Running = HashMap<String, AbortOnDropHandle<()>>;

pub struct Senders {
    database: Database,
    clock: Clock,
    feed: Arc<FeedReader>,
    changed: Notify,
}

impl Senders {
    pub fn new(database: Database, clock: Clock, feed: Arc<FeedReader>) -> Arc<Self> {
        Arc::new(Self { database, clock, feed, changed: Notify::new() })
    }

    /// Call it after a change to the webhooks.
    pub fn wake(&self) {
        self.changed.notify_one();
    }

    pub fn start(self: &Arc<Self>, lifecycle: &Lifecycle) {
        // Start the counters at zero, so that the first failure shows as an increase.
        [true, false].into_iter().for_each(|are_accepted| super::sender::attempts(are_accepted).increment(0));
        self.keep_gauges(lifecycle);
        let senders = self.clone();
        lifecycle.spawn_helper(async move {
            let (mut running, mut failures) = (Running::new(), FailureLog::new("starting webhooks"));
            loop {
                failures.note(senders.review(&mut running).await);
                let _ = tokio::time::timeout(REVIEW_PAUSE, senders.changed.notified()).await;
            }
        });
    }

    async fn review(&self, running: &mut Running) -> Result<(), Error> {
        let leases: Vec<(String, String, i64)> =
            self.database.fetch(sql!("SELECT id, lease, lease_time FROM webhooks")).await?;
        running.retain(|own, sender| !sender.is_finished() && leases.iter().any(|(_, lease, _)| lease == own));
        for (id, lease, until) in leases {
            let is_held_elsewhere = self.database.is_shared() && Moment(until) > self.clock.now();
            if !running.contains_key(&lease)
                && !is_held_elsewhere
                && let Some(sender) = self.take_over(id, &lease).await?
            {
                let (threads, lease) = (THREADS.as_ref().map_err(Error::internal)?, sender.lease.id.clone());
                running.insert(lease, AbortOnDropHandle::new(threads.spawn(sender.run(self.feed.follow()))));
            }
        }
        Ok(())
    }

    /// Returns `None` if another replica took the lease first.
    async fn take_over(&self, webhook_id: String, old_lease: &str) -> Result<Option<Sender>, Error> {
        let (lease, mut transaction) = (ids::new_id(), self.database.begin().await?);
        let take = "UPDATE webhooks SET lease = $1, lease_time = $2 WHERE id = $3 AND lease = $4 \
                    RETURNING url, secret, types, sent";
        let taken: Option<(String, String, String, i64)> =
            transaction.fetch_optional(sql!(take, &lease, self.clock.now() + LEASE, &webhook_id, old_lease)).await?;
        transaction.commit().await?;
        let Some((url, secret, types, sent)) = taken else { return Ok(None) };
        Ok(Some(Sender {
            lease: Lease {
                id: lease,
                webhook_id,
                types: types.split_whitespace().map(str::to_owned).collect(),
                database: self.database.clone(),
                clock: self.clock.clone(),
                feed: self.feed.clone(),
                server: Handle::current(),
            },
            receiver: Arc::new(Receiver::new(url, &secret)?),
            progress: Progress::after(sent),
            saved: sent,
            waiting: Default::default(),
        }))
    }

    fn keep_gauges(&self, lifecycle: &Lifecycle) {
        let gauges = [
            gauge!(description: "How many events the slowest webhook is behind the feed", "turnhall_webhook_backlog"),
            gauge!(description: "Events that webhooks' receivers have not accepted", "turnhall_webhook_failures"),
        ];
        poll(lifecycle, gauges, self.database.clone(), async |database: Database| {
            let read = "SELECT COALESCE((SELECT newest FROM feed_ends) - (SELECT MIN(sent) FROM webhooks), 0), \
                        (SELECT COUNT(*) FROM webhook_failures)";
            let (backlog, failures): (i64, i64) = database.fetch_optional(sql!(read)).await?.unwrap_or_default();
            Ok::<_, StoreError>([backlog as f64, failures as f64])
        });
    }
}
