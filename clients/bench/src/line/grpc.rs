use std::time::Duration;

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use turnhall_sdk::Client;
use turnhall_sdk::v1::watch_game_response::Update;
use turnhall_sdk::v1::*;

use super::{Feed, Line, Seen};
use crate::Result;

pub async fn connect(server: &str) -> Result<Client> {
    Ok(Client::connect(server).await?.with_retry_limit(Duration::ZERO))
}

#[async_trait]
impl Line for Client {
    async fn sign_in_as_guest(&self) -> Result<()> {
        Ok(Client::sign_in_as_guest(self).await.map(drop)?)
    }

    async fn create_game(&self, game_type: &str, bot: Option<&str>) -> Result<String> {
        let seats = vec![
            SeatRequest { player_id: "me".into(), ..Default::default() },
            SeatRequest { bot: bot.unwrap_or_default().into(), ..Default::default() },
        ];
        let created = self.call(CreateGameRequest { game_type: game_type.into(), seats, ..Default::default() }).await?;
        Ok(created.game.unwrap_or_default().id)
    }

    async fn join_game(&self, id: &str) -> Result<()> {
        Ok(self.call(JoinGameRequest { game_id: id.into(), ..Default::default() }).await.map(drop)?)
    }

    async fn watch_game(&self, id: &str) -> Result<Feed> {
        let updates = stream::try_unfold(Client::watch_game(self, id).await?, async |mut watch| {
            while let Some(message) = watch.message().await? {
                if let Some(seen) = message.update.and_then(seen) {
                    return Ok(Some((seen, watch)));
                }
            }
            Ok(None)
        });
        Ok(updates.boxed())
    }

    async fn make_move(&self, id: &str, number: usize, text: &str) -> Result<()> {
        Ok(self.play_move(id, number as i32, text).await.map(drop)?)
    }

    async fn resign(&self, id: &str) -> Result<()> {
        Ok(self.call(ResignRequest { game_id: id.into(), ..Default::default() }).await.map(drop)?)
    }

    async fn moves_of(&self, id: &str) -> Result<Vec<String>> {
        Ok(self.call(GetGameRequest { game_id: id.into(), ..Default::default() }).await?.game.unwrap_or_default().moves)
    }

    async fn join_queue(&self, game_type: &str) -> Result<String> {
        let joined = self.call(JoinQueueRequest { game_type: game_type.into(), ..Default::default() }).await?;
        Ok(joined.ticket.unwrap_or_default().id)
    }

    async fn await_match(&self, ticket_id: &str) -> Result<String> {
        let (mut changes, mut game_id) = (self.watch_ticket(ticket_id).await?, String::new());
        while let Some(change) = changes.message().await? {
            game_id = change.ticket.unwrap_or_default().game_id;
        }
        Ok(game_id)
    }

    async fn leave_queue(&self, ticket_id: &str) -> Result<()> {
        Ok(self.call(LeaveQueueRequest { ticket_id: ticket_id.into(), ..Default::default() }).await.map(drop)?)
    }
}

fn seen(update: Update) -> Option<Seen> {
    match update {
        Update::Game(game) => {
            Some(Seen { sequence: game.sequence, moves: game.moves.len(), text: None, is_over: game.result.is_some() })
        }
        Update::Event(event) => Some(Seen {
            sequence: event.sequence,
            moves: event.move_count as usize,
            is_over: event.result.is_some(),
            text: if let Some(game_event::Kind::Move(played)) = event.kind { Some(played.r#move) } else { None },
        }),
        _ => None,
    }
}
