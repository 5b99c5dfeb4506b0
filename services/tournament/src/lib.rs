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
mod replica;
mod request;
mod retention;
mod service;
mod settings;
mod status;
mod store;
#[cfg(test)]
mod tests;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use turnhall_domain::registry::Registry;
use turnhall_proto::internal::v1::internal_tournament_service_server;
use turnhall_proto::v1::tournament_service_server;
use turnhall_runtime::Context;
use turnhall_runtime::rpc::Routes;
use turnhall_store::live::Bus;
use turnhall_store::{Database, Migration, Migrations, Requests};

use crate::advance::Sweep;
use crate::replica::Replica;
use crate::service::Service;
use crate::store::Store;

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
    let replica = Arc::new(Replica::new(context, parts));
    let Replica { context, store, games, sweep, .. } = &*replica;
    let lifecycle = &context.lifecycle;
    lifecycle.repeat("the sweep of tournaments", SWEEP_PAUSE, sweep.clone(), Sweep::run);
    // It finds the changes whose announcements were lost.
    let check = async |store: Arc<Store>| store.versions.check().await;
    lifecycle.repeat("the check of watched tournaments", WATCHED_CHECK_PAUSE, store.clone(), check);
    lifecycle.repeat("forgetting old tournament requests", TIDY_PAUSE, store.clone(), async |store: Arc<Store>| {
        REQUESTS.forget_old(&store.database, store.clock.now()).await
    });
    lifecycle.repeat("emptying the cache of tournaments", CACHE_LIFETIME, replica.clone(), async |it: Arc<Replica>| {
        it.store.events.retain(|_, _| false);
        it.overviews.clear();
        Ok::<_, Infallible>(())
    });
    if let Some(retention) = retention {
        let forget = move |store| retention::forget_old_tournaments(store, retention);
        lifecycle.repeat("deleting old tournaments", TIDY_PAUSE, store.clone(), forget);
    }
    games.relay(lifecycle);
    notices::relay(&store.notices, context);
    feed::relay(&store.feed, context);
    let service = Arc::new(Service(replica));
    vec![tournament_service_server::handlers(service.clone()), internal_tournament_service_server::handlers(service)]
}
