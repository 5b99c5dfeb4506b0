use tonic::Code;

use crate::{Client, Error, Result, v1};

impl Client {
    /// Joins a queue, waits for an opponent, and returns the game.
    ///
    /// Fails with `TICKET_CANCELLED` if the player leaves the queue, or `TICKET_EXPIRED` if they were cut off too long.
    /// Dropping the future leaves the ticket waiting until it expires. To be able to leave at once, call JoinQueue and
    /// [`watch_ticket`](Self::watch_ticket) yourself.
    pub async fn quick_match(&self, pool: v1::JoinQueueRequest) -> Result<v1::Game> {
        let mut ticket = self.call(pool).await?.ticket.unwrap_or_default();
        let mut changes = self.watch_ticket(&ticket.id).await?;
        while let Some(change) = changes.message().await? {
            ticket = change.ticket.unwrap_or_default();
        }
        match ticket.state() {
            v1::TicketState::Matched => {
                let request = v1::GetGameRequest { game_id: ticket.game_id, ..Default::default() };
                Ok(self.call(request).await?.game.unwrap_or_default())
            }
            v1::TicketState::Cancelled => {
                Err(Error::new(Code::Aborted, "TICKET_CANCELLED", "The player left the queue."))
            }
            _ => Err(Error::new(Code::Aborted, "TICKET_EXPIRED", "The ticket expired. Join the queue again.")),
        }
    }
}
