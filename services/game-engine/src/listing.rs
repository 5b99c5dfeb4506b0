//! Lists of games, paged by key.

use futures_util::{StreamExt, stream};
use prost::Message;
use tonic::{Code, Status};
use turnhall_domain::game::Phase;
use turnhall_proto::v1::{self, ListGamesRequest, ListGamesResponse};
use turnhall_runtime::auth::Caller;
use turnhall_runtime::paging::{self, Page};
use turnhall_runtime::{ids, wire};
use turnhall_store::{Sql, sql};

use crate::faults::{contained, is_of_one_game};
use crate::{Engine, convert};

const CONCURRENT_READS: usize = 4;
/// A page of long games ends early at this many bytes, to stay under the 4 MiB that gRPC clients take by default.
const FULL_PAGE: usize = 2 << 20;

/// How many active games one page of `myTurn` looks through.
const MOST_SEARCHED: usize = 1000;

/// A phase as the `state` column has it.
pub fn state_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Waiting => "waiting",
        Phase::Active => "active",
        Phase::Paused => "paused",
        Phase::Finished => "finished",
    }
}

impl Engine {
    pub async fn list(&self, caller: &Caller, request: ListGamesRequest) -> Result<ListGamesResponse, Status> {
        let page = Page::new(request.page_size, &request.page_token)?;
        let Some(query) = self.select(caller, &request, &page)? else { return Ok(ListGamesResponse::default()) };
        // Only a game's log says whose turn it is.
        let is_wanted = |game: &v1::Game| {
            let mover = usize::try_from(game.turn).ok().and_then(|turn| game.seats.get(turn));
            !request.my_turn || mover.is_some_and(|seat| Some(seat.player_id.as_str()) == caller.player_id())
        };
        let most = if request.my_turn { MOST_SEARCHED } else { page.size };
        let mut rows: Vec<(String, i64)> = self.database.fetch(query.then("LIMIT").value(most + 1)).await?;
        let more = rows.len() > most;
        rows.truncate(most);

        let listed: Vec<String> = rows.iter().map(|(id, _)| id.clone()).collect();
        let mut previews = self.previews.get(listed.iter()).await;
        let reads =
            stream::iter(rows).map(|(id, sequence)| contained(self.listed_game(previews.remove(&id), id, sequence)));
        let (mut reads, mut games, mut bytes, mut passed) = (reads.buffered(CONCURRENT_READS), Vec::new(), 0, 0_usize);
        while bytes < FULL_PAGE
            && games.len() < page.size
            && let Some(read) = reads.next().await
        {
            passed += 1;
            match read {
                Ok(game) if !is_wanted(&game) => {}
                Ok(mut game) => {
                    if request.summary {
                        game.history.clear();
                    }
                    bytes += game.encoded_len();
                    games.push(game);
                }
                // A game may have been deleted since it was listed.
                Err(status) if status.code() == Code::NotFound || is_of_one_game(&status) => {}
                Err(status) => return Err(status),
            }
        }
        drop(reads);
        self.seat_names.fill(&mut games).await;
        let last = listed[..passed].last().filter(|_| more || passed < listed.len());
        Ok(ListGamesResponse { next_page_token: last.map(|id| paging::token(id)).unwrap_or_default(), games })
    }

    /// The query for the ids and sequences of the games, newest first. There is none if a filter names nothing.
    fn select(&self, caller: &Caller, request: &ListGamesRequest, page: &Page) -> Result<Option<Sql>, Status> {
        const HAS_MEMBER: &str =
            "EXISTS (SELECT 1 FROM game_players AS other WHERE other.game_id = games.id AND other.player_id =";
        let player = if request.my_turn && request.player_id.is_empty() { "me" } else { &request.player_id };
        let (player, opponent) = (caller.resolve(player)?, caller.resolve(&request.opponent_id)?);
        if ![player, opponent, &request.tournament_id].iter().all(|id| id.is_empty() || ids::is_id(id)) {
            return Ok(None);
        }
        // Ids sort by age. Paging by the index that drives the query keeps a page's cost apart from the table's size.
        let (mut query, key) = match player {
            "" => (sql!("SELECT id, sequence FROM games WHERE private = 0"), "id"),
            _ => {
                let of_player = "SELECT id, sequence FROM game_players JOIN games ON id = game_id WHERE player_id = $1";
                let query = sql!(of_player, player).then("AND (private = 0 OR").then(HAS_MEMBER);
                (query.value(caller.player_id().unwrap_or_default()).then("))"), "game_id")
            }
        };
        if !opponent.is_empty() {
            query = query.then("AND").then(HAS_MEMBER).value(opponent).then(")");
        }
        if !request.tournament_id.is_empty() {
            query = query.then("AND tournament_id =").value(&request.tournament_id);
        }
        if let Some(rated) = request.rated {
            query = query.then("AND rated =").value(rated);
        }
        match request.study {
            Some(study) => query = query.then("AND study =").value(study),
            // Nobody is playing these, so they are no live games to watch.
            None if player.is_empty() => query = query.then("AND (imported = 0 OR study = 0 OR state = 'finished')"),
            None => {}
        }
        let phases = convert::read_state_filter(request.state, &request.states)?;
        if !phases.is_empty() {
            query = query.then("AND state IN").list(phases.into_iter().map(state_name));
        }
        if request.my_turn {
            query = query.then("AND state = 'active'");
        }
        if !request.game_type.is_empty() {
            query =
                query.then("AND game_type =").value(wire::read_game_type(&self.registry, &request.game_type)?.name());
        }
        if let Some(after) = &page.after {
            query = query.then("AND").then(key).then("<").value(after);
        }
        Ok(Some(query.then("ORDER BY").then(key).then("DESC")))
    }

    /// The game at `sequence` or later: its preview if that will do, and otherwise from the log.
    async fn listed_game(&self, preview: Option<v1::Game>, id: String, sequence: i64) -> Result<v1::Game, Status> {
        if let Some(preview) = preview.filter(|preview| i64::from(preview.sequence) >= sequence) {
            return Ok(preview);
        }
        let game = self.game_at(&id, sequence).await?;
        self.previews.put(&id, game.clone());
        Ok(self.shown(&id, &game, convert::Detail::read(false)))
    }
}
