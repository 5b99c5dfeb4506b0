//! The names and ratings that seats are shown with. A log holds only ids, so these are looked up in accounts.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use quick_cache::sync::Cache;
use tokio::time::Instant;
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::{DescribeSeatsRequest, SeatDescription, SeatedPlayer};
use turnhall_proto::v1;
use turnhall_runtime::rpc::Peers;
use turnhall_runtime::wire;
use turnhall_store::live::{Bus, RENAMED_PLAYERS, Subscription};

const CACHED_SEATS: usize = 100_000;
const SEATS_IN_A_CALL: usize = 500;
/// How long an old name can last if the news of a rename is lost.
const LIFETIME: Duration = Duration::from_secs(60);
/// Games go on without accounts, so a reply goes without names rather than wait longer.
const TIMEOUT: Duration = Duration::from_secs(2);
/// After a failure, replies do not wait for accounts for this long.
const RETRY_PAUSE: Duration = Duration::from_secs(2);

/// A person in a game, and the moment whose rating is shown.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    player_id: String,
    game_id: String,
    rating_pool: String,
    time: Moment,
}

pub struct SeatNames {
    peers: Peers,
    /// Each with when it was asked for.
    cache: Cache<Key, (SeatDescription, Instant)>,
    /// When each player was last renamed, within the last [`LIFETIME`].
    renamed: Arc<Mutex<HashMap<String, Instant>>>,
    retry_time: Mutex<Instant>,
    _renames: Subscription,
}

impl SeatNames {
    pub fn new(peers: Peers, bus: &Bus) -> Self {
        let renamed = Arc::<Mutex<HashMap<_, _>>>::default();
        let heard = renamed.clone();
        let renames = bus.subscribe(RENAMED_PLAYERS.to_owned(), move |player_id| {
            heard.lock().insert(String::from_utf8_lossy(player_id).into_owned(), Instant::now());
        });
        Self { peers, cache: Cache::new(CACHED_SEATS), renamed, retry_time: Instant::now().into(), _renames: renames }
    }

    /// Gives each person's seat its name and rating.
    pub async fn fill(&self, games: &mut [v1::Game]) {
        let (mut keys, mut seats) = (Vec::new(), Vec::new());
        for game in games {
            let time = wire::moment(game.start_time.or(game.create_time).unwrap_or_default());
            for seat in game.seats.iter_mut().filter(|seat| !seat.player_id.is_empty()) {
                let (game_id, rating_pool) = (game.id.clone(), game.rating_pool.clone());
                keys.push(Key { player_id: seat.player_id.clone(), game_id, rating_pool, time });
                seats.push(seat);
            }
        }
        for (seat, SeatDescription { name, rating }) in seats.into_iter().zip(self.describe(&keys).await) {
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
                let key = Key {
                    player_id: change.player_id.clone(),
                    game_id: game_id.to_owned(),
                    rating_pool: rating_pool.to_owned(),
                    time: wire::moment(event.time.unwrap_or_default()),
                };
                let SeatDescription { name, rating } = self.describe(&[key]).await.pop().unwrap_or_default();
                (change.name, change.rating) = (name, rating);
            }
            _ => {}
        }
    }

    pub fn forget_old(&self) {
        self.cache.retain(|_, (_, asked)| asked.elapsed() < LIFETIME);
        self.renamed.lock().retain(|_, time| time.elapsed() < LIFETIME);
    }

    async fn describe(&self, keys: &[Key]) -> Vec<SeatDescription> {
        let cached: Vec<_> = keys.iter().map(|key| self.cache.get(key)).collect();
        let is_outdated = |&index: &usize| {
            cached[index].as_ref().is_none_or(|(_, asked)| {
                asked.elapsed() >= LIFETIME || self.renamed.lock().get(&keys[index].player_id) >= Some(asked)
            })
        };
        let outdated: Vec<usize> = (0..keys.len()).filter(is_outdated).collect();
        let mut found: Vec<_> = cached.into_iter().map(|entry| entry.map(|it| it.0).unwrap_or_default()).collect();
        for indices in outdated.chunks(SEATS_IN_A_CALL) {
            let asked = Instant::now();
            let answers = self.ask(indices.iter().map(|&index| seated(&keys[index])).collect()).await;
            for (&index, description) in indices.iter().zip(answers) {
                self.cache.insert(keys[index].clone(), (description.clone(), asked));
                found[index] = description;
            }
        }
        found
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

fn seated(key: &Key) -> SeatedPlayer {
    let Key { player_id, game_id, rating_pool, time } = key.clone();
    SeatedPlayer { player_id, game_id, rating_pool, time: Some(wire::timestamp(time)) }
}
