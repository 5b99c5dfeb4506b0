use std::collections::{BTreeSet, HashMap};

use async_trait::async_trait;
use parking_lot::Mutex;
use turnhall_store::StoreError;

use super::{Entry, PoolIndex};
use crate::pool::Pool;

/// The index of a matchmaker that runs alone.
#[derive(Default)]
pub struct MemoryIndex(Mutex<HashMap<Pool, Sorted>>);

#[derive(Default)]
struct Sorted {
    entries: BTreeSet<Entry>,
    newest: String,
}

#[async_trait]
impl PoolIndex for MemoryIndex {
    async fn take(&self, pool: &Pool) -> Result<Option<String>, StoreError> {
        Ok(Some(self.0.lock().get(pool).map(|sorted| sorted.newest.clone()).unwrap_or_default()))
    }

    async fn release(&self, _: &Pool) -> Result<(), StoreError> {
        Ok(())
    }

    async fn add(&self, pool: &Pool, entries: &[Entry]) -> Result<(), StoreError> {
        if let Some(newest) = entries.iter().map(|entry| &entry.id).max() {
            let mut pools = self.0.lock();
            let sorted = pools.entry(pool.clone()).or_default();
            sorted.newest = newest.max(&sorted.newest).clone();
            sorted.entries.extend(entries.iter().cloned());
        }
        Ok(())
    }

    async fn remove(&self, pool: &Pool, entries: &[Entry]) -> Result<(), StoreError> {
        let mut pools = self.0.lock();
        if let Some(sorted) = pools.get_mut(pool) {
            entries.iter().for_each(|entry| _ = sorted.entries.remove(entry));
            if sorted.entries.is_empty() {
                pools.remove(pool);
            }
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
        let pools = self.0.lock();
        let Some(Sorted { entries, .. }) = pools.get(pool) else { return Ok(Vec::new()) };
        let first_at = |rating| Entry { rating, id: String::new() };
        let (own, window) = (seeker.rating, i64::from(window));
        // One more, which may be the seeker.
        let above = entries.range(first_at(own)..first_at(own + window + 1)).take(count + 1);
        let below: Vec<_> = entries.range(first_at(own - window)..first_at(own)).rev().take(count).collect();
        // Going down meets a rating's newest tickets first, so the last rating is read again from its oldest.
        let oldest =
            below.last().map(|last| entries.range(first_at(last.rating)..first_at(last.rating + 1)).take(count));
        Ok(above.chain(oldest.into_iter().flatten()).chain(below).cloned().collect())
    }
}
