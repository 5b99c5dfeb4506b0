//! Publishing: the stored versions of scripts, and which of them new games get.

use std::collections::HashMap;
use std::sync::Arc;

use turnhall_domain::script::Manifest;
use turnhall_domain::time::Moment;
use turnhall_proto::v1::GameTypeVersion;
use turnhall_runtime::{Clock, wire};
use turnhall_script::{Catalog, Effort, Script, ScriptError};
use turnhall_store::{Database, Sql, Transaction, sql};

use crate::error::Error;
use crate::queues::Queues;
use crate::requests::begin_once;
use crate::runner::Runner;

const VERSIONS: &str = "SELECT name, version, hash, create_time, active_version, retired \
                        FROM scripts JOIN script_versions USING (name) WHERE";

pub struct Scripts {
    pub database: Database,
    pub runner: Arc<Runner>,
    pub queues: Arc<Queues>,
    pub clock: Clock,
    pub effort: Effort,
}

impl Scripts {
    /// Checks a script, and gives it to new games.
    pub async fn publish(&self, script: &Script, request_id: Option<String>) -> Result<GameTypeVersion, Error> {
        let manifest = self.check(script).await?;
        if let Some(transaction) = begin_once(&self.database, &self.clock, "publish", request_id).await? {
            self.store(transaction, script, &manifest, false).await?;
        }
        self.spread(&manifest.name).await
    }

    /// Publishes the scripts that have changed since a folder was last published. If one fails its check, none is
    /// published.
    pub async fn publish_folder(&self, scripts: &[Script]) -> Result<(), Error> {
        let (mut files, mut changed) = (HashMap::new(), Vec::new());
        for script in scripts {
            let known = sql!("SELECT name FROM scripts WHERE folder_hash = $1", script.hash());
            let name = match self.database.fetch_optional::<(String,)>(known).await? {
                Some((name,)) => name,
                None => changed.push_mut((script, self.check(script).await?)).1.name.clone(),
            };
            if let Some(other) = files.insert(name.clone(), &script.file_name) {
                return Err(ScriptError(format!("{other} and {} are both named {name}.", script.file_name)).into());
            }
        }
        for (script, manifest) in changed {
            let version = self.store(self.database.begin().await?, script, &manifest, true).await?;
            tracing::info!("published {} as version {version} of {}", script.file_name, manifest.name);
        }
        Ok(())
    }

    /// Without a version, only brings a retired game type back.
    pub async fn activate(
        &self,
        name: &str,
        version: Option<u32>,
        request_id: Option<String>,
    ) -> Result<GameTypeVersion, Error> {
        let version = match version {
            Some(version) => version,
            None => self.active_of(name).await?.rules_version,
        };
        let update = "UPDATE scripts SET active_version = $2, retired = 0 WHERE name = $1 \
                      AND EXISTS (SELECT 1 FROM script_versions WHERE name = $1 AND version = $2)";
        self.change("activate", request_id, sql!(update, name, version), name, Some(version)).await
    }

    pub async fn retire(&self, name: &str, request_id: Option<String>) -> Result<GameTypeVersion, Error> {
        self.change("retire", request_id, sql!("UPDATE scripts SET retired = 1 WHERE name = $1", name), name, None)
            .await
    }

    /// The active version of each script.
    pub async fn active(&self) -> Result<Vec<GameTypeVersion>, Error> {
        self.versions(sql!("version = active_version ORDER BY name")).await
    }

    /// By name and then newest first, from after the version `after`. An empty `name` is any.
    pub async fn list(&self, name: &str, after: (&str, u32), limit: usize) -> Result<Vec<GameTypeVersion>, Error> {
        let page = "(name = $1 OR $1 = '') AND (name > $2 OR (name = $2 AND version < $3)) \
                    ORDER BY name, version DESC LIMIT $4";
        self.versions(sql!(page, name, after.0, after.1, limit)).await
    }

    /// A version's source and manifest.
    pub async fn source(&self, name: &str, version: u32) -> Result<(String, String), Error> {
        let read = sql!("SELECT source, manifest FROM script_versions WHERE name = $1 AND version = $2", name, version);
        self.database.fetch_optional(read).await?.ok_or_else(|| Error::ScriptNotFound(name.to_owned(), Some(version)))
    }

    pub async fn board(&self, name: &str, version: u32) -> Result<String, Error> {
        let read = sql!("SELECT board FROM script_versions WHERE name = $1 AND version = $2", name, version);
        Ok(self.database.fetch_optional::<(String,)>(read).await?.unwrap_or_default().0)
    }

    async fn change(
        &self,
        action: &str,
        request_id: Option<String>,
        update: Sql,
        name: &str,
        version: Option<u32>,
    ) -> Result<GameTypeVersion, Error> {
        if let Some(mut transaction) = begin_once(&self.database, &self.clock, action, request_id).await? {
            if transaction.execute(update).await? == 0 {
                return Err(Error::ScriptNotFound(name.to_owned(), version));
            }
            transaction.commit().await?;
        }
        self.spread(name).await
    }

    async fn check(&self, script: &Script) -> Result<Manifest, Error> {
        let Runner { catalog, pool } = &*self.runner;
        let manifest = turnhall_script::check(pool, script, &catalog.registry, self.effort).await?.manifest;
        if self.queues.has_pool_named_like(&manifest.name).await? {
            let Script { file_name, .. } = script;
            return Err(
                ScriptError(format!("{file_name}: `name` is that of a queue's rating pool. Choose another.")).into()
            );
        }
        Ok(manifest)
    }

    /// Returns the version number. A script that was published before gets its earlier number.
    async fn store(
        &self,
        mut transaction: Transaction,
        script: &Script,
        manifest: &Manifest,
        is_from_folder: bool,
    ) -> Result<i64, Error> {
        let Manifest { name, hash, .. } = manifest;
        let json = serde_json::to_string(manifest).map_err(|error| Error::Internal(error.to_string()))?;
        // This locks the name, so that two publications cannot take one number.
        let claim = "INSERT INTO scripts (name, active_version, retired, folder_hash) VALUES ($1, 0, 0, '') \
                     ON CONFLICT (name) DO UPDATE SET retired = 0";
        transaction.execute(sql!(claim, name)).await?;
        let number = "SELECT COALESCE(MAX(CASE WHEN hash = $2 THEN version END), MAX(version) + 1, 1) \
                      FROM script_versions WHERE name = $1";
        let (version,): (i64,) = transaction.fetch_optional(sql!(number, name, hash)).await?.unwrap_or((1,));
        let insert = "INSERT INTO script_versions (name, version, hash, manifest, create_time, source, board) \
                      VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING";
        let (source, board) = (&*script.source, &*script.board);
        transaction.execute(sql!(insert, name, version, hash, json, self.clock.now(), source, board)).await?;
        transaction.execute(sql!("UPDATE scripts SET active_version = $2 WHERE name = $1", name, version)).await?;
        if is_from_folder {
            transaction.execute(sql!("UPDATE scripts SET folder_hash = $2 WHERE name = $1", name, hash)).await?;
        }
        transaction.commit().await?;
        Ok(version)
    }

    /// Returns a script's active version once the other replicas should have it, so that the caller can use it at once.
    async fn spread(&self, name: &str) -> Result<GameTypeVersion, Error> {
        let active = self.active_of(name).await?;
        self.runner.catalog.refresh().await.map_err(Error::Peer)?;
        if self.database.is_shared() {
            tokio::time::sleep(Catalog::SPREAD_TIME).await;
        }
        Ok(active)
    }

    async fn active_of(&self, name: &str) -> Result<GameTypeVersion, Error> {
        let active = self.versions(sql!("version = active_version AND name = $1", name)).await?.pop();
        active.ok_or_else(|| Error::ScriptNotFound(name.to_owned(), None))
    }

    async fn versions(&self, condition: Sql) -> Result<Vec<GameTypeVersion>, Error> {
        let shown = |(name, version, hash, create_time, active, retired): (_, i64, _, _, i64, i64)| GameTypeVersion {
            name,
            rules_version: version.try_into().unwrap_or_default(),
            hash,
            create_time: Some(wire::timestamp(Moment(create_time))),
            active: version == active,
            retired: retired != 0,
        };
        Ok(self.database.fetch(sql!(VERSIONS).and(condition)).await?.into_iter().map(shown).collect())
    }
}
