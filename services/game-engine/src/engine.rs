//! One replica: builds its parts, hands each the parts that it uses, and starts their background work.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::sync::Semaphore;
use turnhall_domain::registry::Registry;
use turnhall_runtime::{Clock, Context};
use turnhall_script::Pool;
use turnhall_store::live::{Redis, Tails};
use turnhall_store::outbox::Outbox;
use turnhall_store::{Database, StoreError, epoch};

use crate::Parts;
use crate::blocks::Blocks;
use crate::chat::{Chat, Transcripts};
use crate::creation::{Creation, OPEN_ROOMS};
use crate::directory::{Deletion, Listing, Lobby, Retention};
use crate::effects::BotTerms;
use crate::exports::Exports;
use crate::feeds::{Broadcasts, CONCURRENT_BACKLOGS, Feeds, Ratings};
use crate::game_count::GameCount;
use crate::imports::Imports;
use crate::log::{Followed, Log, Outboxes, Previews};
use crate::metrics::{self, Metrics};
use crate::names::Names;
use crate::presence::Presence;
use crate::pulse::Pulse;
use crate::queues::Queues;
use crate::quota::Quota;
use crate::referee::{BotGames, Bots, Publisher, Referee, Sweep};
use crate::removals::Removals;
use crate::requests::REQUESTS;
use crate::runner::Runner;
use crate::scripts::Scripts;
use crate::settings::Settings;
use crate::voids::Voids;

const SWEEP_PAUSE: Duration = Duration::from_millis(100);
const PRESENCE_PAUSE: Duration = Duration::from_millis(100);
const CHECK_PAUSE: Duration = Duration::from_secs(1);
const PREVIEW_PAUSE: Duration = Duration::from_secs(1);
const IDLE_GAME_PAUSE: Duration = Duration::from_secs(60);
const TIDY_PAUSE: Duration = Duration::from_secs(600);

/// One replica. It owns no game: any replica can serve any game.
pub struct Engine {
    pub context: Context,
    pub registry: Registry,
    pub settings: Settings,
    pub log: Arc<Log>,
    pub names: Arc<Names>,
    pub pulse: Arc<Pulse>,
    pub presence: Arc<Presence>,
    pub quota: Arc<Quota>,
    pub queues: Arc<Queues>,
    pub publisher: Arc<Publisher>,
    pub referee: Arc<Referee>,
    pub sweep: Arc<Sweep>,
    pub creation: Arc<Creation>,
    pub feeds: Arc<Feeds>,
    pub blocks: Arc<Blocks>,
    pub chat: Arc<Chat>,
    pub transcripts: Transcripts,
    pub voids: Arc<Voids>,
    pub listing: Listing,
    pub lobby: Arc<Lobby>,
    pub deletion: Arc<Deletion>,
    pub retention: Arc<Retention>,
    pub removals: Arc<Removals>,
    pub imports: Imports,
    pub exports: Exports,
    pub scripts: Scripts,
}

impl Engine {
    pub async fn new(context: Context, parts: Parts) -> Result<Arc<Self>, StoreError> {
        let Parts { database, catalog, live, settings } = parts;
        let (registry, runner) = (catalog.registry.clone(), Arc::new(Runner { catalog, pool: Pool::default() }));
        // The database may have been restored, with other scripts under the same numbers.
        registry.scripts().forget_earlier();
        let Context { clock, lifecycle, peers, .. } = &context;
        let (epoch, bus): (Arc<str>, _) = (epoch::current(&database).await?.into(), live.bus());
        let (metrics, outboxes) = (Metrics::register(settings.bot_think_time), Outboxes::new(&database, clock));

        let log = Log::new(&database, runner.clone(), epoch.clone(), outboxes.clone(), lifecycle);
        let followed = Followed::new(log.clone(), bus.clone(), lifecycle.clone());
        let previews = Previews::new(live.redis().cloned(), epoch.clone());
        let names = Names::new(peers.clone(), bus);
        let blocks = Blocks::new(log.clone(), clock.clone(), peers.clone(), bus);
        let pulse = Arc::new(Pulse::load(database.clone(), clock.clone()).await?);
        let presence = Presence::new(&live, clock.clone(), pulse.clone());

        let quota = Quota::new(&database, clock, settings.storage_quota, lifecycle);
        let bots = Bots::new(&live, BotTerms { think_time: settings.bot_think_time, epoch: epoch.clone() });
        let queues = Arc::new(Queues { database: database.clone(), registry: registry.clone(), clock: clock.clone() });
        let results = outboxes.results.clone();
        let publisher = Arc::new(Publisher {
            log: log.clone(),
            pulse: pulse.clone(),
            followed: followed.clone(),
            previews: previews.clone(),
            outboxes,
            quota: quota.clone(),
            bots: bots.clone(),
            queues: queues.clone(),
            has_feed: settings.has_feed,
            bus: bus.clone(),
            metrics: metrics.clone(),
        });
        let bot_games = Arc::new(BotGames::new(&database, lifecycle));
        let referee = Referee::new(
            log.clone(),
            publisher.clone(),
            bot_games.clone(),
            presence.clone(),
            pulse.clone(),
            clock.clone(),
            metrics.clone(),
        );

        let backlog_reads = Arc::new(Semaphore::new(CONCURRENT_BACKLOGS));
        let feeds = Arc::new(Feeds {
            log: log.clone(),
            followed: followed.clone(),
            referee: referee.clone(),
            presence: presence.clone(),
            names: names.clone(),
            ratings: Arc::new(Ratings { results, peers: peers.clone() }),
            broadcasts: Broadcasts::new(epoch, clock.clone()),
            backlog_reads: backlog_reads.clone(),
            clock: clock.clone(),
            metrics,
        });
        let tails = Tails::new(bus.clone(), "chat", database.clone(), Chat::NEWEST, lifecycle);
        let chat = Arc::new(Chat {
            database: database.clone(),
            log: log.clone(),
            referee: referee.clone(),
            presence: presence.clone(),
            quota: quota.clone(),
            clock: clock.clone(),
            blocks: blocks.clone(),
            followed,
            tails,
            backlog_reads,
        });
        let creation = Arc::new(Creation {
            database: database.clone(),
            log: log.clone(),
            publisher: publisher.clone(),
            bot_games,
            presence: presence.clone(),
            quota: quota.clone(),
            names: names.clone(),
            open_rooms: GameCount::new(&database, OPEN_ROOMS, lifecycle),
        });
        let deletion = Arc::new(Deletion {
            database: database.clone(),
            log: log.clone(),
            referee: referee.clone(),
            clock: clock.clone(),
        });
        Ok(Arc::new(Self {
            sweep: Arc::new(Sweep { database: database.clone(), referee: referee.clone(), bots }),
            listing: Listing { database: database.clone(), log: log.clone(), previews, names: names.clone() },
            lobby: Lobby::new(database.clone(), log.clone(), names.clone()),
            retention: Arc::new(Retention {
                database: database.clone(),
                deletion: deletion.clone(),
                peers: peers.clone(),
                clock: clock.clone(),
                period: settings.retention,
            }),
            removals: Arc::new(Removals {
                retries: Outbox::new(database.clone(), clock.clone(), Outboxes::TABLE, "removals"),
                database: database.clone(),
                referee: referee.clone(),
                deletion: deletion.clone(),
                chat: chat.clone(),
            }),
            voids: Arc::new(Voids {
                jobs: Outbox::new(database.clone(), clock.clone(), Outboxes::TABLE, "voids"),
                database: database.clone(),
                referee: referee.clone(),
            }),
            transcripts: Transcripts { database: database.clone(), log: log.clone() },
            imports: Imports::new(
                database.clone(),
                registry.clone(),
                log.clone(),
                quota.clone(),
                creation.clone(),
                settings,
                clock.clone(),
            ),
            exports: Exports { log: log.clone(), names: names.clone() },
            scripts: Scripts {
                database,
                runner,
                queues: queues.clone(),
                clock: clock.clone(),
                effort: settings.check_effort,
            },
            context,
            registry,
            settings,
            log,
            names,
            pulse,
            presence,
            quota,
            queues,
            publisher,
            referee,
            creation,
            feeds,
            blocks,
            chat,
            deletion,
        }))
    }

    pub fn start_background_work(&self, database: Database) {
        let Context { lifecycle, clock, .. } = &self.context;
        let Self { publisher, presence, pulse, quota, .. } = self;
        lifecycle.repeat("the sweep for deadlines", SWEEP_PAUSE, self.sweep.clone(), Sweep::run);
        let flush = |presence: Arc<Presence>| presence.flush().map(Redis::unless_logged);
        lifecycle.repeat("presence", PRESENCE_PAUSE, presence.clone(), flush);
        lifecycle.repeat("the check of watched games", CHECK_PAUSE, publisher.followed.clone(), Followed::check);
        lifecycle.repeat("the check of watched chats", CHECK_PAUSE, self.chat.clone(), Chat::check);
        lifecycle.repeat("writing previews", PREVIEW_PAUSE, publisher.previews.clone(), Previews::flush);
        lifecycle.repeat("deleting old games", TIDY_PAUSE, self.retention.clone(), Retention::delete_old_games);
        lifecycle.repeat("expiring storage use", TIDY_PAUSE, quota.clone(), Quota::forget_expired);
        let forget_old = async |(database, clock, pulse): (Database, Clock, Arc<Pulse>)| {
            REQUESTS.forget_old(&database, clock.now()).await?;
            pulse.forget_old_outages().await
        };
        let kept = (database.clone(), clock.clone(), pulse.clone());
        lifecycle.repeat("forgetting old game requests and outages", TIDY_PAUSE, kept, forget_old);
        let forget_idle = async |(log, names): (Arc<Log>, Arc<Names>)| {
            log.forget_idle_games();
            names.forget_old();
            Ok::<_, Infallible>(())
        };
        lifecycle.repeat("forgetting idle games", IDLE_GAME_PAUSE, (self.log.clone(), self.names.clone()), forget_idle);
        lifecycle.spawn_helper(self.lobby.clone().keep_up_to_date(publisher.bus.clone()));

        let bots = publisher.bots.clone();
        metrics::keep_gauges(lifecycle, database, move || bots.clone().backlog());
        publisher.outboxes.relay(&self.context);
        let removals = self.removals.clone();
        let retry = move |due| removals.clone().retry(due).map(Ok::<_, Infallible>);
        self.removals.retries.relay(lifecycle, "retrying removals from games", retry);
        let voids = self.voids.clone();
        self.voids.jobs.relay(lifecycle, "voiding games", move |due| voids.clone().work(due).map(Ok::<_, Infallible>));
    }
}
