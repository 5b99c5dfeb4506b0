//! Turnhall's accounts service: players, sessions, ratings, leaderboards and notifications.
//!
//! This crate is internal to Turnhall.

mod admin;
mod changes;
mod gains;
mod guesses;
mod keys;
mod leaderboard;
mod names;
mod notifications;
mod passwords;
mod players;
mod profile;
mod ratings;
mod refresh_token;
mod removal;
mod results;
mod revocations;
mod service;
mod sessions;
mod sign_in;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use tonic::Status;
use turnhall_proto::internal::v1::internal_account_service_server::InternalAccountServiceServer;
use turnhall_proto::v1::account_service_server::AccountServiceServer;
use turnhall_proto::v1::player_admin_service_server::PlayerAdminServiceServer;
use turnhall_runtime::auth::{Secret, Signer};
use turnhall_runtime::rpc::Routes;
use turnhall_runtime::{Clock, Context, ids};
use turnhall_store::live::{Bus, Tails};
use turnhall_store::outbox::Outbox;
use turnhall_store::{Database, Migrations, Requests, Step, Transaction};

use crate::changes::Changes;
use crate::guesses::Guesses;
use crate::passwords::Passwords;

pub const MIGRATIONS: Migrations = Migrations {
    table: "account_migrations",
    steps: &[
        Step::new(include_str!("../migrations/001_players.sql")),
        Step::new(include_str!("../migrations/002_limits_and_prompts.sql")),
    ],
};

const REQUESTS: Requests = Requests { table: "account_requests" };
/// The tables that are scrubbed after a player is deleted.
pub const PERSONAL_TABLES: &[&str] = &["players", "player_keys"];
const TIDY_PAUSE: Duration = Duration::from_secs(600);
const WATCHED_CHECK_PAUSE: Duration = Duration::from_secs(1);

/// What accounts works with.
pub struct Parts {
    pub database: Database,
    pub bus: Bus,
    pub signer: Signer,
    /// Seals refresh tokens.
    pub refresh_key: Secret,
    pub access_token_ttl: Duration,
    /// How long a refresh token stays good after its successor's first use.
    pub refresh_grace: Duration,
    /// How long a guest who does not come back is kept.
    pub guest_ttl: Duration,
}

/// Starts one replica on a migrated database.
pub fn start(context: Context, parts: Parts) -> Routes {
    let accounts = Accounts::new(context.clock.clone(), parts);
    let (lifecycle, tidy_pause) = (&context.lifecycle, TIDY_PAUSE.min(accounts.parts.guest_ttl));
    lifecycle.repeat("forgetting what has expired", tidy_pause, accounts.clone(), Accounts::tidy);
    lifecycle.repeat(
        "the check of watched notifications",
        WATCHED_CHECK_PAUSE,
        accounts.clone(),
        Accounts::check_inboxes,
    );
    accounts.relay_removals(&context);
    Routes::new(AccountServiceServer::new(service::Service(accounts.clone(), context.clone())))
        .add_service(PlayerAdminServiceServer::from_arc(accounts.clone()))
        .add_service(InternalAccountServiceServer::from_arc(accounts))
}

struct Accounts {
    clock: Clock,
    parts: Parts,
    passwords: Passwords,
    guesses: Guesses,
    changes: Changes,
    /// Each watched player's newest notification.
    inboxes: Tails,
    to_engine: Outbox,
    to_matchmaking: Outbox,
    to_tournament: Outbox,
}

impl Accounts {
    fn new(clock: Clock, parts: Parts) -> Arc<Self> {
        let [to_engine, to_matchmaking, to_tournament] = ["game-engine", "matchmaking", "tournament"]
            .map(|to| Outbox::new(parts.database.clone(), clock.clone(), "account_outbox", to));
        let inboxes = Tails::new(parts.bus.clone(), "notifications");
        Arc::new(Self {
            guesses: Guesses::new(parts.database.clone(), clock.clone(), &parts.refresh_key),
            changes: Changes::new(parts.database.clone(), parts.bus.clone()),
            clock,
            parts,
            passwords: Passwords::default(),
            inboxes,
            to_engine,
            to_matchmaking,
            to_tournament,
        })
    }

    async fn tidy(self: Arc<Self>) -> Result<(), Status> {
        self.forget_expired_sessions().await?;
        REQUESTS.forget_old(&self.parts.database, self.clock.now()).await?;
        self.guesses.forget_old().await?;
        self.expire_guests().await
    }

    /// Begins a write, unless its request has been done already.
    async fn begin_once(&self, request: &Option<Request<'_>>) -> Result<Option<Transaction>, Status> {
        let mut transaction = self.parts.database.begin().await?;
        if let Some(Request { caller, key }) = request {
            let attempt = ids::new_id();
            if REQUESTS.claim(&mut transaction, caller, key, &attempt, self.clock.now()).await? != attempt {
                return Ok(None);
            }
        }
        Ok(Some(transaction))
    }
}

/// A write that has a `requestId`.
struct Request<'a> {
    caller: &'a str,
    key: String,
}

impl<'a> Request<'a> {
    /// `scope` keeps one RPC's ids apart from another's.
    fn new(caller: &'a str, scope: &str, request_id: String) -> Result<Option<Self>, Status> {
        Ok(ids::request_id(request_id)?.map(|id| Self { caller, key: format!("{scope}\t{id}") }))
    }
}
