//! Those who are at each game through this replica, and which games' leases are due to be written.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::Instant;
use turnhall_domain::time::Moment;
use turnhall_proto::v1;
use turnhall_store::live::Subscription;

use super::attendance::RECOVERY;
use super::leases::{Lease, Update};
use crate::log::CachedGame;

const RENEWAL_PAUSE: Duration = Duration::from_secs(2);
const STREAM_LEASE: Duration = Duration::from_secs(6);
const CALLS: &str = "calls";
/// How long a record is kept beyond the longest time that the sweep may leave it unread.
const SPARE_LIFETIME: Duration = Duration::from_secs(60);

/// The games that have visitors here. An idle game costs nothing between its renewals.
#[derive(Default)]
pub struct Games {
    pub by_id: HashMap<String, Visitors>,
    due: HashSet<String>,
    /// Earliest first. An entry is obsolete unless its time is still its game's `next_renewal`.
    renewals: VecDeque<(Instant, String)>,
}

pub struct Visitors {
    pub cached: Arc<CachedGame>,
    /// By player id, which is empty without a token. A count of 0 stays until it has been written.
    pub streams: HashMap<String, u32>,
    /// When each player's call lease ends. Cleared once the leases have been written.
    pub calls: HashMap<String, Moment>,
    pub announcements: Option<Subscription>,
    pub shown: watch::Sender<Option<v1::Presence>>,
    /// Whether the game has just been created here, until its record has been written.
    pub is_new: bool,
    /// Whether there is news for the other replicas.
    changed: bool,
    next_renewal: Option<Instant>,
}

impl Games {
    /// The game's visitors, for changing. Their leases are written at the next flush, and the other replicas are told.
    pub fn change(&mut self, cached: &Arc<CachedGame>) -> &mut Visitors {
        self.make_due(&cached.id);
        let visitors = self.by_id.entry(cached.id.clone()).or_insert_with(|| Visitors::new(cached));
        visitors.changed = true;
        visitors
    }

    pub fn make_due(&mut self, game_id: &str) {
        self.due.insert(game_id.to_owned());
    }

    /// Returns each update that is due, with whether to announce it. A failed write needs no retry, since leases are
    /// not trusted for a while after any failure.
    pub fn take_due(&mut self, replica: &str, is_alone: bool, now: Moment) -> Vec<(Update, bool)> {
        let instant = Instant::now();
        while let Some((time, id)) = self.renewals.pop_front_if(|(time, _)| *time <= instant) {
            if self.by_id.get(&id).is_some_and(|visitors| visitors.next_renewal == Some(time)) {
                self.due.insert(id);
            }
        }
        let mut updates = Vec::new();
        for id in std::mem::take(&mut self.due) {
            let Some(visitors) = self.by_id.get_mut(&id) else { continue };
            updates.push((visitors.update(replica, now), std::mem::take(&mut visitors.changed)));
            visitors.calls = HashMap::new();
            visitors.is_new = false;
            visitors.streams.retain(|_, open| *open > 0);
            visitors.next_renewal = None;
            if visitors.streams.is_empty() {
                self.by_id.remove(&id);
            // A replica writes its own leases before it reads any. So a lone replica needs renewals only while a player
            // is absent, to keep what watchers see of them current.
            } else if !(is_alone && visitors.has_every_player()) {
                visitors.next_renewal = Some(instant + RENEWAL_PAUSE);
                self.renewals.push_back((instant + RENEWAL_PAUSE, id));
            }
        }
        updates
    }
}

impl Visitors {
    pub fn new(cached: &Arc<CachedGame>) -> Self {
        Self {
            cached: cached.clone(),
            streams: HashMap::new(),
            calls: HashMap::new(),
            announcements: None,
            shown: watch::Sender::new(None),
            is_new: false,
            changed: false,
            next_renewal: None,
        }
    }

    pub fn has_stream_of(&self, player: &str) -> bool {
        self.streams.get(player).is_some_and(|&open| open > 0)
    }

    fn has_every_player(&self) -> bool {
        self.cached.game().seats().iter().filter_map(|seat| seat.occupant.player()).all(|it| self.has_stream_of(it))
    }

    pub fn update(&self, replica: &str, now: Moment) -> Update {
        let game = self.cached.game();
        let held = |player: &str, streams| {
            let until = if streams > 0 { now + STREAM_LEASE } else { now };
            Lease { player: player.to_owned(), holder: replica.to_owned(), until, streams }
        };
        let (seated, others): (Vec<_>, Vec<_>) =
            self.streams.iter().partition(|(player, _)| game.seats().has_player(player));
        let mut leases: Vec<_> = seated.into_iter().map(|(player, &streams)| held(player, streams)).collect();
        leases.push(held("", others.into_iter().map(|(_, streams)| streams).sum()));
        let call = |(player, &until): (&String, _)| Lease {
            player: player.clone(),
            holder: CALLS.to_owned(),
            until,
            streams: 0,
        };
        leases.extend(self.calls.iter().map(call));
        // With an away timeout, the record must last until the first-move deadline, to tell who never came.
        let timing = game.setup().timing;
        let first_move = timing.first_move.filter(|_| game.is_opening()).unwrap_or_default();
        let longest = timing.away.filter(|_| game.ending().is_none()).map(|hold| hold.max(first_move));
        Update {
            game_id: self.cached.id.clone(),
            leases,
            lifetime: longest.unwrap_or_default() + SPARE_LIFETIME,
            since: self.is_new.then(|| game.create_time() - RECOVERY),
        }
    }
}
