use std::num::NonZeroUsize;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use redis::streams::{StreamAutoClaimOptions, StreamId, StreamMaxlen, StreamReadOptions};
use redis::{AsyncTypedCommands, Pipeline, RedisError};
use tokio::sync::{mpsc, watch};
use tokio::time::Instant;
use turnhall_runtime::{Lifecycle, ids};

use super::{CHECK_PAUSE, Connection, Link, Redis, TIMEOUT, connect};
use crate::StoreError;
use crate::live::work_queue::{Job, MOST_JOBS, WorkQueue};

const GROUP: &str = "workers";
const FIELD: &str = "job";
const MOST_UNSENT: usize = 16_384;
const LARGEST_BATCH: usize = 256;
/// How long one read blocks, and so how often abandoned jobs are looked for.
const BLOCK: Duration = Duration::from_millis(250);
const FORGET_WORKER_AFTER: Duration = Duration::from_secs(3600);

/// A stream with one consumer group. A job that its worker neither finishes nor hands back goes to another.
/// A job stays in the stream until it is finished, so the stream's length is the work that all the workers have.
pub struct RedisQueue {
    redis: Redis,
    stream: String,
    consumer: String,
    abandoned_after: Duration,
    unsent: mpsc::Sender<Vec<u8>>,
    /// Taken out during a read, so that a read which is cancelled closes the connection and takes no job with it.
    idle_reader: Mutex<Option<Reader>>,
}

/// A connection of its own, because its reads block.
struct Reader {
    connection: Connection,
    master: watch::Receiver<Result<Link, String>>,
    next_claim: Instant,
}

impl RedisQueue {
    /// Longer than any search.
    pub(crate) const ABANDONED_AFTER: Duration = Duration::from_millis(2100);

    pub fn new(redis: Redis, name: &str, abandoned_after: Duration, lifecycle: &Lifecycle) -> Self {
        let (unsent, mut waiting) = mpsc::channel(MOST_UNSENT);
        let (sender, stream) = (redis.clone(), redis.key(name));
        lifecycle.spawn_helper(async move {
            let mut batch: Vec<Vec<u8>> = Vec::new();
            while waiting.recv_many(&mut batch, LARGEST_BATCH).await > 0 {
                let mut pipeline = redis::pipe();
                for payload in batch.drain(..) {
                    add(&mut pipeline, &stream, &payload);
                }
                sender.run_or_drop(&pipeline).await;
            }
        });
        Self {
            stream: redis.key(name),
            redis,
            consumer: ids::new_id(),
            abandoned_after,
            unsent,
            idle_reader: Mutex::new(None),
        }
    }

    async fn open_reader(&self) -> Result<Reader, RedisError> {
        let (client, master) = self.redis.master().await;
        let mut connection = connect(&client, BLOCK + TIMEOUT).await?;
        // From the start of the stream, since after a wipe jobs may arrive before the group does.
        match connection.xgroup_create_mkstream(&self.stream, GROUP, "0").await {
            Err(error) if error.code() != Some("BUSYGROUP") => return Err(error),
            _ => {}
        }
        // Each start of a worker adds a consumer, so each start clears away the dead ones.
        for gone in connection.xinfo_consumers(&self.stream, GROUP).await?.consumers {
            if gone.pending == 0 && gone.idle as u128 > FORGET_WORKER_AFTER.as_millis() {
                connection.xgroup_delconsumer(&self.stream, GROUP, gone.name).await?;
            }
        }
        Ok(Reader { connection, master, next_claim: Instant::now() })
    }

    /// Abandoned jobs first, and then new ones.
    async fn read(&self, most: usize, options: StreamReadOptions) -> Result<Vec<Job>, RedisError> {
        let idle =
            self.idle_reader.lock().take().filter(|reader| reader.master.has_changed().is_ok_and(|changed| !changed));
        let mut reader = match idle {
            Some(reader) => reader,
            None => self.open_reader().await?,
        };
        let mut entries = Vec::new();
        if reader.next_claim <= Instant::now() {
            let (idle, count) =
                (self.abandoned_after.as_millis() as u64, StreamAutoClaimOptions::default().count(most));
            let claim = reader.connection.xautoclaim_options(&self.stream, GROUP, &self.consumer, idle, "0", count);
            entries = claim.await?.claimed;
            if entries.is_empty() {
                reader.next_claim = Instant::now() + BLOCK;
            }
        }
        if entries.is_empty() {
            let options = options.group(GROUP, &self.consumer).count(most);
            let reply = reader.connection.xread_options(&[&self.stream], &[">"], &options).await?;
            entries = reply.into_iter().flat_map(|reply| reply.keys).flat_map(|key| key.ids).collect();
        }
        *self.idle_reader.lock() = Some(reader);
        let job = |entry: StreamId| Job { payload: entry.get(FIELD).unwrap_or_default(), receipt: entry.id };
        Ok(entries.into_iter().map(job).collect())
    }

    /// A failure yields no job, after a pause that spares Redis.
    async fn read_or_pause(&self, most: usize, options: StreamReadOptions) -> Vec<Job> {
        match self.read(most, options).await {
            Ok(jobs) => jobs,
            Err(error) => {
                tracing::debug!("reading {} failed: {error}", self.stream);
                tokio::time::sleep(CHECK_PAUSE).await;
                Vec::new()
            }
        }
    }

    fn remove<'a>(&self, pipeline: &'a mut Pipeline, job: &Job) -> &'a mut Pipeline {
        pipeline.xack(&self.stream, GROUP, &[&job.receipt]).xdel(&self.stream, &[&job.receipt])
    }
}

#[async_trait]
impl WorkQueue for RedisQueue {
    fn push(&self, payload: Vec<u8>) {
        let _ = self.unsent.try_send(payload);
    }

    async fn pull(&self) -> Job {
        loop {
            let blocking = StreamReadOptions::default().block(BLOCK.as_millis() as usize);
            if let Some(job) = self.read_or_pause(1, blocking).await.pop() {
                return job;
            }
        }
    }

    async fn take_leftovers(&self, most: NonZeroUsize) -> Vec<Job> {
        self.read_or_pause(most.get(), StreamReadOptions::default()).await
    }

    async fn finish(&self, job: Job) {
        self.redis.run_or_drop(self.remove(&mut redis::pipe(), &job)).await;
    }

    async fn hand_back(&self, job: Job) {
        self.redis.run_or_drop(self.remove(add(&mut redis::pipe(), &self.stream, &job.payload), &job)).await;
    }

    async fn backlog(&self) -> Result<usize, StoreError> {
        Ok(self.redis.connection()?.xlen(&self.stream).await?)
    }
}

impl Redis {
    /// For commands whose loss their senders allow for, and which would be of no use later.
    async fn run_or_drop(&self, pipeline: &Pipeline) {
        if let Ok(mut connection) = self.connection() {
            let _ = pipeline.exec_async(&mut connection).await;
        }
    }
}

fn add<'a>(pipeline: &'a mut Pipeline, stream: &str, payload: &[u8]) -> &'a mut Pipeline {
    pipeline.xadd_maxlen(stream, StreamMaxlen::Approx(MOST_JOBS), "*", &[(FIELD, payload)])
}
