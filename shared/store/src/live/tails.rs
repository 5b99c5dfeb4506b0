use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::{mpsc, watch};
use turnhall_runtime::Lifecycle;

use super::{Bus, Subscription};
use crate::{Database, StoreError, sql};

const KEYS_PER_READ: usize = 1000;
/// Past this, an announcement is left to the next check.
const MOST_UNCONFIRMED: usize = 16_384;

/// Follows the ends of numbered lists that are kept in SQL, such as a game's chat.
///
/// A follower who is up to date gets each item that this replica writes. Any other is told to read the table, so however
/// slow it is, nothing is held for it. Another replica's announcement counts only once the table has confirmed it.
pub struct Tails {
    bus: Bus,
    subject: &'static str,
    lists: Arc<Lists>,
    /// The keys whose announcements have yet to be confirmed.
    announced: mpsc::Sender<String>,
}

struct Lists {
    database: Database,
    query: &'static str,
    followed: Mutex<HashMap<String, Weak<End>>>,
}

struct End {
    newest: watch::Sender<Newest>,
    _announcements: Subscription,
}

/// The number of the newest item that this replica knows of, and the item if this replica wrote it.
type Newest = (i64, Option<Vec<u8>>);

/// One follower's place at the end of one list.
pub struct Tail {
    newest: watch::Receiver<Newest>,
    _end: Arc<End>,
}

impl Tails {
    /// `query` gives keys with their newest numbers, and ends with `IN`.
    pub fn new(
        bus: Bus,
        subject: &'static str,
        database: Database,
        query: &'static str,
        lifecycle: &Lifecycle,
    ) -> Self {
        let lists = Arc::new(Lists { database, query, followed: Mutex::default() });
        let (announced, unconfirmed) = mpsc::channel(MOST_UNCONFIRMED);
        lifecycle.spawn_helper(lists.clone().confirm(unconfirmed));
        Self { bus, subject, lists, announced }
    }

    /// Tells every replica of a committed item.
    pub fn announce(&self, key: &str, number: i64, item: &[u8]) {
        self.lists.advance(key, number, Some(item));
        self.bus.publish(&self.topic(key), &number.to_be_bytes());
    }

    /// Call this before the first read of the table, so that no item is missed in between.
    pub fn follow(&self, key: &str) -> Tail {
        let mut followed = self.lists.followed.lock();
        let end = followed.get(key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let newest = watch::Sender::<Newest>::default();
            let (known, announced, own_key) = (newest.subscribe(), self.announced.clone(), key.to_owned());
            let announcements = self.bus.subscribe(self.topic(key), move |announcement| {
                if announcement.first_chunk().is_some_and(|number| i64::from_be_bytes(*number) > known.borrow().0) {
                    let _ = announced.try_send(own_key.clone());
                }
            });
            Arc::new(End { newest, _announcements: announcements })
        });
        followed.insert(key.to_owned(), Arc::downgrade(&end));
        Tail { newest: end.newest.subscribe(), _end: end }
    }

    /// Finds the items whose announcements were lost.
    pub async fn check(&self) -> Result<(), StoreError> {
        let keys: Vec<String> = {
            let mut followed = self.lists.followed.lock();
            followed.retain(|_, end| end.strong_count() > 0);
            followed.keys().cloned().collect()
        };
        for keys in keys.chunks(KEYS_PER_READ) {
            self.lists.read(keys).await?;
        }
        Ok(())
    }

    fn topic(&self, key: &str) -> String {
        format!("{}:{key}", self.subject)
    }
}

impl Lists {
    async fn confirm(self: Arc<Self>, mut announced: mpsc::Receiver<String>) {
        let mut keys = Vec::new();
        while announced.recv_many(&mut keys, KEYS_PER_READ).await > 0 {
            // If this fails, the next check reads them again and logs why.
            let _ = self.read(&keys).await;
            keys.clear();
        }
    }

    async fn read(&self, keys: &[String]) -> Result<(), StoreError> {
        for (key, number) in self.database.fetch::<(String, i64)>(sql!(self.query).list(keys)).await? {
            self.advance(&key, number, None);
        }
        Ok(())
    }

    fn advance(&self, key: &str, number: i64, item: Option<&[u8]>) {
        let Some(end) = self.followed.lock().get(key).and_then(Weak::upgrade) else { return };
        end.newest.send_if_modified(|known| {
            let is_newer = number > known.0;
            if is_newer {
                *known = (number, item.map(<[u8]>::to_vec));
            }
            is_newer
        });
    }
}

impl Tail {
    /// The number of the newest item that this replica knows of.
    pub fn newest(&self) -> i64 {
        self.newest.borrow().0
    }

    /// Waits for the list to go past `cursor`. Returns the very next item if it is at hand; if not, read the table.
    pub async fn next_after(&mut self, cursor: i64) -> Option<Vec<u8>> {
        let newest = self.newest.wait_for(|(number, _)| *number > cursor).await.ok()?;
        newest.1.clone().filter(|_| newest.0 - 1 == cursor)
    }
}
