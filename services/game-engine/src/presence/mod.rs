//! Who is at each game. A replica counts its own streams, and renews a short lease for each player who has one.

mod attendance;
pub mod leases;
mod visitors;

use std::sync::Arc;
use std::time::Duration;

pub use attendance::Attendance;
use leases::{Leases, MemoryLeases, Update};
use parking_lot::Mutex;
use tokio::sync::watch;
use turnhall_domain::game::Game;
use turnhall_domain::time::Moment;
use turnhall_proto::v1;
use turnhall_runtime::{Clock, WhenWoken, ids};
use turnhall_store::StoreError;
use turnhall_store::live::{Bus, Live, Subscription};
use visitors::{Games, Visitors};

use crate::log::CachedGame;
use crate::pulse::Pulse;

/// How long a player counts as present after a call, for a client that polls.
const CALL_LEASE: Duration = Duration::from_secs(5);
/// A reply goes without presence rather than wait longer for it.
const READ_TIMEOUT: Duration = Duration::from_millis(100);
const LARGEST_BATCH: usize = 500;

pub struct Presence {
    leases: Box<dyn Leases>,
    bus: Bus,
    clock: Clock,
    pulse: Arc<Pulse>,
    replica: String,
    /// Whether no other replica reads the leases.
    is_alone: bool,
    games: Mutex<Games>,
    trusted_from: Mutex<Moment>,
}

/// One open stream. Its reader counts as present until it is dropped.
pub struct Visit {
    presence: Arc<Presence>,
    cached: Arc<CachedGame>,
    player: String,
    pub shown: watch::Receiver<Option<v1::Presence>>,
}

impl Presence {
    pub fn new(live: &Live, clock: Clock, pulse: Arc<Pulse>) -> Arc<Self> {
        let leases: Box<dyn Leases> = match live.redis() {
            Some(redis) => Box::new(redis.clone()),
            None => Box::new(MemoryLeases::default()),
        };
        let (bus, replica, is_alone) = (live.bus().clone(), ids::new_id(), live.redis().is_none());
        let (games, trusted_from) = Default::default();
        Arc::new(Self { leases, bus, clock, pulse, replica, is_alone, games, trusted_from })
    }

    pub fn open_stream(self: &Arc<Self>, cached: &Arc<CachedGame>, player: Option<&str>) -> Visit {
        let player = player.unwrap_or_default().to_owned();
        let mut games = self.games.lock();
        let visitors = games.change(cached);
        *visitors.streams.entry(player.clone()).or_default() += 1;
        visitors.cached = cached.clone();
        if !self.is_alone {
            visitors.announcements.get_or_insert_with(|| self.follow_other_replicas(cached.id.clone()));
        }
        Visit { presence: self.clone(), cached: cached.clone(), player, shown: visitors.shown.subscribe() }
    }

    fn follow_other_replicas(self: &Arc<Self>, game_id: String) -> Subscription {
        let presence = Arc::downgrade(self);
        self.bus.subscribe(topic(&game_id), move |sender| {
            if let Some(presence) = presence.upgrade().filter(|presence| sender != presence.replica.as_bytes()) {
                presence.games.lock().make_due(&game_id);
            }
        })
    }

    /// Starts the record of a game that has just been created, in which a missing lease means that nobody came.
    pub fn note_creation(&self, cached: &Arc<CachedGame>, creator: Option<&str>) {
        self.note_call(cached, creator);
        let mut games = self.games.lock();
        games.make_due(&cached.id);
        games.by_id.entry(cached.id.clone()).or_insert_with(|| Visitors::new(cached)).is_new = true;
    }

    /// Counts a seated caller as present for a few seconds. With no caller, it only starts the game's record.
    pub fn note_call(&self, cached: &Arc<CachedGame>, caller: Option<&str>) {
        let game = cached.game();
        let mut games = self.games.lock();
        let known = games.by_id.get(&cached.id);
        // A player with a stream on this replica needs no lease for a call, since the stream shows when they leave.
        let polls =
            |player: &&str| game.seats().has_player(player) && !known.is_some_and(|it| it.has_stream_of(player));
        if let Some(player) = caller.filter(polls) {
            let lease = game.setup().timing.away.map_or(CALL_LEASE, |hold| hold.min(CALL_LEASE));
            games.change(cached).calls.insert(player.to_owned(), self.clock.now() + lease);
        } else if known.is_none() {
            games.make_due(&cached.id);
            games.by_id.insert(cached.id.clone(), Visitors::new(cached));
        }
    }

    /// Reads who is at a game, writing this replica's own leases first.
    pub async fn attendance(&self, cached: &Arc<CachedGame>) -> Result<Attendance, StoreError> {
        let now = self.clock.now();
        let update = match self.games.lock().by_id.get(&cached.id) {
            Some(visitors) => visitors.update(&self.replica, now),
            None => Visitors::new(cached).update(&self.replica, now),
        };
        let found = self.exchange(&[update], now).await?.pop();
        found.ok_or_else(|| StoreError::Interrupted("no presence came back".to_owned()))
    }

    /// Who is at a game, if that can be told in time.
    pub async fn attendance_within(&self, cached: &Arc<CachedGame>, timeout: Duration) -> Option<Attendance> {
        tokio::time::timeout(timeout, self.attendance(cached)).await.ok()?.ok()
    }

    /// The presence to show to a reader, whose read counts as a call. Returns `None` for a finished game.
    pub async fn show_to(&self, cached: &Arc<CachedGame>, game: &Game, reader: Option<&str>) -> Option<v1::Presence> {
        if game.ending().is_some() {
            return None;
        }
        self.note_call(cached, reader);
        Some(self.attendance_within(cached, READ_TIMEOUT).await?.shown(game, &self.pulse.uptime(), self.clock.now()))
    }

    /// Writes what has changed or is due for renewal, and shows the watchers here what comes back.
    pub async fn flush(self: Arc<Self>) -> Result<(), StoreError> {
        let now = self.clock.now();
        let mut due = self.games.lock().take_due(&self.replica, self.is_alone, now).into_iter();
        loop {
            let (updates, news): (Vec<_>, Vec<_>) = due.by_ref().take(LARGEST_BATCH).unzip();
            let found = self.exchange(&updates, now).await?;
            let uptime = self.pulse.uptime();
            for ((update, news), attendance) in updates.iter().zip(news).zip(found) {
                if let Some(visitors) = self.games.lock().by_id.get(&update.game_id) {
                    let shown = Some(attendance.shown(&visitors.cached.game(), &uptime, now));
                    visitors.shown.send_if_modified(|old| std::mem::replace(old, shown.clone()) != shown);
                }
                if news {
                    self.bus.publish(&topic(&update.game_id), self.replica.as_bytes());
                }
            }
            if due.len() == 0 {
                return Ok(());
            }
            // The in-memory store never waits, so yield between batches to let moves through.
            tokio::task::yield_now().await;
        }
    }

    async fn exchange(&self, updates: &[Update], now: Moment) -> Result<Vec<Attendance>, StoreError> {
        let records = self.leases.exchange(updates, now).await;
        let mut trusted_from = self.trusted_from.lock();
        if records.is_err() {
            *trusted_from = self.clock.now() + attendance::RECOVERY;
        }
        Ok(records?.into_iter().map(|record| Attendance { record, trusted_from: *trusted_from }).collect())
    }
}

impl Visit {
    /// Resolves once `shown` has a value that has not been seen.
    pub fn changed(&self) -> impl Future<Output = ()> + Unpin + use<> {
        let mut shown = self.shown.clone();
        WhenWoken::new(async move {
            if shown.changed().await.is_err() {
                std::future::pending().await
            }
        })
    }

    /// Whether some player is shown as away, in which case a move may start or stop their away timeout.
    pub fn misses_a_player(&self) -> bool {
        self.shown.borrow().as_ref().is_some_and(|shown| shown.seats.iter().any(|seat| !seat.present))
    }

    /// Writes and shows the game's leases at the next flush. A short away timeout could end before the next renewal.
    pub fn renew(&self) {
        self.presence.games.lock().change(&self.cached);
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        if let Some(open) = self.presence.games.lock().change(&self.cached).streams.get_mut(&self.player) {
            *open = open.saturating_sub(1);
        }
    }
}

fn topic(game_id: &str) -> String {
    format!("visitors:{game_id}")
}
