//! The sessions that accounts has revoked, and the open streams that must end with them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use tokio::sync::watch;
use tonic::{Request, Status};
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::{ListRevocationsRequest, Revocation};
use turnhall_runtime::rpc::Replies;
use turnhall_runtime::{Context, WhenWoken, error, wire};

const PAUSE: Duration = Duration::from_secs(1);
/// Short, so that a replica of accounts which has frozen delays a revocation little.
const TIMEOUT: Duration = Duration::from_secs(1);
/// Games must go on while accounts is down, so a gateway that cannot reach it becomes ready after this long.
const PATIENCE_AT_START: Duration = Duration::from_secs(5);
const PAUSE_AT_START: Duration = Duration::from_millis(100);
const MOST_PAGES: usize = 1000;
const MOST_REVOKED: usize = if cfg!(test) { 4 } else { 500_000 };

/// Cheap to clone.
#[derive(Clone, Default)]
pub struct Revocations(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    cursor: String,
    revoked: HashSet<Arc<str>>,
    by_forget_time: BTreeSet<(Moment, Arc<str>)>,
    /// The sessions that have a stream open. Dropping a sender tells its streams.
    streaming: HashMap<String, watch::Sender<()>>,
}

/// Tells an open stream when its session is revoked.
#[derive(Clone)]
pub struct Tie(watch::Receiver<()>);

impl Revocations {
    /// Reads the list, and keeps it up to date for as long as the server runs.
    pub async fn follow(&self, context: &Context) {
        let first = async {
            while self.clone().poll(context.clone()).await.is_err() {
                tokio::time::sleep(PAUSE_AT_START).await;
            }
        };
        // A timeout needs no log here, since the next poll fails too and logs why.
        let _ = tokio::time::timeout(PATIENCE_AT_START, first).await;
        let state = (self.clone(), context.clone());
        context.lifecycle.repeat("reading revocations", PAUSE, state, |(list, context)| list.poll(context));
    }

    pub(crate) fn check(&self, session_id: &str) -> Result<(), Status> {
        self.0.lock().check(session_id)
    }

    /// Checks the session and subscribes to its revocation under one lock, so that none can be missed in between.
    pub(crate) fn tie(&self, session_id: &str) -> Result<Tie, Status> {
        let mut state = self.0.lock();
        state.check(session_id)?;
        Ok(Tie(state.streaming.entry(session_id.to_owned()).or_default().subscribe()))
    }

    async fn poll(self, context: Context) -> Result<(), Status> {
        self.0.lock().tidy(context.clock.now());
        for _ in 0..MOST_PAGES {
            let mut request = Request::new(ListRevocationsRequest { cursor: self.0.lock().cursor.clone() });
            request.set_timeout(TIMEOUT);
            let page = context.peers.accounts().list_revocations(request).await?.into_inner();
            self.0.lock().add(page.revocations, page.cursor);
            if !page.more {
                break;
            }
        }
        Ok(())
    }
}

impl State {
    fn check(&self, session_id: &str) -> Result<(), Status> {
        if self.revoked.contains(session_id) { Err(error::session_revoked()) } else { Ok(()) }
    }

    fn add(&mut self, revocations: Vec<Revocation>, cursor: String) {
        self.cursor = cursor;
        for Revocation { session_id, forget_time } in revocations {
            self.streaming.remove(&session_id);
            let session_id = Arc::<str>::from(session_id);
            if self.revoked.insert(session_id.clone()) {
                self.by_forget_time.insert((forget_time.map_or(Moment::NEVER, wire::moment), session_id));
            }
        }
        if self.revoked.len() > MOST_REVOKED {
            tracing::warn!("over {MOST_REVOKED} sessions are revoked; forgetting those whose tokens expire first");
            (MOST_REVOKED..self.revoked.len()).for_each(|_| self.forget_first());
        }
    }

    fn tidy(&mut self, now: Moment) {
        self.streaming.retain(|_, streams| !streams.is_closed());
        while self.by_forget_time.first().is_some_and(|(time, _)| *time <= now) {
            self.forget_first();
        }
    }

    fn forget_first(&mut self) {
        if let Some((_, session_id)) = self.by_forget_time.pop_first() {
            self.revoked.remove(&session_id);
        }
    }
}

impl Tie {
    /// Ends the replies with `SESSION_REVOKED` as soon as the session is revoked, dropping any that are waiting.
    pub fn bind<T: Send + 'static>(mut self, replies: Replies<T>) -> Replies<T> {
        let revoked = WhenWoken::new(async move { while self.0.changed().await.is_ok() {} });
        let mut replies = replies.take_until(revoked);
        Box::pin(stream::poll_fn(move |context| {
            let next = replies.poll_next_unpin(context);
            next.map(|reply| reply.or_else(|| replies.take_result().map(|()| Err(error::session_revoked()))))
        }))
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::{Instant, sleep};
    use turnhall_proto::internal::v1::ListRevocationsResponse;
    use turnhall_runtime::{Clock, Reason};
    use turnhall_testkit::{answering, context, refusal};

    use super::*;

    /// Accounts, listing one revocation a page. It is down while the list is absent.
    type Listed = Arc<Mutex<Option<Vec<Revocation>>>>;

    async fn follow(listed: &Listed, clock: &Clock) -> Revocations {
        let listed = listed.clone();
        let accounts = answering("ListRevocations", move |request: ListRevocationsRequest| {
            let seen = request.cursor.parse().unwrap_or(0);
            let page = listed.lock().as_ref().map(|all| ListRevocationsResponse {
                revocations: all.get(seen).cloned().into_iter().collect(),
                cursor: all.len().min(seen + 1).to_string(),
                more: seen + 1 < all.len(),
            });
            std::future::ready(page.ok_or_else(|| Status::unavailable("down")))
        });
        let revocations = Revocations::default();
        revocations.follow(&context(clock, accounts)).await;
        revocations
    }

    fn revoke(listed: &Listed, session_id: &str, forget_time: Moment) {
        let revocation = Revocation { session_id: session_id.into(), forget_time: Some(wire::timestamp(forget_time)) };
        listed.lock().get_or_insert_default().push(revocation);
    }

    #[tokio::test(start_paused = true)]
    async fn every_page_is_read_at_the_start_and_kept_within_bounds_until_its_time() {
        let (listed, clock) = (Listed::default(), Clock::manual());
        for minutes in [5, 1, 2, 3, 4] {
            revoke(&listed, &minutes.to_string(), clock.now() + Duration::from_secs(60 * minutes));
        }
        let revocations = follow(&listed, &clock).await;
        let refused = || (1..=5).filter(|id| revocations.check(&id.to_string()).is_err()).collect::<Vec<_>>();
        assert_eq!(refused(), [2, 3, 4, 5]);
        clock.advance(Duration::from_secs(180));
        sleep(2 * PAUSE).await;
        assert_eq!(refused(), [4, 5]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_gateway_starts_without_accounts_and_later_ends_only_the_revoked_streams() {
        let (listed, clock, start) = (Listed::default(), Clock::manual(), Instant::now());
        let revocations = follow(&listed, &clock).await;
        assert_eq!(start.elapsed(), PATIENCE_AT_START);
        let open = |session_id| revocations.tie(session_id).unwrap().bind::<()>(stream::pending().boxed());
        let (mut revoked, other) = (open("revoked"), open("other"));
        // Its tokens have all expired, which a stream outlives.
        revoke(&listed, "revoked", clock.now());
        assert_eq!(refusal(revoked.next().await.unwrap()), Reason::SessionRevoked);
        assert!(revoked.next().await.is_none());
        assert_eq!(revocations.0.lock().streaming.len(), 1);
        drop(other);
        sleep(2 * PAUSE).await;
        assert!(revocations.0.lock().streaming.is_empty());
    }
}
