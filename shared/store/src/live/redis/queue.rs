use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use redis::streams::{StreamAutoClaimOptions, StreamId, StreamReadOptions};
use redis::{AsyncTypedCommands, RedisError, Script};
use tokio::sync::{mpsc, watch};
use tokio::time::Instant;
use turnhall_runtime::{Lifecycle, ids};

use super::{CHECK_PAUSE, Connection, Link, Redis, TIMEOUT, connect};
use crate::StoreError;
use crate::live::work_queue::{Backlog, Job, MOST_JOBS, Pulled, WorkQueue};

const GROUP: &str = "workers";
const MOST_UNSENT: usize = 16_384;
const LARGEST_BATCH: usize = 256;
/// How long one read blocks, and so how often abandoned jobs are looked for.
const BLOCK: Duration = Duration::from_millis(250);
const FORGET_WORKER_AFTER: Duration = Duration::from_secs(3600);

static CHANGE: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("../../../lua/queue.lua")));

/// Released jobs are in a stream with one consumer group. One that its worker neither finishes nor hands back goes to
/// another. It stays in the stream until it is finished, so the stream's length is the work that all the workers have.
pub struct RedisQueue {
    keys: Arc<Keys>,
    consumer: String,
    abandoned_after: Duration,
    unsent: mpsc::Sender<Job>,
    /// Taken out during a read, so that a read which is cancelled closes the connection and takes no job with it.
    idle_reader: Mutex<Option<Reader>>,
}

/// Where a queue is kept. The other keys begin with the stream's name, so that one pattern of an ACL covers all three,
/// and end with it as a hash tag, so that Redis Cluster keeps them together.
struct Keys {
    redis: Redis,
    window: usize,
    stream: String,
    jobs: String,
    places: String,
}

impl Keys {
    /// Finishes one job, and then adds others. A failure is ignored, since the engine pushes an overdue job again.
    async fn change(&self, finished: Option<&Pulled>, added: &[Job]) {
        let Ok(mut connection) = self.redis.connection() else { return };
        let (receipt, key) = finished.map_or(("", ""), |pulled| (pulled.receipt.as_str(), pulled.job.key.as_str()));
        let mut change = CHANGE.prepare_invoke();
        change.key(&self.stream).key(&self.jobs).key(&self.places);
        change.arg(GROUP).arg(self.window).arg(MOST_JOBS).arg(receipt).arg(key);
        for job in added {
            change.arg(&job.key).arg(job.version).arg(&job.owner).arg(&job.payload);
        }
        if let Err(error) = change.invoke_async::<()>(&mut connection).await {
            tracing::debug!("changing {} failed: {error}", self.stream);
        }
    }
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

    pub fn new(redis: Redis, name: &str, window: usize, abandoned_after: Duration, lifecycle: &Lifecycle) -> Self {
        let stream = redis.key(name);
        let [jobs, places] = ["jobs", "places"].map(|part| format!("{stream}:{part}:{{{stream}}}"));
        let keys = Arc::new(Keys { redis, window, stream, jobs, places });
        let (unsent, mut waiting) = mpsc::channel(MOST_UNSENT);
        let sender = keys.clone();
        lifecycle.spawn_helper(async move {
            let mut batch = Vec::new();
            while waiting.recv_many(&mut batch, LARGEST_BATCH).await > 0 {
                sender.change(None, &batch).await;
                batch.clear();
            }
        });
        Self { keys, consumer: ids::new_id(), abandoned_after, unsent, idle_reader: Mutex::new(None) }
    }

    async fn open_reader(&self) -> Result<Reader, RedisError> {
        let (client, master) = self.keys.redis.master().await;
        let mut connection = connect(&client, BLOCK + TIMEOUT).await?;
        // From the start of the stream, since after a wipe jobs may arrive before the group does.
        match connection.xgroup_create_mkstream(&self.keys.stream, GROUP, "0").await {
            Err(error) if error.code() != Some("BUSYGROUP") => return Err(error),
            _ => {}
        }
        // Each start of a worker adds a consumer, so each start clears away the dead ones.
        for gone in connection.xinfo_consumers(&self.keys.stream, GROUP).await?.consumers {
            if gone.pending == 0 && gone.idle as u128 > FORGET_WORKER_AFTER.as_millis() {
                connection.xgroup_delconsumer(&self.keys.stream, GROUP, gone.name).await?;
            }
        }
        Ok(Reader { connection, master, next_claim: Instant::now() })
    }

    /// Abandoned jobs first, and then new ones.
    async fn read(&self, most: usize, options: StreamReadOptions) -> Result<Vec<Pulled>, RedisError> {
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
            let claim =
                reader.connection.xautoclaim_options(&self.keys.stream, GROUP, &self.consumer, idle, "0", count);
            entries = claim.await?.claimed;
            if entries.is_empty() {
                reader.next_claim = Instant::now() + BLOCK;
            }
        }
        if entries.is_empty() {
            let options = options.group(GROUP, &self.consumer).count(most);
            let reply = reader.connection.xread_options(&[&self.keys.stream], &[">"], &options).await?;
            entries = reply.into_iter().flat_map(|reply| reply.keys).flat_map(|key| key.ids).collect();
        }
        *self.idle_reader.lock() = Some(reader);
        Ok(entries.into_iter().map(pulled).collect())
    }

    /// A failure yields no job, after a pause that spares Redis.
    async fn read_or_pause(&self, most: usize, options: StreamReadOptions) -> Vec<Pulled> {
        match self.read(most, options).await {
            Ok(jobs) => jobs,
            Err(error) => {
                tracing::debug!("reading {} failed: {error}", self.keys.stream);
                tokio::time::sleep(CHECK_PAUSE).await;
                Vec::new()
            }
        }
    }
}

#[async_trait]
impl WorkQueue for RedisQueue {
    fn push(&self, job: Job) {
        let _ = self.unsent.try_send(job);
    }

    async fn pull(&self) -> Pulled {
        loop {
            let blocking = StreamReadOptions::default().block(BLOCK.as_millis() as usize);
            if let Some(pulled) = self.read_or_pause(1, blocking).await.pop() {
                return pulled;
            }
        }
    }

    async fn take_leftovers(&self, most: NonZeroUsize) -> Vec<Pulled> {
        self.read_or_pause(most.get(), StreamReadOptions::default()).await
    }

    async fn finish(&self, pulled: Pulled) {
        self.keys.change(Some(&pulled), &[]).await;
    }

    async fn hand_back(&self, pulled: Pulled) {
        self.keys.change(Some(&pulled), std::slice::from_ref(&pulled.job)).await;
    }

    async fn backlog(&self) -> Result<Backlog, StoreError> {
        let mut connection = self.keys.redis.connection()?;
        Ok(Backlog {
            released: connection.xlen(&self.keys.stream).await?,
            all: connection.hlen(&self.keys.jobs).await?,
        })
    }
}

fn pulled(entry: StreamId) -> Pulled {
    let job = Job {
        // An engine of an older release sends only the payload.
        key: entry.get("key").unwrap_or_else(|| entry.id.clone()),
        version: entry.get("version").unwrap_or_default(),
        owner: entry.get("owner").unwrap_or_default(),
        payload: entry.get("job").unwrap_or_default(),
    };
    Pulled { job, receipt: entry.id }
}
