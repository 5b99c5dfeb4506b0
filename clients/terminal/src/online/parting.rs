//! What happens to a person's seat when they quit.

use turnhall_sdk::v1::{self, GameState, SeatState};

use super::connection::Connection;
use super::console::Console;
use super::view::View;
use crate::error::Result;
use crate::options::GameLink;
use crate::time;

/// Frees a seat in a room, or says how to come back to a game.
pub async fn part(
    link: &GameLink,
    connection: &Connection,
    console: &mut Console<'_>,
    view: &View,
    is_lost: bool,
) -> Result {
    let game = &view.game;
    if !view.is_in_play() {
        return Ok(());
    }
    if view.is(GameState::Waiting) && !is_lost && leave_room(link, connection).await.is_ok() {
        return console.tell(["You left the room.".into()]);
    }
    let lead = match time::from_wire(game.away_timeout) {
        away if away.is_zero() || !view.is(GameState::Active) => "The game goes on. Come back with:".into(),
        away if view.is_before_my_turn() => {
            format!("The game goes on. Once it is your turn you have {} to come back:", time::face(away))
        }
        away => format!("The game goes on. Come back within {}, or you forfeit:", time::face(away)),
    };
    console.tell([lead, format!("  {}", connection.own_command(format_args!("--resume {}", game.id)))])
}

async fn leave_room(link: &GameLink, connection: &Connection) -> Result {
    let request = v1::LeaveGameRequest { game_id: link.id.clone(), ..Default::default() };
    let room = connection.client.call(request.clone()).await?.game.unwrap_or_default();
    let is_held = |seat: &v1::Seat| seat.state() == SeatState::Taken && seat.bot.is_empty();
    if room.state() == GameState::Waiting && !room.seats.iter().any(is_held) {
        // Leaving again closes the empty room. If somebody else opened it, that is refused and it expires.
        let _ = connection.client.call(request).await;
    }
    Ok(())
}
