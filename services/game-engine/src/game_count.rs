//! Counts one kind of a player's games, for a limit on them.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use tokio::sync::{Mutex, OwnedMutexGuard};
use turnhall_runtime::Lifecycle;
use turnhall_store::{Database, GroupRead};

use crate::error::Error;

const LOCKS: usize = 1024;

/// Keeps a player's count from growing on this replica. A new game's append holds it, so that a burst cannot exceed
/// the limit.
pub type Hold = Arc<OwnedMutexGuard<()>>;

pub struct GameCount {
    counts: GroupRead,
    locks: Vec<Arc<Mutex<()>>>,
    hasher: RandomState,
}

impl GameCount {
    /// `query` counts the games of the player in `column1`.
    pub fn new(database: &Database, query: &'static str, lifecycle: &Lifecycle) -> Self {
        Self {
            counts: GroupRead::start(database.clone(), query, lifecycle),
            locks: (0..LOCKS).map(|_| Arc::default()).collect(),
            hasher: RandomState::new(),
        }
    }

    pub async fn get(&self, player_id: &str) -> Result<i64, Error> {
        Ok(self.counts.get(player_id).await?)
    }

    pub async fn hold(&self, player_id: &str) -> Result<(i64, Hold), Error> {
        let lock = self.locks[self.hasher.hash_one(player_id) as usize % LOCKS].clone().lock_owned().await;
        Ok((self.get(player_id).await?, Arc::new(lock)))
    }
}
