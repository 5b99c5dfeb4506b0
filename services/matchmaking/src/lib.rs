//! Turnhall's matchmaking service: tickets and pools.
//!
//! This crate is internal to Turnhall.

mod avoidance;
mod claim;
mod convert;
mod error;
mod fair_play;
mod index;
mod matchmaker;
mod metrics;
mod named_queues;
mod pairing;
mod pool;
mod queue;
mod renewal;
mod request;
mod service;
mod stand_in;
#[cfg(test)]
mod tests;
mod ticket;

use std::sync::Arc;
use std::time::Duration;

pub use pairing::Window;
use turnhall_domain::registry::Registry;
use turnhall_proto::internal::v1::internal_matchmaking_service_server;
use turnhall_proto::v1::matchmaking_service_server;
use turnhall_runtime::rpc::Routes;
use turnhall_runtime::{Context, Restrictions};
use turnhall_store::group_commit::GroupCommit;
use turnhall_store::live::{Live, RESTRICTED_PLAYERS, Subscription};
use turnhall_store::outbox::Outbox;
use turnhall_store::{Database, GroupRead, Migration, Migrations, Requests};

use crate::avoidance::Avoidance;
use crate::index::{MemoryIndex, PoolIndex, RedisIndex};
use crate::matchmaker::Agenda;
use crate::metrics::Metrics;
use crate::renewal::Renewal;

pub const MIGRATIONS: Migrations = Migrations {
    table: "matchmaking_migrations",
    steps: &[
        Migration::new(include_str!("../migrations/001_tickets.sql")),
        Migration::new(include_str!("../migrations/002_queues_and_avoid_lists.sql")),
        Migration::new(include_str!("../migrations/003_indexes.sql")),
        Migration::new(include_str!("../migrations/004_recent_matches.sql")),
    ],
};

const REQUESTS: Requests = Requests { table: "ticket_requests" };
/// How often tickets are expired and pools are paired again, since rating windows widen with time.
const REVIEW_PAUSE: Duration = Duration::from_millis(500);
const QUEUE_CHECK_PAUSE: Duration = Duration::from_secs(1);
const TIDY_PAUSE: Duration = Duration::from_secs(600);

/// What matchmaking works with.
pub struct Parts {
    pub database: Database,
    pub registry: Registry,
    pub live: Live,
    pub window: Window,
    /// How long a ticket waits without being read or watched.
    pub ticket_ttl: Duration,
    /// The wait after a player's first dodge beyond the free ones. It doubles with each further one.
    pub abort_wait: Duration,
}

/// Starts one replica on a migrated database.
pub fn start(context: Context, parts: Parts) -> Routes {
    let matchmaking = Matchmaking::new(context, parts);
    matchmaking.start_chores();
    let internal = internal_matchmaking_service_server::handlers(matchmaking.clone());
    vec![matchmaking_service_server::handlers(Arc::new(service::Service(matchmaking))), internal]
}

struct Matchmaking {
    context: Context,
    parts: Parts,
    index: Box<dyn PoolIndex>,
    agenda: Agenda,
    /// Games that have been decided on, until the engine has them.
    pairings: Outbox,
    renewals: GroupCommit<Renewal>,
    /// For each ticket that waits, its `end_time`.
    end_times: GroupRead,
    metrics: Metrics,
    restrictions: Arc<Restrictions>,
    _changes: Subscription,
}

impl Matchmaking {
    fn new(context: Context, parts: Parts) -> Arc<Self> {
        let pairings = Outbox::new(parts.database.clone(), context.clock.clone(), "matchmaking_outbox", "game-engine");
        let index: Box<dyn PoolIndex> = match parts.live.redis() {
            Some(redis) => Box::new(RedisIndex::new(redis.clone())),
            None => Box::new(MemoryIndex::default()),
        };
        let renewal = Renewal { clock: context.clock.clone(), ticket_ttl: parts.ticket_ttl };
        let renewals = GroupCommit::start(&parts.database, renewal, &context.lifecycle);
        let end_time = "SELECT CASE WHEN state = 'waiting' THEN end_time END FROM tickets WHERE id = column1";
        let end_times = GroupRead::start(parts.database.clone(), end_time, &context.lifecycle);
        let restrictions = Restrictions::new(context.peers.clone());
        let heard = restrictions.clone();
        Arc::new(Self {
            _changes: parts
                .live
                .bus()
                .subscribe(RESTRICTED_PLAYERS.to_owned(), move |player_id| heard.forget(player_id)),
            restrictions,
            index,
            agenda: Agenda::default(),
            context,
            parts,
            pairings,
            renewals,
            end_times,
            metrics: Metrics::register(),
        })
    }

    fn avoidance(&self) -> Avoidance<'_> {
        Avoidance::new(&self.parts.database, &self.restrictions)
    }

    fn start_chores(self: &Arc<Self>) {
        let lifecycle = &self.context.lifecycle;
        lifecycle.spawn_helper(self.clone().serve_agenda());
        lifecycle.repeat("the review of the pools", REVIEW_PAUSE, self.clone(), Self::review);
        lifecycle.repeat("forgetting old tickets", TIDY_PAUSE, self.clone(), Self::forget_old_tickets);
        lifecycle.repeat("the check of named queues", QUEUE_CHECK_PAUSE, self.clone(), named_queues::expire_outdated);
        self.keep_gauges();
        let relay = self.clone();
        self.pairings.relay(lifecycle, "starting matched games", move |pairings| relay.clone().start_games(pairings));
    }
}
