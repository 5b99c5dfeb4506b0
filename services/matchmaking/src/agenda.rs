//! What each pool needs done. Other parts add to it, and the matchmaker takes from it.

use std::collections::HashMap;

use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::index::Entry;
use crate::pool::Pool;

#[derive(Default)]
pub struct Agenda {
    pools: Mutex<HashMap<Pool, Work>>,
    wake: Notify,
}

#[derive(Default)]
pub struct Work {
    /// A departure makes no new pair possible, so it alone needs no round.
    pub needs_round: bool,
    /// The tickets to take out of the index.
    pub departures: Vec<Entry>,
}

impl Agenda {
    pub fn add(&self, pools: impl IntoIterator<Item = Pool>) {
        for pool in pools {
            self.pools.lock().entry(pool).or_default().needs_round = true;
            self.wake.notify_one();
        }
    }

    /// Waits until something has been added.
    pub async fn changed(&self) {
        self.wake.notified().await;
    }

    pub fn take(&self) -> HashMap<Pool, Work> {
        std::mem::take(&mut self.pools.lock())
    }

    pub fn add_departures(&self, pool: Pool, entries: impl IntoIterator<Item = Entry>) {
        self.pools.lock().entry(pool).or_default().departures.extend(entries);
        self.wake.notify_one();
    }
}
