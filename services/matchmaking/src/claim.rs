//! From tickets to a game: one transaction fixes the pairing and the game's id, and the outbox does the rest.

use std::collections::HashMap;
use std::sync::Arc;

use prost::Message as _;
use tonic::Status;
use turnhall_domain::registry::Registry;
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::{ArrangedGame, StartGamesRequest};
use turnhall_proto::v1::Seat;
use turnhall_runtime::rpc::Peers;
use turnhall_runtime::{Clock, ids};
use turnhall_store::live::Bus;
use turnhall_store::outbox::{Message, Outbox};
use turnhall_store::{Database, StoreError, row, sql};

use crate::error::Error;
use crate::fair_play::RecentMatches;
use crate::index::Entry;
use crate::metrics::Metrics;
use crate::pool::Pool;
use crate::{convert, ticket};

/// Who is to play one game.
pub struct Match {
    pub pool: Pool,
    pub tickets: Vec<Entry>,
    /// The levels of the bots that take the other seats.
    pub bots: Vec<String>,
}

pub struct Claims {
    pub database: Database,
    pub clock: Clock,
    pub registry: Registry,
    pub bus: Bus,
    pub peers: Peers,
    /// Games that have been decided on, until the engine has them.
    pub pairings: Outbox,
    pub metrics: Metrics,
}

impl Claims {
    /// Commits each match whose tickets all still wait, and leaves the others untouched. Returns how many it committed.
    pub async fn claim(&self, matches: &[Match]) -> Result<usize, StoreError> {
        if matches.is_empty() {
            return Ok(0);
        }
        let mut transaction = self.database.begin().await?;
        // The locks keep a player from leaving, and other matchmakers from pairing the same tickets.
        let lock = sql!(
            "SELECT id, player_id, create_time FROM tickets WHERE state = 'waiting' AND end_time > $1 AND id IN",
            self.clock.now()
        );
        let lock = lock.list(matches.iter().flat_map(|it| &it.tickets).map(|entry| &entry.id)).then("ORDER BY id");
        let rows: Vec<(String, String, i64)> = transaction.fetch_locking(lock).await?;
        let mut waiting: HashMap<_, _> = rows
            .into_iter()
            .map(|(id, place, made)| (id, (ticket::player_in(&place).to_owned(), Moment(made))))
            .collect();
        let mut recent =
            RecentMatches::read(&mut transaction, waiting.values().map(|(player, _)| player).collect()).await?;

        let (mut claimed, mut games, mut made) = (Vec::new(), Vec::new(), Vec::new());
        for found @ Match { pool, tickets, bots } in matches {
            if !tickets.iter().all(|entry| waiting.contains_key(&entry.id)) {
                continue;
            }
            let (players, create_times): (Vec<_>, Vec<_>) =
                tickets.iter().filter_map(|it| waiting.remove(&it.id)).unzip();
            let bots = bots.iter().map(|level| Seat { bot: level.clone(), ..Default::default() });
            let mut seats = Vec::from_iter(players.into_iter().map(convert::seat_of).chain(bots));
            recent.deal(&pool.game_type, &mut seats);
            let game = convert::arranged_game(ids::new_id(), pool, seats);
            made.push((found, create_times));
            claimed.extend(tickets.iter().map(|entry| row![&entry.id, &game.game_id]));
            games.push(Message { payload: game.encode_to_vec(), id: game.game_id });
        }
        let count = games.len();
        if count > 0 {
            let update = sql!("UPDATE tickets SET state = 'paired', game_id = column2 FROM (").rows(claimed);
            transaction.execute(update.then(") AS claimed WHERE id = column1")).await?;
            recent.write(&mut transaction, self.clock.now()).await?;
            self.pairings.put(&mut transaction, games).await?;
            transaction.commit().await?;
            self.pairings.wake();
        }
        let now = self.clock.now();
        for (found, create_times) in made {
            let waits = create_times.into_iter().map(|time| now.since(time));
            self.metrics.count(&found.tickets, !found.bots.is_empty(), waits);
        }
        Ok(count)
    }

    /// Has the engine start the games, and only then shows them to their players. Returns those that need no
    /// further try.
    pub async fn start_games(self: Arc<Self>, pairings: Vec<Message>) -> Result<Vec<String>, Status> {
        let games: Vec<_> =
            pairings.iter().filter_map(|pairing| ArrangedGame::decode(&*pairing.payload).ok()).collect();
        let request = StartGamesRequest { games: games.clone() };
        let started = self.peers.game_engine().start_games(request).await?.into_inner().game_ids;
        Ok(self.settle(games, started).await?)
    }

    /// Ends the tickets of the games that started, and of those that never will. Returns the ids of both.
    async fn settle(&self, games: Vec<ArrangedGame>, started: Vec<String>) -> Result<Vec<String>, Error> {
        let mut settled = started;
        let now = self.clock.now();

        let mut transaction = self.database.begin().await?;
        let update =
            sql!("UPDATE tickets SET state = 'matched', end_time = $1 WHERE state = 'paired' AND game_id IN", now);
        let mut ended: Vec<(String,)> = transaction.fetch(update.list(&settled).then("RETURNING id")).await?;
        let refused: Vec<_> = games.into_iter().filter(|game| !settled.contains(&game.game_id)).collect();
        for ArrangedGame { game_id, game_type, .. } in refused {
            // During an upgrade another engine may have the rules, so keep retrying until the tickets expire.
            let may_yet_start = sql!("SELECT id FROM tickets WHERE game_id = $1 AND end_time > $2", &game_id, now);
            if self.registry.resolve(&game_type).is_ok()
                && !transaction.fetch::<(String,)>(may_yet_start).await?.is_empty()
            {
                continue;
            }
            let release = "UPDATE tickets SET state = 'expired', game_id = '', end_time = $1 \
                           WHERE state = 'paired' AND game_id = $2 RETURNING id";
            ended.extend(transaction.fetch::<(String,)>(sql!(release, now, &game_id)).await?);
            settled.push(game_id);
        }
        transaction.commit().await?;
        for (id,) in ended {
            self.bus.publish(&ticket::topic(&id), &[]);
        }
        Ok(settled)
    }
}
