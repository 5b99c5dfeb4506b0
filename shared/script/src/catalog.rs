//! Keeps a process's registry in step with the scripts that the engines have stored.

use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;
use tonic::{Code, Status};
use turnhall_domain::game_type::GameType;
use turnhall_domain::registry::{Registry, without_seats};
use turnhall_domain::script::Manifest;
use turnhall_proto::internal::v1::{GetScriptRequest, ListScriptsRequest};
use turnhall_runtime::Context;
use turnhall_runtime::error::internal;
use turnhall_runtime::rpc::Peers;

use crate::Script;

const REFRESH_PAUSE: Duration = Duration::from_secs(1);
/// No service waits long for another at its start.
const FIRST_REFRESH: Duration = Duration::from_secs(2);

/// Cheap to clone.
#[derive(Clone)]
pub struct Catalog {
    pub registry: Registry,
    peers: Peers,
    /// Keeps an earlier answer from replacing a later one.
    refreshing: Arc<tokio::sync::Mutex<()>>,
}

impl Catalog {
    /// By then every healthy process has learnt of a change.
    pub const SPREAD_TIME: Duration = Duration::from_millis(1200);

    pub fn new(registry: Registry, peers: Peers) -> Self {
        Self { registry, peers, refreshing: Arc::default() }
    }

    /// Refreshes now, and then for as long as the server runs.
    pub async fn follow(&self, context: &Context) {
        let refreshed = CancellationToken::new();
        let refresh = async |(catalog, refreshed): (Self, CancellationToken)| {
            let _refreshed = refreshed.drop_guard();
            catalog.registry.scripts().forget_unused();
            match catalog.refresh().await {
                // An engine that is down or not yet upgraded is reported elsewhere.
                Err(status) if status.code() == Code::Internal => Err(status.message().to_owned()),
                _ => Ok(()),
            }
        };
        context.lifecycle.repeat(
            "reading the published scripts",
            REFRESH_PAUSE,
            (self.clone(), refreshed.clone()),
            refresh,
        );
        let _ = tokio::time::timeout(FIRST_REFRESH, refreshed.cancelled()).await;
    }

    /// Learns which versions new games get.
    pub async fn refresh(&self) -> Result<(), Status> {
        let (_turn, mut active) = (self.refreshing.lock().await, Vec::new());
        for listed in self.peers.game_engine().list_scripts(ListScriptsRequest {}).await?.into_inner().versions {
            let held = self.registry.scripts().version(&listed.name, listed.rules_version);
            let game_type = match held.filter(|it| it.manifest().is_some_and(|manifest| manifest.hash == listed.hash)) {
                Some(held) => held,
                None => self.fetch(&listed.name, listed.rules_version).await?,
            };
            active.push((game_type, listed.retired));
        }
        self.registry.scripts().activate(active);
        Ok(())
    }

    /// Puts any version of a script in the registry, where it stays at least as long as the result is kept.
    pub async fn hold(&self, game_type: &str, version: u32) -> Result<GameType, Status> {
        let name = without_seats(game_type);
        if let Some(held) = self.registry.scripts().version(name, version) {
            return Ok(held);
        }
        let fetched = self.fetch(name, version).await?;
        Ok(self.registry.scripts().hold(fetched))
    }

    async fn fetch(&self, name: &str, rules_version: u32) -> Result<GameType, Status> {
        let request = GetScriptRequest { name: name.to_owned(), rules_version };
        let stored = self.peers.game_engine().get_script(request).await?.into_inner();
        let manifest: Manifest = serde_json::from_str(&stored.manifest).map_err(internal)?;
        Ok(crate::game_type(Script::new(&stored.source, "").map_err(internal)?, manifest, rules_version))
    }
}
