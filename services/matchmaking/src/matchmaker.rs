//! Serves pools, a round at a time: oldest ticket first, each looking up its neighbours in the index.
//!
//! The tickets left by a round are all more than a window apart, so there are few. A round's cost therefore follows
//! the pairings that it makes, and each of those is O(log n).

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use turnhall_runtime::telemetry::FailureLog;
use turnhall_store::{StoreError, sql};

use crate::index::{Entry, MemoryIndex, PoolIndex};
use crate::pool::Pool;
use crate::ticket::{COLUMNS, Ticket};
use crate::{Matchmaking, pairing};

const PAGE: usize = 256;
const TAKEN_POOL_PAUSE: Duration = Duration::from_millis(20);

/// The pools that need a round, each with the tickets that have left it since the last.
#[derive(Default)]
pub struct Agenda {
    pools: Mutex<HashMap<Pool, Vec<Entry>>>,
    wake: Notify,
}

impl Agenda {
    pub fn add(&self, pools: impl IntoIterator<Item = Pool>) {
        for pool in pools {
            self.pools.lock().entry(pool).or_default();
            self.wake.notify_one();
        }
    }

    pub fn take(&self) -> HashMap<Pool, Vec<Entry>> {
        std::mem::take(&mut self.pools.lock())
    }

    pub fn add_departure(&self, ticket: &Ticket) {
        self.pools.lock().entry(ticket.pool.clone()).or_default().push(ticket.entry());
        self.wake.notify_one();
    }
}

impl Matchmaking {
    pub async fn serve_agenda(self: Arc<Self>) {
        let (mut database, mut index) = (FailureLog::new("pairing"), FailureLog::new("the pools' index"));
        loop {
            self.agenda.wake.notified().await;
            let pools = self.agenda.take();
            let mut taken = Vec::new();
            for (pool, departures) in pools {
                match index.note(self.serve(&pool, &departures).await) {
                    Some(true) => {}
                    Some(false) => taken.push(pool),
                    // The shared index is failing, so this round builds its own in memory.
                    None => _ = database.note(self.round(&MemoryIndex::default(), &pool, String::new()).await),
                }
            }
            if !taken.is_empty() {
                // Another matchmaker has these pools, but its round may have missed the newest tickets, so try again.
                tokio::time::sleep(TAKEN_POOL_PAUSE).await;
                self.agenda.add(taken);
            }
        }
    }

    /// Expires tickets, and puts every pool with a ticket on the agenda, since windows widen with no new arrival.
    pub async fn review(self: Arc<Self>) -> Result<(), StoreError> {
        self.expire(sql!("1 = 1")).await?;
        self.seat_stand_ins().await?;
        let pools: Vec<(String,)> =
            self.parts.database.fetch(sql!("SELECT DISTINCT pool FROM tickets WHERE state = 'waiting'")).await?;
        self.agenda.add(pools.iter().filter_map(|(pool,)| Pool::parse(pool)));
        Ok(())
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
        let mut cursor = Some(newest_indexed);
        while let Some(after) = cursor {
            (_, cursor) = self.index_page(index, pool, &after).await?;
        }

        let mut cursor = Some(String::new());
        while let Some(after) = cursor {
            let tickets;
            // Each page is indexed again, in case a ticket committed late or its last pairing failed.
            (tickets, cursor) = self.index_page(index, pool, &after).await?;
            let pairs = self.pair(index, pool, &tickets).await?;
            if self.claim(pool, &pairs).await? < pairs.len() {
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
        let read = read.then("AND id >").value(after).then("AND end_time >").value(self.context.clock.now());
        let rows = self.parts.database.fetch(read.then("ORDER BY id LIMIT").value(PAGE)).await?;
        let tickets = rows.into_iter().map(Ticket::from_row).collect::<Result<Vec<_>, _>>()?;
        index.add(pool, &tickets.iter().map(Ticket::entry).collect::<Vec<_>>()).await?;
        let cursor = tickets.last().filter(|_| tickets.len() == PAGE).map(|last| last.id.clone());
        Ok((tickets, cursor))
    }

    async fn pair(
        &self,
        index: &dyn PoolIndex,
        pool: &Pool,
        tickets: &[Ticket],
    ) -> Result<Vec<[Entry; 2]>, StoreError> {
        let now = self.context.clock.now();
        let (mut pairs, mut spoken_for) = (Vec::new(), HashSet::new());
        for ticket in tickets {
            if spoken_for.contains(&ticket.id) {
                continue;
            }
            let (seeker, window) = (ticket.entry(), self.parts.window.after(now.since(ticket.create_time)));
            if let Some(other) = pairing::choose(&seeker, window, index.neighbours(pool, &seeker, window).await?) {
                spoken_for.insert(other.id.clone());
                let pair = [seeker, other];
                index.remove(pool, &pair).await?;
                pairs.push(pair);
            }
        }
        Ok(pairs)
    }
}
