//! The opening: until every seat has moved, a game can be aborted, and first moves have a limit of their own.

use std::time::Duration;

use super::Game;
use crate::time::Moment;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Opening {
    /// The seats whose players were away when a friend filled their room, until they move.
    pub awaited: Vec<usize>,
    /// The moves before this one are nobody's first move.
    first_ply: usize,
}

impl Game {
    /// Whether some seat has yet to make its first move.
    pub fn is_opening(&self) -> bool {
        self.seats.iter().enumerate().any(|(index, seat)| seat.is_in_play() && !self.has_moved(index))
    }

    /// Whether the game has ended with scores, after every seat had moved. No other game changes a rating.
    pub fn was_played(&self) -> bool {
        self.ending.as_ref().is_some_and(|ending| !ending.outcome.scores.is_empty()) && !self.is_opening()
    }

    /// The limit on this turn, if it is the mover's first and there is one.
    pub(super) fn first_move_timeout(&self) -> Option<Duration> {
        let (timing, mover) = (&self.setup.timing, self.position.turn());
        let timeout = timing.first_move.filter(|_| !self.has_moved(mover))?;
        // For a host who is away, the game waits as long as their room would have.
        let room = timing.room.filter(|_| self.opening.awaited.contains(&mover));
        Some(timeout.max(room.unwrap_or_default()))
    }

    pub(super) fn has_moved(&self, seat: usize) -> bool {
        self.plies().iter().skip(self.opening.first_ply).any(|ply| ply.seat == seat)
    }

    /// Call it before the mover's move is applied.
    pub(super) fn track_opening(&mut self, now: Moment) {
        let mover = self.position.turn();
        let is_late = self.setup.timing.first_move.is_some_and(|timeout| self.timer.spent_by(now) >= timeout);
        // The others may have given up waiting for a late host. So their next move is a first move again, and
        // missing it costs them nothing.
        if self.opening.awaited.contains(&mover) && is_late {
            self.opening.first_ply = self.plies().len();
        }
        // A takeback may have gone back past it.
        self.opening.first_ply = self.opening.first_ply.min(self.plies().len());
        self.opening.awaited.retain(|&seat| seat != mover);
    }
}
