//! Lists of games, paged by key.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use prost::Message;
use turnhall_domain::game::Phase;
use turnhall_proto::v1;
use turnhall_runtime::paging::Page;
use turnhall_store::{Database, Sql, StoreError, sql};

use crate::effects::state_name;
use crate::error::{Error, contained};
use crate::log::{LAST_SEQUENCE, Log, Previews};
use crate::names::Names;
use crate::view::Detail;

const CONCURRENT_READS: usize = 4;
/// A page of long games ends early at this many bytes, to stay under the 4 MiB that gRPC clients take by default.
const FULL_PAGE: usize = 2 << 20;
/// How many active games one page of `myTurn` looks through.
const MOST_SEARCHED: usize = 1000;

/// Which games to list. An empty id or list matches any.
pub struct Filter<'a> {
    /// Who is asking. They also see the private games that they are in.
    pub caller: Option<&'a str>,
    pub player: &'a str,
    pub opponent: &'a str,
    pub tournament: &'a str,
    pub game_type: Option<String>,
    pub phases: Vec<Phase>,
    pub rated: Option<bool>,
    pub study: Option<bool>,
    /// Lists this player's bot-only games, in place of those that `player` is in.
    pub bot_owner: &'a str,
    pub callers_turn: bool,
}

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
        let query = filter.select(page);
        let most = if filter.callers_turn { MOST_SEARCHED } else { page.size };
        let mut rows: Vec<(String, i64)> = self.database.fetch(query.then("LIMIT").value(most + 1)).await?;
        let more = rows.len() > most;
        rows.truncate(most);

        let listed: Vec<String> = rows.iter().map(|(id, _)| id.clone()).collect();
        let mut previews = if summary { self.previews.get(listed.iter()).await } else { Default::default() };
        let read = |(id, sequence): (String, i64)| contained(self.read(previews.remove(&id), id, sequence, summary));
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

    /// The game at `sequence` or later: its preview if that will do, and otherwise from the log.
    async fn read(
        &self,
        preview: Option<v1::Game>,
        id: String,
        sequence: i64,
        summary: bool,
    ) -> Result<v1::Game, Error> {
        // One that is ahead of the log may be from a copy of this deployment.
        if let Some(preview) = preview.filter(|preview| i64::from(preview.sequence) == sequence) {
            return Ok(preview);
        }
        let game = self.log.at_least(&id, sequence).await?;
        if summary {
            self.previews.put(&id, game.clone());
        }
        let detail = if summary { Detail::default() } else { Detail::read(false) };
        Ok(self.log.show(&id, &game, move |view| view.game(detail)).await)
    }
}

impl Filter<'_> {
    /// The query for the ids and sequences of the games, newest first.
    fn select(&self, page: &Page) -> Sql {
        const HAS_MEMBER: &str =
            "EXISTS (SELECT 1 FROM game_players AS other WHERE other.game_id = games.id AND other.player_id =";
        let select = sql!("SELECT id,").then(LAST_SEQUENCE);
        // Ids sort by age. Paging by the index that drives the query keeps a page's cost apart from the table's size.
        let (mut query, key) = match self.player {
            _ if !self.bot_owner.is_empty() => {
                (select.then("FROM games WHERE bot_owner <> '' AND bot_owner =").value(self.bot_owner), "id")
            }
            "" => (select.then("FROM games WHERE private = 0"), "id"),
            player => {
                let query = select.then("FROM game_players JOIN games ON id = game_id WHERE player_id =").value(player);
                let query = query.then("AND (private = 0 OR").then(HAS_MEMBER);
                (query.value(self.caller.unwrap_or_default()).then("))"), "game_id")
            }
        };
        if !self.opponent.is_empty() {
            query = query.then("AND").then(HAS_MEMBER).value(self.opponent).then(")");
        }
        if !self.tournament.is_empty() {
            query = query.then("AND tournament_id =").value(self.tournament);
        }
        if let Some(rated) = self.rated {
            query = query.then("AND rated =").value(rated);
        }
        match self.study {
            Some(study) => query = query.then("AND study =").value(study),
            // Nobody is playing these, so they are no live games to watch.
            None if self.player.is_empty() && self.bot_owner.is_empty() => {
                query = query.then("AND (imported = 0 OR study = 0 OR state = 'finished')")
            }
            None => {}
        }
        if !self.phases.is_empty() {
            query = query.then("AND state IN").list(self.phases.iter().copied().map(state_name));
        }
        if self.callers_turn {
            query = query.then("AND state = 'active'");
        }
        if let Some(game_type) = &self.game_type {
            query = query.then("AND game_type =").value(game_type);
        }
        if let Some(after) = &page.after {
            query = query.then("AND").then(key).then("<").value(after);
        }
        query.then("ORDER BY").then(key).then("DESC")
    }

    /// Only a game's log says whose turn it is.
    fn passes(&self, game: &v1::Game) -> bool {
        let mover = usize::try_from(game.turn).ok().and_then(|turn| game.seats.get(turn));
        !self.callers_turn || mover.is_some_and(|seat| Some(seat.player_id.as_str()) == self.caller)
    }
}
