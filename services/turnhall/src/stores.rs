//! Opens the stores that this process's roles need, waits for them, and keeps an eye on them.

use std::sync::Arc;
use std::time::Duration;

use turnhall_runtime::rpc::Service;
use turnhall_runtime::telemetry::FailureLog;
use turnhall_runtime::{Context, Lifecycle};
use turnhall_store::live::{Live, Redis};
use turnhall_store::{Contents, Database, Migrations, StoreError, health, migrate, scrub};

use crate::data_dir::DataDir;
use crate::settings::{Role, Settings};
use crate::{StartError, tables};

const PROBE_PAUSE: Duration = Duration::from_secs(1);
const RETRY_PAUSE: Duration = Duration::from_millis(250);
/// Games between people need no Redis, so a role that serves them gives up waiting and is ready without it.
const REDIS_PATIENCE: Duration = Duration::from_secs(30);
const POSTGRES_REMEDY: &str =
    "Restore a backup, or repair the database (REINDEX mends an index) and run `turnhall admin new-epoch`";

pub struct Stores {
    pub database: Option<Database>,
    pub live: Live,
    /// For the gateway, which uses it if it is given and never waits for it.
    pub redis: Option<Redis>,
    /// What the operator should do about a damaged database.
    remedy: String,
}

impl Stores {
    pub async fn open(
        settings: &Settings,
        data_dir: Option<&DataDir>,
        lifecycle: &Lifecycle,
    ) -> Result<Self, StartError> {
        if let Some(data_dir) = data_dir {
            if data_dir.check().await? == Contents::Used && settings.keys.secret.is_none() {
                data_dir.require_secret()?;
            }
            data_dir.keep_swept(lifecycle);
            let database = Database::sqlite(&data_dir.database()).await.map_err(StartError::new)?;
            return Ok(Self {
                database: Some(database),
                live: Live::in_process(),
                redis: None,
                remedy: data_dir.remedy(),
            });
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
        let live = redis.clone().map_or_else(Live::in_process, |redis| Live::on_redis(redis, lifecycle));
        Ok(Self { database, live, redis, remedy: POSTGRES_REMEDY.to_owned() })
    }

    /// From now on, a database that is lost, damaged or takes no writes makes this process unready, and deleted data is scrubbed.
    pub fn watch_database(&self, context: &Context) {
        let Some(database) = &self.database else { return };
        scrub::keep_scrubbed(database, &context.lifecycle, tables::personal_tables());
        context.lifecycle.spawn_helper(report_damage(database.clone(), self.remedy.clone(), context.lifecycle.clone()));
        let state = Arc::new((database.clone(), context.clone()));
        context.lifecycle.repeat("the database", PROBE_PAUSE, state, async |state: Arc<(Database, Context)>| {
            let (database, context) = &*state;
            report(database, &context.lifecycle, health::probe(database, &context.clock).await).await
        });
    }

    pub async fn await_redis(&self, settings: &Settings, lifecycle: &Lifecycle) {
        let Some(redis) = &self.redis else { return };
        let is_worker = settings.roles().all(|role| role == Role::Service(Service::AiWorker));
        let arrival = redis.wait(|cause| lifecycle.set_obstacle("redis", Some(format!("waiting for Redis: {cause}"))));
        if is_worker {
            arrival.await;
        } else if settings.roles().any(Role::needs_redis)
            && tokio::time::timeout(REDIS_PATIENCE, arrival).await.is_err()
        {
            tracing::warn!("going on without Redis; bots will not move until it is there");
        }
        redis.keep_reported(is_worker, lifecycle);
    }
}

pub fn postgres(url: &str, connections: u32) -> Result<Database, StartError> {
    Database::postgres(url, connections).map_err(|problem| StartError::flag("database-url", problem.to_string()))
}

/// Waits for the database and migrates it. Returns a handle that is pinned to its history.
pub async fn prepare(database: &Database, schemas: &[&Migrations], context: &Context) -> Result<Database, StartError> {
    let mut failures = FailureLog::new("migrating the database");
    loop {
        let prepared = async {
            migrate(database, schemas).await?;
            health::probe(database, &context.clock).await?;
            database.pinned().await
        };
        match report(database, &context.lifecycle, prepared.await).await {
            Ok(pinned) => return Ok(pinned),
            Err(error @ (StoreError::Unfit(_) | StoreError::Damaged(_))) => return Err(StartError::new(error)),
            Err(error) if matches!(error, StoreError::Refused(_)) || !database.is_shared() => {
                return Err(StartError::new(format!("the database cannot be migrated: {error}")));
            }
            // The obstacle has given the cause.
            Err(_) if !database.health().is_up() => {}
            Err(error) => _ = failures.note(Err::<(), _>(error)),
        }
        tokio::time::sleep(RETRY_PAUSE).await;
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

async fn report_damage(database: Database, remedy: String, lifecycle: Lifecycle) {
    let mut watch = database.health().watch_damage();
    loop {
        let damage = watch.borrow_and_update().clone();
        if let Some(damage) = &damage {
            tracing::error!("{damage}. {remedy}");
        }
        // Anyone can read an obstacle, so the details stay in the log.
        lifecycle.set_obstacle("damage", damage.map(|_| format!("the {} database is damaged", database.name())));
        if watch.changed().await.is_err() {
            return;
        }
    }
}

/// A busy pool fails a probe too, so only a failure to connect or to write counts against readiness.
async fn report<T>(
    database: &Database,
    lifecycle: &Lifecycle,
    outcome: Result<T, StoreError>,
) -> Result<T, StoreError> {
    let absence = if outcome.is_err() { health::diagnose(database).await } else { None };
    let obstacle = match absence {
        Some(cause) => Some(format!("waiting for {}: {cause}", database.name())),
        None => {
            health::check_writes(database).await.map(|cause| format!("{} takes no writes: {cause}", database.name()))
        }
    };
    lifecycle.set_obstacle("database", obstacle);
    outcome
}
