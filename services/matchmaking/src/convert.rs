//! Between matchmaking's types and the API's.

use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::ArrangedGame;
use turnhall_proto::v1::{self, TicketState};
use turnhall_runtime::{options, wire};

use crate::pairing::Window;
use crate::pool::Pool;
use crate::ticket::{State, Ticket};

pub fn ticket(ticket: Ticket, window: &Window, now: Moment) -> v1::Ticket {
    let state = match ticket.state {
        State::Waiting | State::Paired => TicketState::Waiting,
        State::Matched => TicketState::Matched,
        State::Cancelled => TicketState::Cancelled,
        State::Expired => TicketState::Expired,
    };
    let waited = if ticket.is_final() { ticket.end_time } else { now }.since(ticket.create_time);
    v1::Ticket {
        state: state.into(),
        expire_time: (!ticket.is_final()).then(|| wire::timestamp(ticket.end_time)),
        game_id: if ticket.state == State::Matched { ticket.game_id } else { String::new() },
        id: ticket.id,
        slow: ticket.pool.patience().is_some(),
        queue: ticket.pool.queue,
        tag: ticket.pool.tag,
        avoid_player_ids: ticket.avoid,
        game_type: ticket.pool.game_type,
        time_control: ticket.pool.time_control.map(wire::time_control),
        rated: ticket.pool.rated,
        options: ticket.pool.options.as_ref().map(options::to_struct),
        rating: wire::count(ticket.rating),
        rating_window: wire::count(window.after(waited)),
        create_time: Some(wire::timestamp(ticket.create_time)),
    }
}

pub fn seat_of(player_id: String) -> v1::Seat {
    v1::Seat { player_id, ..Default::default() }
}

/// A game with a bot is never rated.
pub fn arranged_game(game_id: String, pool: &Pool, seats: Vec<v1::Seat>) -> ArrangedGame {
    ArrangedGame {
        game_id,
        game_type: pool.game_type.clone(),
        time_control: pool.time_control.map(wire::time_control),
        rated: pool.rated && seats.iter().all(|seat| seat.bot.is_empty()),
        options: pool.options.as_ref().map(options::to_struct),
        queue: pool.queue.clone(),
        rating_pool: pool.rating_pool.clone(),
        tag: pool.tag.clone(),
        seats,
        ..Default::default()
    }
}
