//! The games that have watchers here, each with its audience.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use turnhall_domain::game::{Event, Game};
use turnhall_runtime::Clock;

use super::audience::{Audience, Feed};
use super::ratings::AwaitedChanges;
use super::shared_event::{SharedEvent, Source};
use crate::log::{CachedGame, Listener};

pub struct Broadcasts {
    epoch: Arc<str>,
    clock: Clock,
    by_game: Mutex<HashMap<String, Weak<Broadcast>>>,
}

/// Passes one game's events to its audience, for as long as some watcher holds it.
pub struct Broadcast {
    all: Arc<Broadcasts>,
    source: Arc<Source>,
    audience: Arc<Audience<Arc<SharedEvent>>>,
    pub rating_changes: OnceLock<AwaitedChanges>,
}

impl Broadcasts {
    pub fn new(epoch: Arc<str>, clock: Clock) -> Arc<Self> {
        Arc::new(Self { epoch, clock, by_game: Mutex::default() })
    }

    /// The game now, and the feed of every event after it.
    pub fn join(
        self: &Arc<Self>,
        cached: &CachedGame,
        player_id: Option<&str>,
    ) -> (Arc<Game>, Feed<Arc<SharedEvent>>, Arc<Broadcast>) {
        let broadcast = self.of_game(&cached.id);
        let (game, feed) = cached.listen(Arc::<Broadcast>::downgrade(&broadcast), |game| {
            (game.clone(), broadcast.audience.join(player_id.is_some_and(|player| game.seats().has_player(player))))
        });
        (game, feed, broadcast)
    }

    fn of_game(self: &Arc<Self>, id: &str) -> Arc<Broadcast> {
        let mut by_game = self.by_game.lock();
        by_game.get(id).and_then(Weak::upgrade).unwrap_or_else(|| {
            let source = Arc::new(Source { game_id: id.to_owned(), epoch: self.epoch.clone() });
            let broadcast = Arc::new(Broadcast {
                all: self.clone(),
                source,
                audience: Audience::new(),
                rating_changes: OnceLock::new(),
            });
            by_game.insert(id.to_owned(), Arc::downgrade(&broadcast));
            broadcast
        })
    }
}

impl Listener for Broadcast {
    fn hear(&self, event: Event, after: Arc<Game>) {
        self.audience.tell(SharedEvent::new(event, after, self.source.clone(), self.all.clock.now()));
    }

    fn hear_of_deletion(&self) {
        self.audience.close();
    }
}

impl Drop for Broadcast {
    fn drop(&mut self) {
        let mut by_game = self.all.by_game.lock();
        // A new watcher may already have replaced this entry with a new broadcast.
        if by_game.get(&self.source.game_id).is_some_and(|listed| listed.strong_count() == 0) {
            by_game.remove(&self.source.game_id);
        }
    }
}
