//! Two matchmakers on one set of stores. Nothing runs in the background, unless a test starts it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use tonic::Status;
use turnhall_domain::registry::Registry;
use turnhall_proto::internal::v1::*;
use turnhall_runtime::Clock;
use turnhall_runtime::rpc::Channel;
use turnhall_store::outbox::RelayError;
use turnhall_testkit::{Stores, answering, context};

use crate::pool::Pool;
use crate::replica::Replica;
use crate::ticket::{State, Ticket};
use crate::{MIGRATIONS, Parts, Window};

pub const WINDOW: Window = Window { initial: 100, step: 100, interval: Duration::from_secs(5) };
pub const TICKET_TTL: Duration = Duration::from_secs(60);

pub fn pool(game_type: &str) -> Pool {
    Pool { game_type: game_type.to_owned(), time_control: None, rated: true, ..Pool::default() }
}

pub fn chess() -> Pool {
    pool("chess")
}

/// An engine that only keeps the games that it is asked to start.
#[derive(Default)]
pub struct Engine {
    games: Mutex<BTreeMap<String, ArrangedGame>>,
    pub down: AtomicBool,
    pub losing_replies: AtomicBool,
    pub lacking_rules: AtomicBool,
}

impl Engine {
    /// The players and bots' levels of each game, sorted. Takes the games away.
    pub fn take_pairs(&self) -> Vec<Vec<String>> {
        let players = |game: ArrangedGame| {
            let mut players: Vec<_> = game.seats.into_iter().map(|seat| seat.player_id + &seat.bot).collect();
            players.sort();
            players
        };
        let mut pairs: Vec<_> = std::mem::take(&mut *self.games.lock()).into_values().map(players).collect();
        pairs.sort();
        pairs
    }

    pub fn game(&self, id: &str) -> ArrangedGame {
        self.games.lock()[id].clone()
    }

    fn channel(self: &Arc<Self>) -> Channel {
        let engine = self.clone();
        answering("StartGames", move |request| std::future::ready(engine.start_games(request)))
    }

    fn start_games(&self, request: StartGamesRequest) -> Result<StartGamesResponse, Status> {
        if self.down.load(Relaxed) {
            return Err(Status::unavailable("the engine is down"));
        }
        if self.lacking_rules.load(Relaxed) {
            return Ok(StartGamesResponse::default());
        }
        let game_ids = request.games.iter().map(|game| game.game_id.clone()).collect();
        self.games.lock().extend(request.games.into_iter().map(|game| (game.game_id.clone(), game)));
        if self.losing_replies.load(Relaxed) {
            return Err(Status::unavailable("the reply was lost"));
        }
        Ok(StartGamesResponse { game_ids })
    }
}

pub struct Rig {
    pub clock: Clock,
    pub engine: Arc<Engine>,
    pub one: Arc<Replica>,
    pub other: Arc<Replica>,
}

impl Rig {
    pub async fn new(stores: &Stores) -> Self {
        let (clock, engine) = (Clock::manual(), Arc::<Engine>::default());
        let replica = async || {
            let context = context(&clock, engine.channel());
            let parts = Parts {
                database: stores.migrated(&MIGRATIONS).await,
                registry: Registry::standard(),
                live: stores.live(&context.lifecycle).await,
                window: WINDOW,
                ticket_ttl: TICKET_TTL,
                abort_wait: Duration::ZERO,
            };
            Replica::new(context, parts)
        };
        Self { one: replica().await, other: replica().await, clock, engine }
    }

    /// Odd numbers give one matchmaker, and even numbers the other.
    pub fn replica(&self, number: usize) -> &Arc<Replica> {
        [&self.one, &self.other][number % 2]
    }

    pub async fn join(&self, player: &str, rating: i32) -> Ticket {
        self.one.tickets.join(player, chess(), rating, Default::default(), None).await.unwrap()
    }

    pub async fn state(&self, player: &str, ticket: &Ticket) -> State {
        self.other.tickets.read(player, &ticket.id).await.unwrap().state
    }

    /// Has both matchmakers serve chess at once, twice over for entries that were stale, and returns the new pairs.
    pub async fn pairs(&self) -> Vec<Vec<String>> {
        let chess = chess();
        for _ in 0..2 {
            tokio::try_join!(self.one.matchmaker.serve(&chess, &[]), self.other.matchmaker.serve(&chess, &[])).unwrap();
        }
        self.deliver().await.unwrap();
        self.engine.take_pairs()
    }

    /// Sends the engine every pairing that is due.
    pub async fn deliver(&self) -> Result<(), RelayError<Status>> {
        for replica in [&self.one, &self.other] {
            while replica.claims.pairings.deliver_due(|pairings| replica.claims.clone().start_games(pairings)).await?
                > 0
            {}
        }
        Ok(())
    }

    /// Runs both matchmakers' rounds and relays in the background, as a server does.
    pub fn run(&self) {
        self.one.start_chores();
        self.other.start_chores();
    }
}
