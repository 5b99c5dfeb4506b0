//! Turnhall's accounts service: players, sessions, ratings, leaderboards, notifications, moderation, the feed and webhooks.
//!
//! It is made of parts. Each is handed what it needs, and uses only parts that `Accounts::new` builds before it.
//! The handlers in `api` are above them all.
//!
//! This crate is internal to Turnhall.

mod api;
mod blocks;
mod changes;
mod credentials;
mod dodges;
mod error;
mod feed;
mod gains;
mod inbox;
mod leaderboard;
mod mail;
mod moderation;
mod parts;
mod players;
mod profiles;
mod providers;
mod ratings;
mod refunds;
mod removals;
mod requests;
mod results;
mod sessions;
mod sign_in;
#[cfg(test)]
mod tests;
mod webhooks;
mod wiring;

use std::sync::Arc;
use std::time::Duration;

use turnhall_proto::internal::v1::internal_account_service_server;
use turnhall_proto::v1::{
    account_service_server, community_service_server, feed_admin_service_server, moderation_admin_service_server,
    player_admin_service_server, sign_in_service_server, tournament_admin_service_server,
};
use turnhall_runtime::Context;
use turnhall_runtime::rpc::Routes;
use turnhall_store::{Migration, Migrations};

use crate::api::Api;
pub use crate::mail::Smtp;
pub use crate::parts::{Outside, Parts};
pub use crate::providers::Provider;
pub use crate::removals::OUTBOX;
use crate::wiring::Accounts;

pub const MIGRATIONS: Migrations = Migrations {
    table: "account_migrations",
    steps: &[
        Migration::new(include_str!("../migrations/001_players.sql")),
        Migration::new(include_str!("../migrations/002_limits_and_prompts.sql")),
        Migration::new(include_str!("../migrations/003_inviters.sql")),
        Migration::new(include_str!("../migrations/004_indexes.sql")),
        Migration::new(include_str!("../migrations/005_feed_and_metadata.sql")),
        Migration::new(include_str!("../migrations/006_community.sql")),
    ],
};

/// The tables that are scrubbed after a player is deleted.
pub const PERSONAL_TABLES: &[&str] = &["players", "player_keys"];
const TIDY_PAUSE: Duration = Duration::from_secs(600);

/// Starts one replica on a migrated database.
pub fn start(context: Context, parts: Parts) -> Routes {
    let tidy_pause = TIDY_PAUSE.min(parts.guest_ttl);
    let accounts = Accounts::new(context.clock.clone(), parts, &context.lifecycle);
    accounts.start_chores(&context.lifecycle, tidy_pause);
    accounts.removals.relay(&context);
    let api = Arc::new(Api { accounts, context });
    vec![
        account_service_server::handlers(api.clone()),
        community_service_server::handlers(api.clone()),
        sign_in_service_server::handlers(api.clone()),
        moderation_admin_service_server::handlers(api.clone()),
        player_admin_service_server::handlers(api.clone()),
        feed_admin_service_server::handlers(api.clone()),
        tournament_admin_service_server::handlers(api.clone()),
        internal_account_service_server::handlers(api),
    ]
}
