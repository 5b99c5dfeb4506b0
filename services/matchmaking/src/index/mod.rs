//! The waiting tickets of each pool, sorted by rating. Only an index: the rows decide, and it is refilled from them.

mod memory;
mod redis;

use async_trait::async_trait;
pub use memory::MemoryIndex;
use turnhall_store::StoreError;

pub use self::redis::RedisIndex;
use crate::pool::Pool;

/// A waiting ticket. Entries sort by rating and then by age.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub rating: i64,
    pub id: String,
}

/// Every operation costs O(log n) for each entry that it is given.
#[async_trait]
pub trait PoolIndex: Send + Sync {
    /// Takes a pool's lease for a round, or returns `None` if another matchmaker has it. The lease only saves work, and
    /// expires by itself. Returns the newest id that has been added, or empty text if that is not known.
    async fn take(&self, pool: &Pool) -> Result<Option<String>, StoreError>;

    async fn release(&self, pool: &Pool) -> Result<(), StoreError>;

    async fn add(&self, pool: &Pool, entries: &[Entry]) -> Result<(), StoreError>;

    async fn remove(&self, pool: &Pool, entries: &[Entry]) -> Result<(), StoreError>;

    /// A few entries that include, within `window`, the `count` nearest others on each side, the oldest first among
    /// equals. Some may be given twice.
    async fn neighbours(
        &self,
        pool: &Pool,
        seeker: &Entry,
        window: u32,
        count: usize,
    ) -> Result<Vec<Entry>, StoreError>;
}
