//! Calls to a service that runs elsewhere, spread over its replicas.

mod discovery;
mod replica;
#[cfg(test)]
mod tests;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use discovery::{Lookup, Target};
use http_body_util::{BodyExt, Full};
use replica::{Failure, Replica};
use tokio::sync::{Notify, watch};
use tonic::Status;
use tonic::body::Body;

use super::{Channel, Request, Response, Service};
use crate::error::explained;
use crate::{Lifecycle, Reason};

/// Calls with the same value in this header prefer the same replica, for its cache. Nothing depends on that.
pub const AFFINITY: &str = "turnhall-affinity";
const MOST_TRIES: usize = 3;
/// RPCs whose names begin like this change nothing.
const READS: [&str; 5] = ["Get", "List", "Watch", "Suggest", "Export"];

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
    pub fn discover(service: Service, urls: &str, lifecycle: &Lifecycle) -> Result<Self, &'static str> {
        Ok(Self::follow(service, Target::parse_list(urls)?, discovery::dns(), lifecycle))
    }

    fn follow(service: Service, targets: Vec<Target>, lookup: Lookup, lifecycle: &Lifecycle) -> Self {
        let (found, known) = watch::channel(Vec::new());
        let missed = Arc::new(Notify::new());
        lifecycle.spawn_helper(discovery::follow(service, targets, lookup, found, missed.clone()));
        Self { service, known, missed, calls: Arc::default() }
    }

    pub fn channel(&self) -> Channel {
        let replicas = self.clone();
        Channel::new(move |request| replicas.clone().call(request))
    }

    /// Waits until some replica is ready.
    pub async fn first_ready(&self) {
        let mut known = self.known.clone();
        while !known.borrow_and_update().iter().any(|replica| replica.is_ready()) {
            self.missed.notify_one();
            if known.changed().await.is_err() {
                return;
            }
        }
    }

    async fn call(self, request: Request) -> Result<Response, Status> {
        // Every request is one message, and is kept for the next try.
        let (head, body) = request.into_parts();
        let body = body.collect().await?.to_bytes();
        let safe_to_repeat = is_safe_to_repeat(head.uri.path());

        let mut outcome =
            Err(Reason::Unavailable.because(format!("No {} can be reached. Try again.", self.service.name())));
        for replica in self.in_order_of_preference(&head.headers).into_iter().take(MOST_TRIES) {
            match replica.send(Request::from_parts(head.clone(), Body::new(Full::new(body.clone())))).await {
                Ok(response) => return Ok(response),
                Err(Failure::NotBegun) => {}
                Err(Failure::BrokeOff(status)) if safe_to_repeat => outcome = Err(explained(status)),
                Err(Failure::BrokeOff(status)) => return Err(explained(status)),
            }
        }
        outcome
    }

    /// The ready ones first. The others follow, since one may be back before a check has seen it.
    fn in_order_of_preference(&self, headers: &http::HeaderMap) -> Vec<Arc<Replica>> {
        let (mut ready, unready): (Vec<_>, Vec<_>) =
            self.known.borrow().iter().cloned().partition(|replica| replica.is_ready());
        if ready.is_empty() {
            self.missed.notify_one();
        }
        match headers.get(AFFINITY) {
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

/// A public write that broke off may have happened, and only its client knows whether it may happen twice.
/// Every internal RPC is safe to repeat.
fn is_safe_to_repeat(path: &str) -> bool {
    let method = path.rsplit('/').next().unwrap_or_default();
    super::is_internal(path) || READS.iter().any(|verb| method.starts_with(verb))
}
