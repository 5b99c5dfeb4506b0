//! Many small writes in one transaction, and so one fsync.

use std::collections::btree_map::{BTreeMap, Entry};
use std::panic::{AssertUnwindSafe, catch_unwind};

use futures_util::FutureExt;
use tokio::sync::{mpsc, oneshot};
use turnhall_runtime::Lifecycle;

use crate::{Database, StoreError, Transaction};

pub(crate) const LARGEST_BATCH: usize = 256;
pub(crate) const MOST_WAITING: usize = 16_384;

/// Writes one kind of item.
pub trait BatchWriter: Send + Sync + 'static {
    type Item: Send + Sync + 'static;
    type Verdict: Send + 'static;

    /// A batch holds one item for each key, in key order, so that the batches of two replicas cannot deadlock.
    fn key(item: &Self::Item) -> &str;

    /// Writes the items, and gives a verdict for each, in order.
    ///
    /// A commit whose outcome is unknown is settled by writing again, so this must recognise its own earlier work.
    fn write(
        &self,
        transaction: &mut Transaction,
        items: &[Self::Item],
    ) -> impl Future<Output = Result<Vec<Self::Verdict>, StoreError>> + Send;

    /// Runs after the commit and before the submitter hears of it, even if the submitter has gone.
    fn committed(&self, item: Self::Item, verdict: &Self::Verdict);
}

type Reply<W> = oneshot::Sender<Result<<W as BatchWriter>::Verdict, StoreError>>;
type Submission<W> = (<W as BatchWriter>::Item, Reply<W>);

/// The queue in front of a [`BatchWriter`]. Whatever arrives during one commit shares the next.
pub struct GroupCommit<W: BatchWriter> {
    queue: mpsc::Sender<Submission<W>>,
}

impl<W: BatchWriter> GroupCommit<W> {
    pub fn start(database: Database, writer: W, lifecycle: &Lifecycle) -> Self {
        let (queue, submissions) = mpsc::channel(MOST_WAITING);
        lifecycle.spawn_helper(Committer { database, writer }.run(submissions));
        Self { queue }
    }

    /// Returns once the item is on disk. After an error it may or may not be.
    pub async fn submit(&self, item: W::Item) -> Result<W::Verdict, StoreError> {
        await_turn(&self.queue, item).await
    }
}

/// Queues an item, and waits for the answer to it.
pub(crate) async fn await_turn<Item, Answer>(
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

struct Committer<W> {
    database: Database,
    writer: W,
}

impl<W: BatchWriter> Committer<W> {
    async fn run(self, mut submissions: mpsc::Receiver<Submission<W>>) {
        let mut waiting = Vec::new();
        loop {
            if waiting.is_empty() && submissions.recv_many(&mut waiting, LARGEST_BATCH).await == 0 {
                return;
            }
            let mut batch = BTreeMap::new();
            for submission in std::mem::take(&mut waiting) {
                match batch.entry(W::key(&submission.0).to_owned()) {
                    Entry::Vacant(free) => drop(free.insert(submission)),
                    Entry::Occupied(_) => waiting.push(submission),
                }
            }
            if let Err(outage) = self.settle(batch.into_values().unzip()).await {
                // Those behind would each wait for the same timeout.
                let behind = waiting.drain(..).chain(std::iter::from_fn(|| submissions.try_recv().ok()));
                behind.for_each(|(_, reply)| drop(reply.send(Err(outage.clone()))));
            }
        }
    }

    /// Answers every item of a batch. An error means that the database is out of reach.
    async fn settle(&self, (items, replies): (Vec<W::Item>, Vec<Reply<W>>)) -> Result<(), StoreError> {
        let mut outage = match self.commit(&items).await {
            Ok(verdicts) => {
                for ((item, reply), verdict) in items.into_iter().zip(replies).zip(verdicts) {
                    self.answer(item, reply, Ok(verdict));
                }
                return Ok(());
            }
            Err(error @ StoreError::Unreachable(_)) => Some(error),
            Err(_) => None,
        };
        // Singly, so that one bad item fails alone. This also settles a commit whose outcome is unknown.
        for (item, reply) in items.into_iter().zip(replies) {
            let outcome = match &outage {
                Some(error) => Err(error.clone()),
                None => self.commit(std::slice::from_ref(&item)).await,
            };
            let missing = || StoreError::Refused("a write gave no verdict".to_owned());
            let outcome = outcome.and_then(|mut verdicts| verdicts.pop().ok_or_else(missing));
            let is_outage = |error: &&StoreError| !matches!(error, StoreError::Refused(_) | StoreError::Damaged(_));
            outage = outcome.as_ref().err().filter(is_outage).cloned();
            self.answer(item, reply, outcome);
        }
        outage.map_or(Ok(()), Err)
    }

    async fn commit(&self, items: &[W::Item]) -> Result<Vec<W::Verdict>, StoreError> {
        let mut transaction = self.database.begin_urgent().await?;
        let written = AssertUnwindSafe(self.writer.write(&mut transaction, items)).catch_unwind().await;
        let verdicts = written.map_err(|_| StoreError::Refused("a write panicked".to_owned()))??;
        transaction.commit().await?;
        Ok(verdicts)
    }

    fn answer(&self, item: W::Item, reply: Reply<W>, outcome: Result<W::Verdict, StoreError>) {
        if let Ok(verdict) = &outcome {
            // Every write of the service goes through this task, so it must outlive a fault in one of them.
            let told = catch_unwind(AssertUnwindSafe(|| self.writer.committed(item, verdict)));
            if told.is_err() {
                tracing::error!("a panic followed a commit");
            }
        }
        let _ = reply.send(outcome);
    }
}
