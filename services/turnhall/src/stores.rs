//! Opens the stores that this process's roles need, waits for them, and keeps an eye on them.

use std::sync::Arc;
use std::time::Duration;

use turnhall_runtime::rpc::Service;
use turnhall_runtime::{Context, Lifecycle};
use turnhall_store::live::{Live, Redis};
use turnhall_store::{Database, Migrations, StoreError};

use crate::StartError;
use crate::data_dir::DataDir;
use crate::settings::{Role, Settings};

const PROBE_PAUSE: Duration = Duration::from_secs(1);
const RETRY_PAUSE: Duration = Duration::from_millis(250);
/// Games between people need no Redis, so a role that serves them gives up waiting and is ready without it.
const REDIS_PATIENCE: Duration = Duration::from_secs(30);

pub struct Stores {
    pub database: Option<Database>,
    pub live: Live,
    /// For the gateway, which uses it if it is given and never waits for it.
    pub redis: Option<Redis>,
}

impl Stores {
    pub async fn open(
        settings: &Settings,
        data_dir: Option<&DataDir>,
        lifecycle: &Lifecycle,
    ) -> Result<Self, StartError> {
        if let Some(data_dir) = data_dir {
            let database = Database::sqlite(&data_dir.database()).await.map_err(StartError::new)?;
            return Ok(Self { database: Some(database), live: Live::in_process(), redis: None });
        }
        let flags = &settings.cluster;
        let database = url_for(settings, Role::needs_database, "database-url", &flags.database_url)?
            .map(|url| postgres(url, flags.database_connections.get()))
            .transpose()?;
        // A role that can do without Redis still uses it when it is given: for rate counts, or for hints.
        let redis = url_for(settings, Role::needs_redis, "redis-url", &flags.redis_url)?
            .or(flags.redis_url.as_deref())
            .map(|url| Redis::connect(url, lifecycle))
            .transpose()
            .map_err(|problem| StartError::flag("redis-url", problem))?;
        let shared = redis.clone().filter(|_| settings.roles().any(|role| role != Role::Gateway));
        let live = shared.map_or_else(Live::in_process, |redis| Live::on_redis(redis, lifecycle));
        Ok(Self { database, live, redis })
    }

    /// From now on, losing the database makes this process unready.
    pub fn watch_database(&self, context: &Context) {
        let Some(database) = &self.database else { return };
        let state = Arc::new((database.clone(), context.clone()));
        context.lifecycle.repeat("the database", PROBE_PAUSE, state, async |state: Arc<(Database, Context)>| {
            let (database, context) = &*state;
            report(database, &context.lifecycle, database.probe(&context.clock).await).await
        });
    }

    pub async fn await_redis(&self, settings: &Settings, lifecycle: &Lifecycle) {
        let Some(redis) = self.redis.as_ref().filter(|_| settings.roles().any(Role::needs_redis)) else { return };
        let arrival = redis.wait(|cause| lifecycle.set_obstacle("redis", Some(format!("waiting for Redis: {cause}"))));
        if settings.roles().all(|role| role == Role::Service(Service::AiWorker)) {
            arrival.await;
        } else if tokio::time::timeout(REDIS_PATIENCE, arrival).await.is_err() {
            tracing::warn!("going on without Redis; bots will not move until it is there");
        }
        lifecycle.set_obstacle("redis", None);
    }
}

pub fn postgres(url: &str, connections: u32) -> Result<Database, StartError> {
    Database::postgres(url, connections)
        .map_err(|_| StartError::flag("database-url", "must look like postgres://USER:PASSWORD@HOST:5432/DATABASE"))
}

/// Waits for the database and migrates it. Returns a handle that is pinned to its history.
pub async fn prepare(database: &Database, schemas: &[&Migrations], context: &Context) -> Result<Database, StartError> {
    loop {
        let prepared = async {
            database.migrate(schemas).await?;
            database.probe(&context.clock).await?;
            database.pinned().await
        };
        match report(database, &context.lifecycle, prepared.await).await {
            Ok(pinned) => return Ok(pinned),
            Err(error @ StoreError::Unfit(_)) => return Err(StartError::new(error)),
            Err(error) if matches!(error, StoreError::Refused(_)) || !database.is_shared() => {
                return Err(StartError::new(format!("the database cannot be migrated: {error}")));
            }
            Err(_) => tokio::time::sleep(RETRY_PAUSE).await,
        }
    }
}

/// A store's URL, if a role of this process needs the store.
fn url_for<'a>(
    settings: &Settings,
    needs: fn(Role) -> bool,
    flag: &str,
    url: &'a Option<String>,
) -> Result<Option<&'a str>, StartError> {
    let Some(role) = settings.roles().find(|&role| needs(role)) else { return Ok(None) };
    let missing = || StartError::flag(flag, format!("is needed by the role {} in a cluster", role.name()));
    url.as_deref().map(Some).ok_or_else(missing)
}

/// A busy pool fails a probe too, so only a failure to connect counts against readiness.
async fn report<T>(
    database: &Database,
    lifecycle: &Lifecycle,
    outcome: Result<T, StoreError>,
) -> Result<T, StoreError> {
    let cause = if outcome.is_err() { database.diagnose().await } else { None };
    lifecycle.set_obstacle("database", cause.map(|cause| format!("waiting for {}: {cause}", database.name())));
    outcome
}
