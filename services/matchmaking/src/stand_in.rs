//! Bots that play for the opponent who never came.

use std::time::Duration;

use prost::Message as _;
use turnhall_domain::bot_level::BotLevel;
use turnhall_proto::v1::Seat;
use turnhall_runtime::ids;
use turnhall_store::outbox::Message;
use turnhall_store::{Sql, StoreError, sql};

use crate::ticket::{self, COLUMNS, Ticket};
use crate::{Matchmaking, convert};

const MOST_AT_ONCE: usize = 256;

/// The bot that a ticket will settle for, and after how long.
#[derive(Clone, Copy)]
pub struct StandIn {
    pub after: Duration,
    pub level: BotLevel,
}

impl Matchmaking {
    /// The update that gives a waiting ticket its stand-in. The wait counts from when the ticket was made.
    pub fn ask_for_stand_in(ticket: &Ticket, StandIn { after, level }: StandIn) -> Sql {
        sql!(
            "UPDATE tickets SET bot_time = $1, bot_level = $2 WHERE id = $3",
            ticket.create_time + after,
            level.name(),
            &ticket.id
        )
    }

    /// Pairs each ticket that has waited long enough with its bot.
    pub async fn seat_stand_ins(&self) -> Result<(), StoreError> {
        let now = self.context.clock.now();
        let due = "SELECT id, player_id, bot_level FROM tickets WHERE state = 'waiting' AND bot_time <= $1 AND end_time > $1 LIMIT $2";
        let mut due: Vec<(String, String, String)> = self.parts.database.fetch(sql!(due, now, MOST_AT_ONCE)).await?;
        if due.is_empty() {
            return Ok(());
        }
        // One order for every replica, so that two cannot deadlock.
        due.sort();
        let mut transaction = self.parts.database.begin().await?;
        let (mut tickets, mut games) = (Vec::new(), Vec::new());
        for (id, player_id, bot) in due {
            let claim = sql!(
                "UPDATE tickets SET state = 'paired', game_id = $1 WHERE id = $2 AND state = 'waiting' RETURNING",
                ids::new_id(),
                id
            );
            let Some(row) = transaction.fetch_optional::<ticket::Row>(claim.then(COLUMNS)).await? else { continue };
            let ticket = Ticket::from_row(row)?;
            let seats = [convert::seat_of(player_id), Seat { bot, ..Default::default() }];
            let game = convert::arranged_game(ticket.game_id.clone(), &ticket.pool, seats);
            games.push(Message { payload: game.encode_to_vec(), id: game.game_id });
            tickets.push(ticket);
        }
        self.pairings.put(&mut transaction, games).await?;
        transaction.commit().await?;
        self.pairings.wake();
        for ticket in &tickets {
            self.agenda.add_departure(ticket);
            self.metrics.wait_for_bot.record(now.since(ticket.create_time));
        }
        Ok(())
    }
}
