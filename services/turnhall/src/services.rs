//! Hands each service its parts.

use std::num::NonZeroUsize;

use turnhall_runtime::Context;
use turnhall_runtime::auth::Signer;
use turnhall_runtime::rpc::{Routes, Service};
use turnhall_script::{Catalog, Effort, Script};
use turnhall_store::Database;

use crate::StartError;
use crate::keys::Keys;
use crate::output::failure_in_lines;
use crate::settings::Settings;
use crate::stores::Stores;

/// Everything that the services of one process draw on.
pub struct Supplies {
    pub settings: Settings,
    pub context: Context,
    pub catalog: Catalog,
    /// Those of `--games`.
    pub scripts: Vec<Script>,
    pub check_effort: Effort,
    pub keys: Keys,
    pub stores: Stores,
}

impl Supplies {
    pub async fn start(
        &self,
        service: Service,
        context: &Context,
        database: Option<&Database>,
    ) -> Result<Routes, StartError> {
        let Self { settings: Settings { keys, play, retention, event_retention, storage_quota, .. }, stores, .. } =
            self;
        let (context, catalog, live) = (context.clone(), self.catalog.clone(), stores.live.clone());
        let registry = catalog.registry.clone();
        let database = || database.cloned().ok_or_else(|| StartError::flag("database-url", "is missing"));
        Ok(match service {
            Service::Accounts => {
                let key = self.keys.signing_key.as_ref().ok_or_else(|| StartError::flag("secret", "is missing"))?;
                let signer = Signer::new(key);
                if !self.settings.is_alone() {
                    tracing::info!("the token public key is {}", signer.public_key());
                }
                let (access_token_ttl, refresh_grace) = (keys.access_token_ttl, keys.refresh_grace);
                turnhall_accounts::start(
                    context,
                    turnhall_accounts::Parts {
                        database: database()?,
                        bus: live.bus().clone(),
                        signer,
                        refresh_key: key.derive("refresh-tokens"),
                        access_token_ttl,
                        refresh_grace,
                        guest_ttl: keys.guest_ttl,
                        event_retention: *event_retention,
                        outside: self.settings.sign_in.load()?,
                    },
                )
            }
            Service::Matchmaking => {
                let window = turnhall_matchmaking::Window {
                    initial: play.match_window,
                    step: play.match_window_step,
                    interval: play.match_window_interval,
                };
                let parts = turnhall_matchmaking::Parts {
                    database: database()?,
                    registry,
                    live,
                    window,
                    ticket_ttl: play.ticket_ttl,
                    abort_wait: play.abort_wait,
                };
                turnhall_matchmaking::start(context, parts)
            }
            Service::GameEngine => {
                let settings = turnhall_game_engine::Settings {
                    bot_think_time: play.bot_think_time,
                    lag_allowance: play.lag_allowance,
                    room_ttl: play.room_ttl,
                    retention: *retention,
                    storage_quota: *storage_quota,
                    has_feed: event_retention.is_some(),
                    check_effort: self.check_effort,
                };
                let parts = turnhall_game_engine::Parts { database: database()?, catalog, live, settings };
                turnhall_game_engine::start(context, parts, &self.scripts).await.map_err(failure_in_lines)?
            }
            Service::Tournament => {
                let parts = turnhall_tournament::Parts {
                    database: database()?,
                    registry,
                    bus: live.bus().clone(),
                    retention: *retention,
                    storage_quota: *storage_quota,
                };
                turnhall_tournament::start(context, parts)
            }
            Service::AiWorker => {
                // This count respects a container's CPU limit.
                let cores = || std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
                let threads = play.ai_threads.unwrap_or_else(cores);
                let parts = turnhall_ai_worker::Parts {
                    catalog,
                    live,
                    threads,
                    think_time: play.bot_think_time,
                    seed: play.bot_seed,
                };
                turnhall_ai_worker::start(context, parts)
                    .map_err(|error| StartError::flag("ai-threads", format!("cannot be met: {error}")))?
            }
        })
    }
}
