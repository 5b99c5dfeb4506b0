//! Keeps the games that have watchers here up to date with what other replicas append.

use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tonic::Status;
use turnhall_domain::game::Event;
use turnhall_store::live::{Bus, Subscription};
use turnhall_store::{StoreError, row, sql};

use crate::Engine;
use crate::faults::contained;
use crate::live_game::LiveGame;
use crate::log_tail::LogTail;

const GAMES_PER_READ: usize = 1000;

/// The watched games, which stay in memory whatever the cache does.
#[derive(Default)]
pub struct Watched {
    games: Mutex<HashMap<String, Entry>>,
    /// Every watched game has the events up to here. A new watcher reads the log for itself.
    checked: Mutex<LogTail>,
}

struct Entry {
    live: Arc<LiveGame>,
    watchers: usize,
    _hints: Subscription,
}

/// Keeps a game watched until it is dropped.
pub struct Watcher {
    engine: Arc<Engine>,
    pub live: Arc<LiveGame>,
}

impl Watched {
    pub fn get(&self, id: &str) -> Option<Arc<LiveGame>> {
        self.games.lock().get(id).map(|entry| entry.live.clone())
    }
}

impl Engine {
    pub async fn add_watcher(self: &Arc<Self>, id: &str) -> Result<Watcher, Status> {
        let live = self.live_game(id).await?;
        let mut games = self.watched.games.lock();
        let entry = games.entry(id.to_owned()).or_insert_with(|| {
            let (engine, hinted) = (Arc::downgrade(self), live.clone());
            let hints = self.bus.subscribe(topic(id), move |hint| take_hint(&engine, &hinted, hint));
            Entry { live, watchers: 0, _hints: hints }
        });
        entry.watchers += 1;
        Ok(Watcher { engine: self.clone(), live: entry.live.clone() })
    }

    /// Finds the events whose hints were lost, and the games that another replica has deleted.
    pub async fn check_watched(self: Arc<Self>) -> Result<(), Status> {
        let (count, mut tail) = (self.watched.games.lock().len(), self.watched.checked.lock().clone());
        if count == 0 {
            return Ok(());
        }
        // Where the new events are fewer than the games, they are the shorter read.
        let behind = match tail.read(&self.database, count).await? {
            Some(events) => {
                let lacks = |id: &str, sequence| {
                    self.watched.get(id).is_some_and(|live| i64::from(live.game().sequence()) < sequence)
                };
                events.into_iter().filter_map(|(_, id, sequence)| lacks(&id, sequence).then_some(id)).collect()
            }
            None => self.watched_games_behind().await?,
        };
        let mut outcome = Ok(());
        for live in behind.iter().filter_map(|id| self.watched.get(id)) {
            // One game that cannot be read must not hold up the rest.
            let refreshed = contained(self.refresh(&live)).await;
            outcome = outcome.and(if live.deleted.initialized() { Ok(()) } else { refreshed });
        }
        outcome.map(|()| *self.watched.checked.lock() = tail)
    }

    async fn watched_games_behind(&self) -> Result<HashSet<String>, StoreError> {
        let games: Vec<_> = self.watched.games.lock().values().map(|entry| entry.live.clone()).collect();
        let mut behind = HashSet::new();
        for games in games.chunks(GAMES_PER_READ) {
            let read = sql!("SELECT column1 FROM (").rows(games.iter().map(|it| row![&it.id, it.game().sequence()]));
            let read = read.then(
                ") AS held WHERE column2 < COALESCE((SELECT sequence FROM games WHERE id = column1), column2 + 1)",
            );
            behind.extend(self.database.fetch(read).await?.into_iter().map(|(id,): (String,)| id));
        }
        Ok(behind)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let mut games = self.engine.watched.games.lock();
        if let Some(entry) = games.get_mut(&self.live.id) {
            entry.watchers -= 1;
            if entry.watchers == 0 {
                games.remove(&self.live.id);
            }
        }
    }
}

/// Tells every replica of a committed event.
pub fn announce(bus: &Bus, id: &str, sequence: u32, stored_event: &str) {
    bus.publish(&topic(id), format!("{sequence} {stored_event}").as_bytes());
}

fn topic(id: &str) -> String {
    format!("events:{id}")
}

fn take_hint(engine: &Weak<Engine>, live: &Arc<LiveGame>, hint: &[u8]) {
    let Some((sequence, stored_event)) = str::from_utf8(hint).ok().and_then(|hint| hint.split_once(' ')) else {
        return;
    };
    let Ok(sequence) = sequence.parse::<u32>() else { return };
    if sequence <= live.game().sequence() {
        return;
    }
    // A panic in the rules would end the task that brings every hint. The next check reports the game.
    let apply = || Event::decode(stored_event).and_then(|event| live.apply(sequence, &event));
    let Ok(applied) = catch_unwind(AssertUnwindSafe(apply)) else { return };
    if let Some(engine) = engine.upgrade().filter(|_| applied.is_ok() && live.game().sequence() < sequence) {
        // A gap. If this read fails, the next check fills it.
        let live = live.clone();
        engine.context.lifecycle.clone().spawn_helper(async move { drop(engine.refresh(&live).await) });
    }
}
