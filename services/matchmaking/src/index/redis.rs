use std::sync::LazyLock;
use std::time::Duration;

use async_trait::async_trait;
use redis::Script;
use turnhall_runtime::ids;
use turnhall_store::StoreError;
use turnhall_store::live::Redis;

use super::{Entry, PoolIndex};
use crate::pool::Pool;

/// A pool that nobody has served for this long has no tickets, whatever entries are left in it.
const POOL_LIFETIME: Duration = Duration::from_secs(60);
const LEASE: Duration = Duration::from_secs(2);

const ENTRIES: &str = "pool";
const NEWEST: &str = "pool-newest";
const LEASE_HOLDER: &str = "pool-lease";

static TAKE: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("../../lua/take.lua")));
static RELEASE: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("../../lua/release.lua")));
static ADD: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("../../lua/add.lua")));
static NEIGHBOURS: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("../../lua/neighbours.lua")));

/// A sorted set for each pool, scored by rating, which all matchmakers share.
pub struct RedisIndex {
    redis: Redis,
    matchmaker: String,
}

impl RedisIndex {
    pub fn new(redis: Redis) -> Self {
        Self { redis, matchmaker: ids::new_id() }
    }

    /// The braces keep a pool's keys in one slot of a Cluster, so that a script can use them together.
    fn key(&self, part: &str, pool: &Pool) -> String {
        self.redis.key(format_args!("{part}:{{{pool}}}"))
    }
}

#[async_trait]
impl PoolIndex for RedisIndex {
    async fn take(&self, pool: &Pool) -> Result<Option<String>, StoreError> {
        let mut take = TAKE.key(&[self.key(ENTRIES, pool), self.key(NEWEST, pool), self.key(LEASE_HOLDER, pool)]);
        Ok(take.arg(&self.matchmaker).arg(LEASE.as_millis() as u64).invoke_async(&mut self.redis.connection()?).await?)
    }

    async fn release(&self, pool: &Pool) -> Result<(), StoreError> {
        Ok(RELEASE
            .key(self.key(LEASE_HOLDER, pool))
            .arg(&self.matchmaker)
            .invoke_async(&mut self.redis.connection()?)
            .await?)
    }

    async fn add(&self, pool: &Pool, entries: &[Entry]) -> Result<(), StoreError> {
        let Some(newest) = entries.iter().map(|entry| &entry.id).max() else { return Ok(()) };
        let scored: Vec<_> = entries.iter().map(|entry| (entry.rating, &entry.id)).collect();
        let mut add = ADD.key(&[self.key(ENTRIES, pool), self.key(NEWEST, pool)]);
        Ok(add.arg(POOL_LIFETIME.as_secs()).arg(newest).arg(scored).invoke_async(&mut self.redis.connection()?).await?)
    }

    async fn remove(&self, pool: &Pool, entries: &[Entry]) -> Result<(), StoreError> {
        if !entries.is_empty() {
            let ids: Vec<_> = entries.iter().map(|entry| &entry.id).collect();
            redis::Cmd::zrem(self.key(ENTRIES, pool), ids).exec_async(&mut self.redis.connection()?).await?;
        }
        Ok(())
    }

    async fn neighbours(
        &self,
        pool: &Pool,
        seeker: &Entry,
        window: u32,
        count: usize,
    ) -> Result<Vec<Entry>, StoreError> {
        let (own, window) = (seeker.rating, i64::from(window));
        let mut search = NEIGHBOURS.key(self.key(ENTRIES, pool));
        let found: Vec<(String, i64)> = search
            .arg(&[own, own - window, own + window])
            .arg(count)
            .invoke_async(&mut self.redis.connection()?)
            .await?;
        Ok(found.into_iter().map(|(id, rating)| Entry { rating, id }).collect())
    }
}
