//! Turnhall's matchmaking service: tickets and pools.
//!
//! This crate is internal to Turnhall.

mod agenda;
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
mod renewal;
mod replica;
mod request;
mod service;
mod stand_in;
#[cfg(test)]
mod tests;
mod ticket;
mod tickets;

use std::sync::Arc;

pub use pairing::Window;
pub use replica::Parts;
use turnhall_proto::internal::v1::internal_matchmaking_service_server;
use turnhall_proto::v1::matchmaking_service_server;
use turnhall_runtime::Context;
use turnhall_runtime::rpc::Routes;
use turnhall_store::{Migration, Migrations};

use crate::replica::Replica;

pub const MIGRATIONS: Migrations = Migrations {
    table: "matchmaking_migrations",
    steps: &[
        Migration::new(include_str!("../migrations/001_tickets.sql")),
        Migration::new(include_str!("../migrations/002_queues_and_avoid_lists.sql")),
        Migration::new(include_str!("../migrations/003_indexes.sql")),
        Migration::new(include_str!("../migrations/004_recent_matches.sql")),
    ],
};

/// Starts one replica on a migrated database.
pub fn start(context: Context, parts: Parts) -> Routes {
    let replica = Replica::new(context, parts);
    replica.start_chores();
    let service = Arc::new(replica.service.clone());
    vec![matchmaking_service_server::handlers(service.clone()), internal_matchmaking_service_server::handlers(service)]
}
