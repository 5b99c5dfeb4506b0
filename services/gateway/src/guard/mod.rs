//! Decides whether a call may go ahead, whichever transport it came by.

mod caps;
mod revocations;

use std::sync::Arc;

use futures_util::StreamExt;
use tonic::Status;
use turnhall_runtime::auth::Identity;
use turnhall_runtime::rpc::Replies;
use turnhall_runtime::{Clock, Reason};

pub use self::caps::{Cap, Held};
pub use self::revocations::Revocations;
use self::revocations::Tie;
use crate::api::Rpc;
use crate::holder::Holder;
use crate::rates::{Counters, Rule};
use crate::settings::{Most, Settings};

const MIB: usize = 1024 * 1024;
const MOST_BYTES: Most = Most::new(512 * MIB, 64 * MIB);
const MOST_ARRIVING: Most = Most::new(50_000, 5000);

pub struct Guard {
    pub counters: Arc<Counters>,
    pub connections: Arc<Cap>,
    pub streams: Arc<Cap>,
    pub arriving: Arc<Cap>,
    pub request_bytes: Arc<Cap>,
    pub reply_bytes: Arc<Cap>,
    pub socket_bytes: Arc<Cap>,
    revocations: Revocations,
}

/// What an open stream holds.
pub struct Lease {
    held: Held,
    tie: Option<Tie>,
}

impl Guard {
    /// `shared` says whether the counters will be reconciled with other replicas'.
    pub fn new(settings: &Settings, clock: Clock, revocations: Revocations, shared: bool) -> Self {
        // With limits off, every player may have the same address, as in a load test.
        let lift = |most| if settings.rate_limits.is_off() { Most { per_address: usize::MAX, ..most } } else { most };
        Self {
            counters: Arc::new(Counters::new(settings.rate_limits.clone(), clock, shared)),
            connections: Cap::new("connections", lift(settings.connections)),
            streams: Cap::new("open streams", lift(settings.streams)),
            arriving: Cap::new("requests that are still arriving", lift(MOST_ARRIVING)),
            request_bytes: Cap::new("bytes of large requests", lift(MOST_BYTES)),
            reply_bytes: Cap::new("bytes of large replies that have not been read", lift(MOST_BYTES)),
            socket_bytes: Cap::new("bytes of large WebSocket messages", lift(MOST_BYTES)),
            revocations,
        }
    }

    /// Counts an HTTP request or a WebSocket frame, before any work is done for it.
    pub fn admit(&self, address: &Holder) -> Result<(), Status> {
        self.counters.take(&[(Rule::Address, address.clone())])
    }

    pub fn check_session(&self, identity: &Identity) -> Result<(), Status> {
        self.revocations.check(&identity.session_id)
    }

    /// Checks the session and the rate limits of a call whose token has been verified. A stream gets a lease.
    pub fn judge(&self, rpc: &Rpc, address: &Holder, identity: Option<&Identity>) -> Result<Option<Lease>, Status> {
        identity.map(|identity| self.check_session(identity)).transpose()?;
        let player = identity.map(|identity| Holder::Player(identity.player_id.as_str().into()));
        let mut keys: Vec<_> = player.iter().map(|player| (Rule::Player, player.clone())).collect();
        keys.extend(rpc.class().iter().flat_map(|class| class.counters(address, player.as_ref())));
        self.counters.take(&keys)?;
        if !rpc.streams() {
            return Ok(None);
        }
        let held = self.streams.take(player.into_iter().chain([address.clone()]))?;
        let tie = identity.map(|identity| self.revocations.tie(&identity.session_id)).transpose()?;
        Ok(Some(Lease { held, tie }))
    }

    /// Runs a call that may be a guess at the admin key. After too many wrong keys from an address, its calls are
    /// refused without checking the key, so that guessing gains nothing.
    pub async fn limit_guesses<T>(
        &self,
        address: &Holder,
        call: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Status> {
        let keys = [(Rule::BadAdminKey, address.clone())];
        self.counters.check(&keys)?;
        let outcome = call.await;
        if outcome.as_ref().is_err_and(|refusal| Reason::of(refusal) == Some(Reason::AdminKeyRequired)) {
            self.counters.count(&keys);
        }
        outcome
    }

    /// Counts a refusal against the address if it was for a bad token, and returns what the client is told.
    ///
    /// Good tokens from the same address go on working, and an expired or revoked one is no fault of the client's.
    pub fn note_refusal(&self, address: &Holder, refusal: Status) -> Status {
        match Reason::of(&refusal) {
            Some(Reason::TokenInvalid) => {
                self.counters.take(&[(Rule::BadToken, address.clone())]).err().unwrap_or(refusal)
            }
            _ => refusal,
        }
    }
}

impl Lease {
    /// Makes the replies hold this lease, and end if their session is revoked.
    pub fn bind<T: Send + 'static>(self, replies: Replies<T>) -> Replies<T> {
        let Self { held, tie } = self;
        let replies = replies
            .inspect(move |_| {
                let _held = &held;
            })
            .boxed();
        match tie {
            Some(tie) => tie.bind(replies),
            None => replies,
        }
    }
}
