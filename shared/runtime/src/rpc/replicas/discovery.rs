//! Finds a service's replicas, and checks which are ready.

use std::collections::BTreeSet;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{BoxFuture, join_all};
use tokio::sync::{Notify, watch};

use super::Use;
use super::replica::{Health, Replica};
use crate::rpc::Service;

const PAUSE: Duration = Duration::from_secs(1);
/// The pause while callers are finding no replica ready. Always checking this often would swamp a starting cluster.
const HURRIED_PAUSE: Duration = Duration::from_millis(100);
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(2);
const FORM: &str = "must be URLs such as http://HOST:8080, separated by commas";

/// Turns `HOST:PORT` into addresses.
pub type Lookup = Box<dyn Fn(String) -> BoxFuture<'static, io::Result<Vec<SocketAddr>>> + Send + Sync>;

pub fn dns() -> Lookup {
    Box::new(|name| Box::pin(async { tokio::net::lookup_host(name).await.map(Iterator::collect) }))
}

/// One URL of a service.
pub struct Target {
    name: String,
    addresses: Vec<SocketAddr>,
}

impl Target {
    pub fn parse_list(urls: &str) -> Result<Vec<Self>, &'static str> {
        let parse = |text: &str| {
            let url = url::Url::parse(text.trim()).ok()?;
            let plain =
                url.scheme() == "http" && url.path() == "/" && url.query().is_none() && !url.authority().contains('@');
            let name = format!("{}:{}", url.host_str()?, url.port_or_known_default()?);
            plain.then_some(Self { name, addresses: Vec::new() })
        };
        urls.split(',').map(parse).collect::<Option<_>>().ok_or(FORM)
    }

    /// A lookup that fails keeps the last answer: losing DNS must not lose the service.
    async fn refresh(&mut self, lookup: &Lookup) {
        if let Ok(Ok(addresses)) = tokio::time::timeout(LOOKUP_TIMEOUT, lookup(self.name.clone())).await {
            self.addresses = addresses;
        }
    }
}

pub async fn follow(
    service: Service,
    mut targets: Vec<Target>,
    lookup: Lookup,
    usage: Use,
    found: watch::Sender<Vec<Arc<Replica>>>,
    missed: Arc<Notify>,
) {
    let mut last_ready = 0;
    loop {
        join_all(targets.iter_mut().map(|target| target.refresh(&lookup))).await;
        let addresses: BTreeSet<SocketAddr> =
            targets.iter().flat_map(|target| target.addresses.iter().copied()).collect();
        let known = |address| found.borrow().iter().find(|replica| replica.address == address).cloned();
        let replicas: Vec<_> = addresses
            .into_iter()
            .filter_map(|address| known(address).or_else(|| Replica::new(address, usage.clone()).map(Arc::new)))
            .collect();
        found.send_replace(replicas.clone());

        join_all(replicas.iter().map(|replica| replica.check())).await;
        found.send_modify(|_| {});
        let ready = replicas.iter().filter(|replica| replica.health() == Health::Ready).count();
        if ready != last_ready {
            tracing::info!("{}: {ready} of {} replicas are ready", service.name(), replicas.len());
            last_ready = ready;
        }
        tokio::time::sleep(HURRIED_PAUSE).await;
        let _ = tokio::time::timeout(PAUSE - HURRIED_PAUSE, missed.notified()).await;
    }
}
