//! Waiting for a quick match.

use std::time::Instant;

use futures_util::{FutureExt, StreamExt, TryFutureExt};
use turnhall_domain::registry::Registry;
use turnhall_sdk::v1::{self, TicketState};

use super::connection::Connection;
use super::console::Console;
use super::narration;
use crate::command::Command;
use crate::error::{Result, refused};
use crate::options::GameLink;
use crate::time;

/// `None` if the person left the queue.
pub async fn wait(
    pool: &v1::JoinQueueRequest,
    connection: &Connection,
    registry: &Registry,
    console: &mut Console<'_>,
) -> Result<Option<GameLink>> {
    let join = || connection.client.call(pool.clone()).map_ok(|reply| reply.ticket.unwrap_or_default());
    let watch = |id: String| async move { connection.patient.watch_ticket(&id).await }.boxed().try_flatten_stream();
    let (began, mut ticket) = (Instant::now(), join().await?);
    let terms = narration::terms(registry, &ticket.game_type, ticket.time_control, ticket.rated);
    console.screen.line(format_args!("Looking for an opponent: {terms}. \"quit\" stops."))?;
    if pool.bot_after.is_some() {
        let wait = humantime::format_duration(time::from_wire(pool.bot_after));
        console.screen.line(format_args!("If nobody comes in {wait}, a bot plays you, unrated."))?;
    }
    let (mut changes, mut told) = (watch(ticket.id.clone()), String::new());
    loop {
        match ticket.state() {
            TicketState::Matched => return Ok(Some(GameLink { id: ticket.game_id, code: String::new() })),
            TicketState::Cancelled => return Ok(console.screen.line("You left the queue.").map(|()| None)?),
            TicketState::Waiting if is_leaving(console)? => {
                // The pairing may have come first, and then the game is on.
                let request = v1::LeaveQueueRequest { ticket_id: ticket.id, ..Default::default() };
                ticket = connection.client.call(request).await?.ticket.unwrap_or_default();
                continue;
            }
            TicketState::Waiting => {}
            // An outage outlasted the ticket.
            TicketState::Expired | TicketState::Unspecified => {
                ticket = join().await?;
                changes = watch(ticket.id.clone());
            }
        }
        let (lowest, highest) = (
            ticket.rating.saturating_sub(ticket.rating_window).max(0),
            ticket.rating.saturating_add(ticket.rating_window),
        );
        let window = format!("for a player rated {lowest} to {highest}");
        console.show(vec![format!("Waiting {} {window}", time::face(began.elapsed()))], "")?;
        if !console.is_live && window != told {
            console.screen.line(format_args!("Waiting {window}."))?;
            told = window;
        }
        tokio::select! {
            heard = console.listen() => heard?,
            change = changes.next() => match change {
                Some(Ok(change)) => ticket = change.ticket.unwrap_or_default(),
                Some(Err(error)) if error.reason() != "TICKET_NOT_FOUND" => return Err(error.into()),
                Some(Err(_)) => ticket.set_state(TicketState::Expired),
                None => return Err(refused("the server dropped the search; try again")),
            },
        }
    }
}

/// A script's lines are kept for its game. A person's are answered now.
fn is_leaving(console: &mut Console) -> Result<bool> {
    while let Some(command) = console.typed.front() {
        match command {
            Ok(Command::Quit | Command::Leave | Command::Abort) => return Ok(true),
            Ok(Command::Nothing) => {}
            _ if console.is_live => console.screen.refusal("there is no game yet; \"quit\" stops the search")?,
            _ => return Ok(false),
        }
        console.typed.pop_front();
    }
    Ok(console.is_interrupted || console.has_ended)
}
