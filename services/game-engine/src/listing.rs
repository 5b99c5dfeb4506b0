//! Lists of games, paged by key.

use futures_util::{StreamExt, stream};
use prost::Message;
use tonic::{Code, Status};
use turnhall_domain::game::Phase;
use turnhall_proto::v1::{self, ListGamesRequest, ListGamesResponse};
use turnhall_runtime::auth::Caller;
use turnhall_runtime::paging::{self, Page};
use turnhall_runtime::{ids, wire};
use turnhall_store::sql;

use crate::faults::{contained, is_of_one_game};
use crate::{Engine, convert};

const CONCURRENT_READS: usize = 4;
/// A page of long games ends early at this many bytes, to stay under the 4 MiB that gRPC clients take by default.
const FULL_PAGE: usize = 2 << 20;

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
        // Ids sort by age. Paging by the index that drives the query keeps a page's cost apart from the table's size.
        let (mut query, key) = match caller.resolve(&request.player_id)? {
            "" => (sql!("SELECT id, sequence FROM games WHERE 1 = 1"), "id"),
            player if ids::is_id(player) => (
                sql!("SELECT id, sequence FROM game_players JOIN games ON id = game_id WHERE player_id = $1", player),
                "game_id",
            ),
            _ => return Ok(ListGamesResponse::default()),
        };
        if caller.player_id() != Some(caller.resolve(&request.player_id)?) {
            query = query.then("AND private = 0");
        }
        match caller.resolve(&request.opponent_id)? {
            "" => {}
            other if ids::is_id(other) => {
                let shared = "AND EXISTS (SELECT 1 FROM game_players AS other WHERE other.game_id = games.id AND other.player_id =";
                query = query.then(shared).value(other).then(")");
            }
            _ => return Ok(ListGamesResponse::default()),
        }
        match request.tournament_id.as_str() {
            "" => {}
            id if ids::is_id(id) => query = query.then("AND tournament_id =").value(id),
            _ => return Ok(ListGamesResponse::default()),
        }
        if let Some(rated) = request.rated {
            query = query.then("AND rated =").value(rated);
        }
        if let Some(phase) = convert::read_state_filter(request.state)? {
            query = query.then("AND state =").value(state_name(phase));
        }
        if !request.game_type.is_empty() {
            query =
                query.then("AND game_type =").value(wire::read_game_type(&self.registry, &request.game_type)?.name());
        }
        if let Some(after) = &page.after {
            query = query.then("AND").then(key).then("<").value(after);
        }
        let mut rows: Vec<(String, i64)> =
            self.database.fetch(query.then("ORDER BY").then(key).then("DESC LIMIT").value(page.limit())).await?;
        let more = rows.len() > page.size;
        rows.truncate(page.size);

        let listed: Vec<String> = rows.iter().map(|(id, _)| id.clone()).collect();
        let mut previews = self.previews.get(listed.iter()).await;
        let reads =
            stream::iter(rows).map(|(id, sequence)| contained(self.listed_game(previews.remove(&id), id, sequence)));
        let (mut reads, mut games, mut bytes, mut passed) = (reads.buffered(CONCURRENT_READS), Vec::new(), 0, 0_usize);
        while bytes < FULL_PAGE
            && let Some(read) = reads.next().await
        {
            passed += 1;
            match read {
                Ok(game) => {
                    bytes += game.encoded_len();
                    games.push(game);
                }
                // Retention may have deleted a game since it was listed.
                Err(status) if status.code() == Code::NotFound || is_of_one_game(&status) => {}
                Err(status) => return Err(status),
            }
        }
        let last = listed[..passed].last().filter(|_| more || passed < listed.len());
        Ok(ListGamesResponse { next_page_token: last.map(|id| paging::token(id)).unwrap_or_default(), games })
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
