//! A player who queues, sometimes twice at once, sometimes leaves, and plays whatever games come of it.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use tokio::time::timeout;
use turnhall_proto::v1::*;

use super::Refusal;
use super::person::Person;
use super::rooms::{per_move, seconds};
use super::seat::play;
use super::table::Table;

/// The server keeps a ticket for an hour, so only the latest are read again at the end.
const MOST_KEPT: usize = 200;

pub async fn run(table: Arc<Table>) -> Result<(), Refusal> {
    let person = Person::sign_in(&table, "player").await?;
    let mut kept = Vec::new();
    while table.is_open() {
        table.think(2).await;
        let ticket_ids = join(&person).await?;
        try_join_all(ticket_ids.iter().map(|ticket_id| use_ticket(&person, ticket_id))).await?;
        kept.extend(ticket_ids);
    }
    for ticket_id in kept.into_iter().rev().take(MOST_KEPT) {
        person.first.call(&GetTicketRequest { ticket_id }).await?;
    }
    Ok(())
}

/// Of two requests that race, the second gets a ticket of its own if the first has been matched already.
async fn join(person: &Person) -> Result<Vec<String>, Refusal> {
    let table = person.table();
    // Few join this pool, so that the bot gets its turn.
    let quiet = JoinQueueRequest {
        game_type: "tic-tac-toe".to_owned(),
        bot_after: seconds(1),
        bot_level: "easy".to_owned(),
        ..Default::default()
    };
    let busy = JoinQueueRequest { game_type: "mnk-7x6-4".to_owned(), time_control: per_move(20), ..Default::default() };
    let request = JoinQueueRequest { rated: true, ..if table.chance(0.1) { quiet } else { busy } };
    let replies = match table.chance(0.15) {
        true => person.race([request.clone(), request]).await.into(),
        false => vec![person.write(request).await],
    };
    let ticket_id = |reply: Result<JoinQueueResponse, Refusal>| Ok(reply?.ticket.unwrap_or_default().id);
    let mut ticket_ids = replies.into_iter().map(ticket_id).collect::<Result<Vec<_>, Refusal>>()?;
    ticket_ids.dedup();
    Ok(ticket_ids)
}

async fn use_ticket(person: &Person, ticket_id: &str) -> Result<(), Refusal> {
    let table = person.table();
    // Leaving early races the pairing.
    let patience = if table.chance(0.2) { table.about(Duration::from_millis(60)) } else { Duration::from_secs(3) };
    let ticket = match timeout(patience, settled(person, ticket_id)).await {
        Ok(ticket) => ticket?,
        Err(_) => {
            let request = LeaveQueueRequest { ticket_id: ticket_id.to_owned(), ..Default::default() };
            person.write(request).await?.ticket.unwrap_or_default()
        }
    };
    if ticket.state() == TicketState::Matched { play(person, &ticket.game_id).await } else { Ok(()) }
}

async fn settled(person: &Person, ticket_id: &str) -> Result<Ticket, Refusal> {
    loop {
        let mut feed = person.first.watch(&WatchTicketRequest { ticket_id: ticket_id.to_owned() }).await;
        while let Some(message) = feed.next().await? {
            if let Some(ticket) = message.ticket.filter(|ticket| ticket.state() != TicketState::Waiting) {
                return Ok(ticket);
            }
        }
    }
}
