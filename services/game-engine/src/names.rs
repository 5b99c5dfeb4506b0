//! Players' names, and the ratings that seats are shown with. A log holds only ids, so these are looked up in accounts.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use quick_cache::sync::Cache;
use tokio::time::Instant;
use turnhall_proto::internal::v1::{
    DescribeSeatsRequest, GetExternalIdsRequest, GetNamesRequest, GetRoleRequest, ResolvePlayersRequest,
    SeatDescription, SeatedPlayer,
};
use turnhall_proto::v1;
use turnhall_runtime::rpc::Peers;
use turnhall_runtime::wire;
use turnhall_store::live::{Bus, CHANGED_PLAYERS, Subscription};

use crate::error::Error;

const CACHED_PLAYERS: usize = 100_000;
const SEATS_IN_A_CALL: usize = 500;
/// How long a stale name or rating can be shown if the announcement of its change is lost.
const LIFETIME: Duration = Duration::from_secs(60);
/// Games must go on while accounts is down, so after this long a reply is sent without names.
const TIMEOUT: Duration = Duration::from_secs(2);
/// After a failure, replies do not wait for accounts for this long.
const RETRY_PAUSE: Duration = Duration::from_secs(2);

/// A player and a rating pool.
type Key = (String, String);

/// What accounts said, and when it was asked.
type Known = (SeatDescription, Instant);

pub struct Names {
    peers: Peers,
    /// Each player's rating now, which is the one that new games show.
    current: Cache<Key, Known>,
    /// The earlier rating that was last asked for.
    past: Cache<Key, Known>,
    /// When each player last changed, within the last [`LIFETIME`].
    changed: Arc<Mutex<HashMap<String, Instant>>>,
    retry_time: Mutex<Instant>,
    _changes: Subscription,
}

impl Names {
    pub fn new(peers: Peers, bus: &Bus) -> Arc<Self> {
        let changed = Arc::<Mutex<HashMap<_, _>>>::default();
        let heard = changed.clone();
        let changes = bus.subscribe(CHANGED_PLAYERS.to_owned(), move |player_id| {
            heard.lock().insert(String::from_utf8_lossy(player_id).into_owned(), Instant::now());
        });
        let [current, past] = [(); 2].map(|()| Cache::new(CACHED_PLAYERS));
        Arc::new(Self { peers, current, past, changed, retry_time: Instant::now().into(), _changes: changes })
    }

    /// The names of those of the players who exist, as accounts has them now.
    pub async fn of(&self, players: impl Iterator<Item = &str>) -> Result<HashMap<String, String>, Error> {
        let player_ids: Vec<_> = players.map(str::to_owned).collect();
        if player_ids.is_empty() {
            return Ok(HashMap::new());
        }
        let reply = self.peers.accounts().get_names(GetNamesRequest { player_ids }).await;
        Ok(reply.map_err(Error::Peer)?.into_inner().names)
    }

    /// The ids of the players whom an admin has named. If they are `to_play`, a banned one is refused.
    pub async fn resolve(&self, players: Vec<v1::NamedPlayer>, to_play: bool) -> Result<Vec<String>, Error> {
        let reply = self.peers.accounts().resolve_players(ResolvePlayersRequest { players, to_play }).await;
        Ok(reply.map_err(Error::Peer)?.into_inner().player_ids)
    }

    pub async fn is_staff(&self, player_id: &str) -> Result<bool, Error> {
        let request = GetRoleRequest { player_id: player_id.to_owned(), session_id: String::new() };
        Ok(!self.peers.accounts().get_role(request).await.map_err(Error::Peer)?.into_inner().role.is_empty())
    }

    /// For an admin's reply: fills in the external id beside each player's id.
    pub async fn add_external_ids(&self, players: Vec<(&String, &mut String)>) -> Result<(), Error> {
        let player_ids = players.iter().map(|(id, _)| (*id).clone()).collect();
        let reply = self.peers.accounts().get_external_ids(GetExternalIdsRequest { player_ids }).await;
        let known = reply.map_err(Error::Peer)?.into_inner().external_ids;
        players.into_iter().for_each(|(id, external_id)| *external_id = known.get(id).cloned().unwrap_or_default());
        Ok(())
    }

    /// Gives each person's seat its name and rating.
    pub async fn fill(&self, games: &mut [v1::Game]) {
        let (mut asked, mut seats) = (Vec::new(), Vec::new());
        for game in games {
            let time = game.start_time.or(game.create_time);
            for seat in game.seats.iter_mut().filter(|seat| !seat.player_id.is_empty()) {
                let (game_id, rating_pool) = (game.id.clone(), game.rating_pool.clone());
                asked.push(SeatedPlayer { player_id: seat.player_id.clone(), game_id, rating_pool, time });
                seats.push(seat);
            }
        }
        for (seat, SeatDescription { name, rating, .. }) in seats.into_iter().zip(self.describe(asked).await) {
            (seat.name, seat.rating) = (name, rating);
        }
    }

    pub async fn filled(&self, mut game: v1::Game) -> v1::Game {
        self.fill(std::slice::from_mut(&mut game)).await;
        game
    }

    /// Does the same for an event that seats people.
    pub async fn fill_event(&self, game_id: &str, rating_pool: &str, event: &mut v1::GameEvent) {
        match &mut event.kind {
            Some(v1::game_event::Kind::Created(game)) => self.fill(std::slice::from_mut(game)).await,
            Some(v1::game_event::Kind::Joined(change)) => {
                let seat = SeatedPlayer {
                    player_id: change.player_id.clone(),
                    game_id: game_id.to_owned(),
                    rating_pool: rating_pool.to_owned(),
                    time: event.time,
                };
                let SeatDescription { name, rating, .. } = self.describe(vec![seat]).await.pop().unwrap_or_default();
                (change.name, change.rating) = (name, rating);
            }
            _ => {}
        }
    }

    pub fn forget_old(&self) {
        for cache in [&self.current, &self.past] {
            cache.retain(|_, (_, asked)| asked.elapsed() < LIFETIME);
        }
        self.changed.lock().retain(|_, time| time.elapsed() < LIFETIME);
    }

    async fn describe(&self, seats: Vec<SeatedPlayer>) -> Vec<SeatDescription> {
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for (index, seat) in seats.into_iter().enumerate() {
            let (description, is_fresh) = self.cached(&seat).unwrap_or_default();
            found.push(description);
            missing.extend((!is_fresh).then_some((index, seat)));
        }
        for seats in missing.chunks(SEATS_IN_A_CALL) {
            let asked = Instant::now();
            let answers = Box::pin(self.ask(seats.iter().map(|(_, seat)| seat.clone()).collect())).await;
            for ((index, seat), description) in seats.iter().zip(answers) {
                let cache = if description.before.is_some() { &self.past } else { &self.current };
                cache.insert(key(seat), (description.clone(), asked));
                found[*index] = description;
            }
        }
        found
    }

    /// The cached description, and whether it is fresh. A stale one is still shown if accounts does not answer.
    fn cached(&self, seat: &SeatedPlayer) -> Option<(SeatDescription, bool)> {
        let (key, time) = (key(seat), wire::moment(seat.time.unwrap_or_default()));
        let holds = |(known, _): &Known| {
            known.after.is_none_or(|after| wire::moment(after) < time)
                && known.before.is_none_or(|before| time < wire::moment(before))
        };
        let (description, asked) =
            self.past.get(&key).filter(holds).or_else(|| self.current.get(&key).filter(holds))?;
        Some((description, asked.elapsed() < LIFETIME && self.changed.lock().get(&seat.player_id) < Some(&asked)))
    }

    /// Gives nothing if accounts does not answer.
    async fn ask(&self, seats: Vec<SeatedPlayer>) -> Vec<SeatDescription> {
        if Instant::now() < *self.retry_time.lock() {
            return Vec::new();
        }
        let mut accounts = self.peers.accounts();
        match tokio::time::timeout(TIMEOUT, accounts.describe_seats(DescribeSeatsRequest { seats })).await {
            Ok(reply) => reply.map(|reply| reply.into_inner().descriptions).unwrap_or_default(),
            Err(_) => {
                *self.retry_time.lock() = Instant::now() + RETRY_PAUSE;
                Vec::new()
            }
        }
    }
}

fn key(seat: &SeatedPlayer) -> Key {
    (seat.player_id.clone(), seat.rating_pool.clone())
}
