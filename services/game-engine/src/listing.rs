//! Lists of games, paged by key.

use futures_util::{StreamExt, TryStreamExt, stream};
use tonic::Status;
use turnhall_domain::game::Phase;
use turnhall_proto::v1::{self, ListGamesRequest, ListGamesResponse};
use turnhall_runtime::auth::Caller;
use turnhall_runtime::paging::Page;
use turnhall_runtime::{ids, wire};
use turnhall_store::sql;

use crate::{Engine, convert};

const CONCURRENT_READS: usize = 4;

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
        let next_page_token = page.close(&mut rows, |(id, _)| id.clone());

        let mut previews = self.previews.get(rows.iter().map(|(id, _)| id)).await;
        let games = stream::iter(rows).map(|(id, sequence)| self.listed_game(previews.remove(&id), id, sequence));
        Ok(ListGamesResponse { games: games.buffered(CONCURRENT_READS).try_collect().await?, next_page_token })
    }

    /// The game at `sequence` or later: its preview if that will do, and otherwise from the log.
    async fn listed_game(&self, preview: Option<v1::Game>, id: String, sequence: i64) -> Result<v1::Game, Status> {
        if let Some(preview) = preview.filter(|preview| i64::from(preview.sequence) >= sequence) {
            return Ok(preview);
        }
        let live = self.live_game(&id).await?;
        if i64::from(live.game().sequence()) < sequence {
            self.refresh(&live).await?;
        }
        self.previews.put(&id, live.game());
        Ok(convert::game(&id, &self.epoch, &live.game(), false))
    }
}
