//! Taking a game out of the ratings.

use super::{Action, Command, Event, EventKind, Game, Refusal, Step};
use crate::time::Moment;

impl Game {
    pub fn is_void(&self) -> bool {
        self.is_void
    }

    pub(super) fn void(&self, now: Moment) -> Result<Option<Event>, Refusal> {
        let has_scores = self.ending.as_ref().is_some_and(|ending| !ending.outcome.scores.is_empty());
        if has_scores {
            Ok((!self.is_void).then(|| Event::new(now, EventKind::Voided)))
        } else {
            Err(Refusal::CannotVoid)
        }
    }

    /// Makes sure that a game between people counts for nothing, whether or not it has ended.
    pub fn void_or_abort(&self, now: Moment) -> Result<Option<Step>, Refusal> {
        if self.start_time.is_none() || self.setup.is_solo() {
            return Ok(None);
        }
        let action = if self.ending.is_some() { Action::Void } else { Action::Abort };
        match self.decide(&Command { player: String::new(), request_id: None, action }, now) {
            Err(Refusal::CannotVoid) => Ok(None),
            decided => decided,
        }
    }
}
