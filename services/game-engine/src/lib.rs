//! Turnhall's game engine: the referee, and the keeper of every game's log.
//!
//! This crate is internal to Turnhall.

mod append;
mod audience;
mod bots;
mod catch_up;
mod chat;
mod commands;
mod convert;
mod create;
mod deletion;
mod faults;
mod internal_service;
mod listing;
mod live_game;
mod lobby;
mod log;
mod log_tail;
mod metrics;
mod moderation;
mod notices;
mod presence;
mod previews;
mod pulse;
mod reading;
mod referee;
mod results;
mod retention;
mod saved;
mod seat_names;
mod service;
mod sweep;
#[cfg(test)]
mod tests;
mod tournaments;
mod watch;
mod watched;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use quick_cache::sync::Cache;
use tokio::sync::Semaphore;
use turnhall_domain::game::{Setup, Timing};
use turnhall_domain::rules::Registry;
use turnhall_domain::time_control::TimeControl;
use turnhall_proto::internal::v1::internal_game_service_server::InternalGameServiceServer;
use turnhall_proto::v1::game_admin_service_server::GameAdminServiceServer;
use turnhall_proto::v1::game_service_server::GameServiceServer;
use turnhall_runtime::Context;
use turnhall_runtime::rpc::Routes;
use turnhall_store::group_commit::GroupCommit;
use turnhall_store::live::{Bus, Live, Tails};
use turnhall_store::outbox::Outbox;
use turnhall_store::{Database, GroupRead, Migrations, Requests, Step, StoreError};

use crate::append::Appender;
use crate::bots::Bots;
use crate::create::RoomTurns;
use crate::live_game::{ByLength, LiveGame};
use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::presence::Presence;
use crate::previews::Previews;
use crate::pulse::Pulse;
use crate::seat_names::SeatNames;
use crate::watched::Watched;

pub const MIGRATIONS: Migrations = Migrations {
    table: "game_migrations",
    steps: &[
        Step::new(include_str!("../migrations/001_games.sql")),
        Step::new(include_str!("../migrations/002_study_boards.sql")),
    ],
};

const REQUESTS: Requests = Requests { table: "game_requests" };
/// The tables that are scrubbed after a player is deleted.
pub const PERSONAL_TABLES: &[&str] = &["chat_messages"];
/// Short games kept folded in memory, besides those that are being watched.
const CACHED_GAMES: usize = 50_000;
const IDLE_GAME_PAUSE: Duration = Duration::from_secs(60);
const SWEEP_PAUSE: Duration = Duration::from_millis(100);
const WATCHED_CHECK_PAUSE: Duration = Duration::from_secs(1);
const PREVIEW_PAUSE: Duration = Duration::from_millis(100);
const PRESENCE_PAUSE: Duration = Duration::from_millis(100);
const TIDY_PAUSE: Duration = Duration::from_secs(600);

/// What the engine works with.
pub struct Parts {
    pub database: Database,
    pub registry: Registry,
    pub live: Live,
    pub settings: Settings,
}

/// What an operator may set.
#[derive(Clone, Copy)]
pub struct Settings {
    pub bot_think_time: Duration,
    /// The part of each move that is not charged to the mover's clock.
    pub lag_allowance: Duration,
    /// How long a room waits with nobody joining or leaving.
    pub room_ttl: Duration,
    /// How long a game is kept after its end, unless that is for ever.
    pub retention: Option<Duration>,
}

impl Settings {
    /// The time limits of a new game whose creator asks for nothing but the clock.
    fn timing(&self, control: Option<TimeControl>, setup: &Setup) -> Timing {
        Timing {
            lag_allowance: self.lag_allowance,
            room: Some(self.room_ttl),
            ..Timing::suited_to(control, setup.is_solo())
        }
    }
}

/// Starts one replica on a migrated database.
pub async fn start(context: Context, parts: Parts) -> Result<Routes, StoreError> {
    let engine = Engine::new(context, parts).await?;
    let lifecycle = &engine.context.lifecycle;
    lifecycle.repeat("the sweep for deadlines", SWEEP_PAUSE, engine.clone(), Engine::sweep);
    lifecycle.repeat("the check of watched games", WATCHED_CHECK_PAUSE, engine.clone(), Engine::check_watched);
    lifecycle.repeat(
        "forgetting old game requests and outages",
        TIDY_PAUSE,
        engine.clone(),
        async |engine: Arc<Engine>| {
            REQUESTS.forget_old(&engine.database, engine.context.clock.now()).await?;
            engine.pulse.forget_old_outages().await
        },
    );
    lifecycle.repeat("deleting old games", TIDY_PAUSE, engine.clone(), Engine::forget_old_games);
    lifecycle.repeat("forgetting idle games", IDLE_GAME_PAUSE, engine.clone(), async |engine: Arc<Engine>| {
        engine.forget_idle_games();
        engine.seat_names.forget_old();
        Ok::<_, Infallible>(())
    });
    lifecycle.repeat("writing previews", PREVIEW_PAUSE, engine.previews.clone(), Previews::flush);
    lifecycle.repeat("presence", PRESENCE_PAUSE, engine.presence.clone(), Presence::flush);
    lifecycle.repeat("the check of watched chats", WATCHED_CHECK_PAUSE, engine.clone(), Engine::check_chats);
    lifecycle.spawn_helper(engine.clone().keep_lobby());
    engine.keep_gauges();
    results::relay(&engine.results, &engine.context);
    notices::relay(&engine.notices, &engine.context);
    tournaments::relay(&engine.reports, &engine.context);
    let remover = engine.clone();
    engine.removals.relay(lifecycle, "retrying removals from games", move |due| remover.clone().retry_removals(due));

    let internal = InternalGameServiceServer::new(internal_service::Service(engine.clone()));
    let admin = GameAdminServiceServer::new(moderation::AdminService(engine.clone()));
    Ok(Routes::new(GameServiceServer::new(service::Service(engine))).add_service(admin).add_service(internal))
}

/// One replica. It owns no game: any replica can serve any of them.
struct Engine {
    context: Context,
    database: Database,
    registry: Registry,
    epoch: Arc<str>,
    cache: Cache<String, Arc<LiveGame>, ByLength>,
    watched: Watched,
    appends: GroupCommit<Appender>,
    last_sequences: GroupRead,
    open_rooms: GroupRead,
    bots: Bots,
    bus: Bus,
    previews: Arc<Previews>,
    results: Outbox,
    notices: Outbox,
    reports: Outbox,
    /// Removals from games that could not be read, until a replica can read them.
    removals: Outbox,
    metrics: Arc<Metrics>,
    settings: Settings,
    pulse: Arc<Pulse>,
    presence: Arc<Presence>,
    lobby: Lobby,
    seat_names: SeatNames,
    /// The newest message of each chat that is watched here.
    chats: Tails,
    room_turns: RoomTurns,
    import_turns: Arc<Semaphore>,
    backlog_turns: Semaphore,
}

impl Engine {
    async fn new(context: Context, parts: Parts) -> Result<Arc<Self>, StoreError> {
        let Parts { database, registry, live, settings } = parts;
        let pulse = Arc::new(Pulse::load(database.clone(), context.clock.clone()).await?);
        let (epoch, bus): (Arc<str>, _) = (database.epoch().await?.into(), live.bus().clone());

        let previews = Previews::new(live.redis().cloned(), epoch.clone());
        let bots = Bots::new(&live, settings.bot_think_time, epoch.clone());
        let [results, notices, reports, removals] = ["ratings", "notifications", "tournament", "removals"]
            .map(|to| Outbox::new(database.clone(), context.clock.clone(), "game_outbox", to));
        let metrics = Metrics::register();
        let appender = Appender {
            metrics: metrics.clone(),
            bots: bots.clone(),
            bus: bus.clone(),
            previews: previews.clone(),
            results: results.clone(),
            notices: notices.clone(),
            reports: reports.clone(),
        };
        Ok(Arc::new(Self {
            presence: Presence::new(&live, context.clock.clone(), pulse.clone()),
            pulse,
            settings,
            metrics,
            lobby: Lobby::default(),
            seat_names: SeatNames::new(context.peers.clone(), &bus),
            chats: Tails::new(bus.clone(), "chat"),
            room_turns: RoomTurns::default(),
            backlog_turns: Semaphore::new(catch_up::CONCURRENT_BACKLOGS),
            import_turns: Arc::new(Semaphore::new(saved::CONCURRENT_IMPORTS)),
            appends: GroupCommit::start(database.clone(), appender, &context.lifecycle),
            last_sequences: GroupRead::start(database.clone(), log::LAST_SEQUENCE, &context.lifecycle),
            open_rooms: GroupRead::start(database.clone(), create::OPEN_ROOMS, &context.lifecycle),
            epoch,
            previews,
            cache: Cache::with_weighter(CACHED_GAMES, CACHED_GAMES as u64, ByLength),
            watched: Watched::default(),
            context,
            database,
            registry,
            bots,
            bus,
            results,
            notices,
            reports,
            removals,
        }))
    }
}
