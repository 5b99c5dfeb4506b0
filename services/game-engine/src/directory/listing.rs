//! Lists of games, paged by key.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use prost::Message;
use turnhall_domain::game::Viewer;
use turnhall_proto::v1;
use turnhall_runtime::paging::Page;
use turnhall_store::{Database, StoreError, sql};

use super::Filter;
use crate::error::{Error, contained};
use crate::log::{Log, Previews};
use crate::names::Names;
use crate::view::Detail;

const CONCURRENT_READS: usize = 4;
/// A page of long games ends early at this many bytes, to stay under the 4 MiB that gRPC clients take by default.
const FULL_PAGE: usize = 2 << 20;
/// How many active games one page of `myTurn` looks through.
const MOST_SEARCHED: usize = 1000;

pub struct Listing {
    pub database: Database,
    pub log: Arc<Log>,
    pub previews: Arc<Previews>,
    pub names: Arc<Names>,
}

impl Listing {
    /// The games of a page, newest first, and the key to go on from if there are more. A summary has no history.
    pub async fn list(
        &self,
        filter: &Filter<'_>,
        page: &Page,
        summary: bool,
    ) -> Result<(Vec<v1::Game>, Option<String>), Error> {
        let most = if filter.callers_turn { MOST_SEARCHED } else { page.size };
        let mut rows: Vec<(String, i64)> = match filter.select(page.after.as_deref(), most + 1) {
            Some(query) => self.database.fetch(query).await?,
            None => Vec::new(),
        };
        let more = rows.len() > most;
        rows.truncate(most);

        let listed: Vec<String> = rows.iter().map(|(id, _)| id.clone()).collect();
        let mut previews = if summary { self.previews.get(listed.iter()).await } else { Default::default() };
        let read = |(id, sequence): (String, i64)| {
            contained(self.read(previews.remove(&id), id, sequence, filter.caller, summary))
        };
        let mut reads = stream::iter(rows).map(read).buffered(CONCURRENT_READS);
        let (mut games, mut bytes, mut passed) = (Vec::new(), 0, 0_usize);
        while bytes < FULL_PAGE
            && games.len() < page.size
            && let Some(read) = reads.next().await
        {
            passed += 1;
            match read {
                Ok(game) if filter.passes(&game) => {
                    bytes += game.encoded_len();
                    games.push(game);
                }
                // A game may have been deleted since it was listed.
                Ok(_) | Err(Error::GameNotFound(_)) => {}
                Err(error) if error.is_of_one_game() => tracing::warn!("a list is leaving out a game: {error}"),
                Err(error) => return Err(error),
            }
        }
        drop(reads);
        self.names.fill(&mut games).await;
        Ok((games, listed[..passed].last().filter(|_| more || passed < listed.len()).cloned()))
    }

    /// Those of the games that exist and are public.
    pub async fn public_among(&self, ids: Vec<String>) -> Result<Vec<String>, StoreError> {
        let find = sql!("SELECT id FROM games WHERE private = 0 AND id IN").list(ids);
        Ok(self.database.fetch(find).await?.into_iter().map(|(id,)| id).collect())
    }

    /// Whether a player has a rated game of this type under way.
    pub async fn has_rated_game(&self, player_id: &str, game_type: &str) -> Result<bool, StoreError> {
        // A subquery, so that neither database starts from the games of that type.
        let read = "SELECT game_id FROM game_players WHERE player_id = $1 AND category = $2 AND \
                    (SELECT rated = 1 AND game_type = $3 AND state IN ('active', 'paused') FROM games WHERE id = game_id) LIMIT 1";
        let read = sql!(read, player_id, crate::effects::Category::NONE, game_type);
        Ok(self.database.fetch_optional::<(String,)>(read).await?.is_some())
    }

    /// The game at `sequence` or later: from its preview if that is current, and otherwise from the log.
    async fn read(
        &self,
        preview: Option<v1::Game>,
        id: String,
        sequence: i64,
        caller: Option<&str>,
        summary: bool,
    ) -> Result<v1::Game, Error> {
        // A preview that is ahead of the log may come from a copy of this deployment on the same Redis.
        if let Some(preview) = preview.filter(|preview| i64::from(preview.sequence) == sequence) {
            return Ok(preview);
        }
        let game = self.log.at_least(&id, sequence).await?;
        if summary {
            self.previews.put(&id, game.clone());
        }
        let detail = if summary { Detail::default() } else { Detail::read(false) };
        Ok(self.log.show(&id, &game, Viewer::of(&game, caller, None), move |view| view.game(detail)).await)
    }
}
