//! The opening: until every seat has moved, a game can be aborted, and first moves have a limit of their own.

use super::Plies;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Opening {
    /// The seats whose players were away when a friend filled their room, until they move.
    pub awaited: Vec<usize>,
    /// The moves before this one are nobody's first move.
    first_ply: usize,
}

impl Opening {
    pub fn has_moved(&self, seat: usize, plies: Plies<'_>) -> bool {
        plies.iter().skip(self.first_ply).any(|ply| ply.seat == seat)
    }

    /// Notes a move that is about to follow `plies` others. It `is_late` if it took longer than a first move may.
    pub fn track(&mut self, mover: usize, is_late: bool, plies: usize) {
        // The others may have given up waiting for a late host. So their next move is a first move again, and
        // missing it costs them nothing.
        if self.awaited.contains(&mover) && is_late {
            self.first_ply = plies;
        }
        // A takeback may have gone back past it.
        self.first_ply = self.first_ply.min(plies);
        self.awaited.retain(|&seat| seat != mover);
    }
}
