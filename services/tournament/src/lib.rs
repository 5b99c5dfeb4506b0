//! Turnhall's tournament service: entrants, rounds and standings. Who meets whom is `turnhall-pairing`'s business.
//!
//! This crate is internal to Turnhall.

mod action;
mod admin;
mod advance;
mod change;
mod convert;
mod entries;
mod error;
mod event;
mod export;
mod feed;
mod games;
mod header;
mod notices;
mod organising;
mod outcome;
mod overview;
mod own_data;
mod reading;
mod removals;
mod request;
mod retention;
mod service;
mod settings;
mod status;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use quick_cache::sync::Cache;
use turnhall_domain::game_type::GameType;
use turnhall_domain::registry::Registry;
use turnhall_proto::internal::v1::internal_tournament_service_server;
use turnhall_proto::v1::tournament_service_server;
use turnhall_runtime::Context;
use turnhall_runtime::rpc::Routes;
use turnhall_store::live::{Bus, Tails};
use turnhall_store::outbox::Outbox;
use turnhall_store::{Database, Migration, Migrations, Requests};

use crate::error::Error;
use crate::event::{BySize, Event};

pub const MIGRATIONS: Migrations = Migrations {
    table: "tournament_migrations",
    steps: &[
        Migration::new(include_str!("../migrations/001_tournaments.sql")),
        Migration::new(include_str!("../migrations/002_entries_and_schedules.sql")),
        Migration::new(include_str!("../migrations/003_entry_indexes.sql")),
    ],
};

const REQUESTS: Requests = Requests { table: "tournament_requests" };
/// Keeps a statement under both databases' limits on parameters.
const ROWS_AT_ONCE: usize = 1000;
/// Entrants and boards kept in memory, over all tournaments.
const CACHED_ROWS: u64 = 500_000;
/// Few, so that the cache has few shards, each with room for the largest event.
const CACHED_EVENTS: usize = 64;
const CACHED_OVERVIEWS: usize = 512;
/// How often the cache is emptied. It has an entry for each version, so most entries are soon out of date.
const CACHE_LIFETIME: Duration = Duration::from_secs(60);
const SWEEP_PAUSE: Duration = Duration::from_millis(100);
const WATCHED_CHECK_PAUSE: Duration = Duration::from_secs(1);
const TIDY_PAUSE: Duration = Duration::from_secs(600);

/// What the tournament service works with.
pub struct Parts {
    pub database: Database,
    pub registry: Registry,
    pub bus: Bus,
    /// How long a tournament is kept after its end. `None` keeps it for ever.
    pub retention: Option<Duration>,
    /// The bytes that each organiser's recent tournaments may take. `None` for no limit.
    pub storage_quota: Option<u64>,
}

/// Starts one replica on a migrated database.
pub fn start(context: Context, parts: Parts) -> Routes {
    let retention = parts.retention;
    let director = Director::new(context, parts);
    let lifecycle = &director.context.lifecycle;
    lifecycle.repeat("the sweep of tournaments", SWEEP_PAUSE, director.clone(), Director::sweep);
    lifecycle.repeat(
        "the check of watched tournaments",
        WATCHED_CHECK_PAUSE,
        director.clone(),
        Director::check_watched,
    );
    lifecycle.repeat("forgetting old tournament requests", TIDY_PAUSE, director.clone(), async |it: Arc<Director>| {
        REQUESTS.forget_old(&it.database, it.context.clock.now()).await
    });
    lifecycle.repeat(
        "emptying the cache of tournaments",
        CACHE_LIFETIME,
        director.clone(),
        async |it: Arc<Director>| {
            it.events.retain(|_, _| false);
            it.overviews.retain(|_, _| false);
            Ok::<_, Infallible>(())
        },
    );
    if let Some(retention) = retention {
        let forget = move |director: Arc<Director>| director.forget_old_tournaments(retention);
        lifecycle.repeat("deleting old tournaments", TIDY_PAUSE, director.clone(), forget);
    }
    director.relay_games();
    director.relay_notices();
    feed::relay(&director.feed, &director.context);
    let internal = internal_tournament_service_server::handlers(director.clone());
    vec![tournament_service_server::handlers(Arc::new(service::Service(director))), internal]
}

/// One replica. It owns no tournament: any replica can advance any of them.
struct Director {
    context: Context,
    database: Database,
    registry: Registry,
    /// By id and version, so that all readers of a change share one read.
    events: Cache<(String, i64), Arc<Event>, BySize>,
    overviews: Cache<String, overview::Slot>,
    storage_quota: Option<u64>,
    /// The newest version of each tournament that is watched here.
    versions: Tails,
    /// The tournaments that this replica is advancing now.
    advancing: Mutex<HashSet<String>>,
    pairings: Outbox,
    call_offs: Outbox,
    notices: Outbox,
    feed: Outbox,
}

impl Director {
    fn new(context: Context, Parts { database, registry, bus, storage_quota, .. }: Parts) -> Arc<Self> {
        let [pairings, call_offs, notices, feed] = ["games", "call-offs", "notifications", "feed"]
            .map(|to| Outbox::new(database.clone(), context.clock.clone(), "tournament_outbox", to));
        Arc::new(Self {
            events: Cache::with_weighter(CACHED_EVENTS, CACHED_ROWS, BySize),
            overviews: Cache::new(CACHED_OVERVIEWS),
            storage_quota,
            versions: Tails::new(bus, "tournament", database.clone(), reading::VERSIONS, &context.lifecycle),
            advancing: Mutex::default(),
            context,
            database,
            registry,
            pairings,
            call_offs,
            notices,
            feed,
        })
    }

    fn game_type(&self, name: &str) -> Result<GameType, Error> {
        self.registry.resolve_even_retired(name).map_err(|error| Error::UnknownGameType(error.to_string()))
    }
}
