//! Serves pools, a round at a time: oldest ticket first, each looking up its neighbours in the index.
//!
//! After a round, no rating window has enough tickets to fill a game, so few are left waiting. A round's cost is
//! therefore proportional to the matches that it makes, at O(log n) each.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use turnhall_domain::registry::Registry;
use turnhall_runtime::telemetry::FailureLog;
use turnhall_runtime::{Clock, Restrictions};
use turnhall_store::{Database, StoreError, sql};

use crate::agenda::{Agenda, Work};
use crate::avoidance::{Avoidance, Choice};
use crate::claim::{Claims, Match};
use crate::index::{Entry, MemoryIndex, PoolIndex};
use crate::pairing::{self, Window};
use crate::pool::Pool;
use crate::ticket::{COLUMNS, Ticket};

const PAGE: usize = 256;
/// How many neighbours a ticket looks at, at most, for some that it may meet.
const MOST_CANDIDATES: usize = 512;
/// A round mostly waits for the stores, so several run at once.
const CONCURRENT_ROUNDS: usize = 4;
/// A pool of slow games gets a round only once in this many reviews.
const SLOW_TURNS: usize = 120;
const TAKEN_POOL_PAUSE: Duration = Duration::from_millis(20);

pub struct Matchmaker {
    pub database: Database,
    pub clock: Clock,
    pub registry: Registry,
    pub window: Window,
    pub restrictions: Arc<Restrictions>,
    pub index: Box<dyn PoolIndex>,
    pub agenda: Arc<Agenda>,
    pub claims: Arc<Claims>,
    /// How many reviews there have been.
    pub reviews: AtomicUsize,
}

impl Matchmaker {
    pub async fn serve_agenda(self: Arc<Self>) {
        let (mut database, mut index) = (FailureLog::new("pairing"), FailureLog::new("the pools' index"));
        loop {
            self.agenda.changed().await;
            let (rounds, removals): (Vec<_>, Vec<_>) =
                self.agenda.take().into_iter().partition(|(_, work)| work.needs_round);
            let served = stream::iter(rounds).map(|(pool, work)| self.serve_on_any_index(pool, work));
            let mut taken = Vec::new();
            for (pool, shared, own) in served.buffer_unordered(CONCURRENT_ROUNDS).collect::<Vec<_>>().await {
                if index.note(shared) == Some(false) {
                    taken.push(pool);
                }
                if let Some(outcome) = own {
                    database.note(outcome);
                }
            }
            // A later round removes any entry that is left behind, so a failure here costs little.
            let removed = join_all(removals.iter().map(|(pool, work)| self.index.remove(pool, &work.departures))).await;
            removed.into_iter().for_each(|outcome| _ = index.note(outcome));
            if !taken.is_empty() {
                // Another matchmaker has these pools, but its round may have missed the newest tickets, so try again.
                tokio::time::sleep(TAKEN_POOL_PAUSE).await;
                self.agenda.add(taken);
            }
        }
    }

    /// Puts the pools that could have a pair on the agenda, since windows widen with no new arrival. Any client can
    /// make a new pool, so one with a single ticket must cost no round.
    pub async fn review(&self) -> Result<(), StoreError> {
        let crowded = sql!("SELECT pool FROM tickets WHERE state = 'waiting' GROUP BY pool HAVING COUNT(*) > 1");
        let pools: Vec<(String,)> = self.database.fetch(crowded).await?;
        // Slow tickets wait for days, so their pools take turns.
        let turn = self.reviews.fetch_add(1, Relaxed);
        let is_due =
            |(index, pool): &(usize, Pool)| pool.patience().is_none() || index % SLOW_TURNS == turn % SLOW_TURNS;
        let pools = pools.iter().filter_map(|(pool,)| Pool::parse(pool)).enumerate();
        self.agenda.add(pools.filter(is_due).map(|(_, pool)| pool));
        Ok(())
    }

    /// Serves a pool with the shared index or, if that fails, with a temporary one. Returns the pool and both outcomes.
    async fn serve_on_any_index(
        &self,
        pool: Pool,
        work: Work,
    ) -> (Pool, Result<bool, StoreError>, Option<Result<(), StoreError>>) {
        let shared = self.serve(&pool, &work.departures).await;
        let own = match shared {
            Ok(_) => None,
            Err(_) => Some(self.round(&MemoryIndex::default(), &pool, String::new()).await),
        };
        (pool, shared, own)
    }

    /// Returns false if another matchmaker has the pool.
    pub async fn serve(&self, pool: &Pool, departures: &[Entry]) -> Result<bool, StoreError> {
        self.index.remove(pool, departures).await?;
        let Some(newest) = self.index.take(pool).await? else { return Ok(false) };
        let outcome = self.round(&*self.index, pool, newest).await;
        self.index.release(pool).await?;
        outcome.map(|()| true)
    }

    async fn round(&self, index: &dyn PoolIndex, pool: &Pool, newest_indexed: String) -> Result<(), StoreError> {
        // New tickets are indexed before any are paired, since the newest may be the best opponent for the oldest.
        // This also refills an index that has been wiped.
        let (mut cursor, mut avoidance) = (Some(newest_indexed), Avoidance::new(&self.database, &self.restrictions));
        while let Some(after) = cursor {
            let tickets;
            (tickets, cursor) = self.index_page(index, pool, &after).await?;
            avoidance.note(&tickets).await;
        }

        let mut cursor = Some(String::new());
        while let Some(after) = cursor {
            let tickets;
            // Each page is indexed again, in case a ticket committed late or its last pairing failed.
            (tickets, cursor) = self.index_page(index, pool, &after).await?;
            avoidance.note(&tickets).await;
            let matches = self.find_matches(index, pool, &tickets, &mut avoidance).await?;
            if self.claims.claim(&matches).await? < matches.len() {
                self.agenda.add([pool.clone()]);
            }
        }
        Ok(())
    }

    /// Reads and indexes the next waiting tickets by age. Returns them, and the cursor if more may follow.
    async fn index_page(
        &self,
        index: &dyn PoolIndex,
        pool: &Pool,
        after: &str,
    ) -> Result<(Vec<Ticket>, Option<String>), StoreError> {
        let read = sql!("SELECT")
            .then(COLUMNS)
            .then("FROM tickets WHERE state = 'waiting' AND pool =")
            .value(pool.to_string());
        let read = read.then("AND id >").value(after).then("AND end_time >").value(self.clock.now());
        let rows = self.database.fetch(read.then("ORDER BY id LIMIT").value(PAGE)).await?;
        let tickets = rows.into_iter().map(Ticket::from_row).collect::<Result<Vec<_>, _>>()?;
        index.add(pool, &tickets.iter().map(Ticket::entry).collect::<Vec<_>>()).await?;
        let cursor = tickets.last().filter(|_| tickets.len() == PAGE).map(|last| last.id.clone());
        Ok((tickets, cursor))
    }

    async fn find_matches(
        &self,
        index: &dyn PoolIndex,
        pool: &Pool,
        tickets: &[Ticket],
        avoidance: &mut Avoidance<'_>,
    ) -> Result<Vec<Match>, StoreError> {
        let (now, others) = (self.clock.now(), pool.seats(&self.registry).saturating_sub(1));
        let (mut matches, mut spoken_for) = (Vec::new(), HashSet::new());
        // A ticket that can meet only a last opponent goes to the back, since that opponent may have someone else.
        let mut seekers = VecDeque::from_iter(tickets.iter().map(|ticket| (ticket, true)));
        while let Some((ticket, is_first_try)) = seekers.pop_front() {
            if spoken_for.contains(&ticket.id) {
                continue;
            }
            let (seeker, window) = (ticket.entry(), self.window.after(now.since(ticket.create_time)));
            let mut asked = others;
            let Choice { entries: mut tickets, is_best } = loop {
                let nearest =
                    pairing::choose(&seeker, window, asked, index.neighbours(pool, &seeker, window, asked).await?);
                let chosen = avoidance.choose(&seeker, &nearest, others).await?;
                if chosen.is_best || nearest.len() < asked || asked >= MOST_CANDIDATES {
                    break chosen;
                }
                asked = (asked * 8).min(MOST_CANDIDATES);
            };
            if tickets.len() == others && is_first_try && !is_best {
                seekers.push_back((ticket, false));
            } else if tickets.len() == others {
                spoken_for.extend(tickets.iter().map(|other| other.id.clone()));
                tickets.push(seeker);
                index.remove(pool, &tickets).await?;
                matches.push(Match { pool: pool.clone(), tickets, bots: Vec::new() });
            }
        }
        Ok(matches)
    }
}
