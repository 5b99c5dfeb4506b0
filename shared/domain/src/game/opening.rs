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

    /// No abort once chance has been drawn, or a player could throw a bad hand away.
    pub(super) fn can_abort(&self) -> bool {
        self.is_opening() && !self.history.has_drawn_chance()
    }

    /// Whether the game has ended with scores, by a move or too late for an abort. No other game changes a rating.
    pub fn was_played(&self) -> bool {
        self.ending.as_ref().is_some_and(|it| !it.outcome.scores.is_empty() && (it.by_move || !self.can_abort()))
    }

    /// Whether it has a result that goes to the ratings.
    pub fn is_rateable(&self) -> bool {
        self.setup.rated && self.was_played()
    }

    /// The limit on a mover's turn, if it is their first and there is one.
    pub(super) fn first_move_timeout(&self, mover: usize) -> Option<Duration> {
        let timing = &self.setup.timing;
        let timeout = timing.first_move.filter(|_| !self.has_moved(mover) && !self.is_out(mover))?;
        // For a host who is away, the game waits as long as their room would have.
        let room = timing.room.filter(|_| self.opening.awaited.contains(&mover));
        Some(timeout.max(room.unwrap_or_default()))
    }

    pub(super) fn has_moved(&self, seat: usize) -> bool {
        self.plies().iter().skip(self.opening.first_ply).any(|ply| ply.seat == seat)
    }

    /// Call it before the mover's move is applied.
    pub(super) fn track_opening(&mut self, mover: usize, now: Moment) {
        let limit = self.setup.timing.first_move.zip(self.turn_of(mover));
        let is_late = limit.is_some_and(|(timeout, turn)| turn.timer.spent_by(now) >= timeout);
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
