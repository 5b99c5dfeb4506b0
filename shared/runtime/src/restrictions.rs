//! A cache of players' blocks and mutes, for the services other than accounts.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use parking_lot::Mutex;
use quick_cache::sync::Cache;
use tokio::time::error::Elapsed;
use tokio::time::{Instant, timeout};
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::{GetRestrictionsRequest, PlayerRestrictions};
use turnhall_proto::v1::Sanction;

use crate::rpc::Peers;
use crate::wire;

/// Counted in players, with extra weight for their blocks.
const CAPACITY: usize = 100_000;
const PLAYERS_IN_A_CALL: usize = 100;
/// How long a change can go unheeded if its announcement is lost.
const LIFETIME: Duration = Duration::from_secs(30);
/// How long to wait for accounts before using what was last known. After a failure, it is not asked again for this
/// long.
const TIMEOUT: Duration = Duration::from_secs(2);

type Known = (Arc<PlayerRestrictions>, Instant);

pub struct Restrictions {
    peers: Peers,
    known: Cache<String, Known, ByBlocks>,
    changes: AtomicU64,
    retry_time: Mutex<Instant>,
}

/// Some players' blocks and mutes, as of one moment.
#[derive(Default)]
pub struct Restricted(HashMap<String, Arc<PlayerRestrictions>>);

#[derive(Clone)]
struct ByBlocks;

impl quick_cache::Weighter<String, Known> for ByBlocks {
    fn weight(&self, _: &String, (restrictions, _): &Known) -> u64 {
        1 + restrictions.blocked_ids.len() as u64 / 4
    }
}

impl Restrictions {
    pub fn new(peers: Peers) -> Arc<Self> {
        let known = Cache::with_weighter(CAPACITY, CAPACITY as u64, ByBlocks);
        Arc::new(Self { peers, known, changes: AtomicU64::new(0), retry_time: Instant::now().into() })
    }

    /// Takes accounts' announcement of a change.
    pub fn forget(&self, player_id: &[u8]) {
        self.changes.fetch_add(1, SeqCst);
        self.known.remove(&*String::from_utf8_lossy(player_id));
    }

    pub async fn of(&self, player_ids: Vec<&str>) -> Restricted {
        let (mut found, mut missing) = (HashMap::new(), Vec::new());
        for id in player_ids {
            let known = self.known.get(id);
            missing.extend(known.as_ref().is_none_or(|(_, asked)| asked.elapsed() >= LIFETIME).then(|| id.to_owned()));
            found.extend(known.map(|(restrictions, _)| (id.to_owned(), restrictions)));
        }
        missing.sort();
        missing.dedup();
        for ids in missing.chunks(PLAYERS_IN_A_CALL) {
            let (asked, changes) = (Instant::now(), self.changes.load(SeqCst));
            let Some(mut answers) = Box::pin(self.ask(ids.to_vec())).await else { break };
            for id in ids {
                let restrictions = Arc::new(answers.remove(id).unwrap_or_default());
                self.known.insert(id.clone(), (restrictions.clone(), asked));
                // The answer may be from before a change that has just been announced.
                if self.changes.load(SeqCst) != changes {
                    self.known.remove(id);
                }
                found.insert(id.clone(), restrictions);
            }
        }
        Restricted(found)
    }

    async fn ask(&self, player_ids: Vec<String>) -> Option<HashMap<String, PlayerRestrictions>> {
        if Instant::now() < *self.retry_time.lock() {
            return None;
        }
        ask(&self.peers, player_ids).await.inspect_err(|_| *self.retry_time.lock() = Instant::now() + TIMEOUT).ok()?
    }
}

async fn ask(peers: &Peers, player_ids: Vec<String>) -> Result<Option<HashMap<String, PlayerRestrictions>>, Elapsed> {
    let reply = timeout(TIMEOUT, peers.accounts().get_restrictions(GetRestrictionsRequest { player_ids })).await?;
    Ok(reply.ok().map(|reply| reply.into_inner().restrictions))
}

impl Restricted {
    /// Reads without a cache, for a service that seldom asks. Nobody is restricted if accounts does not answer.
    pub async fn read(peers: &Peers, player_id: &str) -> Self {
        let answers = ask(peers, vec![player_id.to_owned()]).await.ok().flatten().unwrap_or_default();
        Self(answers.into_iter().map(|(id, restrictions)| (id, Arc::new(restrictions))).collect())
    }

    pub fn blocks(&self, blocker: &str, other: &str) -> bool {
        self.0.get(blocker).is_some_and(|it| it.blocked_ids.binary_search_by(|id| id.as_str().cmp(other)).is_ok())
    }

    /// Those of the players who have blocked `other`.
    pub fn blockers_of(&self, other: &str) -> Vec<String> {
        self.0.keys().filter(|blocker| self.blocks(blocker, other)).cloned().collect()
    }

    pub fn mute(&self, player_id: &str, now: Moment) -> Option<&Sanction> {
        self.0.get(player_id)?.mute.as_ref().filter(|mute| mute.end_time.is_none_or(|end| wire::moment(end) > now))
    }
}
