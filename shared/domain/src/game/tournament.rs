//! Tournament games. Others wait for the result, so a player who does not play loses instead of aborting.

use super::{Event, Game, Refusal, Step};
use crate::record::NO_SHOW;
use crate::time::Moment;

impl Game {
    pub(super) fn is_in_tournament(&self) -> bool {
        self.setup.tournament_id.is_some()
    }

    /// The loss of a seat that is not being played.
    pub(super) fn walkover(&self, seat: usize, now: Moment) -> Event {
        self.forfeit(seat, if self.has_moved(seat) { "abandonment" } else { NO_SHOW }, now)
    }

    /// Ends the game for its tournament: by the forfeit of a seat that has withdrawn, or else with no scores.
    pub fn call_off(&self, forfeiting: Option<usize>, now: Moment) -> Result<Option<Step>, Refusal> {
        let now = self.not_before_last_event(now);
        let event = match forfeiting {
            _ if self.ending.is_some() => return Ok(None),
            Some(seat) if seat < self.seats.len() => self.walkover(seat, now),
            Some(_) => return Err(Refusal::NotSeated),
            None => Event::abort(now, "tournament-cancelled"),
        };
        self.step(event).map(Some)
    }

    /// The winner, if `step` awards a no-show win before anyone has moved. The log cannot say whether they came
    /// themselves.
    pub fn unproven_winner(&self, step: &Step) -> Option<&str> {
        let result = step.event.result.as_ref().filter(|result| result.reason == NO_SHOW && self.plies().is_empty())?;
        self.seats.iter().zip(&result.scores).find(|(_, score)| **score > 0.0)?.0.occupant.player()
    }

    /// The end of a game to which nobody came.
    pub fn double_forfeit(&self, now: Moment) -> Result<Step, Refusal> {
        self.step(Event::abort(now, NO_SHOW))
    }
}
