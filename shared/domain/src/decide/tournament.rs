//! Tournament games. Others wait for the result, so a player who does not play loses instead of aborting.

use super::forfeit::forfeit;
use crate::game::{Event, Game, Refusal, Step};
use crate::record::NO_SHOW;
use crate::time::Moment;

/// The loss of a seat that is not being played.
pub(super) fn walkover(game: &Game, seat: usize, now: Moment) -> Event {
    forfeit(game, seat, if game.has_moved(seat) { "abandonment" } else { NO_SHOW }, now)
}

/// Ends the game for its tournament: by the forfeit of a seat that has withdrawn, or else with no scores.
pub fn call_off(game: &Game, forfeiting: Option<usize>, now: Moment) -> Result<Option<Step>, Refusal> {
    let now = game.not_before_last_event(now);
    let event = match forfeiting {
        _ if game.ending().is_some() => return Ok(None),
        Some(seat) if seat < game.seats().len() => walkover(game, seat, now),
        Some(_) => return Err(Refusal::NotSeated),
        None => Event::abort(now, "tournament-cancelled"),
    };
    game.step(event).map(Some)
}

/// The winner, if `step` awards a no-show win before anyone has moved. The log cannot say whether they came
/// themselves.
pub fn unproven_winner<'a>(game: &'a Game, step: &Step) -> Option<&'a str> {
    let result = step.event.result.as_ref().filter(|result| result.reason == NO_SHOW && game.plies().is_empty())?;
    game.seats().iter().zip(&result.scores).find(|(_, score)| **score > 0.0)?.0.occupant.player()
}

/// The end of a game to which nobody came.
pub fn double_forfeit(game: &Game, now: Moment) -> Result<Step, Refusal> {
    game.step(Event::abort(now, NO_SHOW))
}
