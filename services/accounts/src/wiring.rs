//! One replica: builds its parts, hands each the parts that it uses, and starts their background work.

use std::sync::Arc;
use std::time::Duration;

use turnhall_runtime::{Clock, Lifecycle};
use turnhall_store::StoreError;
use turnhall_store::live::Tails;
use turnhall_store::outbox::Outbox;

use crate::blocks::Blocks;
use crate::changes::Changes;
use crate::credentials::{Guesses, Passwords};
use crate::dodges::Dodges;
use crate::feed::{FeedReader, FeedWriter};
use crate::inbox::{Inbox, Notices};
use crate::leaderboard::Leaderboards;
use crate::mail::Mail;
use crate::moderation::{AuditLog, Reports, Roles, Sanctions};
use crate::players::{FormerPlayers, Players, Search};
use crate::profiles::Profiles;
use crate::providers::Providers;
use crate::ratings::Ratings;
use crate::refunds::Refunds;
use crate::removals::Removals;
use crate::requests::Requests;
use crate::results::Results;
use crate::sessions::{Revocations, Sessions};
use crate::sign_in::SignIn;
use crate::webhooks::{Senders, Webhooks};
use crate::{Outside, Parts, feed, inbox, removals};

const WATCHED_CHECK_PAUSE: Duration = Duration::from_secs(1);
const SANCTION_PAUSE: Duration = Duration::from_secs(1);
const TRIM_PAUSE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Accounts {
    pub requests: Requests,
    pub players: Players,
    pub search: Search,
    pub feed_writer: Arc<FeedWriter>,
    pub feed: Arc<FeedReader>,
    pub webhooks: Arc<Webhooks>,
    pub guesses: Arc<Guesses>,
    pub revocations: Revocations,
    pub sessions: Arc<Sessions>,
    pub ratings: Ratings,
    pub leaderboards: Leaderboards,
    pub results: Results,
    pub notices: Arc<Notices>,
    pub inbox: Arc<Inbox>,
    pub removals: Arc<Removals>,
    pub sign_in: Arc<SignIn>,
    pub profiles: Arc<Profiles>,
    pub former: FormerPlayers,
    pub blocks: Blocks,
    pub dodges: Dodges,
    pub roles: Roles,
    pub sanctions: Arc<Sanctions>,
    pub reports: Reports,
    pub audit: AuditLog,
    pub mail: Arc<Mail>,
    pub providers: Arc<Providers>,
}

impl Accounts {
    pub fn new(clock: Clock, parts: Parts, lifecycle: &Lifecycle) -> Self {
        let Parts {
            database,
            bus,
            signer,
            refresh_key,
            access_token_ttl,
            refresh_grace,
            guest_ttl,
            event_retention,
            outside,
        } = parts;
        let requests = Requests { database: database.clone(), clock: clock.clone() };
        let players = Players { database: database.clone(), clock: clock.clone() };
        let changes = Arc::new(Changes::new(bus.clone(), database.clone(), lifecycle));
        let former = FormerPlayers { database: database.clone(), clock: clock.clone() };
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
        let refunds = Refunds { database: database.clone(), changes: changes.clone(), feed: feed_writer.clone() };
        let results =
            Results { database: database.clone(), changes: changes.clone(), feed: feed_writer.clone(), refunds };

        let tails = Arc::new(Tails::new(bus, "notifications", database.clone(), inbox::NEWEST, lifecycle));
        let notices = Arc::new(Notices::new(database.clone(), tails.clone(), changes.clone(), feed_writer.clone()));
        let inbox =
            Arc::new(Inbox { database: database.clone(), requests: requests.clone(), tails, changes: changes.clone() });

        let removals = Arc::new(Removals {
            outboxes: removals::Outboxes::new(&database, &clock),
            database: database.clone(),
            clock: clock.clone(),
            former: former.clone(),
            revocations: revocations.clone(),
            changes: changes.clone(),
            feed: feed_writer.clone(),
            guest_ttl,
        });
        let sign_in = Arc::new(SignIn {
            database: database.clone(),
            players: players.clone(),
            former: former.clone(),
            passwords: passwords.clone(),
            guesses: guesses.clone(),
            sessions: sessions.clone(),
            feed: feed_writer.clone(),
            changes: changes.clone(),
        });
        let profiles = Arc::new(Profiles {
            database: database.clone(),
            requests: requests.clone(),
            players: players.clone(),
            passwords,
            guesses: guesses.clone(),
            sessions: sessions.clone(),
            ratings: ratings.clone(),
            removals: removals.clone(),
            changes: changes.clone(),
        });
        let Outside { public_url, smtp, providers } = outside;
        Self {
            blocks: Blocks {
                database: database.clone(),
                clock: clock.clone(),
                requests: requests.clone(),
                players: players.clone(),
                changes: changes.clone(),
            },
            dodges: Dodges { database: database.clone(), clock: clock.clone() },
            roles: Roles { database: database.clone(), requests: requests.clone(), changes: changes.clone() },
            sanctions: Arc::new(Sanctions {
                database: database.clone(),
                clock: clock.clone(),
                requests: requests.clone(),
                removals: removals.clone(),
                changes: changes.clone(),
            }),
            reports: Reports {
                database: database.clone(),
                clock: clock.clone(),
                requests: requests.clone(),
                feed: feed_writer.clone(),
            },
            audit: AuditLog { database: database.clone(), clock: clock.clone(), players: players.clone() },
            mail: Arc::new(Mail {
                database: database.clone(),
                clock: clock.clone(),
                requests: requests.clone(),
                profiles: profiles.clone(),
                sessions: sessions.clone(),
                changes,
                smtp,
                public_url: public_url.clone(),
            }),
            providers: Arc::new(Providers {
                database,
                clock,
                requests: requests.clone(),
                players: players.clone(),
                profiles: profiles.clone(),
                sign_in: sign_in.clone(),
                former: former.clone(),
                all: providers,
                public_url,
            }),
            former,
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

    pub fn start_chores(&self, lifecycle: &Lifecycle, tidy_pause: Duration) {
        lifecycle.repeat("forgetting what has expired", tidy_pause, self.clone(), Self::tidy);
        lifecycle.repeat("the check of watched notifications", WATCHED_CHECK_PAUSE, self.inbox.clone(), Inbox::check);
        lifecycle.repeat("deleting old notifications", TRIM_PAUSE, self.notices.clone(), Notices::trim);
        lifecycle.repeat("the check of the feed", WATCHED_CHECK_PAUSE, self.feed.clone(), FeedReader::check);
        lifecycle.repeat("lifting mutes and bans", SANCTION_PAUSE, self.sanctions.clone(), Sanctions::lift_ended);
        self.feed_writer.relay(lifecycle);
        self.webhooks.senders.start(lifecycle);
    }

    pub async fn tidy(self) -> Result<(), StoreError> {
        self.sessions.forget_expired().await?;
        self.requests.forget_old().await?;
        self.guesses.forget_old().await?;
        self.feed_writer.forget_old().await?;
        self.webhooks.forget_old().await?;
        self.former.forget_old().await?;
        self.dodges.forget_old().await?;
        self.reports.forget_old().await?;
        self.audit.forget_old().await?;
        self.mail.forget_old().await?;
        self.providers.forget_old().await?;
        self.removals.expire_guests().await
    }
}
