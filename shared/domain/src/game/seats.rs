//! Who plays each side of a game.

use std::ops::Deref;
use std::sync::Arc;

use super::Occupant;
use crate::bot_level::BotLevel;

/// One side of a game, and who plays it.
#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    pub occupant: Occupant,
    /// Whether it has dropped out of a game that the others went on with.
    pub out: bool,
    /// The bot that has played the seat since then, where the rules cannot do without it.
    pub substitute: Option<BotLevel>,
    /// Whether the start position has the game go on without it.
    pub(super) withdrawn_at_start: bool,
}

impl Seat {
    /// The bot that makes the seat's moves, if one does.
    pub fn bot(&self) -> Option<BotLevel> {
        if let Occupant::Bot(level) = self.occupant { Some(level) } else { self.substitute }
    }

    /// The person who makes them, if one does.
    pub fn person(&self) -> Option<&str> {
        self.occupant.player().filter(|_| !self.out)
    }

    pub(super) fn is_in_play(&self) -> bool {
        !self.out && !self.withdrawn_at_start
    }
}

/// A game's seats, in order. Clones share them until one changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Seats(Arc<[Seat]>);

impl Deref for Seats {
    type Target = [Seat];

    fn deref(&self) -> &[Seat] {
        &self.0
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<T: IntoIterator<Item = Seat>>(seats: T) -> Self {
        Self(seats.into_iter().collect())
    }
}

impl Seats {
    /// Those who are seated or invited.
    pub fn members(&self) -> impl Iterator<Item = &str> {
        self.iter().filter_map(|seat| seat.occupant.member())
    }

    /// Whether a player sits in any seat, even one that is out.
    pub fn has_player(&self, player: &str) -> bool {
        self.iter().any(|seat| seat.occupant.player() == Some(player))
    }

    /// Whether no person plays, or none is left.
    pub fn is_bot_only(&self) -> bool {
        self.is_full() && self.people_in_play().next().is_none()
    }

    pub(crate) fn person_in(&self, seat: usize) -> Option<&str> {
        self.get(seat)?.person()
    }

    pub(crate) fn is_seated(&self, player: &str, seat: usize) -> bool {
        self.get(seat).is_some_and(|seat| seat.occupant.player() == Some(player))
    }

    pub(crate) fn is_full(&self) -> bool {
        self.iter().all(|seat| seat.occupant.is_taken())
    }

    pub(crate) fn is_out(&self, seat: usize) -> bool {
        self.get(seat).is_some_and(|seat| seat.out)
    }

    pub(crate) fn in_play(&self) -> Vec<usize> {
        (0..self.len()).filter(|&seat| self[seat].is_in_play()).collect()
    }

    pub(crate) fn people_in_play(&self) -> impl Iterator<Item = &str> {
        self.iter().filter(|seat| seat.is_in_play()).filter_map(|seat| seat.occupant.player())
    }

    pub(crate) fn has_same_occupant(&self, first: usize, second: usize) -> bool {
        let player = self.get(first).and_then(|seat| seat.occupant.player());
        first == second || player.is_some_and(|player| self.is_seated(player, second))
    }

    pub(crate) fn invitation_of(&self, player: &str) -> Option<usize> {
        self.held_by(&Occupant::Invited(player.to_owned()))
    }

    pub(crate) fn held_by(&self, occupant: &Occupant) -> Option<usize> {
        self.iter().position(|seat| seat.occupant == *occupant)
    }

    pub(super) fn seat_mut(&mut self, seat: usize) -> Result<&mut Seat, &'static str> {
        Arc::make_mut(&mut self.0).get_mut(seat).ok_or("there is no such seat")
    }
}
