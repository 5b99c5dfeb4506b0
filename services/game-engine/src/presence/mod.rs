//! Who is at each game. A replica counts its own streams, and renews a short lease for each player who has one.

mod attendance;
pub mod leases;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

pub use attendance::Attendance;
use leases::{Lease, Leases, MemoryLeases, Update};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::Instant;
use turnhall_domain::time::Moment;
use turnhall_proto::v1;
use turnhall_runtime::{Clock, ids};
use turnhall_store::StoreError;
use turnhall_store::live::{Bus, Live, Subscription};

use crate::live_game::LiveGame;
use crate::pulse::Pulse;

const RENEWAL_PAUSE: Duration = Duration::from_secs(2);
const STREAM_LEASE: Duration = Duration::from_secs(6);
/// How long one call counts as being there, for a client that polls.
const CALL_LEASE: Duration = Duration::from_secs(5);
const CALLS: &str = "calls";
/// A record outlives the longest that the sweep may leave it alone by this much.
const SPARE_LIFETIME: Duration = Duration::from_secs(60);
const LARGEST_BATCH: usize = 500;

pub struct Presence {
    leases: Box<dyn Leases>,
    bus: Bus,
    clock: Clock,
    pulse: Arc<Pulse>,
    replica: String,
    games: Mutex<HashMap<String, Visitors>>,
    trusted_from: Mutex<Moment>,
}

/// Those who are at one game through this replica.
struct Visitors {
    live: Arc<LiveGame>,
    /// By player id, which is empty without a token. A count of 0 stays until it has been written.
    streams: HashMap<String, u32>,
    /// Until when each player's last call counts, until it has been written.
    calls: HashMap<String, Moment>,
    /// Whether there is news for the other replicas.
    changed: bool,
    /// Set when another replica has news.
    hinted: Arc<AtomicBool>,
    hints: Option<Subscription>,
    next_renewal: Instant,
    shown: watch::Sender<Option<v1::Presence>>,
}

/// One open stream. Dropping it is leaving.
pub struct Visit {
    presence: Arc<Presence>,
    game_id: String,
    player: String,
    pub shown: watch::Receiver<Option<v1::Presence>>,
}

impl Presence {
    pub fn new(live: &Live, clock: Clock, pulse: Arc<Pulse>) -> Arc<Self> {
        let leases: Box<dyn Leases> = match live.redis() {
            Some(redis) => Box::new(redis.clone()),
            None => Box::new(MemoryLeases::default()),
        };
        let (bus, replica) = (live.bus().clone(), ids::new_id());
        Arc::new(Self { leases, bus, clock, pulse, replica, games: Mutex::default(), trusted_from: Mutex::default() })
    }

    pub fn open_stream(self: &Arc<Self>, live: &Arc<LiveGame>, player: Option<&str>) -> Visit {
        let player = player.unwrap_or_default().to_owned();
        let mut games = self.games.lock();
        let visitors = games.entry(live.id.clone()).or_insert_with(|| Visitors::new(live));
        *visitors.streams.entry(player.clone()).or_default() += 1;
        (visitors.live, visitors.changed) = (live.clone(), true);
        let (hinted, replica) = (visitors.hinted.clone(), self.replica.clone());
        let take_hint = move |sender: &[u8]| _ = hinted.fetch_or(sender != replica.as_bytes(), Relaxed);
        visitors.hints.get_or_insert_with(|| self.bus.subscribe(topic(&live.id), take_hint));
        Visit { presence: self.clone(), game_id: live.id.clone(), player, shown: visitors.shown.subscribe() }
    }

    /// Counts a seated caller as there for a moment. With no caller, it only starts the game's record.
    pub fn note_call(&self, live: &Arc<LiveGame>, caller: Option<&str>) {
        let game = live.game();
        let mut games = self.games.lock();
        let visitors = games.entry(live.id.clone()).or_insert_with(|| Visitors::new(live));
        // With a stream here, the stream says when the player goes.
        let polls =
            |player: &&str| game.has_player(player) && visitors.streams.get(*player).is_none_or(|&open| open == 0);
        if let Some(player) = caller.filter(polls) {
            let lease = game.setup().timing.away.map_or(CALL_LEASE, |hold| hold.min(CALL_LEASE));
            visitors.calls.insert(player.to_owned(), self.clock.now() + lease);
            visitors.changed = true;
        }
    }

    /// Reads who is at a game, writing this replica's own leases first.
    pub async fn attendance(&self, live: &Arc<LiveGame>) -> Result<Attendance, StoreError> {
        let now = self.clock.now();
        let update = match self.games.lock().get(&live.id) {
            Some(visitors) => visitors.update(&self.replica, now),
            None => Visitors::new(live).update(&self.replica, now),
        };
        let found = self.exchange(&[update], now).await?.pop();
        found.ok_or_else(|| StoreError::Interrupted("no presence came back".to_owned()))
    }

    /// Writes what has changed or is due for renewal, and shows the watchers here what comes back.
    pub async fn flush(self: Arc<Self>) -> Result<(), StoreError> {
        let now = self.clock.now();
        let mut due = self.take_due(now).into_iter();
        loop {
            let (updates, news): (Vec<_>, Vec<_>) = due.by_ref().take(LARGEST_BATCH).unzip();
            let found = self.exchange(&updates, now).await?;
            let uptime = self.pulse.uptime();
            for ((update, news), attendance) in updates.iter().zip(news).zip(found) {
                if let Some(visitors) = self.games.lock().get(&update.game_id) {
                    let shown = Some(attendance.shown(&visitors.live.game(), &uptime, now));
                    visitors.shown.send_if_modified(|old| std::mem::replace(old, shown.clone()) != shown);
                }
                if news {
                    self.bus.publish(&topic(&update.game_id), self.replica.as_bytes());
                }
            }
            if due.len() == 0 {
                return Ok(());
            }
            // In memory the exchange never waits, and moves should not wait for all of this.
            tokio::task::yield_now().await;
        }
    }

    /// Each update comes with whether it is news. If one is then lost, so is the trust that would act on the loss.
    fn take_due(&self, now: Moment) -> Vec<(Update, bool)> {
        let (mut due, instant) = (Vec::new(), Instant::now());
        self.games.lock().retain(|_, visitors| {
            if visitors.changed || visitors.next_renewal <= instant || visitors.hinted.load(Relaxed) {
                visitors.hinted.store(false, Relaxed);
                due.push((visitors.update(&self.replica, now), std::mem::take(&mut visitors.changed)));
                visitors.next_renewal = instant + RENEWAL_PAUSE;
                visitors.calls.clear();
                visitors.streams.retain(|_, open| *open > 0);
                return !visitors.streams.is_empty();
            }
            true
        });
        due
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

impl Visitors {
    fn new(live: &Arc<LiveGame>) -> Self {
        Self {
            live: live.clone(),
            streams: HashMap::new(),
            calls: HashMap::new(),
            changed: false,
            hinted: Arc::default(),
            hints: None,
            next_renewal: Instant::now(),
            shown: watch::Sender::new(None),
        }
    }

    fn update(&self, replica: &str, now: Moment) -> Update {
        let game = self.live.game();
        let held = |player: &str, streams| {
            let until = if streams > 0 { now + STREAM_LEASE } else { now };
            Lease { player: player.to_owned(), holder: replica.to_owned(), until, streams }
        };
        let (seated, others): (Vec<_>, Vec<_>) = self.streams.iter().partition(|(player, _)| game.has_player(player));
        let mut leases: Vec<_> = seated.into_iter().map(|(player, &streams)| held(player, streams)).collect();
        leases.push(held("", others.into_iter().map(|(_, streams)| streams).sum()));
        let call = |(player, &until): (&String, _)| Lease {
            player: player.clone(),
            holder: CALLS.to_owned(),
            until,
            streams: 0,
        };
        leases.extend(self.calls.iter().map(call));
        let hold = game.setup().timing.away.filter(|_| game.ending().is_none()).unwrap_or_default();
        Update { game_id: self.live.id.clone(), leases, lifetime: hold + SPARE_LIFETIME }
    }
}

impl Visit {
    /// Has the game's leases written and shown without waiting for their renewal, which a short hold may not outlast.
    pub fn renew(&self) {
        if let Some(visitors) = self.presence.games.lock().get_mut(&self.game_id) {
            visitors.changed = true;
        }
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        if let Some(visitors) = self.presence.games.lock().get_mut(&self.game_id) {
            visitors.streams.entry(std::mem::take(&mut self.player)).and_modify(|open| *open = open.saturating_sub(1));
            visitors.changed = true;
        }
    }
}

fn topic(game_id: &str) -> String {
    format!("visitors:{game_id}")
}
