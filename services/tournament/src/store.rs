//! The tournaments' tables, their outboxes, and the cache of what has been read. Writes go through a `Change`.

use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use turnhall_proto::v1::Entrant;
use turnhall_runtime::{Clock, Context, ids};
use turnhall_store::live::{Bus, Tails};
use turnhall_store::outbox::Outbox;
use turnhall_store::{Database, Sql, StoreError, sql};

use crate::error::Error;
use crate::event::{ENTRANT_COLUMNS, Event};
use crate::header::Header;

/// Entrants and boards kept in memory, over all tournaments.
const CACHED_ROWS: u64 = 500_000;
/// Few, so that the cache has few shards, each with room for the largest event.
const CACHED_EVENTS: usize = 64;
/// How many of the players who were removed before the start a tournament shows.
const MOST_REMOVALS_SHOWN: usize = 100;
const VERSIONS: &str = "SELECT id, version FROM tournaments WHERE id IN";

pub struct Store {
    pub database: Database,
    pub clock: Clock,
    /// By id and version, so that all readers of a change share one read.
    pub events: Cache<(String, i64), Arc<Event>, BySize>,
    /// The newest version of each tournament that is watched here.
    pub versions: Tails,
    pub pairings: Outbox,
    pub call_offs: Outbox,
    pub notices: Outbox,
    pub feed: Outbox,
}

impl Store {
    pub fn new(database: Database, bus: Bus, Context { clock, lifecycle, .. }: &Context) -> Self {
        let [pairings, call_offs, notices, feed] = ["games", "call-offs", "notifications", "feed"]
            .map(|to| Outbox::new(database.clone(), clock.clone(), "tournament_outbox", to));
        Self {
            events: Cache::with_weighter(CACHED_EVENTS, CACHED_ROWS, BySize),
            versions: Tails::new(bus, "tournament", database.clone(), VERSIONS, lifecycle),
            clock: clock.clone(),
            database,
            pairings,
            call_offs,
            notices,
            feed,
        }
    }

    pub async fn header(&self, id: &str) -> Result<Header, Error> {
        let select = Header::select().then("id =").value(id);
        let row = if ids::is_id(id) { self.database.fetch_optional(select).await? } else { None };
        Header::from_row(row.ok_or_else(|| Error::NotFound(id.to_owned()))?)
    }

    /// Those of these tournaments that exist.
    pub async fn existing(&self, ids: Vec<String>) -> Result<Vec<String>, Error> {
        let found = self.database.fetch(sql!("SELECT id FROM tournaments WHERE id IN").list(ids)).await?;
        Ok(found.into_iter().map(|(id,)| id).collect())
    }

    /// The rows may be newer than `header`. That is safe, because an action decided on an old version cannot commit.
    pub async fn event(&self, header: Header) -> Result<Arc<Event>, Error> {
        self.events.get_or_insert_async(&(header.id.clone(), header.version), self.load(header)).await
    }

    pub async fn load(&self, header: Header) -> Result<Arc<Event>, Error> {
        let of_it = |select| sql!(select).then("WHERE tournament_id =").value(&header.id);
        // In this order, so that each board's games and entrants are found.
        let boards = of_it("SELECT round, first_id, second_id, ruling, in_rematch_round FROM tournament_boards");
        let boards = self.database.fetch(boards.then("ORDER BY round, number")).await?;
        let games = of_it("SELECT id, round, board, first_id, state FROM tournament_games");
        let games = self.database.fetch(games.then("ORDER BY round, board, number")).await?;
        let entrants = of_it("FROM tournament_entrants").after(&["SELECT", ENTRANT_COLUMNS]);
        let entrants = self.database.fetch(entrants).await?;
        let removed = self.removals(&header.id).await?;
        let assemble = move || Event::assemble(header, entrants, boards, games, removed).map(Arc::new);
        tokio::task::spawn_blocking(assemble).await.map_err(Error::internal)?
    }

    /// Those whom the organiser removed before the start, the latest first. They cannot join again.
    pub async fn removals(&self, id: &str) -> Result<Vec<Entrant>, StoreError> {
        let latest = "SELECT entrant_id, player_id FROM tournament_removals WHERE tournament_id = $1 \
            ORDER BY version DESC LIMIT $2";
        let rows: Vec<(String, String)> = self.database.fetch(sql!(latest, id, MOST_REMOVALS_SHOWN)).await?;
        Ok(rows
            .into_iter()
            .map(|(entrant_id, player_id)| Entrant { entrant_id, player_id, ..Default::default() })
            .collect())
    }

    pub async fn was_removed(&self, id: &str, player_id: &str) -> Result<bool, StoreError> {
        Ok(self.database.fetch_optional::<(String,)>(removal_of(id, player_id)).await?.is_some())
    }
}

pub fn removal_of(id: &str, player_id: &str) -> Sql {
    sql!("SELECT entrant_id FROM tournament_removals WHERE tournament_id = $1 AND player_id = $2", id, player_id)
}

#[derive(Clone)]
pub struct BySize;

impl Weighter<(String, i64), Arc<Event>> for BySize {
    fn weight(&self, _: &(String, i64), event: &Arc<Event>) -> u64 {
        // What the header and the cache's own entry cost, in rows.
        const OVERHEAD: usize = 500;
        (OVERHEAD + event.entrants.len() + event.matches.iter().map(Vec::len).sum::<usize>()) as u64
    }
}
