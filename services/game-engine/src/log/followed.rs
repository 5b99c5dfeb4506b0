//! Keeps the games that are followed here up to date with what other replicas append.
//!
//! Events come only from the log. An announcement just says when to read it, because anyone on the same Redis can send
//! one, such as a staging copy with the same games.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Weak};

use parking_lot::{Mutex, RwLock};
use turnhall_runtime::Lifecycle;
use turnhall_store::live::{Bus, Subscription};
use turnhall_store::{StoreError, row, sql};

use super::tail::LogTail;
use super::{CachedGame, LAST_SEQUENCE_OF_KEY, Log};
use crate::error::{Error, contained};

const GAMES_PER_READ: usize = 1000;

#[derive(Default)]
pub(super) struct Pins(RwLock<HashMap<String, Pin>>);

struct Pin {
    cached: Arc<CachedGame>,
    followers: usize,
    _announcements: Subscription,
}

impl Pins {
    pub fn get(&self, id: &str) -> Option<Arc<CachedGame>> {
        self.0.read().get(id).map(|pin| pin.cached.clone())
    }
}

pub struct Followed {
    log: Arc<Log>,
    bus: Bus,
    lifecycle: Lifecycle,
    /// How far the last check read. Every followed game has the events up to here; a new follower reads the log itself.
    checked: Mutex<LogTail>,
}

/// Keeps a game in memory and up to date until it is dropped.
pub struct Following {
    log: Arc<Log>,
    pub cached: Arc<CachedGame>,
}

impl Followed {
    pub fn new(log: Arc<Log>, bus: Bus, lifecycle: Lifecycle) -> Arc<Self> {
        Arc::new(Self { log, bus, lifecycle, checked: Mutex::default() })
    }

    pub async fn follow(self: &Arc<Self>, id: &str) -> Result<Following, Error> {
        let cached = self.log.cached(id).await?;
        let mut pins = self.log.pinned.0.write();
        let pin = pins.entry(id.to_owned()).or_insert_with(|| {
            let reader = Arc::new(Reader {
                followed: Arc::downgrade(self),
                cached: cached.clone(),
                reading: Default::default(),
                is_waiting: Default::default(),
            });
            let announcements = self.bus.subscribe(topic(id), move |announcement| reader.hear(announcement));
            Pin { cached, followers: 0, _announcements: announcements }
        });
        pin.followers += 1;
        Ok(Following { log: self.log.clone(), cached: pin.cached.clone() })
    }

    /// Tells every replica of a committed event.
    pub fn announce(&self, id: &str, sequence: u32) {
        self.bus.publish(&topic(id), &sequence.to_be_bytes());
    }

    /// Finds the events whose announcements were lost, and the games that another replica has deleted.
    pub async fn check(self: Arc<Self>) -> Result<(), Error> {
        let pins = &self.log.pinned;
        let (count, mut tail) = (pins.0.read().len(), self.checked.lock().clone());
        if count == 0 {
            return Ok(());
        }
        // Reading the new events is cheaper than checking every game, if there are fewer events than games.
        let behind = match tail.read(&self.log.database, count).await? {
            Some(events) => {
                let lacks =
                    |id: &str, sequence| pins.get(id).is_some_and(|it| i64::from(it.game().sequence()) < sequence);
                events.into_iter().filter_map(|(_, id, sequence)| lacks(&id, sequence).then_some(id)).collect()
            }
            None => self.games_behind().await?,
        };
        let mut outcome = Ok(());
        for cached in behind.iter().filter_map(|id| pins.get(id)) {
            // One game that cannot be read must not hold up the rest.
            let refreshed = contained(self.log.refresh(&cached)).await;
            outcome = outcome.and(if cached.is_deleted() { Ok(()) } else { refreshed });
        }
        outcome.map(|()| *self.checked.lock() = tail)
    }

    async fn games_behind(&self) -> Result<HashSet<String>, StoreError> {
        let games: Vec<_> = self.log.pinned.0.read().values().map(|pin| pin.cached.clone()).collect();
        let (database, mut behind) = (&self.log.database, HashSet::new());
        for games in games.chunks(GAMES_PER_READ) {
            let Some(ids) = database.rows(games.iter().map(|it| row![&it.id])) else { continue };
            let read = sql!("SELECT column1, COALESCE((").then(LAST_SEQUENCE_OF_KEY).then("), 0) FROM");
            let last: HashMap<String, i64> = database.fetch(read.and(ids)).await?.into_iter().collect();
            // Compared after the read, or every game that is being played would seem to be behind.
            let is_behind = |it: &&Arc<CachedGame>| {
                last.get(&it.id).is_some_and(|&last| last == 0 || i64::from(it.game().sequence()) < last)
            };
            behind.extend(games.iter().filter(is_behind).map(|it| it.id.clone()));
        }
        Ok(behind)
    }
}

impl Drop for Following {
    fn drop(&mut self) {
        let mut pins = self.log.pinned.0.write();
        if let Some(pin) = pins.get_mut(&self.cached.id) {
            pin.followers -= 1;
            if pin.followers == 0 {
                pins.remove(&self.cached.id);
            }
        }
    }
}

fn topic(id: &str) -> String {
    format!("events:{id}")
}

/// Reads one game's log when an event is announced. One read runs at a time, and at most one more waits.
struct Reader {
    followed: Weak<Followed>,
    cached: Arc<CachedGame>,
    reading: tokio::sync::Mutex<()>,
    is_waiting: AtomicBool,
}

impl Reader {
    fn hear(self: &Arc<Self>, announcement: &[u8]) {
        let sequence = announcement.first_chunk().copied().map_or(0, u32::from_be_bytes);
        if sequence > self.cached.game().sequence()
            && let Some(followed) = self.followed.upgrade()
            && !self.is_waiting.swap(true, SeqCst)
        {
            followed.lifecycle.spawn_helper(self.clone().read(followed.log.clone()));
        }
    }

    async fn read(self: Arc<Self>, log: Arc<Log>) {
        let _reading = self.reading.lock().await;
        self.is_waiting.store(false, SeqCst);
        // If this fails, the next check reads the game again and logs why.
        let _ = contained(log.refresh(&self.cached)).await;
    }
}
