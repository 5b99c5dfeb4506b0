//! Calls to a service that runs elsewhere, spread over its replicas.

mod discovery;
mod replica;
#[cfg(test)]
mod tests;
mod usage;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use discovery::{Lookup, Target};
use http_body_util::{BodyExt, Full};
use replica::{Health, Replica};
use tokio::sync::{Notify, watch};
use tonic::Status;
use tonic::body::Body;
pub use usage::Use;

use super::failure::Failure;
use super::{Answer, Call, Channel, Method, Port, Request, Response, Service};
use crate::error::explained;
use crate::{Lifecycle, Reason};

/// gRPC calls with the same value in this header prefer the same replica, as a [`Call`] with its [`affinity_of`] does.
pub const AFFINITY: &str = "turnhall-affinity";
const MOST_TRIES: usize = 3;

pub fn affinity_of(key: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish()
}

/// The replicas of one service, as they come and go.
#[derive(Clone)]
pub struct Replicas {
    service: Service,
    known: watch::Receiver<Vec<Arc<Replica>>>,
    /// Brings the next check forward.
    missed: Arc<Notify>,
    calls: Arc<AtomicUsize>,
}

impl Replicas {
    /// Follows `urls`: `http://HOST:PORT`, separated by commas. A host stands for all of its addresses.
    pub fn discover(service: Service, urls: &str, usage: Use, lifecycle: &Lifecycle) -> Result<Self, &'static str> {
        Ok(Self::follow(service, Target::parse_list(urls)?, discovery::dns(), usage, lifecycle))
    }

    fn follow(service: Service, targets: Vec<Target>, lookup: Lookup, usage: Use, lifecycle: &Lifecycle) -> Self {
        let (found, known) = watch::channel(Vec::new());
        let missed = Arc::new(Notify::new());
        lifecycle.spawn_helper(discovery::follow(service, targets, lookup, usage, found, missed.clone()));
        Self { service, known, missed, calls: Arc::default() }
    }

    pub fn channel(&self) -> Channel {
        let replicas = self.clone();
        Channel::new(move |request| replicas.clone().send(request))
    }

    pub fn port(&self) -> Port {
        let replicas = Arc::new(self.clone());
        Port::new(move |call| replicas.clone().call(call))
    }

    /// Waits until some replica is ready.
    pub async fn first_ready(&self) {
        self.wait_until(|health| health.contains(&Health::Ready)).await;
    }

    /// Waits while the only replicas that answer are of a release that this one cannot use.
    ///
    /// If this process hosts a service, a new replica may be waiting for it in turn, so one that is starting will do.
    pub async fn upgraded(&self, hosts_a_service: bool) {
        // Before the first lookup, an empty list says nothing.
        let _ = self.known.clone().changed().await;
        self.wait_until(|health| {
            let has = |wanted| health.contains(&wanted);
            has(Health::Ready)
                || hosts_a_service && has(Health::NotServing)
                || !(has(Health::TooOld) || has(Health::Unchecked))
        })
        .await;
    }

    async fn wait_until(&self, is_met: impl Fn(&[Health]) -> bool) {
        let mut known = self.known.clone();
        while !is_met(&known.borrow_and_update().iter().map(|replica| replica.health()).collect::<Vec<_>>()) {
            self.missed.notify_one();
            if known.changed().await.is_err() {
                return;
            }
        }
    }

    async fn send(self, request: Request) -> Result<Response, Status> {
        let method = Method::of(&request);
        let affinity = request.headers().get(AFFINITY).map(|key| affinity_of(key.as_bytes()));
        // Every request is one message, and is kept for the next try.
        let (head, body) = request.into_parts();
        let body = body.collect().await?.to_bytes();
        let request = || Request::from_parts(head.clone(), Body::new(Full::new(body.clone())));
        self.try_in_turn(method, affinity, |replica| replica.send(request())).await
    }

    async fn call(self: Arc<Self>, call: Call) -> Result<Answer, Status> {
        self.try_in_turn(call.method, call.affinity, |replica| replica.call(&call)).await?
    }

    async fn try_in_turn<T, F: Future<Output = Result<T, Failure>>>(
        &self,
        method: Method,
        affinity: Option<u64>,
        attempt: impl Fn(Arc<Replica>) -> F,
    ) -> Result<T, Status> {
        let mut broke_off = None;
        for replica in self.in_order_of_preference(affinity).into_iter().take(MOST_TRIES) {
            match attempt(replica).await {
                Ok(answer) => return Ok(answer),
                Err(Failure::NotBegun) => {}
                Err(Failure::BrokeOff(status)) if method.is_safe_to_repeat() => broke_off = Some(explained(status)),
                Err(Failure::BrokeOff(status)) => return Err(explained(status)),
            }
        }
        let unreachable =
            || Reason::Unavailable.because(format!("No {} can be reached. Try again.", self.service.name()));
        Err(broke_off.unwrap_or_else(unreachable))
    }

    /// The ready ones first. The others follow, since one may be back before a check has seen it.
    fn in_order_of_preference(&self, affinity: Option<u64>) -> Vec<Arc<Replica>> {
        let (mut ready, unready): (Vec<_>, Vec<_>) =
            self.known.borrow().iter().cloned().partition(|replica| replica.health() == Health::Ready);
        if ready.is_empty() {
            self.missed.notify_one();
        }
        match affinity {
            // Rendezvous hashing: a replica that comes or goes moves only its own share of the keys.
            Some(key) => ready.sort_by_cached_key(|replica| {
                let mut hasher = DefaultHasher::new();
                (key, replica.address).hash(&mut hasher);
                hasher.finish()
            }),
            None => {
                let turn = self.calls.fetch_add(1, Relaxed).checked_rem(ready.len()).unwrap_or(0);
                ready.rotate_left(turn);
            }
        }
        ready.extend(unready);
        ready
    }
}
