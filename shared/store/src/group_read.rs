//! Many small reads in one statement.

use std::collections::{BTreeSet, HashMap};

use tokio::sync::{mpsc, oneshot};
use turnhall_runtime::Lifecycle;

use crate::group_commit::{LARGEST_BATCH, MOST_WAITING, ask};
use crate::{Database, StoreError, row, sql};

type Question = (String, oneshot::Sender<Result<i64, StoreError>>);

/// Reads a number for a key. Keys that are asked for during one statement share the next, so no answer is stale.
pub struct GroupRead(mpsc::Sender<Question>);

impl GroupRead {
    /// `select` gives the number for the key `column1`, or nothing for 0.
    pub fn start(database: Database, select: &'static str, lifecycle: &Lifecycle) -> Self {
        let (queue, mut questions) = mpsc::channel::<Question>(MOST_WAITING);
        lifecycle.spawn_helper(async move {
            let mut batch = Vec::new();
            while questions.recv_many(&mut batch, LARGEST_BATCH).await > 0 {
                let keys: BTreeSet<_> = batch.iter().map(|(key, _)| key).collect();
                let Some(keys) = database.rows(keys.into_iter().map(|key| row![key])) else { continue };
                let read = sql!("SELECT column1, COALESCE((").then(select).then("), 0) FROM").and(keys);
                let numbers = database.fetch(read).await.map(HashMap::<String, i64>::from_iter);
                if numbers.is_err() {
                    // Fail the queued reads too, or each would wait for the same timeout.
                    batch.extend(std::iter::from_fn(|| questions.try_recv().ok()));
                }
                for (key, reply) in batch.drain(..) {
                    let number = numbers.as_ref().map(|numbers| numbers.get(&key).copied().unwrap_or(0));
                    let _ = reply.send(number.map_err(StoreError::clone));
                }
            }
        });
        Self(queue)
    }

    /// The key must be one that the database takes, since a refusal fails all who share the statement.
    pub async fn get(&self, key: &str) -> Result<i64, StoreError> {
        ask(&self.0, key.to_owned()).await
    }
}
