//! Stand-ins: bots that fill the empty seats when a ticket has waited long enough.

use std::collections::HashSet;

use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::time::Moment;
use turnhall_store::{Sql, StoreError, sql};

use crate::claim::Match;
use crate::index::Entry;
use crate::pool::Pool;
use crate::ticket::{StandIn, Ticket};
use crate::{Matchmaking, pairing};

const MOST_AT_ONCE: usize = 256;

impl Matchmaking {
    /// The update that gives a waiting ticket its stand-in. The wait counts from when the ticket was made.
    pub fn ask_for_stand_in(ticket: &Ticket, StandIn { after, level, top }: StandIn) -> Sql {
        sql!(
            "UPDATE tickets SET bot_time = $1, bot_level = $2 WHERE id = $3",
            ticket.create_time + after,
            level.unwrap_or_else(|| BotLevel::for_rating(ticket.rating, top)).to_string(),
            &ticket.id
        )
    }

    /// Starts a game for each ticket that has waited long enough, oldest first. Other tickets in its window that accept
    /// bots join that game, or else each would get a game of its own a moment later.
    pub async fn seat_stand_ins(&self) -> Result<(), StoreError> {
        let now = self.context.clock.now();
        let due = "SELECT id, pool, rating, create_time, bot_level FROM tickets \
                   WHERE state = 'waiting' AND bot_time <= $1 AND end_time > $1 LIMIT $2";
        let mut due: Vec<(String, String, i64, i64, String)> =
            self.parts.database.fetch(sql!(due, now, MOST_AT_ONCE)).await?;
        due.sort();
        let (mut matches, mut spoken_for, mut avoidance) = (Vec::new(), HashSet::new(), self.avoidance());
        for (id, pool, rating, create_time, level) in due {
            let Some(pool) = Pool::parse(&pool).filter(|_| !spoken_for.contains(&id)) else { continue };
            let (seeker, window) = (Entry { rating, id }, self.parts.window.after(now.since(Moment(create_time))));
            // One seat goes to a bot, since a round would have filled them all with people if it could.
            let seats = pool.seats(&self.parts.registry);
            let mut willing = if seats > 2 { self.willing(&pool, &seeker, window, now).await? } else { Vec::new() };
            willing.retain(|other| !spoken_for.contains(&other.id));
            let nearest = pairing::choose(&seeker, window, MOST_AT_ONCE, willing);
            let mut tickets = avoidance.choose(&seeker, &nearest, seats.saturating_sub(2)).await?.entries;
            tickets.push(seeker);
            spoken_for.extend(tickets.iter().map(|entry| entry.id.clone()));
            matches.push(Match { bots: vec![level; seats.saturating_sub(tickets.len())], pool, tickets });
        }
        self.claim(&matches).await?;
        // A round puts back the entries of those that were not claimed.
        matches.into_iter().for_each(|Match { pool, tickets, .. }| self.agenda.add_departures(pool, tickets));
        Ok(())
    }

    /// The tickets in the seeker's window that would settle for bots. Rounds keep them few.
    async fn willing(&self, pool: &Pool, seeker: &Entry, window: u32, now: Moment) -> Result<Vec<Entry>, StoreError> {
        let read = "SELECT id, rating FROM tickets WHERE state = 'waiting' AND pool = $1 AND bot_time IS NOT NULL \
                    AND end_time > $2 AND rating BETWEEN $3 AND $4 ORDER BY id LIMIT $5";
        let (lowest, highest) = (seeker.rating - i64::from(window), seeker.rating + i64::from(window));
        let rows = self.parts.database.fetch(sql!(read, pool.to_string(), now, lowest, highest, MOST_AT_ONCE)).await?;
        Ok(rows.into_iter().map(|(id, rating)| Entry { rating, id }).collect())
    }
}
