//! Many small writes in one transaction, and so one fsync.

use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};
use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::sync::{mpsc, oneshot};
use turnhall_runtime::Lifecycle;

use crate::{BatchConnection, Database, StoreError};

pub(crate) const LARGEST_BATCH: usize = 256;
pub(crate) const MOST_WAITING: usize = 16_384;
/// After this long with nothing to commit, a committer gives its connection back to the pool.
const IDLE_TIME: Duration = Duration::from_millis(200);

/// Writes one kind of item.
pub trait BatchWriter: Send + Sync + 'static {
    type Item: Send + Sync + 'static;
    type Verdict: Clone + Send + 'static;

    /// A batch holds one item for each key, in key order, so that the batches of two replicas cannot deadlock.
    fn key(item: &Self::Item) -> Cow<'_, str>;

    /// Commits the items, and gives a verdict for each, in order.
    ///
    /// A commit whose outcome is unknown is settled by writing again, so this must recognise its own earlier work.
    fn write(
        &self,
        connection: &mut BatchConnection,
        items: &[Self::Item],
    ) -> impl Future<Output = Result<Vec<Self::Verdict>, StoreError>> + Send;
}

type Then<W> = Box<dyn FnOnce(<W as BatchWriter>::Item, &<W as BatchWriter>::Verdict) + Send>;
type Reply<W> = oneshot::Sender<Result<Settled<W>, StoreError>>;
type Submission<W> = ((<W as BatchWriter>::Item, Then<W>), Reply<W>);

/// The queues in front of a [`BatchWriter`], one for each committer. What arrives during one commit shares the next.
pub struct GroupCommit<W: BatchWriter> {
    queues: Vec<mpsc::Sender<Submission<W>>>,
    hasher: RandomState,
}

impl<W: BatchWriter> GroupCommit<W> {
    pub fn start(database: &Database, writer: W, lifecycle: &Lifecycle) -> Self {
        let writer = Arc::new(writer);
        let start = |connection| {
            let (queue, submissions) = mpsc::channel(MOST_WAITING);
            lifecycle.spawn_helper(Committer { connection, writer: writer.clone() }.run(submissions));
            queue
        };
        Self { queues: BatchConnection::all(database).into_iter().map(start).collect(), hasher: RandomState::new() }
    }

    /// Returns once the item is on disk. After an error it may or may not be.
    ///
    /// `then` runs after the commit and before this returns. It runs even if the caller has stopped waiting.
    pub async fn submit(
        &self,
        item: W::Item,
        then: impl FnOnce(W::Item, &W::Verdict) + Send + 'static,
    ) -> Result<W::Verdict, StoreError> {
        let queue = &self.queues[self.hasher.hash_one(W::key(&item)) as usize % self.queues.len()];
        let settled = ask(queue, (item, Box::new(then) as Then<W>)).await?;
        Ok(settled.verdict.clone())
    }
}

/// Queues an item, and waits for the answer to it.
pub(crate) async fn ask<Item, Answer>(
    queue: &mpsc::Sender<(Item, oneshot::Sender<Result<Answer, StoreError>>)>,
    item: Item,
) -> Result<Answer, StoreError> {
    let stopped = || StoreError::Interrupted("the server is stopping".to_owned());
    let (reply, answer) = oneshot::channel();
    queue.try_send((item, reply)).map_err(|error| match error {
        mpsc::error::TrySendError::Full(_) => StoreError::Overloaded,
        mpsc::error::TrySendError::Closed(_) => stopped(),
    })?;
    answer.await.map_err(|_| stopped())?
}

/// An item with its verdict. Whoever drops it runs the item's `then`. That is normally the submitter, which leaves
/// the committer free for the next batch.
struct Settled<W: BatchWriter> {
    item: Option<(W::Item, Then<W>)>,
    verdict: W::Verdict,
}

impl<W: BatchWriter> Drop for Settled<W> {
    fn drop(&mut self) {
        let Some((item, then)) = self.item.take() else { return };
        // This may be the committer's task, which must outlive a fault in one write.
        if catch_unwind(AssertUnwindSafe(|| then(item, &self.verdict))).is_err() {
            tracing::error!("a panic followed a commit");
        }
    }
}

struct Committer<W> {
    connection: BatchConnection,
    writer: Arc<W>,
}

impl<W: BatchWriter> Committer<W> {
    async fn run(mut self, mut submissions: mpsc::Receiver<Submission<W>>) {
        let mut waiting = Vec::new();
        loop {
            if waiting.is_empty() {
                tokio::select! {
                    biased;
                    count = submissions.recv_many(&mut waiting, LARGEST_BATCH) => if count == 0 { return },
                    () = tokio::time::sleep(IDLE_TIME), if self.connection.is_kept() => self.connection.release(),
                }
                continue;
            }
            // Items that share a key go one to a batch, and others must not wait for them all.
            let room = LARGEST_BATCH.saturating_sub(waiting.len());
            waiting.extend(std::iter::from_fn(|| submissions.try_recv().ok()).take(room));
            let mut batch = BTreeMap::new();
            for submission in std::mem::take(&mut waiting) {
                match batch.entry(W::key(&submission.0.0).into_owned()) {
                    Entry::Vacant(free) => drop(free.insert(submission)),
                    Entry::Occupied(_) => waiting.push(submission),
                }
            }
            if let Err(outage) = self.settle(batch.into_values()).await {
                // Fail the queued items too, or each would wait for the same timeout.
                let behind = waiting.drain(..).chain(std::iter::from_fn(|| submissions.try_recv().ok()));
                behind.for_each(|(_, reply)| drop(reply.send(Err(outage.clone()))));
            }
        }
    }

    /// Answers every item of a batch. An error means that the database is out of reach.
    async fn settle(&mut self, batch: impl Iterator<Item = Submission<W>>) -> Result<(), StoreError> {
        let (items, rest): (Vec<_>, Vec<_>) = batch.map(|((item, then), reply)| (item, (then, reply))).unzip();
        let answer = |item, (then, reply): (Then<W>, Reply<W>), outcome: Result<W::Verdict, StoreError>| {
            drop(reply.send(outcome.map(|verdict| Settled { item: Some((item, then)), verdict })));
        };
        let mut outage = match self.commit(&items).await {
            Ok(verdicts) => {
                for ((item, rest), verdict) in items.into_iter().zip(rest).zip(verdicts) {
                    answer(item, rest, Ok(verdict));
                }
                return Ok(());
            }
            Err(error @ StoreError::Unreachable(_)) => Some(error),
            Err(_) => None,
        };
        // Retry one at a time, so that a bad item fails alone. This also settles a commit whose outcome is unknown.
        for (item, rest) in items.into_iter().zip(rest) {
            let outcome = match &outage {
                Some(error) => Err(error.clone()),
                None => self.commit(std::slice::from_ref(&item)).await,
            };
            let missing = || StoreError::Refused("a write gave no verdict".to_owned());
            let outcome = outcome.and_then(|mut verdicts| verdicts.pop().ok_or_else(missing));
            let is_outage = |error: &&StoreError| !matches!(error, StoreError::Refused(_) | StoreError::Damaged(_));
            outage = outcome.as_ref().err().filter(is_outage).cloned();
            answer(item, rest, outcome);
        }
        outage.map_or(Ok(()), Err)
    }

    async fn commit(&mut self, items: &[W::Item]) -> Result<Vec<W::Verdict>, StoreError> {
        let written = AssertUnwindSafe(self.writer.write(&mut self.connection, items)).catch_unwind().await;
        written.map_err(|_| StoreError::Refused("a write panicked".to_owned()))?
    }
}
