//! The final reading, through the public API and with no token.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};
use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::*;

use super::Refusal;
use super::client::{Client, Transport, within};
use super::table::Table;
use crate::history::{FinalGame, FinalLeaderboard, FinalPlayer, FinalTournament, History, Reading};

const AT_ONCE: usize = 8;
const PAGE: i32 = 100;

struct Reader {
    client: Client,
    /// When it stops waiting for what does not come, unless it has been getting on.
    deadline: Mutex<Instant>,
    patience: Duration,
    failures: Mutex<Vec<String>>,
}

/// Reads what belongs to the players and tournaments of a history. The server may have others.
pub async fn take(table: &Arc<Table>, history: &History, patience: Duration) -> Reading {
    let client = Client::new(table, "reader", Transport::Grpc);
    let reader = Reader { client, deadline: (Instant::now() + patience).into(), patience, failures: Mutex::default() };
    let guests = history.replies::<CreateGuestRequest>().map(|reply| reply.player);
    let players = guests.chain(history.replies::<LoginRequest>().map(|reply| reply.player));
    let player_ids: BTreeSet<_> = players.flatten().map(|player| player.id).collect();
    let tournament_ids: BTreeSet<_> =
        history.replies::<CreateTournamentRequest>().filter_map(|reply| Some(reply.tournament?.id)).collect();

    let mut listed = reader.attempt("the list of games".to_owned(), reader.games()).await.unwrap_or_default();
    listed.retain(|game| {
        tournament_ids.contains(&game.tournament_id)
            || game.seats.iter().any(|seat| player_ids.contains(&seat.player_id))
    });
    let games: Vec<_> = stream::iter(listed).map(|game| reader.with_log(game)).buffered(AT_ONCE).collect().await;

    let mut reading = Reading::default();
    let rated_games: Vec<_> =
        games.iter().filter(|read| read.rated_scores().is_some()).map(|read| &read.game).collect();
    let ratings_due = Instant::now() + patience / 2;
    for id in player_ids {
        let own = rated_games.iter().filter(|game| game.seats.iter().any(|seat| seat.player_id == id));
        let owed = own.map(|game| 1 + usize::from(game.voided)).sum();
        reading.players.extend(reader.attempt(format!("player {id}"), reader.player(&id, owed, ratings_due)).await);
    }
    for pool in rated_games.iter().map(|game| game.rating_pool.clone()).collect::<BTreeSet<_>>() {
        reading.leaderboards.extend(reader.attempt(format!("leaderboard {pool}"), reader.leaderboard(&pool)).await);
    }
    for id in tournament_ids {
        reading.tournaments.extend(reader.attempt(format!("tournament {id}"), reader.tournament(&id)).await);
    }
    Reading { games, failures: reader.failures.into_inner(), ..reading }
}

impl Reader {
    async fn attempt<T>(&self, what: String, read: impl Future<Output = Result<T, Refusal>>) -> Option<T> {
        let left = self.deadline.lock().saturating_duration_since(Instant::now());
        // Past the deadline each read gets a moment, so that one that hangs does not take the others with it.
        let outcome = within(left.max(self.patience / 20), read).await;
        match &outcome {
            Ok(_) => *self.deadline.lock() = Instant::now() + self.patience,
            Err(reason) => self.failures.lock().push(format!("{what}: {reason}")),
        }
        outcome.ok()
    }

    async fn games(&self) -> Result<Vec<Game>, Refusal> {
        let request = |page_token| ListGamesRequest { page_size: PAGE, page_token, ..Default::default() };
        self.client.pages(request, |page| (page.games, page.next_page_token)).await
    }

    /// A log that breaks off is kept as far as it goes.
    async fn with_log(&self, game: Game) -> FinalGame {
        let request = WatchGameRequest { game_id: game.id.clone(), after_sequence: Some(0), ..Default::default() };
        let mut log = Vec::new();
        let replay = async {
            loop {
                let mut feed = self.client.watch(&request).await;
                log.clear();
                while let Some(message) = feed.next().await? {
                    let Some(Update::Event(event)) = message.update else { continue };
                    let is_last = event.sequence >= game.sequence;
                    log.push(event);
                    if is_last {
                        return Ok(());
                    }
                }
            }
        };
        self.attempt(format!("the log of game {}", game.id), replay).await;
        FinalGame { game, log }
    }

    /// Ratings follow results and voidings by a moment, so this waits for as many changes as the player is `owed`.
    async fn player(&self, id: &str, owed: usize, due: Instant) -> Result<FinalPlayer, Refusal> {
        let request = |page_token| ListRatingChangesRequest {
            player_id: id.to_owned(),
            page_size: PAGE,
            page_token,
            ..Default::default()
        };
        loop {
            let rating_changes = self.client.pages(request, |page| (page.rating_changes, page.next_page_token)).await?;
            if rating_changes.len() >= owed || Instant::now() > due {
                let player = self.client.call(&GetPlayerRequest { player_id: id.to_owned() }).await?.player;
                return Ok(FinalPlayer { player: player.unwrap_or_default(), rating_changes });
            }
            sleep(Duration::from_millis(100)).await;
        }
    }

    async fn leaderboard(&self, pool: &str) -> Result<FinalLeaderboard, Refusal> {
        let request = |page_token| GetLeaderboardRequest { rating_pool: pool.to_owned(), page_size: PAGE, page_token };
        let mut total_players = 0;
        let entries = self.client.pages(request, |page| {
            total_players = page.total_players;
            (page.entries, page.next_page_token)
        });
        let entries = entries.await?;
        Ok(FinalLeaderboard { rating_pool: pool.to_owned(), entries, total_players })
    }

    async fn tournament(&self, id: &str) -> Result<FinalTournament, Refusal> {
        let reply =
            self.client.call(&GetTournamentRequest { tournament_id: id.to_owned(), ..Default::default() }).await?;
        let request = |page_token| ListBoardsRequest { tournament_id: id.to_owned(), page_token, ..Default::default() };
        let boards = self.client.pages(request, |page| (page.boards, page.next_page_token)).await?;
        Ok(FinalTournament { tournament: reply.tournament.unwrap_or_default(), boards })
    }
}
