use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use turnhall_domain::registry::Registry;
use turnhall_gateway::{Pulse, Revocations};
use turnhall_runtime::auth::Verifier;
use turnhall_runtime::listener::{self, Audience};
use turnhall_runtime::rpc::{self, Peers, Replicas, Service, Slot, Use};
use turnhall_runtime::telemetry::prometheus;
use turnhall_runtime::{Clock, Context, Lifecycle};
use turnhall_script::{Catalog, Effort, Script};
use turnhall_store::metrics;

use crate::data_dir::DataDir;
use crate::hosting::Hosting;
use crate::keys::Keys;
use crate::output::failure_in_lines;
use crate::services::Supplies;
use crate::settings::{Role, Settings};
use crate::stores::Stores;
use crate::{ServerBuilder, StartError};

/// By then every replica has been checked once.
const FIRST_CHECK: Duration = Duration::from_secs(3);

/// A running server. Dropping it stops it at once, which loses no move; [`Self::shut_down`] is the polite way.
pub struct Server {
    address: SocketAddr,
    supplies: Arc<Supplies>,
    revocations: Revocations,
    pulse: Pulse,
    /// The services of this process.
    hosting: Hosting,
    /// The services of other processes that this one calls.
    remote: BTreeMap<Service, Replicas>,
    _data_dir: Option<DataDir>,
    _stop_on_drop: StopOnDrop,
}

impl Server {
    /// Describes a server with the built-in games and the default settings.
    pub fn builder() -> ServerBuilder {
        ServerBuilder::new()
    }

    /// The address that it serves on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The address at which this machine reaches it.
    pub(crate) fn local_address(&self) -> SocketAddr {
        let ip = if self.address.ip().is_unspecified() { [127, 0, 0, 1].into() } else { self.address.ip() };
        SocketAddr::new(ip, self.address.port())
    }

    pub(crate) fn has_tls(&self) -> bool {
        self.supplies.settings.gateway.has_tls()
    }

    /// Stops being ready, ends streams resumably, lets calls in flight finish for a bounded time, and stops.
    pub async fn shut_down(self) {
        let Supplies { context, settings, stores, .. } = &*self.supplies;
        context.lifecycle.shut_down(settings.shutdown_grace).await;
        if let Some(database) = &stores.database {
            database.close().await;
        }
    }

    /// Checks the settings and opens the port, which answers the health checks while the stores are awaited.
    pub(crate) async fn launch(
        settings: Settings,
        registry: Registry,
        clock: Clock,
        workbench: Option<axum::Router>,
    ) -> Result<Self, StartError> {
        let lifecycle = Lifecycle::starting();
        let stop_on_drop = StopOnDrop(lifecycle.clone());
        serve_metrics(&settings, &lifecycle).await?;
        let gateway = settings.has(Role::Gateway).then(|| settings.gateway.load()).transpose()?;
        let folder = settings.games.as_deref().filter(|_| settings.has(Role::Service(Service::GameEngine)));
        let scripts = folder.map(Script::read_folder).transpose().map_err(failure_in_lines)?.unwrap_or_default();
        let check_effort = if workbench.is_some() { Effort::BRIEF } else { Effort::USUAL };
        let data_dir = settings.is_alone().then(|| DataDir::open(&settings.data_dir)).transpose()?;
        let stores = Stores::open(&settings, data_dir.as_ref(), &lifecycle).await?;
        stores.database.iter().for_each(|database| metrics::keep_gauges(database, &lifecycle));
        if stores.redis.is_some() && (gateway.is_some() || settings.has(Role::Service(Service::AiWorker))) {
            crate::cpu_shortage::share(stores.live.bus().clone(), &lifecycle);
        }
        if settings.has(Role::Service(Service::Accounts)) {
            // A mistake shows at once, and not only when the database has answered.
            settings.sign_in.load()?;
        }
        let keys = Keys::resolve(&settings, data_dir.as_ref())?;

        let hosted = Service::ALL.into_iter().filter(|&service| settings.has(Role::Service(service)));
        let hosted: BTreeMap<_, _> = hosted.map(|service| (service, Slot::default())).collect();
        let token = &keys.private.service_token;
        let usage = if gateway.is_some() { Use::Links(token.clone()) } else { Use::InternalRpcs };
        let remote = find_remote_services(&settings, &usage, &lifecycle)?;
        // A service that this process neither runs nor calls is a slot that stays empty.
        let local = |service| hosted.get(&service).cloned().unwrap_or_default().port();
        let peers = Peers::new(Some(token), |service| {
            remote.get(&service).map_or_else(|| local(service).channel(), Replicas::channel)
        });
        let context = Context { clock, lifecycle, peers };
        let verifier = Verifier::new(&keys.public_keys, context.clock.clone());

        let (port, address) = bind("listen", settings.listen).await?;
        let private_routes = || {
            rpc::private_routes(
                hosted.iter().map(|(service, slot)| (*service, slot.port())).collect(),
                token,
                &context.lifecycle,
            )
        };
        if let Some(internal) = settings.cluster.internal_listen {
            listener::serve(
                bind("internal-listen", internal).await?.0,
                private_routes(),
                Audience::Services,
                &context.lifecycle,
            );
        }
        let (revocations, pulse) = (Revocations::default(), Pulse::new(context.clock.clone()));
        let has_site = settings.gateway.has_site();
        if let Some(settings) = gateway {
            let (verifier, revocations, redis) = (verifier.clone(), revocations.clone(), stores.redis.clone());
            let services = Service::ALL.map(|it| remote.get(&it).map_or_else(|| local(it), Replicas::port));
            let (pulse, page) = (pulse.clone(), if has_site { turnhall_web::FILES } else { &[] });
            let parts =
                turnhall_gateway::Parts { settings, services, verifier, revocations, pulse, redis, page, workbench };
            turnhall_gateway::serve(port, &context, parts).map_err(StartError::new)?;
        } else {
            listener::serve(port, private_routes(), Audience::Services, &context.lifecycle);
        }

        registry.scripts().await_list();
        let catalog = Catalog::new(registry, context.peers.clone());
        let supplies = Arc::new(Supplies { settings, context, catalog, scripts, check_effort, keys, stores });
        let hosting = Hosting { supplies: supplies.clone(), verifier, slots: hosted };
        Ok(Self {
            address,
            supplies,
            revocations,
            pulse,
            hosting,
            remote,
            _data_dir: data_dir,
            _stop_on_drop: stop_on_drop,
        })
    }

    /// Waits for the stores, and starts the services.
    pub(crate) async fn become_ready(&self) -> Result<(), StartError> {
        let Supplies { settings, context, stores, .. } = &*self.supplies;
        let await_redis = async {
            stores.await_redis(settings, &context.lifecycle).await;
            Ok::<_, StartError>(())
        };
        tokio::try_join!(self.hosting.start(), await_redis)?;

        // In a rolling upgrade this keeps the old gateways serving until the services have been replaced.
        for (service, replicas) in self.remote.iter().filter(|_| settings.has(Role::Gateway)) {
            let mut upgraded = std::pin::pin!(replicas.upgraded(!self.hosting.slots.is_empty()));
            if tokio::time::timeout(FIRST_CHECK, &mut upgraded).await.is_err() {
                let obstacle = format!("waiting for {} to be upgraded to this release", service.name());
                context.lifecycle.set_obstacle("upgrade", Some(obstacle));
                upgraded.await;
                context.lifecycle.set_obstacle("upgrade", None);
            }
        }
        // A gateway can do nothing without an engine. No service waits for another, so they can start in any order.
        if let Some(engines) = self.remote.get(&Service::GameEngine).filter(|_| self.hosting.slots.is_empty()) {
            context
                .lifecycle
                .set_obstacle("game-engine", Some("waiting for a game-engine (--game-engine-url)".to_owned()));
            engines.first_ready().await;
            context.lifecycle.set_obstacle("game-engine", None);
        }
        if self.hosting.slots.keys().any(|&service| service != Service::Accounts) {
            self.supplies.catalog.follow(context).await;
        }
        if stores.database.is_none() {
            turnhall_runtime::follow_the_engines_clock(context).await;
        }
        if settings.has(Role::Gateway) {
            self.revocations.follow(context).await;
            self.pulse.keep(context).await;
        }
        context.lifecycle.started();
        if !settings.is_alone() {
            let roles: Vec<_> = settings.roles().map(Role::name).collect();
            tracing::info!("ready as {} on {}", roles.join(", "), self.address);
        }
        Ok(())
    }
}

async fn serve_metrics(settings: &Settings, lifecycle: &Lifecycle) -> Result<(), StartError> {
    let Some(address) = settings.monitoring.metrics_listen else { return Ok(()) };
    let roles: Vec<_> = settings.roles().map(Role::name).collect();
    let routes = prometheus::start(&roles, lifecycle)
        .map_err(|cause| StartError::flag("metrics-listen", format!("cannot be met: {cause}")))?;
    let (port, address) = bind("metrics-listen", address).await?;
    listener::serve(port, routes, Audience::Services, lifecycle);
    tracing::info!("metrics are at http://{address}/metrics");
    Ok(())
}

fn find_remote_services(
    settings: &Settings,
    usage: &Use,
    lifecycle: &Lifecycle,
) -> Result<BTreeMap<Service, Replicas>, StartError> {
    let mut remote = BTreeMap::new();
    for role in settings.roles() {
        for &service in role.peers() {
            if settings.has(Role::Service(service)) || remote.contains_key(&service) {
                continue;
            }
            let flag = format!("{}-url", service.name());
            let urls = settings
                .url_of(service)
                .ok_or_else(|| StartError::flag(&flag, format!("is needed by the role {}", role.name())))?;
            remote.insert(
                service,
                Replicas::discover(service, urls, usage.clone(), lifecycle)
                    .map_err(|problem| StartError::flag(&flag, problem))?,
            );
        }
    }
    Ok(remote)
}

async fn bind(flag: &str, address: SocketAddr) -> Result<(TcpListener, SocketAddr), StartError> {
    let bound = TcpListener::bind(address).await.and_then(|port| Ok((port.local_addr()?, port)));
    let failure =
        |error| StartError::new(format!("cannot listen on {address}: {error}; choose another address with --{flag}"));
    bound.map(|(address, port)| (port, address)).map_err(failure)
}

struct StopOnDrop(Lifecycle);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}
