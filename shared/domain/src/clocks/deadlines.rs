//! When a game changes if nobody does anything.

use std::time::Duration;

use super::seat_time::{persons_deadline, turn_deadline};
use crate::game::{Game, Phase, Uptime};
use crate::time::Moment;

const EMPTY_ROOM_TIMEOUT: Duration = Duration::from_secs(5 * 60);
/// A pause ends by itself, or a losing player could hold a game for ever.
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 60 * 60);

/// When the game next changes if nobody does anything. It ignores absence, since presence is not in the log.
pub fn next_deadline(game: &Game) -> Option<Moment> {
    phase_deadline(game).into_iter().chain(game.offers().iter().map(|offer| offer.expire_time)).min()
}

/// The phase's deadline as players are told it. A bot's says nothing about when it will move.
pub fn shown_deadline(game: &Game) -> Option<Moment> {
    match game.phase() {
        Phase::Active => game.turns().iter().filter_map(|turn| persons_deadline(game, turn)).min(),
        _ => phase_deadline(game),
    }
}

/// When the room expires, a mover is too late, or the pause runs out.
pub fn phase_deadline(game: &Game) -> Option<Moment> {
    match game.phase() {
        Phase::Waiting => {
            let timeout = game.setup().timing.room?;
            Some(game.last_event_time() + if game.is_empty_room() { timeout.min(EMPTY_ROOM_TIMEOUT) } else { timeout })
        }
        Phase::Active => next_flag(game).map(|(deadline, _)| deadline),
        Phase::Paused => Some(game.phase_time() + LONGEST_PAUSE),
        Phase::Finished => None,
    }
}

/// Whether the phase's deadline has passed. Only then may [`due`](crate::decide::due) run the rules, to make a move for
/// a late player.
pub fn is_overdue(game: &Game, uptime: &Uptime, now: Moment) -> bool {
    let now = game.not_before_last_event(now);
    let judged_until = if game.phase() == Phase::Active { now.min(uptime.known_until) } else { now };
    phase_deadline(game).is_some_and(|deadline| deadline <= judged_until)
}

/// The first of the movers' deadlines, and whose it is.
pub(crate) fn next_flag(game: &Game) -> Option<(Moment, usize)> {
    game.turns().iter().filter_map(|turn| Some((turn_deadline(game, turn)?, turn.seat))).min()
}
