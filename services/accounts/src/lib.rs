//! Turnhall's accounts service: players, sessions, ratings, leaderboards, notifications, the feed and webhooks.
//!
//! It is made of parts. Each is handed what it needs, and uses only parts that `Accounts::new` builds before it.
//! The handlers in `api` are above them all.
//!
//! This crate is internal to Turnhall.

mod api;
mod changes;
mod credentials;
mod error;
mod feed;
mod gains;
mod inbox;
mod leaderboard;
mod players;
mod profiles;
mod ratings;
mod removals;
mod requests;
mod results;
mod sessions;
mod sign_in;
#[cfg(test)]
mod tests;
mod webhooks;

use std::sync::Arc;
use std::time::Duration;

use turnhall_proto::internal::v1::internal_account_service_server;
use turnhall_proto::v1::{
    account_service_server, feed_admin_service_server, player_admin_service_server, tournament_admin_service_server,
};
use turnhall_runtime::auth::{Secret, Signer};
use turnhall_runtime::rpc::Routes;
use turnhall_runtime::{Clock, Context, Lifecycle};
use turnhall_store::live::{Bus, Tails};
use turnhall_store::outbox::Outbox;
use turnhall_store::{Database, Migration, Migrations, StoreError};

use crate::api::Api;
use crate::changes::Changes;
use crate::credentials::{Guesses, Passwords};
use crate::feed::{FeedReader, FeedWriter};
use crate::inbox::{Inbox, Notices};
use crate::leaderboard::Leaderboards;
use crate::players::{Players, Search};
use crate::profiles::Profiles;
use crate::ratings::Ratings;
use crate::removals::Removals;
use crate::requests::Requests;
use crate::results::Results;
use crate::sessions::{Revocations, Sessions};
use crate::sign_in::SignIn;
use crate::webhooks::{Senders, Webhooks};

pub const MIGRATIONS: Migrations = Migrations {
    table: "account_migrations",
    steps: &[
        Migration::new(include_str!("../migrations/001_players.sql")),
        Migration::new(include_str!("../migrations/002_limits_and_prompts.sql")),
        Migration::new(include_str!("../migrations/003_inviters.sql")),
        Migration::new(include_str!("../migrations/004_indexes.sql")),
        Migration::new(include_str!("../migrations/005_feed_and_metadata.sql")),
    ],
};

/// The tables that are scrubbed after a player is deleted.
pub const PERSONAL_TABLES: &[&str] = &["players", "player_keys"];
const TIDY_PAUSE: Duration = Duration::from_secs(600);
const WATCHED_CHECK_PAUSE: Duration = Duration::from_secs(1);
const TRIM_PAUSE: Duration = Duration::from_secs(1);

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
    /// How long the feed keeps an event. Without it, there is no feed.
    pub event_retention: Option<Duration>,
}

/// Starts one replica on a migrated database.
pub fn start(context: Context, parts: Parts) -> Routes {
    let tidy_pause = TIDY_PAUSE.min(parts.guest_ttl);
    let accounts = Accounts::new(context.clock.clone(), parts, &context.lifecycle);
    accounts.start_chores(&context.lifecycle, tidy_pause);
    accounts.removals.relay(&context);
    let api = Arc::new(Api { accounts, context });
    vec![
        account_service_server::handlers(api.clone()),
        player_admin_service_server::handlers(api.clone()),
        feed_admin_service_server::handlers(api.clone()),
        tournament_admin_service_server::handlers(api.clone()),
        internal_account_service_server::handlers(api),
    ]
}

/// The parts of one replica, wired together.
#[derive(Clone)]
struct Accounts {
    requests: Requests,
    players: Players,
    search: Search,
    feed_writer: Arc<FeedWriter>,
    feed: Arc<FeedReader>,
    webhooks: Arc<Webhooks>,
    guesses: Arc<Guesses>,
    revocations: Revocations,
    sessions: Arc<Sessions>,
    ratings: Ratings,
    leaderboards: Leaderboards,
    results: Results,
    notices: Arc<Notices>,
    inbox: Arc<Inbox>,
    removals: Arc<Removals>,
    sign_in: Arc<SignIn>,
    profiles: Arc<Profiles>,
}

impl Accounts {
    fn new(clock: Clock, parts: Parts, lifecycle: &Lifecycle) -> Self {
        let Parts { database, bus, signer, refresh_key, access_token_ttl, refresh_grace, guest_ttl, event_retention } =
            parts;
        let requests = Requests { database: database.clone(), clock: clock.clone() };
        let players = Players { database: database.clone(), clock: clock.clone() };
        let changes = Arc::new(Changes::new(bus.clone(), database.clone(), lifecycle));
        let passwords = Arc::new(Passwords::default());
        let guesses = Arc::new(Guesses::new(database.clone(), clock.clone(), &refresh_key));

        let tails = Arc::new(Tails::new(bus.clone(), "feed", database.clone(), feed::NEWEST, lifecycle));
        let feed_writer = Arc::new(FeedWriter {
            database: database.clone(),
            clock: clock.clone(),
            tails: tails.clone(),
            outbox: Outbox::new(database.clone(), clock.clone(), removals::OUTBOX, "feed"),
            retention: event_retention,
        });
        let feed = Arc::new(FeedReader { database: database.clone(), players: players.clone(), tails });
        let webhooks = Arc::new(Webhooks {
            database: database.clone(),
            clock: clock.clone(),
            requests: requests.clone(),
            feed: feed.clone(),
            senders: Senders::new(database.clone(), clock.clone(), feed.clone()),
        });

        let revocations = Revocations { database: database.clone(), clock: clock.clone(), access_token_ttl };
        let sessions = Arc::new(Sessions {
            database: database.clone(),
            clock: clock.clone(),
            revocations: revocations.clone(),
            signer,
            refresh_key,
            access_token_ttl,
            refresh_grace,
        });

        let ratings = Ratings { database: database.clone(), players: players.clone() };
        let leaderboards = Leaderboards { database: database.clone() };
        let results = Results { database: database.clone(), changes: changes.clone(), feed: feed_writer.clone() };

        let tails = Arc::new(Tails::new(bus, "notifications", database.clone(), inbox::NEWEST, lifecycle));
        let notices = Arc::new(Notices::new(database.clone(), tails.clone(), changes.clone(), feed_writer.clone()));
        let inbox =
            Arc::new(Inbox { database: database.clone(), requests: requests.clone(), tails, changes: changes.clone() });

        let removals = Arc::new(Removals {
            outboxes: removals::Outboxes::new(&database, &clock),
            database: database.clone(),
            clock,
            requests: requests.clone(),
            revocations: revocations.clone(),
            changes: changes.clone(),
            feed: feed_writer.clone(),
            guest_ttl,
        });
        let sign_in = Arc::new(SignIn {
            database: database.clone(),
            players: players.clone(),
            passwords: passwords.clone(),
            guesses: guesses.clone(),
            sessions: sessions.clone(),
            feed: feed_writer.clone(),
            changes: changes.clone(),
        });
        let profiles = Arc::new(Profiles {
            database,
            requests: requests.clone(),
            players: players.clone(),
            passwords,
            guesses: guesses.clone(),
            revocations: revocations.clone(),
            ratings: ratings.clone(),
            removals: removals.clone(),
            changes,
        });
        Self {
            requests,
            search: Search(players.clone()),
            players,
            feed_writer,
            feed,
            webhooks,
            guesses,
            revocations,
            sessions,
            ratings,
            leaderboards,
            results,
            notices,
            inbox,
            removals,
            sign_in,
            profiles,
        }
    }

    fn start_chores(&self, lifecycle: &Lifecycle, tidy_pause: Duration) {
        lifecycle.repeat("forgetting what has expired", tidy_pause, self.clone(), Self::tidy);
        lifecycle.repeat("the check of watched notifications", WATCHED_CHECK_PAUSE, self.inbox.clone(), Inbox::check);
        lifecycle.repeat("deleting old notifications", TRIM_PAUSE, self.notices.clone(), Notices::trim);
        lifecycle.repeat("the check of the feed", WATCHED_CHECK_PAUSE, self.feed.clone(), FeedReader::check);
        self.feed_writer.relay(lifecycle);
        self.webhooks.senders.start(lifecycle);
    }

    async fn tidy(self) -> Result<(), StoreError> {
        self.sessions.forget_expired().await?;
        self.requests.forget_old().await?;
        self.guesses.forget_old().await?;
        self.feed_writer.forget_old().await?;
        self.webhooks.forget_old().await?;
        self.removals.expire_guests().await
    }
}
