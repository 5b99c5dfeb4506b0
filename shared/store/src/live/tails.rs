use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::watch;

use super::{Bus, Subscription};
use crate::{Database, StoreError, sql};

const KEYS_PER_READ: usize = 1000;

/// Follows the ends of numbered lists that are kept in SQL, such as a game's chat.
///
/// A follower who is up to date gets each item from its announcement. Any other is told to read the table, so however slow
/// it is, nothing is held for it.
pub struct Tails {
    bus: Bus,
    subject: &'static str,
    followed: Mutex<HashMap<String, Weak<End>>>,
}

struct End {
    newest: watch::Sender<Newest>,
    _announcements: Subscription,
}

/// The number of the newest item that this replica has heard of, and the item if it came with an announcement.
type Newest = (i64, Option<Vec<u8>>);

/// One follower's place at the end of one list.
pub struct Tail {
    newest: watch::Receiver<Newest>,
    _end: Arc<End>,
}

impl Tails {
    pub fn new(bus: Bus, subject: &'static str) -> Self {
        Self { bus, subject, followed: Mutex::default() }
    }

    /// Tells every replica of a committed item.
    pub fn announce(&self, key: &str, number: i64, item: &[u8]) {
        self.bus.publish(&self.topic(key), &[&number.to_be_bytes(), item].concat());
    }

    /// Call it before the first read of the table, so that nothing falls between the two.
    pub fn follow(&self, key: &str) -> Tail {
        let mut followed = self.followed.lock();
        let end = followed.get(key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let newest = watch::Sender::default();
            let hinted = newest.clone();
            let announcements = self.bus.subscribe(self.topic(key), move |announcement| {
                if let Some((number, item)) = announcement.split_first_chunk() {
                    advance(&hinted, (i64::from_be_bytes(*number), Some(item.to_vec())));
                }
            });
            Arc::new(End { newest, _announcements: announcements })
        });
        followed.insert(key.to_owned(), Arc::downgrade(&end));
        Tail { newest: end.newest.subscribe(), _end: end }
    }

    /// Finds the items whose announcements were lost. `query` gives keys with their newest numbers, and ends with `IN`.
    pub async fn check(&self, database: &Database, query: &'static str) -> Result<(), StoreError> {
        let keys: Vec<String> = {
            let mut followed = self.followed.lock();
            followed.retain(|_, end| end.strong_count() > 0);
            followed.keys().cloned().collect()
        };
        for keys in keys.chunks(KEYS_PER_READ) {
            for (key, number) in database.fetch::<(String, i64)>(sql!(query).list(keys)).await? {
                let end = self.followed.lock().get(&key).and_then(Weak::upgrade);
                end.inspect(|end| advance(&end.newest, (number, None)));
            }
        }
        Ok(())
    }

    fn topic(&self, key: &str) -> String {
        format!("{}:{key}", self.subject)
    }
}

impl Tail {
    /// The number of the newest item that this replica has heard of.
    pub fn newest(&self) -> i64 {
        self.newest.borrow().0
    }

    /// Waits for the list to go past `cursor`. Returns the very next item if it is at hand; if not, read the table.
    pub async fn next_after(&mut self, cursor: i64) -> Option<Vec<u8>> {
        let newest = self.newest.wait_for(|(number, _)| *number > cursor).await.ok()?;
        newest.1.clone().filter(|_| newest.0 - 1 == cursor)
    }
}

fn advance(newest: &watch::Sender<Newest>, heard: Newest) {
    newest.send_if_modified(|known| {
        let is_newer = heard.0 > known.0;
        if is_newer {
            *known = heard;
        }
        is_newer
    });
}
