//! Turnhall's accounts service: players, sessions and ratings.
//!
//! This crate is internal to Turnhall.

mod players;
mod ratings;
mod service;
mod sessions;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use tonic::service::Routes;
use turnhall_proto::internal::v1::internal_account_service_server::InternalAccountServiceServer;
use turnhall_proto::v1::account_service_server::AccountServiceServer;
use turnhall_runtime::auth::Signer;
use turnhall_runtime::{Clock, Context};
use turnhall_store::{Database, Migrations};

pub const MIGRATIONS: Migrations =
    Migrations { table: "account_migrations", steps: &[include_str!("../migrations/001_players.sql")] };

const TIDY_PAUSE: Duration = Duration::from_secs(600);

/// What accounts works with.
pub struct Parts {
    pub database: Database,
    pub signer: Signer,
    pub access_token_ttl: Duration,
    /// How long a refresh token stays good after its successor's first use.
    pub refresh_grace: Duration,
}

struct Accounts {
    clock: Clock,
    parts: Parts,
}

/// Starts one replica on a migrated database.
pub fn start(context: Context, parts: Parts) -> Routes {
    let accounts = Arc::new(Accounts { clock: context.clock, parts });
    context.lifecycle.repeat(
        "forgetting expired sessions",
        TIDY_PAUSE,
        accounts.clone(),
        Accounts::forget_expired_sessions,
    );
    Routes::new(AccountServiceServer::from_arc(accounts.clone()))
        .add_service(InternalAccountServiceServer::from_arc(accounts))
}
