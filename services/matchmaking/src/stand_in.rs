//! Stand-ins: bots that fill the empty seats when a ticket has waited long enough.

use std::collections::HashSet;
use std::sync::Arc;

use turnhall_domain::registry::Registry;
use turnhall_domain::time::Moment;
use turnhall_runtime::{Clock, Restrictions};
use turnhall_store::{Database, StoreError, sql};

use crate::agenda::Agenda;
use crate::avoidance::Avoidance;
use crate::claim::{Claims, Match};
use crate::index::Entry;
use crate::pairing::{self, Window};
use crate::pool::Pool;

const MOST_AT_ONCE: usize = 256;

pub struct StandIns {
    pub database: Database,
    pub clock: Clock,
    pub registry: Registry,
    pub window: Window,
    pub restrictions: Arc<Restrictions>,
    pub agenda: Arc<Agenda>,
    pub claims: Arc<Claims>,
}

impl StandIns {
    /// Starts a game for each ticket that has waited long enough, oldest first. Other tickets in its window that accept
    /// bots join that game, or else each would get a game of its own a moment later.
    pub async fn seat(&self) -> Result<(), StoreError> {
        let now = self.clock.now();
        let due = "SELECT id, pool, rating, create_time, bot_level FROM tickets \
                   WHERE state = 'waiting' AND bot_time <= $1 AND end_time > $1 LIMIT $2";
        let mut due: Vec<(String, String, i64, i64, String)> =
            self.database.fetch(sql!(due, now, MOST_AT_ONCE)).await?;
        due.sort();
        let (mut matches, mut spoken_for) = (Vec::new(), HashSet::new());
        let mut avoidance = Avoidance::new(&self.database, &self.restrictions);
        for (id, pool, rating, create_time, level) in due {
            let Some(pool) = Pool::parse(&pool).filter(|_| !spoken_for.contains(&id)) else { continue };
            let (seeker, window) = (Entry { rating, id }, self.window.after(now.since(Moment(create_time))));
            // One seat goes to a bot, since a round would have filled them all with people if it could.
            let seats = pool.seats(&self.registry);
            let mut willing = if seats > 2 { self.willing(&pool, &seeker, window, now).await? } else { Vec::new() };
            willing.retain(|other| !spoken_for.contains(&other.id));
            let nearest = pairing::choose(&seeker, window, MOST_AT_ONCE, willing);
            let mut tickets = avoidance.choose(&seeker, &nearest, seats.saturating_sub(2)).await?.entries;
            tickets.push(seeker);
            spoken_for.extend(tickets.iter().map(|entry| entry.id.clone()));
            matches.push(Match { bots: vec![level; seats.saturating_sub(tickets.len())], pool, tickets });
        }
        self.claims.claim(&matches).await?;
        // A round puts back the entries of those that were not claimed.
        matches.into_iter().for_each(|Match { pool, tickets, .. }| self.agenda.add_departures(pool, tickets));
        Ok(())
    }

    /// The tickets in the seeker's window that would settle for bots. Rounds keep them few.
    async fn willing(&self, pool: &Pool, seeker: &Entry, window: u32, now: Moment) -> Result<Vec<Entry>, StoreError> {
        let read = "SELECT id, rating FROM tickets WHERE state = 'waiting' AND pool = $1 AND bot_time IS NOT NULL \
                    AND end_time > $2 AND rating BETWEEN $3 AND $4 ORDER BY id LIMIT $5";
        let (lowest, highest) = (seeker.rating - i64::from(window), seeker.rating + i64::from(window));
        let rows = self.database.fetch(sql!(read, pool.to_string(), now, lowest, highest, MOST_AT_ONCE)).await?;
        Ok(rows.into_iter().map(|(id, rating)| Entry { rating, id }).collect())
    }
}
